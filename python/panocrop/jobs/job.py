"""Jobs: what to do to a file, with every option settled. A job pickles, so it can run anywhere."""

from abc import ABC, abstractmethod
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Self

import numpy as np
from attrs import evolve, field, frozen

from panocrop import _core
from panocrop.backends import choose_model, get_backend
from panocrop.edits import Edits, replay
from panocrop.edits.replayer import REPLAY_COPIES
from panocrop.errors import OptionError
from panocrop.files import formats, write
from panocrop.files.atomic import StrPath, check_writable
from panocrop.files.naming import map_path, output_path
from panocrop.jobs.file_pair import FileOptions, FilePair
from panocrop.jobs.preview import make_preview
from panocrop.jobs.result import FileResult
from panocrop.pipeline.analysis import Analysis
from panocrop.pipeline.filling import fill_area, filled_mask
from panocrop.pipeline.recipes import Options, Result, run_scene
from panocrop.values.calls import Watcher, new_call
from panocrop.values.mapping import Mapping
from panocrop.values.masks import PackedMask
from panocrop.values.scene import Scene


@frozen(eq=False)
class Job(ABC):
    options: Options
    files: FileOptions

    def __call__(
        self, input: StrPath, output: StrPath | None = None, progress: Watcher | None = None
    ) -> FileResult:
        pair = self.pair_for(input, output, progress)
        mask_path = self._mask_path(pair)
        with pair.naming_the_input():
            result = self.do(pair, new_call(self.options.threads, progress))
        if mask_path and (mask := result.filled_mask) is not None:
            write(mask_path, mask * np.uint8(255), overwrite=self.files.overwrite)
        return result

    def pair_for(
        self, input: StrPath, output: StrPath | None, progress: Watcher | None
    ) -> FilePair:
        output = self.output_for(input, output)
        return FilePair(Path(input), output, self.files, progress, self.options.threads)

    def _mask_path(self, pair: FilePair) -> Path | None:
        """Where the filled mask goes, if one is wanted and can be written."""
        if self.files.filled_mask is None:
            return None
        path = map_path(pair.source.path, self.files.filled_mask, kind="filled")
        if path.resolve() in (pair.source.path.resolve(), pair.output.resolve()):
            raise OptionError(f"{path} is the picture's name; give the filled mask another")
        layout = replace(pair.source.layout, channels=1, dtype="uint8")
        formats.check_holds(path, layout, transparent=False)
        check_writable(path, overwrite=self.files.overwrite)
        return path

    def output_for(self, input: StrPath, output: StrPath | None) -> Path:
        """Where it will write. `output` is a file, a folder, or None for beside the input."""
        return output_path(input, output, shape=self.options.crop.shape, export=self.files.export)

    @abstractmethod
    def do(self, pair: FilePair, call: _core.Call) -> FileResult: ...


def _with_model(options: Options) -> Options:
    """Reads the model once, and refuses a wrong one before any picture is read."""
    return evolve(options, model=choose_model(options.backend, options.model)[1])


@frozen(eq=False)
class RunJob(Job):
    """`panocrop.run` on a file. `preview` adds what a report page needs to the result."""

    options: Options = field(converter=_with_model)
    files: FileOptions
    preview: bool = False
    edits: Edits | None = None

    @classmethod
    def of(
        cls, options: Options, files: FileOptions, preview: bool, edits: Edits | StrPath | None
    ) -> Self:
        """The job that replays `edits`, if there are any, with their settings in its options."""
        if edits is None:
            return cls(options, files, preview)
        edits = edits if isinstance(edits, Edits) else Edits.load(edits)
        return cls(edits.completing(options), files, preview, edits)

    def __attrs_post_init__(self) -> None:
        if self.files.gpano and self.options.crop.warp:
            raise OptionError("GPano tags cannot describe a warped picture; drop --gpano or --warp")

    def do(self, pair: FilePair, call: _core.Call) -> FileResult:
        pair.check_format(transparent=self.options.crop.shape != "rectangle")
        make = run_scene if self.edits is None else partial(replay, self.edits)
        return self.write(pair, make(self.read(pair, call), self.options, call))

    def read(self, pair: FilePair, call: _core.Call) -> Scene:
        copies = 0 if self.edits is None else REPLAY_COPIES
        return pair.read(self.options.scene, call, self.options.crop, copies=copies)

    def write(self, pair: FilePair, result: Result) -> FileResult:
        report = replace(
            pair.report(result.missing_share, result.seconds, result.notes),
            crop=result.crop,
            doubts=result.doubts,
            preview=make_preview(result, pair.source.path.name) if self.preview else None,
        )
        image, mapping, known = result.image, result.mapping, result.known
        del result  # It holds the input, whose memory is needed for writing.
        filled = PackedMask.of(filled_mask(known, mapping, image, report.crop))
        del known
        return pair.write(image, mapping, replace(report, filled=filled))


@frozen(eq=False)
class FillJob(Job):
    """`panocrop.fill` on a file."""

    def do(self, pair: FilePair, call: _core.Call) -> FileResult:
        pair.check_format(transparent=False)
        scene = pair.read(self.options.scene, call, leave_own_gap=True)
        backend, frame = get_backend(self.options.backend), scene.frame
        image = fill_area(scene, frame, backend, self.options.fill, call)
        report = pair.report(scene.missing_share, {"fill": call.seconds["fill"]}, scene.notes)
        settled = scene.known if scene.leave is None else scene.known | scene.leave
        del scene
        filled = PackedMask.of(~settled)
        return pair.write(image, Mapping(frame), replace(report, filled=filled))


@frozen(eq=False)
class PredictJob(Job):
    """Writes the quality map of a file."""

    def output_for(self, input: StrPath, output: StrPath | None) -> Path:
        return map_path(input, output)

    def do(self, pair: FilePair, call: _core.Call) -> FileResult:
        backend, model = choose_model(self.options.backend, self.options.model)
        pair.check_map_format()
        scene = pair.read(self.options.scene, call)
        quality = Analysis(scene, backend, model, _core.analyze(scene, model.native, call)).quality
        seconds = {stage: call.seconds[stage] for stage in ("regions", "predict")}
        report = pair.report(scene.missing_share, seconds, scene.notes)
        del scene
        return pair.write_map(quality, report)
