"""The core's replay of edits, stage by stage: a layout for each state of the edits."""

from dataclasses import dataclass
from typing import Any, Self

from panocrop import _core
from panocrop._core import Mapping
from panocrop.arrays import Floats, Mask, Pixels
from panocrop.backends import choose_model
from panocrop.pipeline.filling import filler_of
from panocrop.pipeline.result import Result
from panocrop.values.calls import Watcher
from panocrop.values.crops import Crop, Rect
from panocrop.values.edits import Edits
from panocrop.values.options import Options, replacing
from panocrop.values.scene import Scene


@dataclass(frozen=True, eq=False)
class Layout:
    """A result before its pixels are cut from the canvas, which is all that a view needs."""

    native: _core.edits.Layout
    scene: Scene
    options: Options
    edits: Edits
    steps: dict[int, Rect]
    """The whole canvas and then what each retouch changed, under numbers that are never reused."""
    mapping: Mapping
    """The canvas's."""
    area: Rect
    """The part of the canvas that is saved."""
    crop: Crop
    quality: Floats
    inner: Rect
    """The canvas without the margin that edges have made it grow."""
    room: tuple[int, int]
    """How far beyond that an edge can go."""

    @classmethod
    def of(cls, native: _core.edits.Layout, scene: Scene, options: Options, edits: Edits) -> Self:
        summary = native.summary
        converted: dict[str, Any] = {
            "steps": {step: Rect(*area) for step, area in summary["steps"]},
            "area": Rect(*summary["area"]),
            "inner": Rect(*summary["inner"]),
            "crop": Crop.from_core(summary["crop"], "rectangle"),
        }
        return cls(native, scene, options, edits, **summary | converted)

    @property
    def frame(self) -> Rect:
        return Rect(0, 0, *self.mapping.size)

    def pixels(self, step: int, area: Rect, stride: int = 1) -> Pixels:
        """Every `stride`th pixel of `area` of the canvas, as it was after a `step`."""
        return self.native.part(step, tuple(area), stride, False, self._call())

    def filled(self, step: int, area: Rect, stride: int = 1) -> Mask:
        """Which of those pixels were made up."""
        return self.native.part(step, tuple(area), stride, True, self._call())

    def idle_share(self) -> float:
        """How much of the last stroke is on photographed pixels, which its brush leaves alone."""
        return _core.edits.idle_share(self.scene, vars(self.edits), self._call())

    def result(self) -> Result:
        call, model = self._call(), choose_model(self.options["backend"], self.options["model"])[1]
        made = self.native.outcome(self.scene, model.native, call)
        return Result.from_core(made, self.scene, self.options, self.edits, call)

    def _call(self) -> _core.Call:
        return _core.Call(self.options["threads"])


class Replayer:
    """Replays edits of one scene, and redoes only the stages that differ from the last time."""

    def __init__(self, scene: Scene, options: Options) -> None:
        self.scene, self.options, self._native = scene, options, _core.edits.Replayer()
        self.latest: Layout | None = None

    def needs_run(self, edits: Edits) -> bool:
        """Whether `edits` need the whole picture filled again, which is the slow stage."""
        return not (self.latest and _core.edits.share_a_run(vars(self.latest.edits), vars(edits)))

    def layout(self, edits: Edits, progress: Watcher | None = None) -> Layout:
        backend, model = choose_model(self.options["backend"], self.options["model"])
        options = replacing(self.options, edits.settings | {"backend": backend})
        call = _core.Call(options["threads"], progress)
        native = self._native.layout(
            self.scene, filler_of(backend), model.native, options, vars(edits), call
        )
        self.latest = layout = Layout.of(native, self.scene, options, edits)
        return layout
