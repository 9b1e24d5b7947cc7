"""What lies where a picture is not `known`, and what that does to the picture's edge."""

import numpy as np

from panocrop.arrays import Floats, Mask
from panocrop.training.borders.canvas import Random, blurred, side_of, waves


def black(photo: Floats, known: Mask, _: Random) -> Floats:
    return photo * known[..., None]


def white(photo: Floats, known: Mask, _: Random) -> Floats:
    return np.where(known[..., None], photo, np.float32(255))


def coloured(photo: Floats, known: Mask, random: Random) -> Floats:
    colour = random.uniform(0, 255, random.choice([1, 3])).astype(np.float32)
    return np.where(known[..., None], photo, colour)


def grainy(photo: Floats, known: Mask, random: Random) -> Floats:
    """Grain was added, or the picture was scanned."""
    base = np.float32(random.uniform(0, 30) if random.random() < 0.8 else random.uniform(225, 255))
    shape = (*known.shape, random.choice([1, 3]))
    grain = random.standard_normal(shape, np.float32) * random.uniform(0.5, 4)
    mounted: Floats = np.where(known[..., None], photo, base) + grain
    return mounted


def glowing(photo: Floats, known: Mask, random: Random) -> Floats:
    """A multi-band blender spills the picture's coarse levels into the black."""
    spill = blurred(photo * known[..., None], side_of(known) * random.uniform(0.015, 0.07))
    strength = (waves(known.shape, 4, random) - random.uniform(-0.5, 0.4)).clip(0)
    return np.where(known[..., None], photo, spill * strength[..., None] * random.uniform(0.2, 0.6))


def tone_mapped(photo: Floats, known: Mask, random: Random) -> Floats:
    """Local contrast was evened out after stitching, which shades the border."""
    lifted = (black if random.random() < 0.8 else white)(photo, known, random) + random.uniform(
        2, 12
    )
    surround = blurred(np.log(lifted[..., 1:2]), side_of(known) * random.uniform(0.01, 0.06))
    mapped: Floats = lifted * np.exp(
        (random.uniform(4.3, 5) - surround) * random.uniform(0.15, 0.5)
    )
    return mapped


def feathered(photo: Floats, known: Mask, random: Random) -> Floats:
    cover = blurred(known, side_of(known) * random.uniform(0.001, 0.01))[..., None]
    cover = cover if random.random() < 0.6 else (2 * cover - 1).clip(0)
    return photo * cover + 255 * (random.random() < 0.2) * (1 - cover)


def smoothed(photo: Floats, known: Mask, random: Random) -> Floats:
    """The stitch was resized, with its border."""
    cover = blurred(known, random.uniform(0.3, 1.3))[..., None]
    return photo * cover + 255 * (random.random() < 0.4) * (1 - cover)


def haloed(photo: Floats, known: Mask, random: Random) -> Floats:
    """A blender let some of the black into the picture."""
    cover = blurred(known, side_of(known) * random.uniform(0.002, 0.02))
    return black(photo, known, random) * cover[..., None] ** random.uniform(0.5, 2)


def lined(photo: Floats, known: Mask, random: Random) -> Floats:
    """A hairline runs round the frame, outside the border."""
    mounted = (black if random.random() < 0.5 else white)(photo, known, random)
    top, bottom, left, right = random.integers(1, 3) * (random.random(4) < random.choice([0.4, 1]))
    inside = np.s_[top : photo.shape[0] - bottom, left : photo.shape[1] - right]
    framed = np.full_like(photo, random.choice([0, 128, 255]))
    framed[inside] = mounted[inside]
    return framed


MOUNTS = {
    black: 4.0,
    white: 3,
    coloured: 1.5,
    grainy: 2,
    glowing: 3,
    tone_mapped: 2,
    feathered: 2.5,
    smoothed: 4,
    haloed: 1,
    lined: 0.7,
}
"""How often each is chosen."""
