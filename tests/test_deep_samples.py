"""16-bit and float pictures fill and crop as their 8-bit twins do."""

from functools import cache

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from panoramas import load, panorama, save
from scipy.ndimage import uniform_filter
from scipy.spatial import KDTree

import panocrop

PIXELS = panorama(8)
TWIN, KNOWN = PIXELS[..., :3].copy(), PIXELS[..., 3] == 255
SUN = np.zeros(KNOWN.shape, bool)
SUN[26:44, 100:140] = True


@cache
def twin_fill(seed):
    return panocrop.fill(TWIN, known=KNOWN, seed=seed).astype(float)


def difference(levels):
    """The colours by which each filled pixel's surroundings differ from the twin's."""
    return uniform_filter(np.where(KNOWN[..., None], 0, levels - twin_fill(0)), (5, 5, 1))[~KNOWN]


def usually_kept(image):
    """The crop follows the fill, and that follows the seed."""
    return np.mean([panocrop.run(image, known=KNOWN, seed=seed).known_kept for seed in range(4)])


@st.composite
def ranges(draw):
    """A type, and the samples that stand for black and for white."""
    if draw(st.booleans()):
        span = draw(st.integers(600, 65535))
        black = draw(st.integers(0, 65535 - span))
        return "uint16", black, black + span
    span = 10 ** draw(st.floats(-6, 6))
    black = span * draw(st.floats(-30, 30))
    return "float32", black, black + span


@settings(max_examples=8)
@given(ranges(), st.sampled_from([1, 2.2]), st.booleans())
@example(("float32", 0, 1), 2.2, True)
@example(("uint16", 16384, 17184), 2.2, False)
@example(("uint16", 0, 2000), 1, True)
def test_any_exposure_offset_and_range_fills_and_crops_like_the_twin(extent, gamma, has_sun):
    dtype, black, white = extent
    finer = (TWIN + np.random.default_rng(0).uniform(-0.5, 0.5, TWIN.shape)).clip(0, 255)
    image = (black + (white - black) * (finer / 255) ** gamma).astype(dtype)
    if has_sun:
        image[SUN] = 65535 if dtype == "uint16" else white + 50_000 * (white - black)
    filled = panocrop.fill(image, known=KNOWN)
    levels = 255 * ((filled.astype(float) - black) / (white - black)).clip(0) ** (1 / gamma)
    by_chance = np.mean([np.abs(difference(twin_fill(seed))) for seed in (1, 2, 3)])
    assert np.abs(difference(levels)).mean() < 2 * by_chance
    novelty, _ = KDTree(TWIN[KNOWN]).query(levels[~KNOWN])
    assert np.percentile(novelty, 99) < 12, "colours that the scene lacks"
    if not has_sun:
        assert usually_kept(image) == pytest.approx(usually_kept(TWIN), abs=0.03)


@pytest.mark.parametrize(("dtype", "factor"), [("uint16", 257), ("uint16", 16), ("float32", 0.01)])
def test_a_widened_picture_is_predicted_exactly_like_its_twin_even_if_dim(dtype, factor):
    dim = TWIN // 3
    twin, deep = (
        panocrop.analyze(image, known=KNOWN).quality
        for image in (dim, (dim * float(factor)).astype(dtype))
    )
    assert np.array_equal(twin, deep)


@pytest.mark.parametrize("backend", ["patchmatch", "smooth"])
@pytest.mark.parametrize(("dtype", "opaque"), [("uint16", 4095), ("float32", 255), ("uint8", 255)])
def test_filled_pixels_take_the_pictures_own_opaque_value(backend, dtype, opaque):
    image = (np.dstack([TWIN, KNOWN * 255]) * (opaque / 255)).round().astype(dtype)
    assert (panocrop.fill(image, known=KNOWN, backend=backend)[..., 3] == opaque).all()


TWELVE_BITS = (PIXELS * (4095 / 255)).round().astype(np.uint16)


def test_a_picture_with_an_opaque_value_of_its_own_is_shown_like_its_twin():
    assert np.array_equal(panocrop.to_pillow(TWELVE_BITS), panocrop.to_pillow(PIXELS))


@pytest.mark.parametrize("format", ["jpg", "webp"])
def test_it_is_exported_like_its_twin_too(tmp_path, format):
    deep, twin = (
        load(panocrop.fill_file(save(tmp_path / name, pixels), format=format).output)
        for name, pixels in [("deep.tif", TWELVE_BITS), ("twin.tif", PIXELS)]
    )
    assert deep.shape == twin.shape
    assert np.abs(deep.astype(int) - twin)[KNOWN].mean() < 1
