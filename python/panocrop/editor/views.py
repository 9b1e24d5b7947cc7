"""A result as the page draws it."""

from dataclasses import dataclass, replace
from typing import Any

from panocrop.editor.layouts import Layout
from panocrop.notes import Kind


@dataclass(frozen=True)
class View:
    layout: Layout
    scale: float = 1
    """Below 1 for a preview from the miniature."""

    def to_json(self) -> dict[str, Any]:
        """Lengths are in pixels of the full picture, apart from the canvas's size and patches."""
        layout, mesh = self.layout, self.layout.mapping.mesh
        whole, *patches = (
            {"name": str(step), "box": list(box)} for step, box in layout.steps.items()
        )
        return {
            "exact": self.scale == 1,
            "canvas": {
                "name": whole["name"],
                "size": layout.mapping.size,
                "scale": self.scale,
                "mesh": None if mesh is None else (mesh / self.scale).round(2).tolist(),
                "patches": patches,
            },
            "crop": [round(length / self.scale) for length in layout.area],
            "angle": layout.crop.angle,
            "kept": layout.crop.known_kept,
            "filled": layout.crop.filled_share,
        }

    def checked(self) -> dict[str, Any]:
        """The same with the notes and the doubts, which take a look at the finished pixels."""
        result, area = self.layout.result(), self.layout.area
        doubts = [
            {
                "box": list(replace(doubt, x=area.x + doubt.x, y=area.y + doubt.y)),
                "quality": doubt.quality,
            }
            for doubt in result.doubts
        ]
        # The page shows doubts in its own way.
        notes = [note for note in result.notes if note.kind != "likely_flaw"]
        if result.options["warp"] and result.crop.mesh is None:
            notes.append(Kind.NOT_WARPED())
        if self.layout.is_idle:
            notes.append(Kind.IDLE_RETOUCH())
        return self.to_json() | {"notes": notes, "doubts": doubts}
