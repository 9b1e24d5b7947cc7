"""What a job on a file reports."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from panocrop.arrays import Mask
from panocrop.jobs.preview import Preview
from panocrop.notes import Notes
from panocrop.values.crops import Crop, Rect
from panocrop.values.doubts import Doubt
from panocrop.values.masks import PackedMask


@dataclass(frozen=True)
class FileResult:
    """What a job did. Rectangles are in the pixels of the upright input."""

    input: Path
    output: Path
    missing_share: float
    """The share of the frame that was treated as missing, fringe included."""
    seconds: dict[str, float]
    notes: Notes = ()
    crop: Crop | None = None
    """From `run_file` only, like `conservative` and `min_quality`."""
    doubts: tuple[Doubt, ...] = ()
    """From `run_file` only. Unlike the other rectangles, they are in the result's pixels."""
    preview: Preview | None = field(default=None, repr=False)
    filled: PackedMask | None = field(default=None, repr=False)
    size: tuple[int, int] | None = None
    """The width and height that were written, which `max_side` may make less than the crop's."""
    borders: dict[str, float] = field(default_factory=dict)
    """The share of the frame that was taken for a border of each colour."""
    frame: Rect | None = None
    """The input with the canvas that `extend` added, if any. A fill or a map shows all of it."""
    risk: float | None = None
    """The chance that the result has a flaw. From `run_file` only."""

    def __repr__(self) -> str:
        size = "" if self.size is None else " {}x{}".format(*self.size)
        return f"<FileResult {self.output}{size}, {self.missing_share:.1%} was missing>"

    @property
    def filled_mask(self) -> Mask | None:
        """True where a pixel of the result was made up. `predict_file` has none."""
        return self.filled.unpack() if self.filled else None

    @property
    def conservative(self) -> Rect | None:
        return self.crop.conservative if self.crop else None

    @property
    def min_quality(self) -> float | None:
        return self.crop.min_quality if self.crop else None

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        report: dict[str, Any] = {"input": str(self.input), "output": str(self.output)}
        if self.frame:
            report["frame"] = _box(self.frame)
        if self.crop:
            report |= {
                "crop": _box(self.crop),
                "conservative": _box(self.crop.conservative),
                "known_kept": self.crop.known_kept,
                "filled_share": self.crop.filled_share,
                "mean_quality": self.crop.mean_quality,
                "min_quality": self.min_quality,
                "meets_quality": self.crop.meets_quality,
                "risk": self.risk,
                "doubts": [_box(doubt) | {"quality": doubt.quality} for doubt in self.doubts],
            }
            if self.crop.shape != "rectangle":
                report |= {"shape": self.crop.shape, "outline": list(map(list, self.crop.outline))}
            if self.crop.angle is not None:
                report["angle"] = self.crop.angle
            if self.crop.mesh is not None:
                report["mesh"] = [list(map(list, row)) for row in self.crop.mesh]
        return report | {
            "missing_share": self.missing_share,
            "borders": self.borders,
            "notes": list(map(str, self.notes)),
            "note_kinds": [{"kind": note.kind, "weight": note.weight} for note in self.notes],
            "seconds": {stage: round(spent, 4) for stage, spent in self.seconds.items()},
        }


def _box(rect: Rect) -> dict[str, int]:
    return {"x": rect.x, "y": rect.y, "width": rect.width, "height": rect.height}
