"""Square parts of a picture at each zoom, as lossless PNG.

A tile of level 0 has the picture's own pixels. Each level above covers twice the width.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from math import ceil
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from panocrop.arrays import Floats, Pixels
from panocrop.editor.layouts import Layout
from panocrop.errors import OptionError
from panocrop.files import Metadata, resized
from panocrop.files.display import as_rgb8, size_within
from panocrop.files.scaling import as_png, sampled
from panocrop.jobs.preview import heat
from panocrop.values.crops import Rect
from panocrop.values.scene import Scene

SIDE = 512
TOP_LEVEL = 24
SAMPLES = 4  # Along a shrunk pixel, at most. More alias less, and make a far view slower.
FILLED_COLOUR = (255, 60, 200)
WHITE = np.uint8(255)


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

    def read(self, part: Callable[[Rect, int], Pixels]) -> Pixels:
        """Its pixels, from a function that gives every so many of any area."""
        return self.shrunk(part(self.area, self.stride))

    def sampled(self, whole: Pixels) -> Pixels:
        return whole[self.area.slices][:: self.stride, :: self.stride]

    def shrunk(self, samples: Pixels) -> Pixels:
        return resized(samples, self.size, "linear")


@dataclass(frozen=True)
class PoleTile:
    """A tile of the view straight down or up a sphere, with its middle column ahead.

    The view is stereographic, so a disc stays one. It is as high and as wide as the sphere is high,
    and a pixel in its middle is as large as a row. space.js has the same map.
    """

    tile: Tile
    sphere: Rect
    is_down: bool

    @classmethod
    def at(cls, sphere: Rect, pole: str, level: int, column: int, row: int) -> Self:
        view = Rect(0, 0, sphere.height, sphere.height)
        return cls(Tile.at(view, level, column, row), sphere, pole == "down")

    def read(self, part: Callable[[Rect, int], Pixels]) -> Pixels:
        (*_, width, height), area = self.sphere, self.tile.area
        stride = max(area.width // self.tile.size[1] // 2, 1)
        down, across = np.ix_(
            *(np.arange(s.start, s.stop, stride) + (stride - height) / 2 for s in area.slices)
        )
        focal = 2 * height / np.pi
        depth = focal * np.arctan(np.hypot(across, down) / focal)
        x = width * (0.5 + np.arctan2(across, -down if self.is_down else down) / (2 * np.pi))
        y = height - depth if self.is_down else depth
        top = max(int(y.min()) - 2 * stride, 0)
        rows = Rect(0, top, width, min(int(y.max()) + 3 * stride, height) - top)
        places = (np.dstack([x - 0.5, y - 0.5 - top]) / stride).astype(np.float32)
        return self.tile.shrunk(sampled(part(rows, stride), places))


def _with_alpha(colours: ArrayLike, alpha: Pixels) -> bytes:
    colours = np.broadcast_to(colours, (*alpha.shape[:2], 3))
    return as_png(np.dstack([colours, alpha]).astype(np.uint8))


class Painter:
    """Makes the tiles of each layer, in the colours that a viewer would give the saved file."""

    def __init__(self, scene: Scene, metadata: Metadata) -> None:
        self.scene = scene
        self._shown = partial(as_rgb8, exposure=scene.exposure, metadata=metadata)

    def result(self, layout: Layout, step: int, tile: Tile | PoleTile) -> bytes:
        return as_png(self._shown(tile.read(partial(layout.pixels, step))))

    def overview(self, layout: Layout, area: Rect, pixels: int) -> Pixels:
        """An `area` of the finished canvas, shrunk to about so many pixels."""
        size = size_within((area.height, area.width), pixels)
        tile = Tile(area, max(area.width // size[1] // SAMPLES, 1), size)
        return self._shown(tile.read(partial(layout.pixels, [*layout.steps][-1])))

    def filled(self, layout: Layout, step: int, tile: Tile | PoleTile) -> bytes:
        alpha = tile.read(lambda area, stride: layout.filled(step, area, stride) * WHITE)
        return _with_alpha(FILLED_COLOUR, alpha)

    def input(self, tile: Tile) -> bytes:
        colours = self._shown(tile.shrunk(tile.sampled(self.scene.pixels)))
        return _with_alpha(colours, tile.shrunk(tile.sampled(self.scene.known) * WHITE))

    def quality(self, coarse: Floats, tile: Tile) -> bytes:
        places = []
        sides = tile.area.slices, tile.size, coarse.shape, self.scene.known.shape
        for span, count, cells, length in zip(*sides, strict=True):
            pixels = np.linspace(span.start, span.stop, count, endpoint=False, dtype=int)
            places.append(pixels * cells // length)
        colours = heat(coarse[np.ix_(*places)])
        return _with_alpha(colours, tile.shrunk(~tile.sampled(self.scene.known) * WHITE))
