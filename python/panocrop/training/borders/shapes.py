"""The shapes in which stitchers and editors leave a picture. Each is a mask of what is known."""

import numpy as np

from panocrop.arrays import Mask
from panocrop.training.borders.canvas import Random, Size, positions, waves
from panocrop.training.outlines import stitch_outline


def trimmed(size: Size, random: Random) -> Mask:
    """A stitch that was cropped, but not far enough to lose its border."""
    top, bottom, left, right = (random.uniform(0, 0.2, 4) * (random.random(4) < 0.6)).tolist()
    height, width = size
    whole = stitch_outline(
        (round(height * (1 + top + bottom)), round(width * (1 + left + right))), random
    )
    return whole[int(top * height) :, int(left * width) :][:height, :width]


def overhead(size: Size, random: Random) -> Mask:
    """A stitch that was cropped on three sides, and lacks much of its sky."""
    height, width = size
    depth, margin = int(height * random.uniform(0.03, 0.25)), width // 6
    whole = stitch_outline((round(1.5 * height), width + 2 * margin), random)
    known = np.zeros(size, bool)
    known[depth:] = whole[: height - depth, margin : margin + width]
    return known


def turned(size: Size, random: Random) -> Mask:
    angle = np.radians(random.uniform(0.7, 9) * random.choice([-1, 1]))
    y, x = positions(size)
    across = x * np.cos(angle) + y * np.sin(angle) * size[0] / size[1]
    down = y * np.cos(angle) - x * np.sin(angle) * size[1] / size[0]
    known: Mask = np.maximum(abs(across), abs(down)) <= random.choice([1, random.uniform(0.85, 1)])
    return known


def scanned(size: Size, random: Random) -> Mask:
    """Upright frames in a row, each a little higher or lower."""
    y, x = positions(size)
    frame = np.searchsorted(np.sort(random.uniform(-1, 1, random.integers(1, 8))), x)
    shift = random.uniform(-1, 1, 8) * random.uniform(0.04, 0.25)
    known: Mask = (y >= shift[frame] - shift[frame].min() - 1) & (
        y <= shift[frame] - shift[frame].max() + 1
    )
    return known


def cornered(size: Size, random: Random) -> Mask:
    """One corner is missing, as far as two straight edges."""
    y, x = positions(size)
    y, x = 1 + y * random.choice([-1, 1]), 1 + x * random.choice([-1, 1])
    (height, width), lean = random.uniform(0.3, 1.3, 2), random.uniform(-0.1, 0.5, 2)
    known: Mask = (y > height - lean[0] * x) | (x > width - lean[1] * y)
    return known


def boxed(size: Size, random: Random) -> Mask:
    """Bars along one side or more."""
    y, x = positions(size)
    top, bottom, left, right = 1 - random.uniform(0.04, 0.4, 4) * (random.random(4) < 0.6)
    known: Mask = (y >= -top) & (y <= bottom) & (x >= -left) & (x <= right)
    return known


def ragged(size: Size, random: Random) -> Mask:
    """A mosaic seen from above."""
    y, x = positions(size)
    rough = 0.25 * waves(size, 6, random) + random.uniform(0, 0.1) * waves(size, 50, random)
    known: Mask = (x**4 + y**4) ** 0.25 + rough < 1.1
    return known


def scalloped(size: Size, random: Random) -> Mask:
    """A long strip from a tripod, which lacks only thin slivers between its frames."""
    y, x = positions(size)
    arches = (2 * ((x * random.uniform(1.5, 8) + random.random()) % 1) - 1) ** 2
    top, bottom = 1 - random.uniform(0.01, 0.1, 2)
    known: Mask = (y >= -1 + (1 - top) * arches) & (y <= 1 - (1 - bottom) * arches)
    return known


def circular(size: Size, random: Random) -> Mask:
    """A fisheye, or a panorama that was rolled into a little planet."""
    y, x = positions(size)
    known: Mask = np.hypot(y * size[0], x * size[1]) < min(size) * random.uniform(0.65, 1.1)
    return known


SHAPES = {
    scalloped: 2,
    circular: 1,
    stitch_outline: 10.0,
    trimmed: 3,
    overhead: 2,
    turned: 2,
    scanned: 1.5,
    cornered: 1,
    boxed: 1,
    ragged: 1,
}
"""How often each is chosen."""
