"""Jobs: what to do to a file, with every option settled. A job pickles, so it can run anywhere."""

from abc import ABC, abstractmethod
from dataclasses import replace
from pathlib import Path

from attrs import evolve, field, frozen

from panocrop import _core
from panocrop.analysis import Analysis
from panocrop.arrays import Watcher, new_call
from panocrop.backends import choose_model, get_backend
from panocrop.files.atomic import StrPath
from panocrop.files.naming import map_path, output_path
from panocrop.filling import fill_area
from panocrop.jobs.file_pair import FileOptions, FilePair
from panocrop.jobs.preview import make_preview
from panocrop.jobs.result import FileResult
from panocrop.mapping import Mapping
from panocrop.pipeline import Options, run_scene


@frozen(eq=False)
class Job(ABC):
    options: Options
    files: FileOptions

    def __call__(
        self, input: StrPath, output: StrPath | None = None, progress: Watcher | None = None
    ) -> FileResult:
        pair = FilePair(Path(input), self.output_for(input, output), self.files, progress)
        with pair.naming_the_input():
            return self.do(pair, new_call(self.options.threads, progress))

    def output_for(self, input: StrPath, output: StrPath | None) -> Path:
        """Where it will write. `output` is a file, a folder, or None for beside the input."""
        return output_path(input, output, shape=self.options.crop.shape)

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

    def do(self, pair: FilePair, call: _core.Call) -> FileResult:
        pair.check_format(transparent=self.options.crop.shape != "rectangle")
        result = run_scene(pair.read(self.options.scene, call), self.options, call)
        report = replace(
            pair.report(result.missing_share, result.seconds, result.notes),
            crop=result.crop,
            preview=make_preview(result, pair.source.path.name) if self.preview else None,
        )
        image, mapping = result.image, result.mapping
        del result  # It holds the input, whose memory is needed for writing.
        return pair.write(image, mapping, report)


@frozen(eq=False)
class FillJob(Job):
    """`panocrop.fill` on a file."""

    def do(self, pair: FilePair, call: _core.Call) -> FileResult:
        pair.check_format(transparent=False)
        scene = pair.read(self.options.scene, call, leave_own_gap=True)
        backend, frame = get_backend(self.options.backend), scene.frame
        image = fill_area(scene, frame, backend, self.options.fill, call)
        report = pair.report(scene.missing_share, {"fill": call.seconds["fill"]}, scene.notes)
        del scene
        return pair.write(image, Mapping(frame), report)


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
