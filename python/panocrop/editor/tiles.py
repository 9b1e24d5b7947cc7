"""Square parts of a picture at each zoom, as lossless PNG.

A tile of level 0 has the picture's own pixels. Each level above covers twice the width.
"""

from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Self

import numpy as np

from panocrop.arrays import Floats, Mask, Pixels
from panocrop.editor.layouts import Layout
from panocrop.errors import OptionError
from panocrop.files import Metadata, resized
from panocrop.files.display import as_rgb8
from panocrop.files.scaling import as_png
from panocrop.jobs.preview import heat
from panocrop.values.crops import Rect
from panocrop.values.scene import Scene

SIDE = 512
TOP_LEVEL = 24
SAMPLES = 4  # Along a shrunk pixel, at most. More alias less, and make a far view slower.
FILLED_COLOUR = (255, 60, 200)


@dataclass(frozen=True)
class Tile:
    area: Rect
    stride: int
    """Every so many pixels of `area` are sampled."""
    size: tuple[int, int]

    @classmethod
    def at(cls, frame: Rect, level: int, column: int, row: int) -> Self:
        scale = 2 ** min(level, TOP_LEVEL)
        x, y = column * SIDE * scale, row * SIDE * scale
        width, height = min(SIDE * scale, frame.width - x), min(SIDE * scale, frame.height - y)
        if width <= 0 or height <= 0:
            raise OptionError(f"level {level} has no tile {column},{row}")
        size = ceil(height / scale), ceil(width / scale)
        return cls(Rect(x, y, width, height), max(scale // SAMPLES, 1), size)

    def sampled(self, whole: Pixels) -> Pixels:
        return whole[self.area.slices][:: self.stride, :: self.stride]

    def shrunk(self, samples: Pixels) -> Pixels:
        return resized(samples, self.size, "linear")

    def with_alpha(self, colours: Pixels, samples: Mask) -> Pixels:
        colours = np.broadcast_to(colours, (*self.size, 3))
        return np.dstack([colours, self.shrunk(samples * np.uint8(255))]).astype(np.uint8)


class Painter:
    """Makes the tiles of each layer, in the colours that a viewer would give the saved file."""

    def __init__(self, scene: Scene, metadata: Metadata) -> None:
        self.scene = scene
        self._shown = partial(as_rgb8, exposure=scene.exposure, metadata=metadata)

    def result(self, layout: Layout, step: int, tile: Tile) -> bytes:
        return as_png(self._shown(tile.shrunk(layout.pixels(step, tile.area, tile.stride))))

    def filled(self, layout: Layout, step: int, tile: Tile) -> bytes:
        return as_png(
            tile.with_alpha(np.array(FILLED_COLOUR), layout.filled(step, tile.area, tile.stride))
        )

    def input(self, tile: Tile) -> bytes:
        colours = self._shown(tile.shrunk(tile.sampled(self.scene.pixels)))
        return as_png(tile.with_alpha(colours, tile.sampled(self.scene.known)))

    def quality(self, coarse: Floats, tile: Tile) -> bytes:
        places = []
        sides = tile.area.slices, tile.size, coarse.shape, self.scene.known.shape
        for span, count, cells, length in zip(*sides, strict=True):
            pixels = np.linspace(span.start, span.stop, count, endpoint=False, dtype=int)
            places.append(pixels * cells // length)
        colours = heat(coarse[np.ix_(*places)])
        return as_png(tile.with_alpha(colours, ~tile.sampled(self.scene.known)))
