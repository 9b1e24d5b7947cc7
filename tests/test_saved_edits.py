"""`run` uses the edits that lie beside an input."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from panoramas import names, panocrop, panorama, save

from panocrop import InputError, OptionError, run_file, run_files

STORED = Path(__file__).parent / "stored" / "edits"
EDITS = Path("in/a.panocrop.edits.json")


@pytest.fixture(autouse=True)
def _an_edited_picture(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("in").mkdir()
    shutil.copy(STORED / "picture.png", "in/a.png")
    shutil.copy(STORED / "warped.edits.json", EDITS)


def made(**options):
    return run_file("in/a.png", "made.png", overwrite=True, **options).output.read_bytes()


def test_they_are_used_and_a_note_says_so():
    done = panocrop("run", "in/a.png", "-o", "b.png")
    assert f"a.png: used the edits in {EDITS.name}; --no-edits ignores them" in done.stderr
    assert "--warp 50" not in done.stderr
    assert Path("b.png").read_bytes() == made(edits=EDITS) != made(no_edits=True)


def test_no_edits_gives_the_result_without_them():
    done = panocrop("run", "in/a.png", "-o", "b.png", "--no-edits")
    assert "edits" not in done.stderr
    EDITS.unlink()
    assert Path("b.png").read_bytes() == made()


def test_an_option_wins_even_at_its_default():
    assert made(warp=0) == made(edits=EDITS, warp=0) != made()


def test_edits_that_are_named_win():
    beside_others = made(edits=STORED / "cut.edits.json")
    EDITS.unlink()
    assert beside_others == made(edits=STORED / "cut.edits.json")
    with pytest.raises(OptionError, match="give one of them"):
        made(edits=STORED / "cut.edits.json", no_edits=True)


@pytest.mark.parametrize("fault", ["another picture", "cannot use the edits"])
def test_edits_that_cannot_be_used_are_refused_by_name(fault):
    if fault == "another picture":
        Path("in/a.png").unlink()
        save("in/a.png", panorama(9))
    else:
        EDITS.write_text("{")
    with pytest.raises(InputError, match=f"{fault}.*--no-edits ignores the edits in {EDITS.name}"):
        made()
    assert names(Path()) == ["in"]
    assert made(no_edits=True)


@pytest.mark.parametrize("executor", [None, ThreadPoolExecutor(1)], ids=["here", "executor"])
def test_a_batch_gives_each_file_its_own(executor):
    save("in/b.png", panorama(9))
    a, b = run_files("in", "out", executor=executor).done
    assert ["edits_used" in [note.kind for note in one.notes] for one in (a, b)] == [True, False]
    assert a.output.read_bytes() == made(edits=EDITS)
    assert len(run_files("in", "out").skipped) == 2


@pytest.mark.parametrize("earlier", [{"no_edits": True}, {"edits": STORED / "cut.edits.json"}])
def test_an_output_from_before_the_edits_is_not_up_to_date(earlier):
    assert run_files("in", "out", **earlier).done
    assert "--overwrite replaces it" in run_files("in", "out").failed[0].message
    assert run_files("in", "out", overwrite=True).done[0].output.read_bytes() == made()
