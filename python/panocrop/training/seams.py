"""A photograph as a careless stitcher would give it: each frame in a light of its own."""

import numpy as np

from panocrop.arrays import Floats, Mask, Pixels
from panocrop.training.outlines import frame_margins, outline_of
from panocrop.training.resample import linear, resample

EXPOSURE = (0.03, 0.15)  # The range of the spread of the frames' log gains.
TINT = 0.2  # That of each colour, beside the exposure's.
FALL_OFF = 0.3  # The most light that a lens loses at a frame's edge.
FEATHERS = (0.002, 0.2)  # The range of a blend's width, over the way from the edge to the middle.
PASTED_CHANCE = 0.5  # That frames lie on each other, rather than meet halfway.


def with_seams(picture: Pixels, random: np.random.Generator) -> tuple[Pixels, Mask]:
    """`picture` as a made-up panorama, and its known mask."""
    margins, size = frame_margins(random), (picture.shape[0], picture.shape[1])
    depths = [resample(frame / frame.max(), size, linear) for frame in margins if frame.max() > 0]
    spread, fall_off = random.uniform(*EXPOSURE), random.uniform(0, FALL_OFF)
    feather, is_pasted = np.exp(random.uniform(*np.log(FEATHERS))), random.random() < PASTED_CHANCE
    gains: Floats = np.ones(picture.shape, np.float32)
    deepest: Floats = np.zeros(size, np.float32)
    for depth in depths:
        own = np.exp(random.normal(0, spread) + random.normal(0, TINT * spread, 3))
        light = (1 - fall_off * (1 - depth.clip(0, 1)) ** 2)[..., None] * own
        lead = depth if is_pasted else depth - deepest
        cover = np.maximum((lead / feather).clip(0, 1), deepest <= 0)
        gains += cover[..., None] * (light - gains)
        deepest = np.maximum(deepest, depth)
    return (picture * gains + 0.5).clip(0, 255).astype(np.uint8), outline_of(margins, size)
