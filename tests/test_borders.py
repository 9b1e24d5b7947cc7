"""Borders that are not one plain black or white area, and pictures that only seem to have one."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from outlines import DEPTH, OUTLINE, PHOTOGRAPH, X, Y, bordered, find_gap, transparent, turned
from panoramas import load, panocrop, save
from scipy import ndimage
from stitches import jpeg

LINEAR = (np.arange(256) / 255) ** 2.2
WEDGES = turned(5)
PATCH = (abs(X - 300) < 20) & (abs(Y - 150) < 12)


def assert_found(image, known, lossy=False):
    """Exactly, or, if it is saved as JPEG first, with all of the gap and little of the scene."""
    found = find_gap(jpeg(image, 85) if lossy else image).known
    if lossy:
        assert found[~known].sum() <= 2
        assert (
            found[ndimage.distance_transform_edt(np.pad(known, 1))[1:-1, 1:-1] > 14].mean() > 0.995
        )
    else:
        assert np.array_equal(found, known)


@pytest.mark.parametrize("lossy", [False, True])
@pytest.mark.parametrize(("inner", "outer"), [(255, 0), (0, 255)])
def test_a_border_inside_another_goes_too(inner, outer, lossy):
    assert_found(bordered(outer, bordered(inner), turned(2)), OUTLINE & turned(2), lossy)


def test_a_border_inside_transparency_goes_too():
    assert_found(transparent(bordered(0), turned(2)), OUTLINE & turned(2))


def test_a_blown_sky_inside_transparency_is_picture():
    assert_found(transparent(bordered(255, known=Y > 90)), OUTLINE)


@pytest.mark.parametrize("lossy", [False, True])
@pytest.mark.parametrize(("line", "border"), [(255, 0), (0, 255), (120, 0)])
@pytest.mark.parametrize("inside", [np.s_[1:, 1:], np.s_[2:-2, 2:-2]])
def test_a_hairline_does_not_hide_the_border(inside, line, border, lossy):
    known = np.zeros_like(OUTLINE)
    known[inside] = True
    assert_found(bordered(line, bordered(border), known), OUTLINE & known, lossy)


@pytest.mark.parametrize("lossy", [False, True])
def test_a_large_missing_corner_is_found(lossy):
    known = (X > 330) | (Y > 210 - X // 4) | ((X > 130) & (Y > 150 - X // 6))
    assert_found(bordered(0, known=known), known, lossy)


@pytest.mark.parametrize("lossy", [False, True])
@pytest.mark.parametrize("colour", [(128, 128, 128), (16, 16, 16), (255, 0, 255), (30, 60, 200)])
def test_flat_wedges_of_any_colour_are_found(colour, lossy):
    assert_found(bordered(colour, known=WEDGES), WEDGES, lossy)


def test_a_flat_sky_over_a_straight_horizon_is_picture():
    assert find_gap(bordered((110, 140, 180), known=Y > 90)).known.all()


@pytest.mark.parametrize("brightness", [0.2, 1])
@pytest.mark.parametrize("angles", [(1, 7, 12), (0, 5, 12), (0, -4, 4)])
def test_the_stepped_wedges_of_a_stack_go(angles, brightness):
    cover = np.mean([turned(angle) for angle in np.linspace(*angles)], axis=0)
    known = find_gap((PHOTOGRAPH * brightness * cover[..., None]).round().astype(np.uint8)).known
    assert not known[cover < 1].any()
    assert known[cover == 1].mean() > 0.88


@given(
    exposure=st.floats(-12, 12),
    offset=st.sampled_from([0, 0.01, 5, -0.5]),
    linear=st.booleans(),
    border=st.sampled_from([0, 255, None]),
)
def test_a_float_picture_has_the_gap_of_its_8_bit_twin(exposure, offset, linear, border):
    twin = bordered(border or 0)
    image = np.float32(((LINEAR[twin] if linear else twin / 255) + offset) * 2**exposure)
    if border is None:
        image = np.dstack([image, np.float32(OUTLINE)])
    assert np.array_equal(find_gap(image).known, OUTLINE)


@pytest.mark.parametrize(
    "convert",
    [
        lambda twin: twin * 16,
        lambda twin: twin * 3 + 16384,
        lambda twin: LINEAR[twin] * 65535,
        lambda twin: np.ceil(LINEAR[twin] * 4095),
        lambda twin: np.where(twin.any(axis=2, keepdims=True), twin / 2 + 300, 0),
    ],
    ids=["12 bits", "black level", "linear", "linear 12 bits", "dim"],
)
@pytest.mark.parametrize("border", [0, 255])
def test_a_16_bit_picture_has_the_gap_of_its_8_bit_twin(convert, border):
    assert_found(convert(bordered(border).astype(int)).astype(np.uint16), OUTLINE)


def test_alpha_of_12_bits_has_a_soft_edge_like_any_other():
    image = transparent(PHOTOGRAPH).astype(np.uint16) * 16
    image[OUTLINE & (DEPTH < 2), 3] = 2000
    assert_found(image, DEPTH >= 2)


def test_an_enclosed_patch_of_the_borders_colour_is_kept_and_named():
    found = find_gap(bordered(0, known=OUTLINE & ~PATCH))
    assert np.array_equal(found.known, OUTLINE)
    assert "a black patch of 36x20 pixels at 284,140" in found.notes[0]
    assert "--border 'black'" in found.notes[0]


def test_a_named_colour_is_taken_wherever_it_is(tmp_path):
    source = save(tmp_path / "a.png", bordered((255, 0, 255), known=~PATCH))
    assert np.array_equal(find_gap(load(source), border="#FF00ff").known, ~PATCH)
    assert not find_gap(jpeg(load(source), 90), border="#ff00ff").known[PATCH].any()
    output = tmp_path / "b.png"
    done = panocrop("fill", source, "--border", "#ff00ff", "--backend", "smooth", "-o", output)
    assert done.exit_code == 0
    assert load(output)[PATCH, 1].min() > 0


@pytest.mark.parametrize(
    ("options", "searched"),
    [
        ({}, "black, white or another colour along the edge"),
        ({"border": "#ff00ff"}, "no flat area is #ff00ff"),
        ({"border": "none"}, "no border was looked for"),
        ({"missing": np.zeros_like(OUTLINE)}, "the mask marks no pixel"),
    ],
)
def test_nothing_missing_says_what_was_looked_for(options, searched):
    (note,) = find_gap(PHOTOGRAPH, **options).notes
    assert note.startswith("nothing was missing: ")
    assert searched in note


def test_no_whole_photograph_has_a_border(shared):
    for path in sorted(shared.glob("photos/*/*.jpg")):
        assert find_gap(load(path)).known.all(), path.name
