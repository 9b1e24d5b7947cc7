"""A small copy of a scene, on which a page can show a fill long before the real one is done."""

from dataclasses import replace

import numpy as np

from panocrop.arrays import Mask
from panocrop.files import resized
from panocrop.values import parsing
from panocrop.values.scene import Scene


def shrunk(scene: Scene, size: tuple[int, int]) -> Scene:
    """`scene` at this height and width. A pixel is known only if all that it stands for is."""

    def touched(mask: Mask) -> Mask:
        return resized(mask * np.uint8(255), size, "linear") > 0

    pixels, scale = resized(scene.pixels, size, "linear"), size[1] / scene.frame.width
    return replace(
        scene,
        pixels=pixels,
        known=~touched(~scene.known) & np.isfinite(pixels).all(axis=2),
        leave=None if scene.leave is None else touched(scene.leave),
        avoid=None if scene.avoid is None else touched(scene.avoid),
        subjects=parsing.areas("subjects", np.multiply(scene.subjects, scale).astype(int)),
        precise=None,
    )
