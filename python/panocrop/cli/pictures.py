"""The commands that turn pictures into pictures: `run`, `fill` and `predict`.

Each makes a job of its options, and does it to one file or to a batch.
"""

import logging
import re
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from panocrop.batch import Batch, Failed, dask_executor, run_batch
from panocrop.batch.listing import is_one_file
from panocrop.cli import options as o
from panocrop.cli.console import FAILED, exit_on_error, progress_bar, say
from panocrop.cli.printing import Printer
from panocrop.cli.report import check_page, command_line, is_report, write_report
from panocrop.errors import OptionError, PanocropError
from panocrop.files import MAX_PIXELS, Export
from panocrop.jobs import FileResult
from panocrop.jobs.file_pair import FileOptions
from panocrop.jobs.job import FillJob, Job, PredictJob, RunJob
from panocrop.pipeline.recipes import Options
from panocrop.values.crops import Rect
from panocrop.values.options import CropOptions, FillOptions, SceneOptions


def run(
    context: typer.Context,
    inputs: o.Inputs,
    output: o.Output = None,
    known: o.Known = None,
    missing: o.Missing = None,
    border: o.Border = "auto",
    grow: o.Grow = 0,
    min_quality: o.MinQuality = None,
    aspect: o.Aspect = None,
    shape: o.Shape = "rectangle",
    sides: o.Sides = 6,
    keep: o.Keep = None,
    crop: o.Crop = None,
    warp: o.Warp = 0,
    rotate: o.Rotate = 0,
    straighten: o.Straighten = False,
    edits: o.Edits = None,
    no_fill: o.NoFill = None,
    avoid: o.Avoid = None,
    faces: o.Faces = False,
    wrap: o.Wrap = None,
    gpano: o.GPano = False,
    horizon: o.Horizon = None,
    format: o.Format = None,
    save_quality: o.SaveQuality = None,
    max_side: o.MaxSide = None,
    srgb: o.Srgb = False,
    strip: o.Strip = False,
    filled_mask: o.FilledMask = None,
    backend: o.Backend = "patchmatch",
    model: o.Model = None,
    effort: o.Effort = "normal",
    seed: o.Seed = 0,
    threads: o.Threads = None,
    json: o.Json = False,
    report: o.Report = None,
    quiet: o.Quiet = False,
    overwrite: o.Overwrite = False,
    max_pixels: o.MaxPixels = MAX_PIXELS,
    recursive: o.Recursive = False,
    dask: o.Dask = None,
) -> None:
    """Crop as little as a good fill allows, and fill what is left."""
    with exit_on_error():
        scene = SceneOptions(
            known=known,
            missing=missing,
            border=border,
            grow=grow,
            no_fill=no_fill,
            avoid=avoid,
            faces=faces,
            wrap=wrap,
        )
        framing = CropOptions(
            min_quality=min_quality,
            aspect=aspect,
            shape=shape,
            sides=sides,
            keep=[_area("--keep", text) for text in keep or ()],
            crop=None if crop is None else _area("--crop", crop),
            warp=warp,
            rotate=rotate,
            straighten=straighten,
        )
        fill = FillOptions(effort=effort, seed=seed)
        options = Options(
            scene=scene, crop=framing, fill=fill, backend=backend, model=model, threads=threads
        )
        export = Export(
            format=format, save_quality=save_quality, max_side=max_side, srgb=srgb, strip=strip
        )
        files = FileOptions(
            gpano=gpano,
            horizon=horizon,
            export=export,
            filled_mask=filled_mask,
            overwrite=overwrite,
            max_pixels=max_pixels,
        )
        if report is not None:
            resumed = not is_one_file(list(map(Path, inputs))) or dask is not None
            renew = overwrite or (resumed and is_report(Path(report)))
            check_page("--report", Path(report), overwrite=renew)
        job = RunJob.of(options, files, report is not None, edits)
        plain = shape == "rectangle" and not (warp or aspect or crop or edits)
        printer = Printer(json=json, quiet=quiet, may_warp=plain)
        batch = _process(job, inputs, output, printer, recursive, dask)
        if report is not None:
            command = command_line(context)
            write_report(
                Path(report), [*batch.done, *batch.skipped], command, overwrite=renew, quiet=quiet
            )
    raise typer.Exit(FAILED if batch.failed else 0)


