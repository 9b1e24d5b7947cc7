"""Smooth light is continued, and only its detail is copied."""

import numpy as np
import pytest
from panoramas import load
from scipy.ndimage import (
    gaussian_filter,
    grey_closing,
    label,
    maximum_filter,
    median_filter,
    uniform_filter,
)

import panocrop

Y, X = np.indices((500, 800))
KNOWN = 130 + 40 * np.sin(X / 90) < Y
EFFORTS = pytest.mark.parametrize("effort", ["fast", "normal"])


def photographed(levels, grain=1.0):
    noise = np.random.default_rng(0).normal(0, grain, (*levels.shape[:2], 1))
    return (np.atleast_3d(levels) + noise).round().clip(0, 255).astype(np.uint8)


def sky(horizon):
    """Blue that grows paler towards the `horizon`, and rough ground below."""
    glow = np.exp((Y - horizon) / 70)[..., None]
    ground = np.random.default_rng(1).integers(20, 110, (100, 160, 1))[Y // 5, X // 5]
    return np.where((horizon > Y)[..., None], (70, 100, 170) + glow * (110, 100, 60), ground)


def roundness(blob):
    """The share of the least circle around its centre that a `blob` fills."""
    points = np.argwhere(blob)
    return len(points) / (np.pi * np.square(points - points.mean(axis=0)).sum(axis=1).max())


def brightest_rise(filled, known):
    """By how many levels the made-up sky turns paler again, going up."""
    levels = uniform_filter(filled[..., :3].mean(axis=2), (5, 15))
    rises = levels - np.minimum.accumulate(levels[::-1] + 999 * known[::-1])[::-1]
    return rises[~known & ~np.maximum.accumulate(known)].max()


@EFFORTS
def test_a_thin_sky_goes_on_darkening_and_gets_no_second_glow(effort):
    filled = panocrop.fill(photographed(sky(200)), known=KNOWN, effort=effort)
    assert brightest_rise(filled, KNOWN) < 2
    assert np.abs(filled - sky(200))[~KNOWN].mean() < 6


@pytest.mark.parametrize("turns", [1, 2, 3])
def test_the_light_of_a_wall_or_of_water_is_continued_on_any_side(turns):
    truth = np.rot90(90 + 0.2 * Y + 0.03 * X, turns)
    known = np.rot90(Y > 40, turns)
    filled = panocrop.fill(photographed(truth), known=known)[..., 0]
    assert np.abs(gaussian_filter(filled - truth, 3))[~known].mean() < 2


@EFFORTS
@pytest.mark.parametrize("depth", [-6, 0, 10])
def test_a_cut_sun_is_closed_as_a_disc_with_its_glow(depth, effort):
    distance = np.hypot(X - 300, Y - 120 - depth)
    truth = sky(450) + 500 * np.exp(-distance / 22)[..., None]
    filled = panocrop.fill(photographed(truth), known=Y >= 120, effort=effort)
    disc = filled.min(axis=2) >= 250
    assert disc.sum() == pytest.approx((truth.min(axis=2) >= 250).sum(), rel=0.15)
    assert roundness(disc) > 0.8
    assert np.abs(filled - truth.clip(0, 255))[(Y < 120) & (distance < 80)].mean() < 8


def test_strong_rays_go_on_beyond_the_sun():
    distance, angle = np.hypot(X - 300, Y - 126), np.arctan2(Y - 126, X - 300)
    rays = 130 * np.exp(-((distance * np.sin(2 * angle - 1) / 8) ** 2) - distance / 90)
    truth = (0.6 * sky(450) + (600 * np.exp(-distance / 16) + rays)[..., None]).clip(0, 255)
    filled = panocrop.fill(photographed(truth), known=Y >= 120)
    cut = (Y < 120) & (rays > 60) & (distance > 25) & (distance < 45)
    assert np.abs(filled - truth)[cut].mean() < rays[cut].mean() / 2


def test_a_gradient_without_grain_gets_no_bands_in_8_bits():
    filled = panocrop.fill(photographed(100 + Y / 40, grain=0), known=Y > 120)
    assert np.abs(np.diff(filled[:110].mean(axis=(1, 2)))).max() < 0.2


@pytest.mark.parametrize("grain", [1, 4])
def test_a_night_sky_keeps_its_stars_and_its_grain(grain):
    random, (y, x) = np.random.default_rng(2), np.indices((1000, 1600))
    stars = (random.random(y.shape) < 0.001) * random.uniform(200, 600, y.shape)
    known = y > 150 + 50 * np.sin(x / 180)
    image = photographed(25 + y / 40 + gaussian_filter(stars, 0.9), grain)
    counts, grains = [], []
    for levels in image[..., 0], panocrop.fill(image, known=known)[..., 0]:
        detail = levels[:200] - median_filter(levels[:200], 7).astype(int)
        counts.append(((detail > 25) & (detail == maximum_filter(detail, 5)))[~known[:200]].sum())
        grains.append(np.abs(detail[~known[:200]]).mean())
    assert counts[1] == pytest.approx(counts[0], rel=0.25)
    assert grains[1] == pytest.approx(grains[0], rel=0.15)


def test_grain_is_not_copied_from_what_is_avoided():
    image = photographed(np.full(Y.shape, 120.0), grain=0)
    avoid = (Y > 220) & (X % 200 < 100)
    image[avoid & (X % 9 == 0) & (Y % 9 == 0)] = 200
    assert (panocrop.fill(image, known=Y > 180, avoid=avoid)[:180] == 120).all()


def test_the_reported_thin_sky_never_turns_paler(shared):
    image = load(shared / "faults/thin_sky.png")
    assert brightest_rise(panocrop.fill(image, border="none"), image[..., 3] > 0) < 2


def test_the_reported_sun_is_round(shared):
    blobs, _ = label(panocrop.fill(load(shared / "faults/sun_at_edge.png")).min(axis=2) >= 250)
    assert roundness(blobs == np.bincount(blobs.ravel())[1:].argmax() + 1) > 0.7


def test_the_reported_dark_corners_leave_no_blotch(shared):
    def blotches(**options):
        filled = panocrop.fill(load(shared / "faults/shaded_corners.png"), **options)
        levels = filled[: len(filled) // 3, :, :3].mean(axis=2)
        return (grey_closing(smooth := gaussian_filter(levels, 3), (1, 120)) - smooth).max()

    assert blotches() < 4 < blotches(border="none") / 2


def test_no_grass_grows_in_a_thin_cloudy_sky(shared):
    filled = panocrop.fill(load(shared / "panoramas/found_ruins_wide_strip.jpg")).astype(int)
    above_the_roofs = filled[:200, 6000:]
    assert np.mean(above_the_roofs[..., 1] > above_the_roofs[..., 2] + 15) < 0.002


def test_a_cloud_above_dark_hills_is_no_sun():
    hills = np.random.default_rng(1).integers(20, 60, (100, 160, 1))[Y // 5, X // 5]
    cloud = (np.hypot(X - 400, Y - 120) < 40)[..., None]
    scene = np.where((Y < 200)[..., None], np.where(cloud, 250, (205, 220, 245)), hills)
    above = panocrop.fill(photographed(scene), known=Y >= 120)[:120]
    assert above.min() > 190


def test_a_faint_seam_that_meets_the_gap_leaves_no_blotch_in_it():
    seam = 12 * np.exp(-abs(X - 300) / 12) * np.exp(-(Y - 120).clip(0) / 20)
    filled = panocrop.fill(photographed(110 + Y / 4 - seam), known=Y >= 120)
    above = gaussian_filter(filled.mean(axis=2), 2)[70:105]
    assert (above[:, 200] - above[:, 250:350].min(axis=1)).max() < 4
