"""The crop's invariants, recomputed in NumPy."""

import pickle
from typing import get_args

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from panocrop import analyze
from panocrop.errors import InputError, OptionError
from panocrop.pipeline.crops import best_crop, conservative_crop
from panocrop.values.crops import Rect
from panocrop.values.options import ShapeName, settled

SHAPES = get_args(ShapeName)
CLOSE = 1e-8


def stitched(width, height, seed, ragged=0.3):
    """A wavy outline that depends on the seed but not on the size."""
    random = np.random.default_rng(seed)
    x, y = np.meshgrid((np.arange(width) + 0.5) / width, (np.arange(height) + 0.5) / height)

    def depth(along):
        turns, phase, share = random.uniform([2, 0, 0], [14, 7, ragged])
        return share * (0.5 + 0.5 * np.sin(turns * along + phase))

    return (y > depth(x)) & (1 - y > depth(x)) & (x > depth(y)) & (1 - x > depth(y))


@st.composite
def scenes(draw, most=48):
    """A mask, perhaps with pinholes, and a quality map of another size."""
    width, height = draw(st.integers(1, most)), draw(st.integers(1, most))
    random = np.random.default_rng(draw(st.integers(0, 2**32)))
    known = stitched(width, height, random, draw(st.sampled_from([0.3, 0.6, 0.0])))
    known &= random.random(known.shape) >= draw(st.sampled_from([0, 0, 0.01, 0.2]))
    known[random.integers(height), random.integers(width)] = True
    quality = random.random(random.integers(1, 60, 2)) ** draw(st.sampled_from([0.2, 1, 0]))
    return known, quality.astype(np.float32)


@st.composite
def areas(draw, known):
    height, width = known.shape
    x, y = draw(st.integers(0, width - 1)), draw(st.integers(0, height - 1))
    return Rect(x, y, draw(st.integers(1, width - x)), draw(st.integers(1, height - y)))


thresholds = st.sampled_from([0.9925, 0.9, 0.97, 0.999, 1.0]) | st.floats(0, 1)
vetoes = st.sampled_from([None, 3.0, 20.0])


