"""Edits on a small copy of the picture, where a change shows long before the full one is done."""

from dataclasses import replace
from typing import Any

import numpy as np

from panocrop.editor.layouts import Layout, Replayer
from panocrop.files.display import size_within
from panocrop.pipeline.miniature import shrunk
from panocrop.values.calls import Watcher
from panocrop.values.edits import Edits
from panocrop.values.options import Options
from panocrop.values.scene import Scene

PIXELS = 600_000  # More gives a sharper preview with a crop closer to the exact one, but later.
LEAST_GAIN = 3  # A picture with fewer times as many pixels is done about as soon.


class Miniature(Replayer):
    def __init__(self, scene: Scene, options: Options) -> None:
        super().__init__(shrunk(scene, size_within(scene.known.shape, PIXELS)), options)
        self.scale = self.scene.frame.width / scene.frame.width
        """Its pixels for one of the picture's."""

    @staticmethod
    def is_quicker(scene: Scene) -> bool:
        return scene.known.size > LEAST_GAIN * PIXELS

    def layout(self, edits: Edits, progress: Watcher | None = None) -> Layout:
        small = replace(
            edits,
            settings=edits.settings | {"effort": "fast"},
            edges=self._edges(edits.edges),
            strokes=list(map(self._stroke, edits.strokes)),
        )
        return super().layout(small, progress)

    def _edges(self, edges: dict[str, Any]) -> dict[str, Any]:
        return {
            side: np.rint(np.multiply(at, self.scale)).astype(int).tolist()
            for side, at in edges.items()
        }

    def _stroke(self, stroke: dict[str, Any]) -> dict[str, Any]:
        return stroke | {
            "radius": max(round(stroke["radius"] * self.scale), 1),
            "points": [(round(x * self.scale), round(y * self.scale)) for x, y in stroke["points"]],
            "edges": self._edges(stroke.get("edges", {})),
        }
