"""A batch skips only what its input and options made."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from panoramas import names, panocrop, panorama, save

from panocrop import run_file, run_files
from panocrop.batch import receipts
from panocrop.jobs.job import RunJob


@pytest.fixture(autouse=True)
def _first_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(receipts, "user_cache_path", lambda *_, **__: tmp_path / "cache")
    save(Path("in/a.png"))
    save(Path("in/b.png"), panorama(9))
    save("avoid.png", np.zeros(panorama().shape[:2], np.uint8))
    assert len(again().done) == 1


def again(input="in/a.png", **options):
    return run_files([input], "out", **{"avoid": "avoid.png", "min_quality": 0} | options)


def test_what_this_job_made_is_skipped_without_doing_it_again(monkeypatch):
    monkeypatch.setattr(RunJob, "do", lambda *_: pytest.fail("it ran"))
    Path("in/a.png").touch()
    assert len(again(threads=1).skipped) == 1


def test_without_a_receipt_the_output_is_compared():
    shutil.rmtree("cache")
    run_file("in/b.png", "out/")
    assert len(again().skipped) == len(run_files(["in/b.png"], "out").skipped) == 1
    assert names(Path("out")) == ["a.png", "b.png"]


def test_a_receipt_that_no_batch_has_used_for_long_is_removed():
    (used,) = Path("cache/receipts").iterdir()
    recent, old = (Path(shutil.copy(used, used.with_name(name))) for name in ("recent", "old"))
    for receipt in used, old:
        os.utime(receipt, (1e9, 1e9))
    assert len(again().skipped) == 1
    assert set(used.parent.iterdir()) == {used, recent}


def replaced(path, pixels):
    Path(path).unlink()
    save(path, pixels)


def avoiding_the_sky():
    replaced("avoid.png", np.uint8(255) * (np.indices(panorama().shape[:2])[0] < 30))


CHANGES = {
    "restitched": lambda: replaced("in/a.png", panorama(9)[:, ::-1]) or {"avoid": None},
    "retouched": lambda: replaced("in/a.png", panorama()[:, ::-1]),
    "other options": lambda: {"aspect": 1},
    "another seed": lambda: {"seed": 1},
    "another mask": avoiding_the_sky,
    "emptied": lambda: Path("out/a.png").write_bytes(b"") or None,
    "cut short": lambda: Path("out/a.png").write_bytes(Path("out/a.png").read_bytes()[:-99]) and {},
    "another folder's": lambda: {"input": save(Path("other/a.png"), panorama()[::-1])},
}


@pytest.mark.parametrize("remembered", [True, False])
@pytest.mark.parametrize("change", CHANGES)
def test_any_other_output_is_a_conflict_and_stays(change, remembered):
    options = CHANGES[change]() or {}
    if not remembered:
        shutil.rmtree("cache")
    before = Path("out/a.png").read_bytes()
    (failure,) = again(**options).failed
    assert "was not made from this input with these options" in failure.message
    assert (names(Path("out")), Path("out/a.png").read_bytes()) == (["a.png"], before)
    assert len(again(overwrite=True, **options).done) == len(again(**options).skipped) == 1


def test_a_filled_mask_is_added_to_an_output_that_is_skipped():
    assert len(again(filled_mask="masks/").skipped) == 1
    assert names(Path("masks")) == ["a.filled.panocrop.png"]


def test_a_resumed_batch_renews_its_report_with_every_picture_but_no_other_page():
    command = ["run", "in", "-o", "all/", "--backend", "smooth", "--report"]
    assert panocrop(*command, "sheet.html").exit_code == 0
    save(Path("in/c.png"), panorama(10))
    assert panocrop(*command, "sheet.html").exit_code == 0
    assert all(f'"{name}.png"' in Path("sheet.html").read_text("utf-8") for name in "abc")

    Path("mine.html").write_text("<title>mine</title>")
    assert "already exists" in panocrop(*command, "mine.html").stderr


def test_a_filled_mask_that_this_job_did_not_make_is_a_conflict():
    again(filled_mask="masks/")
    Path("masks/a.filled.panocrop.png").write_bytes(b"")
    assert "a.filled.panocrop.png exists" in again(filled_mask="masks/").failed[0].message


def test_an_output_is_made_again_beside_its_own_filled_mask():
    again(filled_mask="masks/")
    before = Path("out/a.png").read_bytes()
    shutil.rmtree("out")
    (result,) = again(filled_mask="masks/").done
    assert (result.output, result.output.read_bytes()) == (Path("out/a.png"), before)


@pytest.mark.parametrize("name", ["c.tga", "c.fits", "c.SRW"])
def test_a_picture_that_cannot_be_read_is_named(name):
    Path("more").mkdir()
    Path("more", name).write_bytes(bytes(99))
    assert name in again("more").failed[0].message
