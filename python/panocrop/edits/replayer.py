"""From edits to a result: `run` with their settings and marks, the retouches, the hand crop."""

from dataclasses import dataclass, replace
from functools import partial

from attrs import evolve

from panocrop import _core
from panocrop.arrays import Mask, Pixels
from panocrop.backends import get_backend
from panocrop.edits.canvas import Canvas
from panocrop.edits.document import Edits
from panocrop.edits.hand_crop import hand_crop, holds
from panocrop.edits.settings import Settings
from panocrop.edits.strokes import Brush, Stroke, box_around, painted
from panocrop.edits.trimming import trimmed
from panocrop.pipeline.analysis import Analysis
from panocrop.pipeline.filling import fill_area
from panocrop.pipeline.recipes import Options, Result, run_scene
from panocrop.values.crops import Crop, Rect
from panocrop.values.mapping import Mapping
from panocrop.values.options import CropOptions
from panocrop.values.scene import Scene

REPLAY_COPIES = 2
"""For the memory guard: beside the result, the canvas before and after its gap is filled."""


def replay(edits: Edits, scene: Scene, options: Options, call: _core.Call) -> Result:
    """The result that the editor showed. `options` come from `edits.completing`."""
    notes, edits = edits.notes, edits.resumed(scene.pixels, options)
    scene = replace(scene, notes=scene.notes + notes)
    if not edits.retouches and not edits.edges.moved:
        return _run(scene, options, edits, call)
    return Replayer(scene, options).layout(edits, call).result()


@dataclass(frozen=True, eq=False)
class Layout:
    """A result before its pixels are cut from the canvas, which is all that a view needs."""

    canvases: tuple[Canvas, ...]
    """The canvas before any retouch, and after each."""
    area: Rect
    """The part of the last that is saved."""
    crop: Crop
    analysis: Analysis
    """What was removed counts as missing here."""
    automatic: Result

    @property
    def canvas(self) -> Canvas:
        return self.canvases[-1]

    def result(self) -> Result:
        image, options = self.canvas.pixels(self.area), self.automatic.crop_options
        if self.crop.mesh is None and self.area != self.canvas.automatic:
            options = CropOptions(crop=self.area, min_quality=options.min_quality)
        return replace(
            self.automatic,
            image=image,
            crop=self.crop,
            mapping=Mapping.of(self.crop),
            crop_options=options,
            analysis=self.analysis,
            doubts=self.analysis.doubts(image, self.crop),
        )


class Replayer:
    """Replays edits of one picture, and redoes only the stages that differ from the last time."""

    def __init__(self, scene: Scene, options: Options) -> None:
        self.scene, self.options = scene, options
        self._latest: _Stages | None = None

    def needs_run(self, edits: Edits) -> bool:
        """Whether `edits` need the whole picture filled again, which is the slow stage."""
        return self._latest is None or self._latest.recipe != (edits.settings, edits.marks)

    def find(self, name: str) -> Canvas | None:
        """The canvas of this name, if it is still at hand."""
        canvases = self._latest.canvases if self._latest else []
        return next((canvas for canvas in canvases if canvas.name == name), None)

    def layout(self, edits: Edits, call: _core.Call) -> Layout:
        options = edits.settings.applied(self.options)
        if self._latest is None or self.needs_run(edits):
            self._latest = self._start(options, edits, call)
        automatic = self._latest.automatic
        canvases = self._latest.after(edits.retouches, options, call)
        area, notes = hand_crop(canvases[-1], edits)
        scene = automatic.analysis.scene
        if removals := edits.by_brush("remove"):
            scene = replace(scene, known=scene.known & ~painted(removals, scene.frame))
        analysis = replace(automatic.analysis, scene=replace(scene, notes=scene.notes + notes))
        if area == canvases[-1].automatic and not removals:
            crop = automatic.crop
        elif automatic.crop.mesh is None:
            given = CropOptions(crop=area, min_quality=automatic.min_quality)
            crop = replace(analysis.choose_crop(given), angle=automatic.crop.angle)
        else:
            crop = trimmed(automatic.crop, area, analysis)
        if automatic.meets_quality and holds(canvases[-1].automatic, area):
            # The automatic crop only just meets the threshold. Cutting good pixels from it, or
            # removing a thing, lowers the mean although no more of the gap is filled.
            crop = replace(crop, meets_quality=True)
        return Layout(canvases, area, crop, analysis, automatic)

    def _start(self, options: Options, edits: Edits, call: _core.Call) -> "_Stages":
        automatic = _run(self.scene, options, edits, call)
        canvas = Canvas.around(automatic, partial(_fill, options, call, 0))
        # A view of the canvas in place of the image frees a whole picture's memory.
        automatic = replace(automatic, image=canvas.scene.pixels[canvas.automatic.slices])
        return _Stages((edits.settings, edits.marks), automatic, [], [canvas])


@dataclass(eq=False)
class _Stages:
    recipe: tuple[Settings, tuple[Stroke, ...]]
    automatic: Result
    retouches: list[Stroke]
    canvases: list[Canvas]
    """The canvas before any of `retouches`, and after each. Undone ones stay, for a redo."""

    def after(
        self, retouches: tuple[Stroke, ...], options: Options, call: _core.Call
    ) -> tuple[Canvas, ...]:
        for done, stroke in enumerate(retouches):
            if self.retouches[done : done + 1] != [stroke]:
                # Each has a seed of its own, so that painting a spot again gives another fill.
                fill = partial(_fill, options, call, done + 1)
                self.canvases[done + 1 :] = [self.canvases[done].retouched(stroke, fill)]
                self.retouches[done:] = [stroke]
        return tuple(self.canvases[: len(retouches) + 1])


def _run(scene: Scene, options: Options, edits: Edits, call: _core.Call) -> Result:
    """`run`, with the marks added to its masks and kept areas."""

    def with_marks(mask: Mask | None, brush: Brush) -> Mask | None:
        if not (strokes := edits.by_brush(brush)):
            return mask
        marked = painted(strokes, scene.frame)
        return marked if mask is None else marked | mask

    no_fill = with_marks(scene.leave, "no_fill")
    leave = None if no_fill is None else no_fill & ~scene.known
    scene = replace(scene, leave=leave, avoid=with_marks(scene.avoid, "avoid"))
    boxes = (box_around(painted([mark], scene.frame)) for mark in edits.by_brush("keep"))
    crop = evolve(options.crop, keep=(*options.crop.keep, *filter(None, boxes)))
    return run_scene(scene, evolve(options, crop=crop), call)


def _fill(options: Options, call: _core.Call, turn: int, scene: Scene, area: Rect) -> Pixels:
    how = evolve(options.fill, seed=(options.fill.seed + turn) % 2**64)
    return fill_area(scene, area, get_backend(options.backend), how, call)