def stretched(values, shape):
    rows, columns = (np.arange(n) * m // n for n, m in zip(shape, values.shape, strict=True))
    return values[np.ix_(rows, columns)].astype(float)


def losses(known, quality):
    return np.where(known, 0, 1 - stretched(quality, known.shape))


def inside(crop, shape):
    """The pixels whose centres are in the outline, by counting the edges to their right."""
    y, x = np.indices(shape) + 0.5
    mask = np.zeros(shape, bool)
    for (x0, y0), (x1, y1) in zip(crop.outline, np.roll(crop.outline, 1, axis=0), strict=True):
        if y0 != y1:
            mask ^= ((y0 < y) != (y1 < y)) & (x <= x0 + (y - y0) * (x1 - x0) / (y1 - y0) + 1e-9)
    return mask


def every_rectangle(values):
    """The sum over every rectangle, at [top, bottom, left, right]; 0 for empty ones."""
    table = np.pad(values.astype(float).cumsum(0).cumsum(1), ((1, 0), (1, 0)))
    bands = (table[None] - table[:, None]) * np.triu(np.ones((len(table),) * 2))[..., None]
    return np.triu(bands[:, :, None, :] - bands[:, :, :, None])


def most_kept(known, quality, threshold):
    allowance = (1 - threshold) * every_rectangle(np.ones(known.shape))
    loss = every_rectangle(~known if threshold == 1 else losses(known, quality))
    return every_rectangle(known)[loss <= allowance].max()


def check(crop, known, quality, threshold):
    """What holds for every crop. Returns its pixels."""
    height, width = known.shape
    assert 0 <= crop.x < crop.x + crop.width <= width
    assert 0 <= crop.y < crop.y + crop.height <= height
    assert np.min(crop.outline, axis=0) == pytest.approx([crop.x, crop.y])
    assert np.ptp(crop.outline, axis=0) == pytest.approx([crop.width, crop.height])
    mask = inside(crop, known.shape)
    mean = 1 - losses(known, quality)[mask].mean()
    assert crop.mean_quality == pytest.approx(mean, abs=CLOSE)
    assert crop.known_kept == pytest.approx(known[mask].sum() / known.sum())
    assert crop.filled_share == pytest.approx(1 - known[mask].mean())
    if threshold == 1:
        assert crop.meets_quality == known[mask].all()
    else:
        assert mean >= threshold - CLOSE if crop.meets_quality else mean < threshold + CLOSE
    return mask


@given(scenes())
def test_the_conservative_crop_is_the_largest_known_rectangle(scene):
    known, quality = scene
    rect = conservative_crop(known)
    assert known[rect.slices].all()
    assert rect.width * rect.height == most_kept(known, quality, 1)


@given(scenes(most=400), thresholds, vetoes)
def test_a_crop_meets_its_threshold_and_beats_the_conservative_one(scene, threshold, veto):
    known, quality = scene
    crop = best_crop(known, quality, min_quality=threshold, veto=veto)
    mask = check(crop, known, quality, threshold)
    assert crop.meets_quality
    assert crop.conservative == conservative_crop(known)
    assert known[mask].sum() >= known[crop.conservative.slices].sum()


@given(scenes(most=400), vetoes)
def test_threshold_one_is_the_conservative_crop_whatever_the_map_says(scene, veto):
    known, quality = scene
    assert Rect(*best_crop(known, quality, min_quality=1, veto=veto)) == conservative_crop(known)


@given(scenes(most=400), st.sampled_from([None, 0.5, 20.0]))
def test_threshold_zero_is_the_box_around_the_known_pixels(scene, veto):
    known, quality = scene
    rows, columns = known.nonzero()
    crop = best_crop(known, quality * 0, min_quality=0, veto=veto)
    assert crop.slices == (
        slice(rows.min(), rows.max() + 1),
        slice(columns.min(), columns.max() + 1),
    )


@settings(max_examples=100)
@given(scenes(most=36), thresholds)
def test_a_crop_is_close_to_an_exact_search(scene, threshold):
    known, quality = scene
    crop = best_crop(known, quality, min_quality=threshold)
    assert known[crop.slices].sum() >= 0.97 * most_kept(known, quality, threshold)


def most_kept_by_bands(known, quality, threshold):
    """`most_kept` for larger pictures: in each band of rows, the furthest right for each left."""
    excess, kept = (
        np.pad(values.cumsum(0).cumsum(1), ((1, 0), (1, 0)))
        for values in (losses(known, quality) - (1 - threshold), known)
    )
    most = 0
    for top in range(len(known)):
        bands = excess[top + 1 :] - excess[top]
        least_onwards = np.minimum.accumulate(bands[:, ::-1], axis=1)[:, ::-1]
        for band, least, counts in zip(
            bands, least_onwards, kept[top + 1 :] - kept[top], strict=True
        ):
            most = max(most, (counts[least.searchsorted(band, "right") - 1] - counts).max())
    return most


@pytest.mark.parametrize(("seed", "threshold"), [(0, 0.97), (1, 0.9925), (2, 0.999), (3, 0.9999)])
def test_a_crop_found_on_coarse_cells_is_polished_close_to_an_exact_search(seed, threshold):
    # The coarse search sees this picture in cells of 4 pixels, each 2% of its height.
    known, quality = stitched(1000, 190, seed), np.random.default_rng(seed).random((6, 25))
    crop = best_crop(known, quality, min_quality=threshold)
    assert 0.995 <= known[crop.slices].sum() / most_kept_by_bands(known, quality, threshold) <= 1


@given(scenes(most=300), thresholds, st.floats(0.2, 6))
def test_the_aspect_is_exact_to_a_pixel(scene, threshold, aspect):
    known, quality = scene
    known = np.pad(known, 3)
    crop = best_crop(known, quality, min_quality=threshold, aspect=aspect)
    check(crop, known, quality, threshold)
    assert (
        min(abs(crop.width - crop.height * aspect), abs(crop.height - crop.width / aspect)) <= 0.5
    )
    assert max(abs(crop.width - crop.height * aspect), abs(crop.height - crop.width / aspect)) <= 1


@given(scenes(most=200), thresholds, vetoes, st.data())
def test_kept_areas_stay_inside_and_a_shortfall_is_admitted(scene, threshold, veto, data):
    known, quality = scene
    keep = data.draw(st.lists(areas(known), min_size=1, max_size=3))
    crop = best_crop(known, quality, min_quality=threshold, veto=veto, keep=keep)
    mask = check(crop, known, quality, threshold)
    assert all(mask[area.slices].all() for area in keep)
    if len(keep) == 1 and known[keep[0].slices].all():
        assert crop.meets_quality


@given(scenes(most=200), thresholds, vetoes)
def test_wrap_keeps_the_whole_width(scene, threshold, veto):
    known, quality = scene
    crop = best_crop(known, quality, min_quality=threshold, veto=veto, wrap=True)
    check(crop, known, quality, threshold)
    assert crop.width == crop.conservative.width == known.shape[1]
    whole_rows = "".join("k" if row.all() else " " for row in known).split()
    assert crop.conservative.height == max(map(len, whole_rows), default=0)
    if whole_rows:
        assert crop.meets_quality
        assert crop.conservative == conservative_crop(known, wrap=True)
        assert known[crop.slices].sum() >= known[crop.conservative.slices].sum()


def test_a_gap_from_top_to_bottom_does_not_leave_a_sliver_of_a_circle():
    known = np.ones((100, 400), bool)
    known[:, :20] = False
    quality = np.full((100, 1), 0.5)
    quality[:2] = 1
    crop = best_crop(known, quality, wrap=True)
    assert (crop.height, crop.meets_quality) == (100, False)
    with pytest.raises(OptionError, match="every row"):
        conservative_crop(known, wrap=True)


def cut(image, crop):
    return analyze(image, border="none", backend="smooth").fill(crop)


def turns(outline):
    """The cross product of the edges at each corner: positive where it is convex."""
    edges = np.roll(outline, -1, axis=0) - outline
    following = np.roll(edges, -1, axis=0)
    return edges[:, 0] * following[:, 1] - edges[:, 1] * following[:, 0]


@pytest.mark.parametrize("shape", SHAPES[1:])
@settings(max_examples=8)
@given(st.integers(0, 999), thresholds, vetoes, st.sampled_from([None, 1.5]), st.data())
def test_a_shape_has_its_form_ratio_and_kept_area(shape, seed, threshold, veto, aspect, data):
    known, quality = stitched(48, 36, seed), np.random.default_rng(seed).random((5, 7), np.float32)
    keep = data.draw(st.sampled_from([[], [Rect(7, 14, 9, 6)]]))
    sides = data.draw(st.integers(3, 7))
    options = {"min_quality": threshold, "veto": veto, "aspect": aspect, "keep": keep}
    crop = best_crop(known, quality, shape=shape, sides=sides, **options)
    check(crop, known, quality, threshold)
    assert crop.meets_quality or keep
    assert aspect is None or abs(crop.width - aspect * crop.height) <= 0.5
    alpha = np.zeros(known.shape)
    alpha[crop.slices] = cut(np.zeros(known.shape, np.uint8), crop)[..., 1]
    assert all((alpha[area.slices] == 255).all() for area in keep)

    outline = np.array(crop.outline)
    upright = np.isclose(outline, np.roll(outline, 1, axis=0))
    notches = (turns(outline) < -CLOSE).sum()
    if shape == "ellipse":
        unit = (outline - (crop.x, crop.y)) / (crop.width, crop.height) * 2 - 1
        assert np.hypot(*unit.T) == pytest.approx(1)
    elif shape == "polygon":
        assert (len(outline) <= sides, notches) == (True, 0)
    elif shape == "trapezoid":
        assert (len(outline) <= 4, notches) == (True, 0)
        assert upright.sum(axis=0).max() >= len(outline) - 2
    else:
        assert upright.any(axis=1).all()
        assert notches <= {"l": 1, "t": 2}[shape]

    if shape != "ellipse" and (shape, sides) != ("polygon", 3):
        rectangle = best_crop(known, quality, **options)
        assert (crop.meets_quality, crop.known_kept) >= (
            rectangle.meets_quality,
            rectangle.known_kept,
        )


def drawn(shape):
    y, x = (np.indices((120, 180)) + 0.5) / np.reshape((120, 180), (2, 1, 1))
    return {
        "trapezoid": (y > 0.3 * x) & (y < 1 - 0.2 * x),
        "polygon": abs(x - 0.5) + 0.6 * abs(y - 0.5) < 0.5,
        "ellipse": np.hypot(x - 0.45, y - 0.5) < 0.4,
        "t": (x > 0.6) | (abs(y - 0.4) < 0.2),
        "l": (x > 0.4) | (y < 0.5),
    }[shape]


@pytest.mark.parametrize("shape", SHAPES[1:])
def test_a_shape_finds_a_mask_of_its_own_form(shape):
    assert best_crop(drawn(shape), [[0]], min_quality=1, shape=shape).known_kept > 0.98
    assert best_crop(drawn(shape), [[0]], min_quality=1).known_kept < 0.8


@settings(max_examples=3)
@given(st.floats(0.1, 0.7), st.sampled_from([0.995, 1]), st.integers(5, 15))
def test_more_sides_never_keep_less(tilt, threshold, sides):
    y, x = np.indices((90, 200))
    strip = abs(y - 45 - tilt * (x - 100) / 2) < 12 + 2 * np.sin(x / 17)
    kept = [
        best_crop(strip, [[0.3]], min_quality=threshold, shape="polygon", sides=count).known_kept
        for count in (4, sides, sides + 1)
    ]
    assert kept == sorted(kept)
    assert kept[0] > 0.75


@pytest.mark.parametrize(("dtype", "full"), [(np.uint8, 255), (np.uint16, 65535), (np.float32, 1)])
@pytest.mark.parametrize("channels", [1, 2, 3, 4])
def test_a_cut_has_a_smooth_edge_and_keeps_only_the_colours_inside(dtype, full, channels):
    crop = best_crop(np.ones((20, 30), bool), [[0]], shape="ellipse")
    image = (np.random.default_rng(0).random((20, 30, channels)) * full).astype(dtype)
    colours = 1 if channels < 3 else 3
    image[..., colours:] = full
    result = cut(image, crop)
    assert (result.dtype, result.shape) == (dtype, (20, 30, colours + 1))
    assert np.array_equal(result[..., :colours], image[..., :colours] * (result[..., -1:] > 0))
    y, x = (np.indices((20 * 32, 30 * 32)) + 0.5) / 32
    share = (np.hypot(x / 15 - 1, y / 10 - 1) < 1).reshape(20, 32, 30, 32).mean(axis=(1, 3))
    assert result[..., -1] / full == pytest.approx(share, abs=0.02)


def test_a_rectangle_passes_through_the_cut():
    image = np.zeros((4, 6, 3), np.uint8)
    assert np.array_equal(cut(image, best_crop(np.ones((4, 6), bool), [[0]])), image)


def notched():
    """A picture with a deep notch in its top edge."""
    known = np.ones((390, 780), bool)
    known[:40, 370:410] = False
    return known


@pytest.mark.parametrize("shape", ["rectangle", "trapezoid"])
def test_the_veto_sees_a_spot_that_the_mean_hides(shape):
    assert best_crop(notched(), [[0]], shape=shape).known_kept == 1
    assert (
        inside(best_crop(notched(), [[0]], shape=shape, veto=20), (390, 780))[:40, 370:410].mean()
        < 0.25
    )


def test_lowering_the_threshold_relaxes_the_veto_smoothly():
    thresholds = np.linspace(1, 0.95, 11)
    tops = [best_crop(notched(), [[0]], min_quality=t, veto=20).y for t in thresholds]
    assert (tops[0], tops[-1]) == (40, 0)
    assert all(-7 <= step <= 0 for step in np.diff(tops))


@given(st.integers(0, 999), st.sampled_from([0.98, 0.9925, 0.998]), st.sampled_from([5, 20]))
def test_no_window_loses_more_than_the_veto_allows(seed, threshold, veto):
    known, quality = stitched(416, 234, seed), np.random.default_rng(seed).random((9, 16))
    crop = best_crop(known, quality, min_quality=threshold, veto=veto)
    loss = losses(known, quality) * inside(crop, known.shape)
    windows = np.lib.stride_tricks.sliding_window_view(loss, (24, 24))[::6, ::6]
    assert windows.mean(axis=(2, 3)).max() <= veto * (1 - threshold) + 1e-4


def test_a_hole_does_not_split_the_picture_through_the_veto():
    assert best_crop(np.roll(notched(), 150, axis=0), [[0]], veto=20).known_kept == 1


@pytest.mark.parametrize("size", [(1, 2), (50, 200), (333, 1000)])
def test_importance_chooses_between_two_halves(size):
    known = np.ones((50, 200), bool)
    known[:, 120:140] = False
    importance = np.ones(size)
    importance[:, size[1] // 2 :] = 9
    assert tuple(best_crop(known, [[0]], min_quality=1)) == (0, 0, 120, 50)
    assert tuple(best_crop(known, [[0]], min_quality=1, importance=importance)) == (140, 0, 60, 50)


def test_pixels_of_no_importance_are_still_kept_where_that_is_free():
    crop = best_crop(np.ones((50, 200), bool), [[0]], importance=[[0, 1, 0]])
    assert crop.known_kept == 1


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize("veto", [None, 20])
def test_twice_the_size_gets_nearly_the_same_crop(seed, veto):
    quality = np.random.default_rng(seed).random((6, 12)) ** 0.3
    small, large = (best_crop(stitched(800 * n, 400 * n, seed), quality, veto=veto) for n in (1, 2))
    assert small.known_kept == pytest.approx(large.known_kept, abs=0.005)
    assert np.array([*small]) == pytest.approx(np.array([*large]) / 2, abs=12)


@pytest.mark.parametrize("shape", ["rectangle", "t"])
def test_the_crop_is_the_same_on_any_number_of_threads_and_pickles(shape):
    known = stitched(500, 300, 1)
    first, *others = (best_crop(known, [[0.8]], shape=shape, threads=n) for n in (1, 2, 7))
    assert others == [first, pickle.loads(pickle.dumps(first))]


def test_the_map_is_ignored_at_known_pixels_and_may_be_eight_bits():
    known = stitched(90, 60, 2)
    expected = best_crop(known, [[0.8]])
    assert best_crop(known, np.where(known, np.nan, 0.8)) == expected
    assert best_crop(known * np.uint8(255), np.full((3, 3), 204, np.uint8)) == expected


@pytest.mark.parametrize(
    ("text", "ratio"), [("16:9", 16 / 9), ("16x9", 16 / 9), ("3", 3), ("2.35:1", 2.35), (0.5, 0.5)]
)
def test_aspects_as_people_write_them(text, ratio):
    assert settled({"aspect": text})["aspect"] == ratio


@pytest.mark.parametrize("text", ["0", "1:0", "-4:-3", "", "wide", "1:2:3", "nan", "inf", 0, ()])
def test_a_bad_aspect_is_refused(text):
    with pytest.raises(OptionError, match="aspect is"):
        settled({"aspect": text})["aspect"]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"min_quality": 99}, "from 0 to 1"),
        ({"min_quality": np.nan}, "from 0 to 1"),
        ({"veto": -1}, "veto is -1"),
        ({"aspect": 500}, "no crop of aspect"),
        ({"aspect": 1, "keep": [(0, 0, 50, 5)]}, "keeps 0,0,50,5"),
        ({"aspect": 1, "wrap": True}, "whole width"),
        ({"shape": "star"}, "must be one of rectangle"),
        ({"shape": "polygon", "sides": 2}, "from 3 to"),
        ({"shape": "ellipse", "wrap": True}, "360-degree"),
        ({"shape": "ellipse", "keep": [(0, 0, 5, 5)]}, "no crop of this shape"),
        ({"keep": [(58, 0, 5, 5)]}, "outside the 60x30 picture"),
        ({"keep": [(-1, 0, 5, 5)]}, "inside the picture"),
        ({"keep": [(1, 1, 0, 5)]}, "empty"),
        ({"keep": (1, 1, 5, 5)}, "a list of"),
        ({"importance": [[-1]]}, "importance map holds -1"),
        ({"quality": [[np.nan]]}, "quality map holds NaN"),
        ({"quality": [[200]]}, "quality map holds 200"),
    ],
)
def test_a_request_that_cannot_be_met_is_a_clear_error(options, message):
    with pytest.raises(OptionError, match=message):
        best_crop(stitched(60, 30, 0), **{"quality": [[0.5]], **options})


def test_bad_masks_and_maps_are_clear_errors():
    with pytest.raises(InputError, match="no known pixels"):
        conservative_crop(np.zeros((5, 5), bool))
    with pytest.raises(InputError, match="height x width"):
        conservative_crop(np.zeros((0, 5), bool))
    with pytest.raises(InputError, match="quality map"):
        best_crop(np.ones((5, 5), bool), 0.5)
