"""A result as the page draws it."""

from dataclasses import dataclass, replace
from typing import Any

from panocrop.edits.replayer import Layout

UNBENT = "no warp keeps more; raise the minimum quality, or mark gap that must never be filled"
IDLE_RETOUCH = "the last retouch covers no filled pixel; to replace real ones, use Remove"


@dataclass(frozen=True)
class View:
    layout: Layout
    scale: float = 1
    """Below 1 for a preview from the miniature."""

    def to_json(self) -> dict[str, Any]:
        """Lengths are in pixels of the full picture, apart from the canvas's size and patches."""
        layout, mesh = self.layout, self.layout.canvas.mapping.mesh
        return {
            "exact": self.scale == 1,
            "canvas": {
                "name": layout.canvases[0].name,
                "size": (layout.canvas.frame.width, layout.canvas.frame.height),
                "scale": self.scale,
                "mesh": None if mesh is None else (mesh / self.scale).round(2).tolist(),
                "patches": [
                    {"name": canvas.name, "box": list(canvas.patches[-1].box)}
                    for canvas in layout.canvases
                    if canvas.patches
                ],
            },
            "crop": [round(length / self.scale) for length in layout.area],
            "angle": layout.automatic.crop.angle,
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
        notes = replace(result, doubts=()).notes  # The page shows doubts in its own way.
        if self.layout.automatic.crop_options.warp and result.crop.mesh is None:
            notes += (UNBENT,)
        if len(self.layout.canvases) > 1 and self.layout.canvases[-2] is self.layout.canvas:
            notes += (IDLE_RETOUCH,)
        return self.to_json() | {"notes": notes, "doubts": doubts}
