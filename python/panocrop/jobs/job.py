"""Jobs: what to do to a file, with every option settled. A job pickles, so it can run anywhere."""

import os
import time
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from panocrop import _core, files
from panocrop.arrays import black_and_white, is_transparent
from panocrop.backends import choose_model, get_backend
from panocrop.errors import InputError, OptionError
from panocrop.files import Export, formats, scratch
from panocrop.files.atomic import StrPath
from panocrop.files.limits import Needs
from panocrop.files.naming import check_apart, edits_beside, map_path, output_path
from panocrop.files.reading import Source, inspect
from panocrop.jobs.in_place import check_replaceable, set_edits_aside
from panocrop.jobs.opening import Input, naming, open_input
from panocrop.jobs.preview import make_preview
from panocrop.jobs.result import FileResult
from panocrop.jobs.tagging import is_placed
from panocrop.jobs.writing import (
    Finished,
    as_grey,
    check_output,
    extended_frame,
    map_layout,
    write_result,
)
from panocrop.notes import Kind, Notes, with_gap
from panocrop.pipeline.analysis import analyze_scene
from panocrop.pipeline.extension import extended_layout
from panocrop.pipeline.filling import fill_area
from panocrop.pipeline.recipes import run_scene
from panocrop.values.calls import Watcher
from panocrop.values.edits import STORED, Edits
from panocrop.values.options import Options, masks_in, replacing, settled
from panocrop.values.scene import Scene

REPLAY_COPIES = 2
"""For the memory guard: beside the result, the canvas before and after its gap is filled."""


@dataclass(frozen=True, eq=False)
class Job(ABC):
    options: Options

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Refuses what is wrong whatever the picture, before any is read."""
        return cls(settled(given))

    def __post_init__(self) -> None:
        get_backend(self.options["backend"])
        Export.of(self.options)

    def but(self, **options: object) -> Self:
        return replace(self, options=replacing(self.options, options))

    def for_input(self, input: StrPath) -> Self:
        """This job, with whatever it takes from beside that input."""
        return self

    def __call__(
        self, input: StrPath, output: StrPath | None = None, progress: Watcher | None = None
    ) -> FileResult:
        source, output = inspect(Path(input)), self.output_for(input, output)
        with scratch.beside(output):
            source.check_size(self.options["max_pixels"])
            mask_path = self._mask_path(source)
            self.check_apart(source, output, mask_path)
            with naming(source.path):
                job = self.for_input(input)
                if self.options["in_place"]:  # Only the result may replace a file unasked.
                    job = job.but(overwrite=True)
                result = job.do(source, output, progress)
                if mask_path and (mask := result.filled_mask) is not None:
                    overwrite, threads = self.options["overwrite"], self.options["threads"]
                    grey = black_and_white(mask)
                    files.write(mask_path, grey, overwrite=overwrite, threads=threads)
        return result

    def check_apart(self, source: Source, *outputs: Path | None) -> None:
        """Refuses outputs that would replace an input, but for a result that is to do so."""
        inputs = [*masks_in(self.options).values()]
        if self.options["in_place"]:
            check_replaceable(source)
        else:
            inputs.insert(0, source.path)
        check_apart(outputs, inputs)

    def _mask_path(self, source: Source) -> Path | None:
        """Where the filled mask goes, if one is wanted and can be written."""
        if self.options["filled_mask"] is None:
            return None
        path = map_path(source.path, self.options["filled_mask"], kind="filled")
        plain = settled({"overwrite": self.options["overwrite"]})
        check_output(
            path, replace(source.layout, channels=1, dtype="uint8"), plain, transparent=False
        )
        return path

    def output_for(self, input: StrPath, output: StrPath | None) -> Path:
        """Where it will write. `output` is a file, a folder, or None for beside the input."""
        if self.options["in_place"]:
            if output is not None:
                raise OptionError("--in-place replaces the input; leave out it or the output")
            return Path(input)
        return output_path(
            input, output, shape=self.options["shape"], export=Export.of(self.options)
        )

    @abstractmethod
    def do(self, source: Source, output: Path, progress: Watcher | None) -> FileResult: ...


@dataclass(frozen=True, eq=False)
class RunJob(Job):
    """`panocrop.run` on a file, or the replay of edits."""

    edits: Edits | None = None
    notes: Notes = ()
    given: frozenset[str] = frozenset()
    """The names of the options that win over edits."""
    found: Path | None = None
    """The file of the edits, if no one named it."""
    spares_tags: bool = False
    """The warp is "auto", and so gives way to a file's GPano and GeoTIFF tags."""

    @classmethod
    def of(cls, given: Mapping[str, Any]) -> Self:
        """Reads the edits and the model, once for all files."""
        edits, notes = None, Notes()
        if (stored := given.get("edits")) is None:
            options = settled(given)
        elif given.get("no_edits"):
            raise OptionError("both --edits and --no-edits were given; give one of them")
        else:
            stored = stored if isinstance(stored, Edits) else Edits.load(stored)
            edits, options = stored.overruled_by({**given, "edits": None})
            edits.check_needs(options)
            notes = () if edits.edges == stored.edges else (Kind.EDGES_RESET(),)
        model = choose_model(options["backend"], options["model"])[1]
        options = options if options["model"] is None else options | {"model": model}
        spares_tags = given.get("warp") == "auto" and not options["strip"]
        return cls(options, edits, notes, frozenset(given), spares_tags=spares_tags)

    def for_input(self, input: StrPath) -> Self:
        """With the edits beside that input, unless it has its own or wants none."""
        path = edits_beside(input)
        if self.edits or self.options["no_edits"] or not os.path.lexists(path):
            return self
        unsaid = set(STORED) - self.given
        given = {name: value for name, value in self.options.items() if name not in unsaid}
        with _naming_edits(path):
            job = self.of(given | {"edits": path})
        notes = Kind.EDITS_USED(name=path.name), *job.notes
        return replace(job, notes=notes, found=path, spares_tags=self.spares_tags)

    def suited_to(self, source: Source) -> Self:
        """The job for this file. Call it before `open`."""
        return self.but(warp=0.0) if self.spares_tags and is_placed(source.metadata) else self

    def open(
        self, source: Source, output: Path | None, progress: Watcher | None, copies: int
    ) -> tuple[Input, Scene]:
        """The input, and its scene with the notes on the edits. `copies` is as in `Needs`."""
        options, shaped = self.options, self.options["shape"] != "rectangle"
        if output:
            check_output(output, source.layout, options, transparent=shaped)
        warped, turned = options["warp"] != 0, options["rotate"] != 0 or options["straighten"]
        format = formats.by_suffix(output) if output else None
        needs = Needs(format, shaped, warped=warped, turned=turned, copies=copies)
        input, scene = open_input(source, options, needs, progress)
        notes = self.edits.notes(scene, options) if self.edits else ()
        return input, replace(scene, notes=scene.notes + notes + self.notes)

    def do(self, source: Source, output: Path, progress: Watcher | None) -> FileResult:
        job = self.suited_to(source)
        options, call = job.options, _core.Call(self.options["threads"], progress)
        input, scene = job.open(source, output, progress, REPLAY_COPIES if self.edits else 0)
        with _naming_edits(self.found):
            result = run_scene(scene, options, call, self.edits)
        preview = (
            make_preview(result, source.path.name, input.metadata) if options["preview"] else None
        )
        finished = Finished.of(result, preview)
        del scene, result
        report = write_result(input, finished, output, options, progress)
        if options["in_place"] and self.edits:
            return replace(report, notes=report.notes + set_edits_aside(source.path, self.edits))
        return report


