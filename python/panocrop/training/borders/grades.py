"""What photographers do to a picture that has no border, and what makes it seem to have one."""

import numpy as np

from panocrop.arrays import Floats
from panocrop.training.borders.canvas import Random, positions


def untouched(photo: Floats, _: Random) -> Floats:
    return photo


def overexposed(photo: Floats, random: Random) -> Floats:
    return (photo * random.uniform(1.1, 2.8)).clip(0, 255)


def underexposed(photo: Floats, random: Random) -> Floats:
    return photo * random.uniform(0.2, 0.7)


def crushed(photo: Floats, random: Random) -> Floats:
    """More contrast, which clips the shadows."""
    return ((photo - random.uniform(5, 60)) * random.uniform(1, 1.5)).clip(0, 255)


def vignetted(photo: Floats, random: Random) -> Floats:
    y, x = positions(photo.shape)
    falloff = ((x**2 + y**2) / 2) ** random.uniform(0.7, 2.5) * random.uniform(0.5, 1.5)
    tone = 255 * (random.random() < 0.15)
    return _towards(tone, photo, falloff.clip(0, 1))


def graduated(photo: Floats, random: Random) -> Floats:
    """Darkened towards the top, the bottom or both."""
    y, _ = positions(photo.shape)
    inset = [1 + y, 1 - y, 1 - abs(y)][random.integers(3)]
    return _towards(0, photo, (1 - inset / random.uniform(0.2, 1)).clip(0) * random.uniform(0.4, 1))


def flat_sky(photo: Floats, random: Random) -> Floats:
    """A sky of one pale colour over a sea, a slope or a gable."""
    y, x = positions(photo.shape)
    slope = random.choice([0, random.uniform(0, 0.05), random.uniform(0.2, 0.9)])
    skyline = random.uniform(-0.9, 0) + slope * abs(x - random.uniform(-1, 1))
    colour = np.sort(random.uniform(60, 240, 3)).astype(np.float32)
    return np.where((y < skyline)[..., None], colour, photo)


def clipped_sky(photo: Floats, random: Random) -> Floats:
    """A black or white sky over a city."""
    y, x = positions(photo.shape)
    roofs = np.cumsum(random.random(x.size) < random.uniform(0.04, 0.5))
    skyline = random.uniform(-0.8, 0) + random.uniform(0, random.uniform(0.1, 0.4), x.size + 1)
    return np.where((y < skyline[roofs])[..., None], np.float32(random.choice([0, 255])), photo)


def _towards(tone: float, photo: Floats, share: Floats) -> Floats:
    return photo + share[..., None] * (tone - photo)


GRADES = {
    untouched: 6.0,
    overexposed: 4,
    underexposed: 1,
    crushed: 2,
    vignetted: 3,
    graduated: 3,
    flat_sky: 0.7,
    clipped_sky: 0.5,
}
"""How often each is chosen."""
