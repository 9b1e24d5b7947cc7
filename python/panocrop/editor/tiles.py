"""Square parts of a picture at each zoom, as lossless PNG.

A tile of level 0 has the picture's own pixels. Each level above covers twice the width.
"""

from contextlib import suppress
from dataclasses import dataclass
from math import ceil
from typing import Self

import numpy as np

from panocrop.arrays import Mask, Pixels, full_scale, has_alpha
from panocrop.edits.canvas import Canvas
from panocrop.errors import InputError, OptionError
from panocrop.files import Export, Metadata, formats, resized
from panocrop.files.export import stripped
from panocrop.files.scaling import as_png
from panocrop.files.thumbnails import as_rgb8
from panocrop.jobs.preview import heat
from panocrop.pipeline.analysis import Analysis
from panocrop.values.crops import Rect
from panocrop.values.scene import Scene

SIDE = 512
TOP_LEVEL = 24
SAMPLES = 4  # Along a shrunk pixel, at most. More alias less, and make a far view slower.
FILLED_COLOUR = (255, 60, 200)

# A deep picture is shown as it is if its highlights lie between these shares of white.
ORDINARY_HIGHLIGHTS = (0.1, 2.0)


@dataclass(frozen=True)
class Tile:
    area: Rect
    step: int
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
        return whole[self.area.slices][:: self.step, :: self.step]

    def shrunk(self, samples: Pixels) -> Pixels:
        return resized(samples, self.size, "linear")

    def with_alpha(self, colours: Pixels, samples: Mask) -> Pixels:
        colours = np.broadcast_to(colours, (*self.size, 3))
        return np.dstack([colours, self.shrunk(samples * np.uint8(255))]).astype(np.uint8)


class Painter:
    """Makes the tiles of each layer, in the colours that a viewer would give the saved file."""

    def __init__(self, scene: Scene, metadata: Metadata) -> None:
        self.scene, self.metadata, self.gain = scene, stripped(metadata), _gain(scene)

    def result(self, canvas: Canvas, tile: Tile) -> bytes:
        return as_png(self._shown(tile.shrunk(canvas.pixels(tile.area, tile.step))))

    def filled(self, canvas: Canvas, tile: Tile) -> bytes:
        return as_png(tile.with_alpha(np.array(FILLED_COLOUR), canvas.filled(tile.area, tile.step)))

    def input(self, tile: Tile) -> bytes:
        colours = self._shown(tile.shrunk(tile.sampled(self.scene.pixels)))
        return as_png(tile.with_alpha(colours, tile.sampled(self.scene.known)))

    def quality(self, analysis: Analysis, tile: Tile) -> bytes:
        coarse, places = analysis.coarse_quality, []
        sides = tile.area.slices, tile.size, coarse.shape, self.scene.known.shape
        for span, count, cells, length in zip(*sides, strict=True):
            pixels = np.linspace(span.start, span.stop, count, endpoint=False, dtype=int)
            places.append(pixels * cells // length)
        colours = heat(coarse[np.ix_(*places)])
        return as_png(tile.with_alpha(colours, ~tile.sampled(self.scene.known)))

    def _shown(self, pixels: Pixels) -> Pixels:
        """The colours in 8-bit sRGB."""
        colours = _colours(pixels)
        if self.gain != 1:
            exposed = np.nan_to_num(colours.astype(np.float32)) * self.gain
            colours = exposed.clip(0, full_scale(pixels)).astype(pixels.dtype)
        with suppress(InputError):  # Viewers, too, ignore a profile that does not fit.
            colours, _, _ = Export(srgb=True).applied(colours, self.metadata, formats.PNG)
        return as_rgb8(colours)


def _colours(pixels: Pixels) -> Pixels:
    return np.ascontiguousarray(pixels[..., :-1]) if has_alpha(pixels) else pixels


def _gain(scene: Scene) -> float:
    """What brings a deep picture into sight, if it would show as nearly black or white."""
    pixels, step = scene.pixels, max(scene.known.shape) // SIDE + 1
    colours = _colours(pixels[::step, ::step])[scene.known[::step, ::step]]
    if pixels.dtype == np.uint8 or not colours.size:
        return 1
    highlights = float(np.percentile(colours, 99)) / full_scale(pixels)
    darkest, brightest = ORDINARY_HIGHLIGHTS
    return 1 if highlights <= 0 or darkest <= highlights <= brightest else 1 / highlights