class FillJob(Job):
    """`panocrop.fill` on a file."""

    def do(self, source: Source, output: Path, progress: Watcher | None) -> FileResult:
        options, call = self.options, _core.Call(self.options["threads"], progress)
        check_output(output, extended_layout(source.layout, options), options, transparent=False)
        format = formats.by_suffix(output)
        input, scene = open_input(source, options, Needs(format), progress, leave_own_gap=True)
        if scene.leave is not None and not format.alpha:
            transparent = is_transparent(scene.pixels, scene.leave)
            check_output(output, source.layout, options, transparent=transparent)
        finished = Finished(
            fill_area(scene, scene.frame, options, call),
            scene.mapping(scene.frame, call.threads),
            scene.of_input(scene.known if scene.leave is None else scene.known | scene.leave),
            scene.missing_share,
            {"fill": call.seconds["fill"]},
            _notes(scene),
            scene.borders,
            frame=extended_frame(scene),
        )
        del scene
        return write_result(input, finished, output, options, progress)


class PredictJob(Job):
    """Writes the quality map of a file."""

    def output_for(self, input: StrPath, output: StrPath | None) -> Path:
        return map_path(input, output)

    def do(self, source: Source, output: Path, progress: Watcher | None) -> FileResult:
        model = choose_model(self.options["backend"], self.options["model"])[1]
        options = self.options | {"model": model}
        call = _core.Call(options["threads"], progress)
        layout = map_layout(extended_layout(source.layout, options), output)
        check_output(output, layout, options, transparent=False)
        input, scene = open_input(source, options, Needs(formats.by_suffix(output)), progress)
        quality = analyze_scene(scene, options, call).frame_quality
        missing, notes = scene.missing_share, _notes(scene)
        borders, frame = scene.borders, extended_frame(scene)
        del scene
        start, grey = time.perf_counter(), as_grey(quality, layout)
        files.write(
            output, grey, overwrite=options["overwrite"], progress=progress, threads=call.threads
        )
        seconds = {stage: call.seconds[stage] for stage in ("regions", "predict")}
        seconds = {"read": input.seconds, **seconds, "write": time.perf_counter() - start}
        size = layout.width, layout.height
        return FileResult(
            source.path, output, missing, seconds, notes, size=size, borders=borders, frame=frame
        )


@contextmanager
def _naming_edits(found: Path | None) -> Iterator[None]:
    """Makes an error say that edits had a part in it, if the user did not name them."""
    try:
        yield
    except (InputError, OptionError) as error:
        if found is None:
            raise
        raise type(error)(f"{error} (--no-edits ignores the edits in {found.name})") from error


def _notes(scene: Scene) -> Notes:
    """Those on the whole frame."""
    return with_gap(scene.notes) if scene.is_extended else scene.notes
