import multiprocessing
import os
import pickle
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panoramas import load, names, panorama, save

import panocrop
from panocrop.batch import Failed, fill_files, local, run_files
from panocrop.jobs import run_file

QUICK = {"backend": "smooth"}


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    """The working directory, with the pictures in/a.png, in/b.tif and in/c.png."""
    monkeypatch.chdir(tmp_path)
    for name, shrink in ("a.png", 8), ("b.tif", 9), ("c.png", 10):
        save(Path("in", name), panorama(shrink))


def inputs(outcomes):
    return [outcome.input.as_posix() for outcome in outcomes]


def test_a_batch_makes_the_bytes_of_single_runs_in_the_order_of_its_inputs():
    heard, shown = [], []
    batch = run_files("in", "out", on_outcome=heard.append, progress=lambda *bar: shown.append(bar))
    assert inputs(heard) == inputs(batch.done) == ["in/a.png", "in/b.tif", "in/c.png"]
    assert shown == [(f"{count} of 3 files", count / 3) for count in range(4)]
    for result in batch.done:
        assert result.output.read_bytes() == run_file(result.input).output.read_bytes()
    assert pickle.loads(pickle.dumps(batch)) == batch


def test_bad_files_are_reported_and_the_rest_go_on():
    Path("in/bad.png").write_bytes(Path("in/a.png").read_bytes()[:2000])
    Path("in/phone.heic").write_bytes(b"\0\0\0\x18ftypheic")
    Path("empty").mkdir()
    batch = fill_files(["absent.png", "in", "empty"], "out", **QUICK)
    assert inputs(batch.failed) == ["absent.png", "in/bad.png", "in/phone.heic", "empty"]
    assert all(str(failure.input) in failure.message for failure in batch.failed)
    assert names(Path("out")) == ["a.png", "b.tif", "c.png"]


def test_a_folder_gives_its_pictures_and_nothing_else():
    Path("in/a.png").rename("in/LOUD.PNG")
    Path("in/c.png").rename("in/bare")
    for junk in "in/._b.tif", "in/b.pto", "in/README":
        Path(junk).write_text("not a picture")
    save(Path("in/deeper.png/d.png"))
    assert inputs(fill_files("in", "out", **QUICK).outcomes) == [
        "in/LOUD.PNG",
        "in/b.tif",
        "in/bare",
    ]


def test_a_mask_among_the_pictures_is_no_input():
    mask = save(Path("in/mask.png"), panorama()[..., 3])
    batch = fill_files(["in/a.png", mask], known=mask, **QUICK)
    assert inputs(batch.outcomes) == ["in/a.png"]


def test_a_second_run_skips_what_is_done_and_leaves_our_outputs_alone():
    fill_files(["in/a.png", "in/b.tif"], **QUICK)
    again = fill_files("in", **QUICK)
    assert (inputs(again.skipped), inputs(again.done)) == (["in/a.png", "in/b.tif"], ["in/c.png"])

    globbed = fill_files(sorted(Path("in").iterdir()), overwrite=True, **QUICK)
    assert inputs(globbed.outcomes) == inputs(globbed.done) == ["in/a.png", "in/b.tif", "in/c.png"]
    assert load("in/a.panocrop.png").shape == panorama().shape


@pytest.mark.parametrize("overwrite", [False, True])
def test_two_inputs_never_write_to_one_output(overwrite):
    save(Path("other/a.png"), panorama(12))
    batch = fill_files(["in/a.png", "other/a.png"], "out", overwrite=overwrite, **QUICK)
    assert (inputs(batch.done), inputs(batch.failed)) == (["in/a.png"], ["other/a.png"])
    assert f"is the output of {Path('in/a.png')}" in batch.failed[0].message
    assert load("out/a.png").shape == panorama().shape


def test_inputs_that_differ_only_in_their_format_can_collide():
    save(Path("in/a.jpg"), panorama()[..., :3])
    batch = run_files(["in/a.jpg", "in/a.png"], shape="ellipse", overwrite=True, **QUICK)
    assert (inputs(batch.done), inputs(batch.failed)) == (["in/a.jpg"], ["in/a.png"])


@pytest.mark.parametrize("overwrite", [False, True])
@pytest.mark.parametrize("given", ["in", ["in/a.png"], ["link/a.png", "in/b.tif"]])
def test_a_batch_into_its_own_folder_is_refused(overwrite, given):
    Path("link").symlink_to("in")
    with pytest.raises(panocrop.OptionError, match="another folder"):
        fill_files(given, "in", overwrite=overwrite, **QUICK)


