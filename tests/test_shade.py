"""The frames' dark corners and feathered ends are replaced, and a sky's own light stays."""

import numpy as np
import pytest
from outlines import PHOTOGRAPH, X, Y, bordered, find_gap, transparent
from panoramas import load
from stitches import as_type, jpeg

import panocrop

KNOWN = np.select([X < 180, X < 380], [10 + X // 9, 52 - X // 15], 56 - X // 12) < Y
CORNERS = (179, 30), (379, 27)
SKY = np.dstack([110 + Y / 5, 130 + Y / 5, 190 + Y / 9])
GRAIN = np.random.default_rng(0).normal(0, 1.5, SKY.shape)


def dip(x, y, width=11, height=11):
    return np.exp(-(((X - x) / width) ** 2 + ((Y - y) / height) ** 2) / 2)


def sky(shade):
    return (SKY * (1 - shade[..., None]) + GRAIN).round().clip(0, 255).astype(np.uint8)


SHADE = 0.3 * sum(dip(*corner) for corner in CORNERS)
MARKS = {
    "alpha": lambda image: transparent(image, KNOWN),
    "16 bits": lambda image: as_type(transparent(image, KNOWN), "uint16"),
    "float": lambda image: as_type(transparent(image, KNOWN), "float32"),
    "grey": lambda image: transparent(image, KNOWN)[..., [1, 3]],
    "black": lambda image: bordered(0, image, KNOWN),
    "white JPEG": lambda image: jpeg(bordered(255, image, KNOWN), 90),
}


@pytest.mark.parametrize("mark", MARKS)
def test_dark_corners_go_and_nothing_else(mark):
    found = find_gap(MARKS[mark](sky(SHADE)))
    assert SHADE[found.known].max() < 0.02
    assert found.known[np.roll(KNOWN, 12, axis=0) & KNOWN & (SHADE < 1e-5)].mean() > 0.995
    assert "2 shaded corners" in found.notes[0]


def test_a_larger_picture_loses_the_same_corners():
    def enlarged(values):
        return values.repeat(4, axis=0).repeat(4, axis=1)

    known = find_gap(enlarged(transparent(sky(SHADE), KNOWN))).known
    assert enlarged(SHADE)[known].max() < 0.02
    assert known[enlarged(KNOWN & (SHADE < 1e-5))].all()


def test_dark_corners_leave_no_blotch_unless_they_are_kept():
    image = transparent(sky(SHADE), KNOWN)
    assert panocrop.fill(image, backend="smooth")[..., 2].min() > 175
    assert np.array_equal(find_gap(image, border="none").known, KNOWN)


@pytest.mark.parametrize(
    "shade",
    [
        0.5 * (1 - Y / 70).clip(0),
        0.5 * np.exp(-Y / 25),
        0.4 * ((X / 280 - 1) ** 2 + (Y / 162 - 1) ** 2) / 2,
        0.3 * dip(280, 33),
        0.3 * dip(160, 45, 60, 6),
        0.3 * dip(160, 60),
    ],
    ids=["filter", "steep gradient", "broad vignette", "cut cloud", "streak", "cloud in a corner"],
)
def test_a_skys_own_light_stays(shade):
    assert np.array_equal(find_gap(transparent(sky(shade), KNOWN)).known, KNOWN)


def test_the_dark_corners_of_a_real_stitch_go(shared):
    image = load(shared / "panoramas" / "hugin_marina_skyline_dusk.tif")
    known = find_gap(image).known
    assert image[:150, :600, 1][known[:150, :600]].min() > 160
    assert np.array_equal(known[200:], image[200:, :, 3] == 255)


@pytest.mark.parametrize("light", [1, 0.18])
@pytest.mark.parametrize("lossy", [False, True])
def test_the_feathered_end_of_a_frame_goes(lossy, light):
    known = (Y > 40) | ((Y > 18) & (X > 200))
    feather = np.where(Y > 40, 1, ((X - 200) / 100).clip(0, 1))
    image = bordered(0, np.uint8(PHOTOGRAPH * light * feather[..., None]), known)
    found = find_gap(jpeg(image, 90) if lossy else image).known
    assert feather[found].min() > 0.7
    assert found[(Y > 52) | ((Y > 30) & (X > 310))].mean() > 0.995


def test_a_dark_thing_in_line_with_the_outline_stays():
    known = (Y > 40) | ((Y > 18) & (X > 200))
    image = bordered(0, PHOTOGRAPH, known)
    image[19:41, 201:280] = 20
    assert np.array_equal(find_gap(image).known, known)
