"""What a program that calls panocrop may count on: threads, fork, pickles and any kind of array."""

import multiprocessing
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from panoramas import panorama, save

import panocrop
from panocrop.jobs import run_file


def finished(seed):
    return panocrop.run(panorama(), seed=seed).image.tobytes()


def finished_file(input, output):
    result = run_file(input, output, preview=True)
    return result.output.read_bytes(), result.preview


def test_threads_do_not_disturb_each_other():
    analysis = panocrop.analyze(panorama())
    crops = [panocrop.run(panorama(), seed=seed).crop for seed in range(4)]
    alone = [finished(seed) for seed in range(4)]
    with ThreadPoolExecutor(8) as pool:
        apart = pool.map(finished, range(4))
        shared = pool.map(lambda n: analysis.fill(seed=n)[crops[n].slices].tobytes(), range(4))
        assert list(apart) == list(shared) == alone
    assert len(set(alone)) == 4


@pytest.mark.skipif(sys.platform != "linux", reason="fork is safe only on Linux")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_works_after_its_parent_has(tmp_path):
    input = save(tmp_path / "a.tif")
    array, file = finished(0), finished_file(input, tmp_path / "parent.tif")
    with multiprocessing.get_context("fork").Pool(1) as pool:
        assert pool.apply_async(finished, [0]).get(120) == array
        assert pool.apply_async(finished_file, [input, tmp_path / "child.tif"]).get(120) == file


def test_results_analyses_and_models_pickle():
    result = panocrop.run(panorama(), shape="ellipse")
    copy = pickle.loads(pickle.dumps(result))
    assert (copy.crop, copy.analysis.model) == (result.crop, result.analysis.model)
    assert np.array_equal(copy.image, result.image)
    assert np.array_equal(copy.quality, result.quality)
    assert np.array_equal(copy.analysis.fill(copy.crop), result.image)


def read_only(array):
    return np.frombuffer(array.tobytes(), array.dtype).reshape(array.shape)


def unaligned(array):
    return np.frombuffer(b"\0" + array.tobytes(), array.dtype, offset=1).reshape(array.shape)


LAYOUTS = {
    "plain": np.copy,
    "read-only": read_only,
    "unaligned": unaligned,
    "column-major": np.asfortranarray,
    "strided": lambda array: array.repeat(2, axis=1)[:, ::2],
    "reversed": lambda array: array[::-1].copy()[::-1],
    "byte-swapped": lambda array: array.astype(array.dtype.newbyteorder()),
}


@pytest.mark.parametrize("layout", LAYOUTS.values(), ids=LAYOUTS)
def test_any_layout_gives_the_same_result_and_no_input_is_changed(layout):
    pixels = panorama(12)
    avoid = np.zeros(pixels.shape[:2], bool)
    avoid[30:50, 20:60] = True
    plain = {"image": pixels[..., :3] * np.uint16(257), "known": pixels[..., 3] > 0, "avoid": avoid}
    given = {name: layout(array) for name, array in plain.items()}
    writeable = [array.flags.writeable for array in given.values()]
    for call in panocrop.fill, lambda **arrays: panocrop.run(**arrays).image:
        result = call(**given)
        assert all(np.array_equal(given[name], plain[name]) for name in plain)
        assert np.array_equal(result, call(**plain))
        assert result.flags.writeable
        assert not np.shares_memory(result, given["image"])
    assert [array.flags.writeable for array in given.values()] == writeable


def test_an_analysis_outlives_changes_to_its_input():
    pixels = panorama(12)
    analysis = panocrop.analyze(pixels)
    before = analysis.fill()
    pixels[...] = 0
    assert np.array_equal(analysis.fill(), before)


def test_an_exception_from_progress_cancels_the_work():
    def cancel(stage, done):
        raise InterruptedError(stage)

    with pytest.raises(InterruptedError):
        panocrop.fill(panorama(1), effort="best", threads=1, progress=cancel)
