"""Which pixels count as missing."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from stitches import HEIGHT, KNOWN, RGBA, SCENE, WIDTH, as_type, bordered, jpeg, within

import panocrop
from panocrop import InputError, OptionError
from panocrop._core import Call
from panocrop.pipeline.gap import scene_of
from panocrop.values.masks import as_mask
from panocrop.values.options import settled

DTYPES = ["uint8", "uint16", "float32"]
HOLE = np.zeros_like(KNOWN)
HOLE[50:70, 100:124] = True


def gap(image, **options):
    return scene_of(image, settled(options), Call(), leave_own_gap=True)


def assert_covers(found, slack):
    assert not (found.known & ~KNOWN).any()
    assert found.known[~within(~KNOWN, slack)].all()


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("channels", [[0, 3], [0, 1, 2, 3]])
def test_alpha_is_the_mask_whatever_lies_under_it(dtype, channels):
    image = RGBA.copy()
    image[~KNOWN, :3] = 255, 0, 255
    image[HOLE, :3] = 0
    assert np.array_equal(gap(as_type(image[..., channels], dtype)).known, KNOWN)


def test_a_soft_edge_is_missing_and_the_opaque_pixels_beside_it_are_known():
    image, edge = RGBA.copy(), KNOWN & within(~KNOWN, 2)
    image[edge] = image[edge] * 0.9
    image[60, 60, 3] = 253
    assert np.array_equal(gap(image).known, KNOWN & ~edge)


def test_a_picture_that_is_translucent_all_over_is_known_where_it_shows():
    assert np.array_equal(gap(RGBA // 2).known, KNOWN)


@pytest.mark.parametrize("options", [{}, {"known": KNOWN}])
def test_what_is_no_number_is_missing(options):
    image = as_type(bordered(0), "float32")
    image[60, 60, 1], image[61, 90, 0] = np.nan, np.inf
    found = gap(image, **options)
    assert np.array_equal(found.known, KNOWN & np.isfinite(image).all(axis=2))
    assert found.leave is None


@pytest.mark.parametrize("dtype", DTYPES)
@pytest.mark.parametrize("value", [0, 255])
@pytest.mark.parametrize("channels", [[1], [0, 1, 2], [0, 1, 2, 3]])
def test_a_crisp_border_is_found_exactly(dtype, value, channels):
    image = np.dstack([bordered(value), np.full(KNOWN.shape, 255, np.uint8)])
    found = gap(as_type(image[..., channels], dtype))
    assert np.array_equal(found.known, KNOWN)
    assert found.notes == ()


@pytest.mark.parametrize("quality", [60, 75, 95])
@pytest.mark.parametrize("value", [0, 255])
def test_a_jpeg_border_is_found_with_its_ringing(quality, value):
    assert_covers(gap(jpeg(bordered(value), quality)), slack=12)


def test_a_border_that_reads_0_to_5_is_found():
    noise = np.random.default_rng(0).integers(0, 6, SCENE.shape, np.uint8)
    assert_covers(gap(np.where(KNOWN[..., None], SCENE, noise)), slack=10)


@pytest.mark.parametrize("value", [0, 255])
def test_a_tainted_fringe_goes_with_the_border(value):
    image = bordered(value)
    for radius in 1, 2, 3:
        ring = within(~KNOWN, radius)
        image[ring] = image[ring] * 0.8 + value * 0.2
    found = gap(image)
    assert not found.known[within(~KNOWN, 3)].any()
    assert_covers(found, slack=5)


def test_an_enlarged_border_is_found():
    coarse = jpeg(np.kron(bordered(0), np.ones((2, 2, 1), np.uint8)), 75)
    known = gap(np.kron(coarse, np.ones((4, 4, 1), np.uint8))).known[4::8, 4::8]
    assert not (known & ~KNOWN).any()
    assert known[~within(~KNOWN, 7)].all()


@pytest.mark.parametrize("value", [0, 255])
@pytest.mark.parametrize("quality", [75, 95])
def test_no_line_survives_in_a_flat_sky(value, quality):
    sky = np.full_like(SCENE, (110, 140, 180))
    saved = jpeg(bordered(value, sky), quality)
    off = np.abs(panocrop.fill(saved).mean(axis=2) - sky.mean())
    assert off.max() < 6  # What is left of the ringing, which the fill then copies.


@pytest.mark.parametrize(("value", "scene"), [(0, 3), (255, 252)])
def test_night_and_snow_beside_the_border_stay_known(value, scene):
    image = SCENE.copy()
    image[:50, 60:150] = scene
    assert np.array_equal(gap(bordered(value, image)).known, KNOWN)


def test_where_the_scene_has_the_very_colour_it_goes_on_and_says_so():
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    fade = np.clip((np.hypot(x - 120, y * 2) - 80) / 60, 0, 1)[..., None]
    found = gap(bordered(0, (SCENE * fade).astype(np.uint8)))
    assert not (found.known & ~KNOWN).any()
    assert "nearly black" in found.notes[0]


@pytest.mark.parametrize("sky", [0, 255])
def test_a_clipped_sky_over_a_ragged_skyline_is_a_whole_photograph(sky):
    skyline = 30 + np.repeat(np.random.default_rng(0).integers(0, 25, WIDTH // 2), 2)
    image = np.where((np.arange(HEIGHT)[:, None] < skyline)[..., None], np.uint8(sky), SCENE)
    assert gap(image).known.all()


def test_what_could_be_either_is_refused_until_the_border_is_named():
    y, x = np.ogrid[:HEIGHT, :WIDTH]
    moon = np.hypot(x - 120, y - 60) < 45
    image = SCENE * moon[..., None]
    with pytest.raises(InputError, match=r"cannot tell whether the black area .* --border"):
        gap(image)
    assert gap(image, border="none").known.all()
    assert np.array_equal(gap(image, border="black").known, moon)


@pytest.mark.parametrize(("value", "name"), [(0, "black"), (255, "white")])
def test_enclosed_areas_count_only_with_an_explicit_border(value, name):
    image = bordered(value)
    image[HOLE] = value
    assert np.array_equal(gap(image).known, KNOWN)
    assert np.array_equal(gap(image, border=name).known, KNOWN & ~HOLE)


def test_a_mask_leaves_the_border_alone_unless_it_is_named():
    assert np.array_equal(gap(bordered(0), missing=HOLE).known, ~HOLE)
    assert np.array_equal(gap(bordered(0), missing=HOLE, border="black").known, KNOWN & ~HOLE)


def test_a_mask_leaves_other_transparency_alone():
    found = gap(RGBA, missing=HOLE, grow=2)
    assert np.array_equal(found.known, KNOWN & ~within(HOLE, 2))
    assert np.array_equal(found.leave, ~KNOWN)


def test_the_mask_that_is_returned_is_not_the_callers():
    assert not np.shares_memory(gap(SCENE, known=KNOWN).known, KNOWN)


@given(st.integers(0, 9), st.integers(0, 1000))
def test_growing_takes_a_disc(radius, seed):
    missing = np.random.default_rng(seed).random((HEIGHT, WIDTH)) < 0.0005
    assert np.array_equal(gap(SCENE, missing=missing, grow=radius).known, ~within(missing, radius))


WHITE = KNOWN * np.uint8(255)
MASKS = {
    "bool": KNOWN,
    "0/1": KNOWN.astype(np.int64),
    "0/255": WHITE,
    "16 bits": KNOWN * np.uint16(65535),
    "float": KNOWN.astype(float),
    "RGB": np.dstack([WHITE] * 3),
    "red": np.dstack([WHITE, 0 * WHITE, 0 * WHITE]),
    "JPEG": jpeg(WHITE, 75),
    "opaque RGBA": np.dstack([WHITE] * 3 + [WHITE | 255]),
    "black strokes on a clear layer": np.dstack([0 * WHITE] * 3 + [WHITE]),
    "a cut-out": RGBA,
    "transposed memory": np.asfortranarray(KNOWN),
}


@pytest.mark.parametrize("kind", MASKS)
def test_masks_of_every_kind_mean_the_same(kind):
    assert np.array_equal(gap(SCENE, known=MASKS[kind]).known, KNOWN)
    assert np.array_equal(gap(SCENE, missing=MASKS[kind]).known, ~KNOWN)


def test_a_photograph_painted_with_white_is_a_mask_of_the_paint():
    painted = np.where(HOLE[..., None], np.uint8(255), SCENE)
    assert np.array_equal(as_mask(painted, HOLE.shape, "mask", None), HOLE)


@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"known": KNOWN[:, :200]}, InputError, "known mask is 200x120 but the picture is 240x120"),
        ({"known": KNOWN[0]}, InputError, "must be numbers, height x width"),
        ({"missing": KNOWN * np.nan}, InputError, "NaN"),
        ({"missing": KNOWN | True}, InputError, "no known pixels"),
        ({"grow": 10**30}, InputError, "no known pixels"),
        ({"known": KNOWN, "missing": HOLE}, OptionError, "give one of them"),
        ({"border": "grey"}, OptionError, "auto, black, white, none"),
        ({"border": "#80808"}, OptionError, "#rrggbb"),
        ({"grow": -1}, OptionError, "grow is -1"),
    ],
)
def test_what_cannot_be_met_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        gap(RGBA, **options)
