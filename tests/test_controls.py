"""Steering one result by hand: a given crop, gap that must not be filled, and the filled mask."""

import json

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from panoramas import load, names, panocrop, panorama, save

from panocrop import OptionError, analyze, fill_file, run, run_file


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save(tmp_path / "a.png")
    return tmp_path


@pytest.fixture(scope="module")
def known():
    return analyze(panorama()).known


def test_a_given_crop_is_filled_exactly_and_its_quality_is_reported(known):
    done = panocrop("run", "a.png", "-o", "b.png", "--crop", "3,0,200,90", "--json")
    report, area = json.loads(done.stdout), np.s_[0:90, 3:203]
    assert report["crop"] == {"x": 3, "y": 0, "width": 200, "height": 90}
    assert report["filled_share"] == pytest.approx(1 - known[area].mean())
    assert report["mean_quality"] == pytest.approx(analyze(panorama()).quality[area].mean(), 1e-5)
    assert np.array_equal(load("b.png")[known[area]], panorama()[area][known[area]])
    assert load("b.png")[..., 3].min() == 255


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"crop": (0, 0, 9000, 10)}, "reaches outside"),
        ({"crop": (0, 0, 0, 10)}, "is empty"),
        ({"crop": (0, 0, 10)}, "whole pixels"),
        ({"crop": (0, 0, 90, 90), "aspect": 2}, "drop aspect"),
        ({"crop": (0, 0, 90, 90), "no_fill": np.ones(panorama().shape[:2])}, "must not be filled"),
        ({"keep": [(0, 0, 90, 90)], "no_fill": np.ones(panorama().shape[:2])}, "mark less"),
    ],
)
def test_controls_that_cannot_be_met_are_refused(options, message):
    with pytest.raises(OptionError, match=message):
        run(panorama(), **options)


@settings(max_examples=12)
@given(
    st.integers(0, 240),
    st.sampled_from([np.s_[:60], np.s_[60:], np.s_[:]]),
    st.sampled_from([{}, {"aspect": 2}, {"shape": "trapezoid"}]),
)
def test_gap_that_must_not_be_filled_is_left_out(known, x, rows, options):
    no_fill = np.zeros_like(known)
    no_fill[rows, x : x + 12] = True
    result = run(panorama(), no_fill=no_fill, min_quality=0, backend="smooth", **options)
    solid = result.image[..., 3] > 160
    assert not (result.mapping.carry(no_fill) & result.filled_mask & solid).any()
    if not options:
        assert result.known_kept >= known[result.conservative.slices].sum() / known.sum()


def test_no_fill_moves_only_the_edge_that_it_marks(known):
    no_fill = np.zeros_like(known)
    no_fill[:60, 100:110] = True
    save("mask.png", no_fill * np.uint8(255))
    free = run_file("a.png", "b.png", min_quality=0).crop
    moved = run_file("a.png", "c.png", min_quality=0, no_fill="mask.png").crop
    assert moved.y == np.nonzero(no_fill & ~known)[0].max() + 1 > free.y
    assert moved.y + moved.height == free.y + free.height


@pytest.mark.parametrize("shape", ["rectangle", "ellipse"])
def test_the_filled_mask_marks_what_was_made_up(shape):
    result = run_file("a.png", "b.png", min_quality=0, shape=shape, filled_mask="filled.png")
    image, original = load("b.png"), panorama()[result.crop.slices]
    made_up = (image[..., 3] > 0) & ~analyze(panorama()).known[result.crop.slices]
    assert made_up.any()
    assert np.array_equal(load("filled.png")[..., 0], made_up * 255)
    assert np.array_equal(result.filled_mask, made_up)
    assert np.array_equal(run(panorama(), min_quality=0, shape=shape).filled_mask, made_up)
    shown = (image[..., 3] > 0) & ~made_up
    assert np.array_equal(image[shown, :3], original[shown, :3])


def test_transparency_that_fill_leaves_is_not_in_its_mask(known):
    missing = np.zeros_like(known)
    missing[60:70, 100:120] = True
    assert np.array_equal(fill_file("a.png", missing=missing).filled_mask, missing)


def test_a_batch_writes_a_mask_for_each_file(folder):
    save("b.png")
    assert panocrop("run", "a.png", "b.png", "-o", "out/", "--filled-mask", "m.png").exit_code == 2
    assert panocrop("run", "a.png", "b.png", "-o", "out/", "--filled-mask", "out/").exit_code == 0
    masks = [name for name in names(folder / "out") if "filled" in name]
    assert masks == ["a.filled.panocrop.png", "b.filled.panocrop.png"]


@pytest.mark.parametrize("name", ["a.png", "b.png", "mask.txt"])
def test_a_bad_name_for_the_mask_is_refused_before_anything_is_written(folder, name):
    done = panocrop("run", "a.png", "-o", "b.png", "--filled-mask", name, "--overwrite")
    assert done.exit_code != 0
    assert names(folder) == ["a.png"]
    assert np.array_equal(load("a.png"), panorama())