def fill(
    inputs: o.Inputs,
    output: o.Output = None,
    known: o.Known = None,
    missing: o.Missing = None,
    border: o.Border = "auto",
    grow: o.Grow = 0,
    avoid: o.Avoid = None,
    faces: o.Faces = False,
    wrap: o.Wrap = None,
    gpano: o.GPano = False,
    horizon: o.Horizon = None,
    format: o.Format = None,
    save_quality: o.SaveQuality = None,
    max_side: o.MaxSide = None,
    srgb: o.Srgb = False,
    strip: o.Strip = False,
    filled_mask: o.FilledMask = None,
    backend: o.Backend = "patchmatch",
    effort: o.Effort = "normal",
    seed: o.Seed = 0,
    threads: o.Threads = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
    overwrite: o.Overwrite = False,
    max_pixels: o.MaxPixels = MAX_PIXELS,
    recursive: o.Recursive = False,
    dask: o.Dask = None,
) -> None:
    """Fill the whole frame, or remove an object with --missing."""
    with exit_on_error():
        scene = SceneOptions(
            known=known,
            missing=missing,
            border=border,
            grow=grow,
            avoid=avoid,
            faces=faces,
            wrap=wrap,
        )
        fill = FillOptions(effort=effort, seed=seed)
        options = Options(scene=scene, fill=fill, backend=backend, threads=threads)
        export = Export(
            format=format, save_quality=save_quality, max_side=max_side, srgb=srgb, strip=strip
        )
        files = FileOptions(
            gpano=gpano,
            horizon=horizon,
            export=export,
            filled_mask=filled_mask,
            overwrite=overwrite,
            max_pixels=max_pixels,
        )
        batch = _process(
            FillJob(options, files),
            inputs,
            output,
            Printer(json=json, quiet=quiet),
            recursive,
            dask,
        )
    raise typer.Exit(FAILED if batch.failed else 0)


def predict(
    input: Annotated[str, typer.Argument(metavar="INPUT", help="A picture.")],
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="MAP.png",
            help="Where to write.  [default: NAME.quality.panocrop.png beside the input]",
        ),
    ] = None,
    known: o.Known = None,
    missing: o.Missing = None,
    border: o.Border = "auto",
    grow: o.Grow = 0,
    avoid: o.Avoid = None,
    faces: o.Faces = False,
    wrap: o.Wrap = None,
    backend: o.Backend = "patchmatch",
    model: o.Model = None,
    threads: o.Threads = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
    overwrite: o.Overwrite = False,
    max_pixels: o.MaxPixels = MAX_PIXELS,
) -> None:
    """Write the quality map: white is known, or surely filled well."""
    with exit_on_error():
        scene = SceneOptions(
            known=known,
            missing=missing,
            border=border,
            grow=grow,
            avoid=avoid,
            faces=faces,
            wrap=wrap,
        )
        options = Options(scene=scene, backend=backend, model=model, threads=threads)
        job = PredictJob(options, FileOptions(overwrite=overwrite, max_pixels=max_pixels))
        _process_one(job, input, output, Printer(json=json, quiet=quiet))


def _area(option: str, text: str) -> Rect:
    if not re.fullmatch(r" *\d{1,10} *(, *\d{1,10} *){3}", text):
        raise OptionError(
            f"{option} is {text!r}; give X,Y,W,H in whole pixels, as in 40,10,300,200"
        )
    return Rect(*map(int, text.split(",")))


def _process(
    job: Job,
    inputs: list[str],
    output: str | None,
    printer: Printer,
    recursive: bool,
    dask: str | None,
) -> Batch:
    """A single file succeeds or raises. Anything else is a batch, which goes on past a failure."""
    if "" in inputs or output == "":  # An unset variable must not mean "this folder".
        raise OptionError("a path is empty; name a file or a folder")
    if dask is None and is_one_file([Path(input) for input in inputs]):
        return Batch((_process_one(job, inputs[0], output, printer),))
    with _executor(dask, printer.quiet) as executor, progress_bar(quiet=printer.quiet) as progress:
        batch = run_batch(job, inputs, output, recursive, executor, progress, printer.outcome)
    printer.summary(batch)
    return batch


@contextmanager
def _executor(dask: str | None, quiet: bool) -> Iterator[Executor | None]:
    if dask is None:
        yield None
        return
    logging.disable()  # Dask would log a traceback for what is told here in a line.
    try:
        with dask_executor(dask, note=None if quiet else say) as executor:
            yield executor
    finally:
        logging.disable(logging.NOTSET)


def _process_one(job: Job, input: str, output: str | None, printer: Printer) -> FileResult:
    try:
        with progress_bar(quiet=printer.quiet) as progress:
            result = job(input, output, progress)
    except PanocropError as error:
        if not isinstance(error, OptionError):
            printer.record(Failed(Path(input), error))
        raise
    printer.outcome(result)
    return result
