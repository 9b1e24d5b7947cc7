"""Signals to the real program."""

import signal
import subprocess
import sys
import time
from pathlib import Path

import pytest
from panoramas import PROGRAM, environment, load, names, panorama, plug_in, save

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs POSIX signals")

# Each stops at one point of a job, says so, and goes on only once the signal has been sent.
PAUSE = """
import os, pathlib, time

def pause():
    pathlib.Path("paused").touch()
    while not pathlib.Path("signalled").exists():
        time.sleep(0.01)
    time.sleep(0.3)
"""
WHILE_FILLING = f"""{PAUSE}
class Filler:
    name, model = "pausing", None

    def fill(self, image, known, **_):
        pause()
        return image
"""
WHILE_WRITING = f"""{PAUSE}
os.fsync = lambda descriptor: pause()

class Filler:
    name, model = "pausing", None

    def fill(self, image, known, **_):
        return image
"""


def interrupted(folder, source, number, *words):
    path = plug_in(folder / "site", "pausing", "pausing", source)
    with subprocess.Popen(
        [*PROGRAM, "fill", *words, "--backend", "pausing", "--threads", "2"],
        cwd=folder,
        env=environment(path),
        stderr=subprocess.PIPE,
        text=True,
        # A shell starts its background jobs deaf to some signals, and children inherit that.
        preexec_fn=lambda: signal.signal(number, signal.SIG_DFL),
    ) as process:
        while not (folder / "paused").exists():
            assert process.poll() is None, process.stderr.read()
            time.sleep(0.01)
        process.send_signal(number)
        (folder / "signalled").touch()
        return process.wait(60), process.stderr.read()


@pytest.mark.parametrize("source", [WHILE_FILLING, WHILE_WRITING], ids=["filling", "writing"])
def test_ctrl_c_leaves_no_file(tmp_path, source):
    save(tmp_path / "in" / "a.png")
    assert interrupted(tmp_path, source, signal.SIGINT, "in/a.png") == (130, "interrupted\n")
    assert names(tmp_path / "in") == ["a.png"]


@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_termination_leaves_no_file(tmp_path, name):
    save(tmp_path / "in" / "a.png")
    number = signal.Signals[name]
    assert interrupted(tmp_path, WHILE_WRITING, number, "in/a.png") == (128 + number, "")
    assert names(tmp_path / "in") == ["a.png"]


def test_ctrl_c_during_start_up_prints_no_traceback(tmp_path):
    (tmp_path / "numpy.py").write_text(f"{PAUSE}\npause()")
    assert interrupted(tmp_path, "", signal.SIGINT, "a.png") == (130, "")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize("words", [["--help"], ["backends"], ["fill", "a.png", "--json", "-q"]])
def test_a_full_standard_output_is_one_line(tmp_path, words):
    save(tmp_path / "a.png")
    with Path("/dev/full").open("w") as full:
        done = subprocess.run(
            [*PROGRAM, *words], cwd=tmp_path, stdout=full, stderr=subprocess.PIPE, text=True
        )
    assert done.stderr == "error: standard output: No space left on device\n"
    assert done.returncode == 1


@pytest.mark.parametrize("source", [WHILE_FILLING, WHILE_WRITING], ids=["filling", "writing"])
def test_ctrl_c_stops_a_batch_and_leaves_only_whole_files(tmp_path, source):
    for name in "abcdef":
        save(tmp_path / "in" / f"{name}.png")
    (tmp_path / "out").mkdir()
    code, said = interrupted(tmp_path, source, signal.SIGINT, "in", "-o", "out")
    assert (code, said.splitlines()[-1]) == (130, "interrupted")
    assert set(names(tmp_path / "out")) <= (
        {"a.png", "b.png"} if source == WHILE_WRITING else set()
    )
    assert all(load(path).shape == panorama().shape for path in (tmp_path / "out").iterdir())