@pytest.mark.parametrize("link", [os.link] + [os.symlink] * (os.name == "posix"))
def test_an_input_is_never_the_output_of_another(link):
    Path("out").mkdir()
    link(Path("in/c.png").absolute(), "out/a.png")
    before = Path("in/c.png").read_bytes()
    assert inputs(fill_files("in", "out", overwrite=True, **QUICK).failed) == ["in/a.png"]
    assert Path("in/c.png").read_bytes() == before


def test_subfolders_are_mirrored_without_circles_or_our_own_results():
    save(Path("in/trip/day/a.png"))
    save(Path("in/.hidden/a.png"))
    Path("in/trip/up").symlink_to("..")
    Path("in/also").symlink_to("trip")
    options = {"recursive": True, "filled_mask": "in/masks", **QUICK}
    first = fill_files("in", "in/out", **options)
    assert inputs(first.outcomes) == ["in/a.png", "in/b.tif", "in/c.png", "in/trip/day/a.png"]
    assert first.done[-1].output == Path("in/out/trip/day/a.png")
    assert names(Path("in/masks/trip/day")) == ["a.filled.panocrop.png"]
    again = fill_files("in", "in/out", **options)
    assert inputs(again.outcomes) == inputs(again.skipped) == inputs(first.done)


def test_a_file_named_twice_is_done_once():
    batch = fill_files(["in", "in/a.png", Path("in/a.png").absolute()], "out", **QUICK)
    assert len(batch.outcomes) == len(batch.done) == 3


def test_wrong_options_are_refused_before_any_file():
    with pytest.raises(TypeError, match="aspect"):
        fill_files("in", aspect=2)
    with pytest.raises(panocrop.OptionError, match="quality"):
        run_files("in", min_quality=3)
    with pytest.raises(panocrop.ModelError, match=r"absent\.json"):
        run_files("in", model="absent.json")
    assert len(names(Path("in"))) == 3


class Crowd:
    """A backend that waits for `company` fills to run at once, and counts the most that did."""

    name, model = "crowd", None

    def __init__(self, company):
        self.barrier, self.present, self.most = threading.Barrier(company, timeout=30), [], 0

    def fill(self, image, known, **_):
        self.present.append(None)
        self.barrier.wait()
        time.sleep(0.05)
        self.most = max(self.most, len(self.present))
        self.present.pop()
        return image


@pytest.mark.parametrize(
    ("pixels_per_slot", "slots_in_memory", "at_once"), [(10**6, 9, 3), (5000, 9, 1), (10**6, 1, 1)]
)
def test_small_files_run_side_by_side_and_large_ones_in_turn(
    monkeypatch, pixels_per_slot, slots_in_memory, at_once
):
    monkeypatch.setattr(local, "PIXELS_PER_SLOT", pixels_per_slot)
    free = slots_in_memory * local.BYTES_PER_SLOT
    monkeypatch.setattr(local.machine, "available_memory", lambda: free)
    crowd = Crowd(at_once)
    assert len(fill_files("in", backend=crowd, threads=3).done) == 3
    assert crowd.most == at_once


@given(st.integers(0, 10**9), st.integers(1, 256), st.integers(1, 10**5))
def test_a_file_takes_the_slots_that_its_size_needs_or_all(pixels, slots, files):
    taken = local.slots_for(pixels, slots, files)
    assert 1 <= taken <= slots
    assert taken == slots or (files > 1 and pixels <= taken * local.PIXELS_PER_SLOT)


@pytest.mark.parametrize(
    "executor",
    [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, multiprocessing.get_context("spawn"))],
    ids=["threads", "processes"],
)
def test_any_executor_gives_the_same_batch(executor):
    Path("in/bad.png").touch()
    options = {"keep": iter([(60, 40, 9, 9)]), "importance": np.eye(3) + 1}
    with executor(2) as pool:
        there = run_files("in", "there", executor=pool, **options)
    here = run_files("in", "here", **options | {"keep": [(60, 40, 9, 9)]})
    assert inputs(there.outcomes) == inputs(here.outcomes)
    assert isinstance(there.failed[0].error, panocrop.InputError)
    for theirs, ours in zip(there.done, here.done, strict=True):
        assert theirs.output == Path("there", ours.output.name)
        assert theirs.output.read_bytes() == ours.output.read_bytes()


def test_an_executor_that_has_broken_down_fails_its_files():
    executor = ThreadPoolExecutor()
    executor.shutdown()
    assert len(fill_files("in", executor=executor).failed) == 3


def test_an_unexpected_error_names_its_input_and_its_kind():
    assert Failed(Path("a.png"), KeyError("x")).message == "a.png: KeyError: 'x'"
