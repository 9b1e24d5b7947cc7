"""A result as the page draws it."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from panocrop.editor.layouts import Layout
from panocrop.editor.wording import worded
from panocrop.files.machine import available_memory
from panocrop.jobs.opening import Input
from panocrop.jobs.preview import figures_of
from panocrop.jobs.tagging import following
from panocrop.notes import Kind
from panocrop.values.crops import Rect

GROWN_COPIES = 12
"""The memory that a canvas with its widest margin takes, in copies of the picture."""


@dataclass(frozen=True)
class View:
    input: Input
    layout: Layout
    scale: float = 1
    """Below 1 for a preview from the miniature."""

    def to_json(self) -> dict[str, Any]:
        """Lengths are in pixels of the full picture, apart from the canvas's size and patches.

        Boxes count from the corner of the canvas without its margin, as edges do.
        """
        layout, mesh = self.layout, self.layout.mapping.mesh
        whole, *patches = (
            {"name": str(step), "box": list(box)} for step, box in layout.steps.items()
        )
        may_grow = GROWN_COPIES * layout.scene.pixels.nbytes / self.scale**2 < available_memory()
        return {
            "exact": self.scale == 1,
            "canvas": {
                "name": whole["name"],
                "size": layout.mapping.size,
                "scale": self.scale,
                "mesh": None if mesh is None else (mesh / self.scale).round(2).tolist(),
                "patches": patches,
                "box": self._box(layout.frame),
                "inner": self._box(layout.inner),
                "room": [int(length / self.scale) * may_grow for length in layout.room],
            },
            "crop": self._box(layout.area),
            "angle": layout.crop.angle,
            "kept": layout.crop.known_kept,
            "filled": layout.crop.filled_share,
        }

    @cached_property
    def checked(self) -> dict[str, Any]:
        """The same with the notes, the doubts and the risk, which take a look at the pixels."""
        result, area = self.layout.result(), self.layout.area
        doubts = [
            {"box": self._box(Rect(*doubt), area), "quality": doubt.quality}
            for doubt in result.doubts
        ]
        notes = (
            result.notes + following(self.input.metadata, self.input.placement, result.mapping)[1]
        )
        is_cut = result.crop.mesh is None and not self.layout.edits.edges
        if result.options["warp"] and is_cut and result.known_kept < 1:
            notes += (Kind.NOT_WARPED(),)
        found = {"notes": worded(notes), "doubts": doubts, "idle": self.layout.idle_share()}
        return self.to_json() | found | {"figures": figures_of(result)}

    def _box(self, rect: Rect, within: Rect | None = None) -> list[int]:
        (x, y, width, height), inner = rect, self.layout.inner
        x, y = (x + within.x, y + within.y) if within else (x, y)
        return [round(length / self.scale) for length in (x - inner.x, y - inner.y, width, height)]
