"""`--in-place` replaces the input, once, and whole or not at all."""

import os
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
import tifffile
from panoramas import names, panocrop, panorama, save
from PIL import Image

from panocrop import InputError, OptionError, OutputError, fill_file, run_file, run_files
from panocrop.files.codecs import png

STORED = Path(__file__).parent / "stored" / "edits"
INPUT, EDITS = Path("a.png"), Path("a.panocrop.edits.json")


@pytest.fixture(autouse=True)
def _a_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    shutil.copy(STORED / "picture.png", INPUT)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir()}


@pytest.mark.parametrize("command", ["run", "fill"])
def test_the_input_becomes_the_usual_result(command):
    assert panocrop(command, INPUT, "-o", "b.png").exit_code == 0
    assert INPUT.read_bytes() != Path("b.png").read_bytes()
    assert panocrop(command, INPUT, "--in-place").exit_code == 0
    assert contents() == dict.fromkeys(["a.png", "b.png"], Path("b.png").read_bytes())


@pytest.mark.skipif(sys.platform == "win32", reason="needs links and modes")
def test_a_link_and_the_permissions_stay():
    INPUT.chmod(0o640)
    before = INPUT.read_bytes()
    Path("link.png").symlink_to(INPUT)
    run_file("link.png", in_place=True)
    assert Path("link.png").is_symlink()
    assert (INPUT.stat().st_mode & 0o777, INPUT.read_bytes() != before) == (0o640, True)


def test_a_failed_write_leaves_the_input_and_its_edits(monkeypatch):
    def half_written(path, *_):
        path.write_bytes(b"\x89PNG")
        raise OSError("no room")

    shutil.copy(STORED / "cut.edits.json", EDITS)
    before = contents()
    monkeypatch.setattr(png, "encode", half_written)
    with pytest.raises(OutputError, match="no room"):
        run_file(INPUT, in_place=True)
    assert contents() == before


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("a.png -o b.png", "leave out it or the output"),
        (". -o out/", "leave out it or the output"),
        ("a.png --format jpg", "the output is named as PNG"),
        ("a.png --filled-mask taken.png", "already exists"),
        ("a.png --filled-mask a.png --overwrite", "give it another name"),
        ("a.png --missing a.png", "give it another name"),
        ("png.jpg", "must end in .png"),
        ("a.gif", "GIF is only read"),
        ("two.tif", "all but the first of its 2 pictures"),
    ],
)
def test_what_would_lose_something_is_refused(words, cause):
    for name in "taken.png", "png.jpg":
        shutil.copy(INPUT, name)
    Image.open(INPUT).save("a.gif")
    for _ in range(2):
        tifffile.imwrite("two.tif", panorama()[..., :3], append=True)
    before = contents()
    done = panocrop("run", *words.split(), "--in-place")
    assert (done.exit_code > 0, cause in done.stderr) == (True, True), done.stderr
    assert contents() == before


def test_a_read_only_input_is_refused(monkeypatch):
    monkeypatch.setattr(os, "access", lambda path, _: path != INPUT)  # Root may write anything.
    with pytest.raises(OutputError, match="read-only"):
        fill_file(INPUT, in_place=True)


@pytest.mark.parametrize("named", [{}, {"edits": EDITS}], ids=["found", "named"])
def test_edits_are_applied_once_and_kept(named):
    shutil.copy(STORED / "cut.edits.json", EDITS)
    Path("a.panocrop.applied.json").write_text("earlier")
    wanted = run_file(INPUT, "b.png").output.read_bytes()
    assert "a.panocrop.applied.2.json" in run_file(INPUT, in_place=True, **named).notes[-1]
    assert contents() == {
        "a.png": wanted,
        "b.png": wanted,
        "a.panocrop.applied.json": b"earlier",
        "a.panocrop.applied.2.json": (STORED / "cut.edits.json").read_bytes(),
    }
    assert "edits_used" not in [note.kind for note in run_file(INPUT).notes]


def test_edits_that_were_not_used_stay_and_are_refused_later():
    shutil.copy(STORED / "cut.edits.json", EDITS)
    fill_file(INPUT, in_place=True)
    with pytest.raises(InputError, match="another picture"):
        run_file(INPUT, in_place=True)
    assert names(Path()) == [EDITS.name, INPUT.name]


def test_a_batch_that_is_run_again_does_only_the_rest():
    shutil.copy(STORED / "cut.edits.json", EDITS)
    assert len(run_files(".", in_place=True, rotate=2).done) == 1
    once = INPUT.read_bytes()
    save("b.png")
    batch = run_files(".", in_place=True, rotate=2)
    assert ([one.input.name for one in batch.done], len(batch.skipped)) == (["b.png"], 1)
    assert INPUT.read_bytes() == once


def test_an_executor_is_refused():
    with ThreadPoolExecutor(1) as executor, pytest.raises(OptionError, match="twice"):
        run_files(".", in_place=True, executor=executor)
