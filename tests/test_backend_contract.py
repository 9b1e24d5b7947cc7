"""What every backend must do: the built-in ones, the example, and any plug-in that is installed."""

import pickle
import runpy
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from panoramas import panorama

import panocrop
from panocrop.backends import get_backend, list_backends

EXAMPLE = Path(__file__).parents[1] / "examples" / "opencv_backend" / "panocrop_opencv.py"
SCALES = {"uint8": 1, "uint16": 257, "float32": 3 / 255}


@pytest.fixture(params=[*(each.name for each in list_backends() if not each.problem), "example"])
def backend(request):
    if request.param != "example":
        return get_backend(request.param)
    pytest.importorskip("cv2")
    return runpy.run_path(str(EXAMPLE))["Telea"]()


def case(dtype="uint8", channels=3):
    pixels = panorama(12)
    known = pixels[..., 3] > 0
    image = pixels[..., :channels] * known[..., None] * float(SCALES[dtype])
    return image.astype(dtype), known


@pytest.mark.parametrize("channels", [1, 3])
@pytest.mark.parametrize("dtype", SCALES)
def test_it_returns_a_picture_of_the_same_kind_with_the_gap_filled(backend, dtype, channels):
    image, known = case(dtype, channels)
    filled = backend.fill(image.copy(), known, avoid=None, effort="normal", seed=0)
    assert (filled.shape, filled.dtype) == (image.shape, image.dtype)
    assert np.isfinite(filled).all()
    # The top of the gap is sky, and so is the known picture just below it.
    sky, top = filled[:14], known[:14]
    np.testing.assert_allclose(sky[~top].mean(axis=0), sky[top].mean(axis=0), rtol=0.25)


@pytest.mark.parametrize("effort", ["fast", "normal", "best"])
def test_the_same_arguments_give_the_same_result_from_several_threads_at_once(backend, effort):
    image, known = case()
    mask = known.copy()

    def fill(_):
        return backend.fill(image.copy(), mask, avoid=None, effort=effort, seed=5)[~known]

    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(fill, range(2))
    assert np.array_equal(first, second)
    assert np.array_equal(mask, known)


def test_it_copies_nothing_from_what_is_to_be_avoided(backend):
    image = np.random.default_rng(0).integers(90, 110, (64, 96, 3), np.uint8)
    missing, avoid = np.zeros((2, 64, 96), bool)
    missing[:16, 32:64] = avoid[16:32, 32:64] = True
    image[avoid] = 255, 0, 0
    filled = panocrop.fill(image, missing=missing, avoid=avoid, backend=backend)
    assert np.array_equal(filled[avoid], image[avoid])
    assert filled[missing][:, 0].mean() < 125


def test_a_single_missing_pixel_takes_the_colour_around_it_even_in_a_corner(backend):
    image = np.full((40, 60, 3), (200, 120, 40), np.uint8)
    image[:, 30:] = 40, 120, 200
    known = np.ones((40, 60), bool)
    known[0, 0] = known[20, 45] = known[-1, -1] = False
    filled = backend.fill(image * known[..., None], known, avoid=None, effort="normal", seed=0)
    np.testing.assert_allclose(filled[~known], image[~known], atol=20)


def test_it_crops_with_its_own_model_or_says_that_it_has_none(backend):
    if backend.model is None:
        with pytest.raises(panocrop.BackendError, match="no quality model"):
            panocrop.run(panorama(12), backend=backend)
        return
    result = panocrop.run(panorama(12), backend=backend)
    assert pickle.loads(pickle.dumps(backend.model)).backend == backend.name
    assert result.mean_quality >= backend.model.min_quality
    assert result.image[..., 3].min() == 255
