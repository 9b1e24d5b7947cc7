"""Large arrays in scratch files: the same bytes, within any limit, and nothing left behind."""

import signal
import subprocess
import sys
from functools import partial

import numpy as np
import pytest
import tifffile
from panoramas import PROGRAM, environment, load, names, panorama, plug_in, program, save

from panocrop import InputError, _core, fill_file, predict_file, run_file
from panocrop.files import limits, machine, reading, resized, scratch
from panocrop.files.codecs.tiff import segments

linux = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux's limits and /proc")

JOBS = {
    "cut": (partial(run_file, effort="fast"), "b.tif"),
    "turn": (partial(run_file, warp=50, rotate=2, effort="fast", max_side=1200), "b.png"),
    "fill": (partial(fill_file, extend=5, effort="fast"), "b.jpg"),
    "tiles": (partial(fill_file, tiled=True, effort="fast"), "b.tif"),
    "map": (predict_file, "b.png"),
}


def mapped_during(job, source, output):
    """The most bytes that were seen in scratch files."""
    seen = [0]
    job(source, output, progress=lambda *_: seen.append(_core.memory.mapped_bytes()))
    return max(seen)


@pytest.mark.parametrize(("job", "name"), JOBS.values(), ids=JOBS)
def test_the_bytes_do_not_depend_on_the_memory(tmp_path, monkeypatch, job, name):
    source = save(tmp_path / "a.tif", panorama(1))
    assert mapped_during(job, source, tmp_path / "ample" / name) == 0
    monkeypatch.setattr(limits, "available_memory", lambda: limits.WORK_BYTES + 10_000_000)
    assert mapped_during(job, source, tmp_path / "short" / name) >= panorama(1).nbytes / 4
    assert (tmp_path / "short" / name).read_bytes() == (tmp_path / "ample" / name).read_bytes()
    assert (names(tmp_path), _core.memory.mapped_bytes()) == (["a.tif", "ample", "short"], 0)


def test_memory_stands_in_for_a_full_disk_and_only_the_lack_of_both_refuses(tmp_path, monkeypatch):
    source, job = save(tmp_path / "a.tif", panorama(1)), partial(fill_file, effort="fast")
    monkeypatch.setattr(limits, "AMPLE_BYTES", 1)
    assert mapped_during(job, source, tmp_path / "b.tif") > 0
    monkeypatch.setattr(scratch.Scratch, "room", lambda _: 10_000_000)
    assert mapped_during(job, source, tmp_path / "c.tif") == 0
    monkeypatch.setattr(limits, "available_memory", lambda: 210_000_000)
    with pytest.raises(InputError, match=r"0\.21 GB is free, and 0\.01 GB for scratch files in"):
        job(source, tmp_path / "d.tif")


def test_what_a_codec_holds_must_fit_in_memory(tmp_path, monkeypatch):
    source = save(tmp_path / "a.tif", panorama(1))
    monkeypatch.setattr(limits, "available_memory", lambda: limits.WORK_BYTES + 10_000_000)
    with pytest.raises(InputError, match=r"needs about 0\.2\d GB of memory but only 0\.21 GB is"):
        fill_file(source, tmp_path / "b.webp")


@pytest.mark.parametrize("planar", [False, True])
def test_a_tiff_in_one_plain_strip_is_read_in_parts(tmp_path, monkeypatch, planar):
    pixels, path = panorama(1)[..., :3] * np.uint16(200), tmp_path / "a.tif"
    stored = np.moveaxis(pixels, -1, 0) if planar else pixels
    options = {"planarconfig": "separate" if planar else "contig", "rowsperstrip": len(pixels)}
    tifffile.imwrite(path, stored, photometric="rgb", byteorder=">", **options)
    monkeypatch.setattr(segments, "BATCH_BYTES", 100_000)
    assert reading.inspect(path).header.buffer_bytes == 0
    assert np.array_equal(load(path), pixels)


@linux
def test_memory_that_others_use_is_not_counted_as_free(monkeypatch):
    figures = {"MemTotal": 9000, "MemAvailable": 300, "SwapFree": 20}
    monkeypatch.setattr(machine, "_figures", lambda path: figures if "meminfo" in path else {})
    assert machine.available_memory() == 320


@linux
def test_a_picture_runs_under_a_limit_on_data_that_it_alone_exceeds(tmp_path, monkeypatch):
    import resource

    pixels, limit = resized(panorama(4).astype("f4") / 255, (4000, 8200), "nearest"), 500_000_000
    assert pixels.nbytes > limit
    source, output = save(tmp_path / "a.tif", pixels), tmp_path / "b.tif"
    monkeypatch.setenv("OPENBLAS_NUM_THREADS", "1")  # Each thread's stack counts.
    limited = partial(resource.setrlimit, resource.RLIMIT_DATA, (limit, limit))
    words = "fill", source, "-o", output, "--effort", "fast", "--threads", "2", "--border", "none"
    finished = program(*words, preexec_fn=limited)
    assert finished.returncode == 0, finished.stderr
    result, known = load(output)[::7, ::7], pixels[::7, ::7, 3] == 1
    assert np.array_equal(result[known], pixels[::7, ::7][known])
    assert (result[..., 3] == 1).all()


WAITING = """
import time
from panocrop.files import limits

limits.AMPLE_BYTES = 1

class Filler:
    name, model = "waiting", None

    def fill(self, image, known, **_):
        print(open("/proc/self/maps").read().count("/out/"), flush=True)
        time.sleep(60)
"""


@linux
def test_scratch_files_lie_beside_the_output_and_outlive_not_even_a_kill(tmp_path):
    source, site = save(tmp_path / "a.tif", panorama(1)), tmp_path / "site"
    (folder := tmp_path / "out").mkdir()
    command = [*PROGRAM, "fill", source, "-o", folder / "b.tif", "--backend", "waiting"]
    variables = environment(plug_in(site, "waiting", "waiting", WAITING))
    with subprocess.Popen(command, env=variables, stdout=subprocess.PIPE) as process:
        mapped = int(process.stdout.readline())
        process.send_signal(signal.SIGKILL)
    assert mapped > 0
    assert names(folder) == []
