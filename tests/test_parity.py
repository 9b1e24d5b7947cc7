"""The crate and the package give the same bytes."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
from panoramas import panorama, photograph

import panocrop

PROGRAM = ["cargo", "run", "--quiet", "--locked", "-p", "panocrop", "--example", "parity", "--"]

pytestmark = pytest.mark.skipif(not shutil.which("cargo"), reason="needs Rust")


def sphere():
    image = panorama()[:100, :200].copy()
    image[:12] = 0
    return image


PICTURES = {
    "alpha": panorama,
    "black": lambda: np.where(panorama()[..., 3:] > 250, panorama()[..., :3], 0),
    "whole": photograph,
    "sphere": sphere,
}


def noisy_mask(size, polarity):
    """An object, marked in greys as a JPEG would leave it."""
    marked = np.zeros(size, bool)
    marked[50:66, 100:130] = True
    noise = np.random.default_rng(0).integers(0, 20, (*size, 3))
    return np.where((marked ^ (polarity == "known"))[..., None], 255 - noise, noise).astype("u1")


@pytest.mark.parametrize(
    "case",
    [
        "run alpha rectangle flat none",
        "run alpha ellipse flat none",
        "run whole l flat none",  # The best L is a rectangle here, and still has alpha.
        "run alpha rectangle wrap none",
        "run alpha rectangle flat missing",
        "run black rectangle flat missing",
        "run alpha l flat known",
        "fill alpha rectangle flat missing",
        "fill sphere rectangle wrap none",
    ],
)
def test_the_crate_gives_the_bytes_of_the_package(case):
    call, name, shape, edges, polarity = case.split()
    image = PICTURES[name]()
    height, width, channels = image.shape
    masks = {} if polarity == "none" else {polarity: noisy_mask((height, width), polarity)}
    options = masks | {"wrap": edges == "wrap"}
    if call == "run":
        result = panocrop.run(image, shape=shape, **options)
        ours = result.image
        assert np.array_equal(result.analysis.fill(result.crop), ours)
    else:
        ours = panocrop.fill(image, **options)

    theirs = subprocess.run(
        [*PROGRAM, call, *map(str, (width, height, channels)), shape, edges, polarity],
        input=b"".join(array.tobytes() for array in (image, *masks.values())),
        cwd=Path(__file__).parents[1],
        stdout=subprocess.PIPE,
        check=True,
    )
    assert theirs.stdout == ours.tobytes()
