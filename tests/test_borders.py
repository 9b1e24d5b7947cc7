"""Borders that are not one plain black or white area, and pictures that only seem to have one."""

import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from outlines import DEPTH, OUTLINE, PHOTOGRAPH, X, Y, bordered, find_gap, transparent, turned
from panoramas import load, panocrop, save
from scipy import ndimage
from stitches import jpeg

from panocrop import _core
from panocrop.training.borders.learning import learn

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
def test_the_stepped_wedges_of_a_stack_go_if_black_is_named(angles, brightness):
    cover = np.mean([turned(angle) for angle in np.linspace(*angles)], axis=0)
    stack = (PHOTOGRAPH * brightness * cover[..., None]).round().astype(np.uint8)
    assert find_gap(stack).known[cover == 1].mean() > 0.9
    known = find_gap(stack, border="black").known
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


def blurred(values, sigma):
    return ndimage.gaussian_filter(np.float32(values), sigma, axes=(0, 1))


def as_bytes(values):
    return values.round().clip(0, 255).astype(np.uint8)


GRAIN = np.random.default_rng(0).normal(0, 2.5, PHOTOGRAPH.shape)
UNEVEN = {
    "glowing": np.where(OUTLINE[..., None], PHOTOGRAPH, 0.5 * blurred(bordered(0), 15)),
    "grainy": bordered(15) + GRAIN,
    "shaded": np.where(OUTLINE[..., None], PHOTOGRAPH, (5 + X / 20 + Y / 30)[..., None]),
    "soft": PHOTOGRAPH * blurred(DEPTH > 3, 1.5)[..., None],
}


@pytest.mark.parametrize("kind", UNEVEN)
def test_a_border_that_is_not_flat_is_found(kind):
    assert_found(as_bytes(UNEVEN[kind]), OUTLINE, lossy=True)


@pytest.mark.parametrize(
    "gain",
    [(Y / 120).clip(0, 1), (1.3 - np.hypot(X / 280 - 1, Y / 162 - 1) ** 2).clip(0, 1), 2 + 0 * X],
    ids=["graduated", "vignetted", "blown"],
)
def test_a_picture_that_fades_to_black_or_white_has_no_border(gain):
    graded = as_bytes(PHOTOGRAPH * gain[..., None])
    assert find_gap(jpeg(graded, 90)).known.all()
    assert np.array_equal(find_gap(transparent(graded)).known, OUTLINE)


@pytest.mark.parametrize("lossy", [False, True])
def test_the_outline_goes_straight_through_black_furniture(lossy):
    wardrobe = (150 + 9 * np.sin(Y) > X) & (abs(Y - 170) < 40)
    shadow = blurred(~wardrobe, 2).round(2)[..., None]
    inside = ndimage.binary_erosion(OUTLINE, iterations=12)
    image = bordered(0, as_bytes(PHOTOGRAPH * shadow))
    known = find_gap(jpeg(image, 90) if lossy else image).known
    assert not known[~OUTLINE].any()
    assert known[inside].all()


def test_cracks_between_the_tiles_of_a_mosaic_are_gap():
    known = (X % 140 > 2) | (X < 3)
    known &= (Y < 160) | (Y > 161)
    mosaic = (PHOTOGRAPH[..., 1].astype(np.uint16) * 20 + 1800) * known
    assert np.array_equal(find_gap(mosaic).known, known)


def test_a_highlight_inside_a_white_border_gets_no_note():
    lamp = 400 * np.exp(-((X - 300) ** 2 + (Y - 200) ** 2) / 1000)
    assert find_gap(bordered(255, as_bytes(PHOTOGRAPH + lamp[..., None]))).notes == ()


def test_a_lossy_patch_gets_a_note_unless_the_scene_has_more_of_its_colour():
    holed = bordered(255, PHOTOGRAPH // 2, OUTLINE & ~PATCH)
    assert "is not joined" in find_gap(jpeg(holed, 90)).notes[0]
    lamp = 900 * np.exp(-((X - 130) ** 2 + (Y - 200) ** 2) / 1000)
    assert find_gap(jpeg(as_bytes(holed + lamp[..., None]), 90)).notes == ()


@pytest.mark.parametrize("command", ["run", "fill", "predict"])
def test_the_closing_message_names_the_border_and_its_share(tmp_path, command):
    source, share = save(tmp_path / "a.png", bordered(0)), 1 - OUTLINE.mean()
    done = panocrop(command, source, "--backend", "smooth", "--json")
    assert f"took a black border ({share:.1%} of the frame)" in done.stderr
    assert json.loads(done.stdout)["borders"] == {"black": pytest.approx(share)}


def test_the_evidence_can_be_printed(tmp_path):
    printed = panocrop("borders", save(tmp_path / "a.png", bordered(255))).stdout
    first = {name: value for name, value, *_ in map(str.split, printed.splitlines())}
    assert (first["colour"], first["verdict"]) == ("white", "border")
    assert 3 < float(first["support"]) <= 4
    manual = (Path(__file__).parents[1] / "docs" / "gap.md").read_text("utf-8")
    assert [name for name in first if f"`{name}`" not in manual] == []


def test_the_verdict_is_learnt_from_photographs(tmp_path):
    save(tmp_path / "a.png", PHOTOGRAPH)
    stumps = json.loads(learn(tmp_path, count=40))["stumps"]

    def log_odds(image):
        evidence = dict(_core.gap.suspects(image, _core.Call())[0]["evidence"])
        sides = (s["above" if evidence[s["feature"]] > s["threshold"] else "below"] for s in stumps)
        return sum(sides)

    assert log_odds(bordered(0)) > 0 > log_odds(as_bytes(PHOTOGRAPH * 1.8))


@pytest.mark.parametrize("name", ["thin_sky.png", "gable_in_alpha.png"])
def test_a_clean_alpha_is_the_whole_gap(shared, name):
    image = load(shared / "faults" / name)
    assert np.array_equal(find_gap(image).known, image[..., 3] == 255)
