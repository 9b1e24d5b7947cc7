"""A small copy of the picture, on which a change shows long before the full picture is done."""

from dataclasses import replace

import numpy as np
from msgspec import structs

from panocrop import _core
from panocrop.arrays import Mask
from panocrop.edits import Edges, Edits, Replayer, Stroke
from panocrop.edits.replayer import Layout
from panocrop.files import resized
from panocrop.files.thumbnails import size_within
from panocrop.pipeline.recipes import Options
from panocrop.values.crops import Rect
from panocrop.values.scene import Scene

PIXELS = 600_000  # More gives a sharper preview with a crop closer to the exact one, but later.


class Miniature:
    def __init__(self, scene: Scene, options: Options) -> None:
        size = size_within(scene.known.shape, PIXELS)
        self.scale = size[1] / scene.frame.width
        """Its pixels for one of the picture's."""

        def touched(mask: Mask) -> Mask:
            return resized(mask * np.uint8(255), size, "linear") > 0

        pixels = resized(scene.pixels, size, "linear")
        small = replace(
            scene,
            pixels=pixels,
            known=~touched(~scene.known) & np.isfinite(pixels).all(axis=2),
            leave=None if scene.leave is None else touched(scene.leave),
            avoid=None if scene.avoid is None else touched(scene.avoid),
            faces=tuple(Rect(*(int(at * self.scale) for at in face)) for face in scene.faces),
        )
        self.replayer = Replayer(small, options)

    def layout(self, edits: Edits, call: _core.Call) -> Layout:
        small = structs.replace(
            edits,
            settings=structs.replace(edits.settings, effort="fast"),
            edges=self._shrunk_edges(edits.edges),
            strokes=tuple(map(self._shrunk_stroke, edits.strokes)),
        )
        return self.replayer.layout(small, call)

    def _shrunk(self, length: int) -> int:
        return round(length * self.scale)

    def _shrunk_edges(self, edges: Edges) -> Edges:
        return Edges(**{side: self._shrunk(at) for side, at in edges.moved.items()})

    def _shrunk_stroke(self, stroke: Stroke) -> Stroke:
        points = tuple((self._shrunk(x), self._shrunk(y)) for x, y in stroke.points)
        radius = max(self._shrunk(stroke.radius), 1)
        return Stroke(stroke.brush, radius, points, self._shrunk_edges(stroke.edges))
