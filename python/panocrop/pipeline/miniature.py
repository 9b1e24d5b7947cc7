"""A small copy of a scene, on which a page can show a fill long before the real one is done."""

from dataclasses import replace

import numpy as np

from panocrop.arrays import Mask
from panocrop.files import resized
from panocrop.values import parsing
from panocrop.values.parsing import Bounds
from panocrop.values.scene import Scene


def shrunk(scene: Scene, size: tuple[int, int]) -> Scene:
    """`scene` at this height and width. A pixel is known only if all that it stands for is."""

    def touched(mask: Mask) -> Mask:
        return resized(mask * np.uint8(255), size, "linear") > 0

    def scaled(area: Bounds) -> Bounds:
        corner, sides = np.reshape(area, (2, 2))
        start = corner * size[::-1] // scene.known.shape[::-1]
        end = -((corner + sides) * size[::-1] // -np.array(scene.known.shape[::-1]))
        return parsing.area("an area", [*start, *(end - start)])

    pixels = resized(scene.pixels, size, "linear")
    return replace(
        scene,
        pixels=pixels,
        known=~touched(~scene.known) & np.isfinite(pixels).all(axis=2),
        leave=None if scene.leave is None else touched(scene.leave),
        avoid=None if scene.avoid is None else touched(scene.avoid),
        input=scaled(scene.input),
        subjects=tuple(map(scaled, scene.subjects)),
        precise=None,
    )
