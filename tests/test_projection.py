"""The seam and the poles of 360-degree pictures, with the default filler."""

import numpy as np
import pytest

import panocrop

HEIGHT, WIDTH = 128, 256


def sphere():
    """A grainy sphere that is bright on one side and dark on the other."""
    y, x = np.indices((HEIGHT, WIDTH)) + 0.5
    light = 128 + 100 * np.sin(x / WIDTH * 2 * np.pi) * np.sin(y / HEIGHT * np.pi)
    return (light + np.random.default_rng(0).normal(0, 2, light.shape)).astype(np.uint8)


def test_a_gap_across_the_edge_closes_without_a_seam():
    known = np.zeros((HEIGHT, WIDTH), bool)
    known[:, 6:-22] = True  # Off centre: the two sides would meet at the seam by symmetry.

    def step(**options):
        filled = panocrop.fill(sphere(), known=known, **options).astype(float)
        return np.abs(filled[:, 0] - filled[:, -1]).mean()

    assert step(wrap=True, sphere=False) < 6 < step(wrap=False)


@pytest.mark.parametrize("depth", [12, 50])
def test_the_poles_have_no_pinch(depth):
    known = np.zeros((HEIGHT, WIDTH), bool)
    known[depth:-depth] = True

    def spread(**options):
        return panocrop.fill(sphere(), known=known, **options)[[0, -1]].std(axis=1)

    assert spread(wrap=True).max() < 4 < spread(wrap=True, sphere=False).min()


@pytest.mark.parametrize("is_sphere", [False, True])
def test_neither_junk_nor_threads_change_the_result(is_sphere):
    y, x = np.indices((HEIGHT, WIDTH))
    known = abs(y - 64) < 45 + 10 * np.cos(x / 9)
    clean, dirty = (
        panocrop.fill(
            np.where(known, sphere(), junk), known=known, wrap=True, sphere=is_sphere, threads=n
        )
        for junk, n in [(np.uint8(0), 1), (np.uint8(255), 7)]
    )
    assert np.array_equal(clean, dirty)
    assert np.array_equal(clean[known], sphere()[known])
