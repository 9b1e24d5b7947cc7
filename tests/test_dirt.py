"""What a stitcher leaves along the gap goes with it, and a clean edge stays exact."""

import numpy as np
import pytest
import pyvips
from outlines import DEPTH, OUTLINE, PHOTOGRAPH, X, Y, bordered, find_gap, transparent
from scipy import ndimage
from stitches import jpeg, within

import panocrop


def faded(width, strength, tone=0):
    """The photograph, blended into `tone` towards the outline."""
    share = strength * np.clip(1 - DEPTH / width, 0, 1)[..., None]
    return (PHOTOGRAPH * (1 - share) + tone * share).round().astype(np.uint8)


def test_a_clean_edge_stays_exact_and_has_no_note():
    found = find_gap(transparent(PHOTOGRAPH))
    assert np.array_equal(found.known, OUTLINE)
    assert found.notes == ()


@pytest.mark.parametrize("level", [0, 9])
def test_black_specks_on_the_edge_of_the_alpha_are_filled(level):
    specks = np.zeros_like(OUTLINE)
    for x, width, depth in (90, 1, 1), (200, 9, 1), (420, 5, 3):
        specks[:100, x : x + width] = (OUTLINE & (depth >= DEPTH))[:100, x : x + width]
    image = transparent(PHOTOGRAPH)
    image[specks, :3] = level
    found = find_gap(image)
    assert not found.known[specks].any()
    assert (OUTLINE & ~found.known).sum() < 0.002 * OUTLINE.size
    assert "black specks" in found.notes[0]
    assert panocrop.fill(image, backend="smooth")[specks, :3].min() > 40
    assert np.array_equal(find_gap(image, border="none").known, OUTLINE)


def test_a_speck_that_touches_the_gap_by_a_corner_goes_with_the_others():
    known = (Y >= 20) | ((Y >= 19) & (X > 300))
    image = transparent(PHOTOGRAPH, known)
    image[20, 200:205, :3] = image[20, 301, :3] = 0
    assert not find_gap(image).known[20, 301]


def test_a_grey_stain_in_the_sky_goes_only_if_the_edge_has_specks():
    known = Y >= 20
    image = transparent(np.full_like(PHOTOGRAPH, 230), known)
    image[20:23, 100:130, :3] = np.reshape([180, 205, 220], (3, 1, 1))
    assert np.array_equal(find_gap(image).known, known)
    image[20, 300:303, :3] = 0
    found = find_gap(image).known
    assert not found[20:23, 100:130].any()
    assert found[20:, 135:295].all()


def test_the_line_that_halved_chroma_leaves_beside_transparency_goes():
    # Coded with black under the alpha, which drains the colour from the outermost pixels.
    coded = pyvips.Image.new_from_array(bordered(0)).webpsave_buffer(Q=95)
    found = find_gap(transparent(pyvips.Image.new_from_buffer(coded, "").numpy()))
    assert not found.known[within(~OUTLINE, 1)].any()
    assert found.known[DEPTH > 4].mean() > 0.999
    assert "tainted fringe" in found.notes[0]


@pytest.mark.parametrize("mark", [transparent, lambda image: bordered(0, image)])
@pytest.mark.parametrize(("width", "strength"), [(5, 0.3), (14, 0.5), (12, 1)])
def test_a_dark_halo_goes(mark, width, strength):
    known = find_gap(mark(faded(width, strength))).known
    assert not known[0.9 * width > DEPTH].any()
    assert known[2 * width < DEPTH].mean() > 0.995


def test_a_pale_halo_goes():
    known = find_gap(transparent(faded(10, 0.5, tone=255))).known
    assert not known[DEPTH < 9].any()
    assert known[DEPTH > 20].all()


def test_vignetting_is_no_halo():
    assert np.array_equal(find_gap(transparent(faded(120, 0.3))).known, OUTLINE)


def test_dark_things_along_the_frame_stay_on_an_edge_that_has_specks():
    known = Y >= 20
    image = transparent(np.full_like(PHOTOGRAPH, 200), known)
    image[20, 300:303, :3] = image[-2:, 100:104, :3] = 0
    found = find_gap(image).known
    assert not found[20, 300:303].any()
    assert found[30:].all()


def test_a_gradient_in_the_sky_is_no_halo():
    gain = np.clip(0.5 + (Y - 20) / 30, 0, 1)[..., None]
    known = (Y >= 20) & (Y < 300)
    assert np.array_equal(find_gap(transparent(np.uint8(PHOTOGRAPH * gain), known)).known, known)


@pytest.mark.parametrize("colour", [0, 255])
def test_no_remnant_of_a_lossy_border_stays_in_the_corners_of_its_steps(colour):
    known = OUTLINE & (Y > 12 + (X // 37 * 7) % 23)
    known &= ~((X % 53 < 3) & ~np.roll(known, 6, axis=0))  # Nicks, narrower than rays are apart.
    sky = bordered(colour, np.full_like(PHOTOGRAPH, (110, 150, 210)), known)
    saved = pyvips.Image.new_from_array(sky).jpegsave_buffer(Q=85)
    found = find_gap(pyvips.Image.new_from_buffer(saved, "").numpy()).known
    assert not found[~known].any()


def test_a_black_hairline_in_texture_goes_with_a_certain_speck():
    known = Y >= 20
    texture = np.random.default_rng(0).integers(70, 200, X.shape)
    scene = np.uint8(np.where(X < 100, 200, texture))[..., None].repeat(3, axis=2)
    scene[20:23, 300::3] = 25  # Shadows, among which the edge does not prove dirty.
    scene[20, 200:210] = 5
    assert find_gap(transparent(scene, known)).known[20, 200:210].all()
    scene[20, 50] = 0
    found = find_gap(transparent(scene, known)).known
    assert not found[20, 200:210].any()
    assert found[20:, 300:].all()


def test_taking_ringing_leaves_no_comb():
    sky = bordered(0, np.full_like(PHOTOGRAPH, (200, 215, 240)))
    top = find_gap(jpeg(sky, 80)).known[:100, 40:-40].argmax(axis=0)
    teeth = ndimage.grey_closing(top, 4) - top
    assert top.max() > OUTLINE[:100, 40:-40].argmax(axis=0).max() + 2
    assert teeth.max() <= 2
