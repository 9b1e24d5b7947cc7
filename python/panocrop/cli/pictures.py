"""The commands that turn pictures into pictures: `run`, `fill` and `predict`.

Their options are named as in `panocrop.jobs`, to which they are handed on by name.
"""

import logging
import re
from collections.abc import Callable, Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Any

import typer

from panocrop import jobs
from panocrop.batch import Batch, Failed, dask_executor, fill_files, run_files
from panocrop.batch.plan import is_one_file
from panocrop.cli import options as o
from panocrop.cli.console import FAILED, exit_on_error, progress_bar, say
from panocrop.cli.printing import Printer
from panocrop.cli.report import check_page, command_line, write_report
from panocrop.crops import Rect
from panocrop.errors import OptionError, PanocropError
from panocrop.files import MAX_PIXELS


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
    avoid: o.Avoid = None,
    faces: o.Faces = False,
    wrap: o.Wrap = None,
    gpano: o.GPano = False,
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
    dask: o.Dask = None,
) -> None:
    """Crop as little as a good fill allows, and fill what is left."""
    options = _by_name(locals(), but=("context", "report"))
    with exit_on_error():
        options["keep"] = [_area(text) for text in keep or ()]
        if report is not None:
            check_page("--report", Path(report), overwrite=overwrite)
        batch = _process(jobs.run_file, run_files, preview=report is not None, **options)
        if report is not None:
            command = command_line(context)
            write_report(Path(report), batch.done, command, overwrite=overwrite, quiet=quiet)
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
    backend: o.Backend = "patchmatch",
    effort: o.Effort = "normal",
    seed: o.Seed = 0,
    threads: o.Threads = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
    overwrite: o.Overwrite = False,
    max_pixels: o.MaxPixels = MAX_PIXELS,
    dask: o.Dask = None,
) -> None:
    """Fill the whole frame, or remove an object with --missing."""
    options = _by_name(locals())
    with exit_on_error():
        batch = _process(jobs.fill_file, fill_files, **options)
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
    options = _by_name(locals(), but=("json", "quiet"))
    with exit_on_error():
        _process_one(jobs.predict_file, Printer(json=json, quiet=quiet), **options)


def _by_name(arguments: dict[str, Any], but: tuple[str, ...] = ()) -> dict[str, Any]:
    return {name: value for name, value in arguments.items() if name not in but}


def _area(text: str) -> Rect:
    if not re.fullmatch(r" *\d{1,10} *(, *\d{1,10} *){3}", text):
        raise OptionError(f"--keep is {text!r}; give X,Y,W,H in whole pixels, as in 40,10,300,200")
    return Rect(*map(int, text.split(",")))


def _process(
    one: Callable[..., jobs.FileResult],
    many: Callable[..., Batch],
    *,
    inputs: list[str],
    json: bool,
    quiet: bool,
    dask: str | None,
    **options: Any,
) -> Batch:
    """A single file succeeds or raises. Anything else is a batch, which goes on past a failure."""
    if "" in inputs or options["output"] == "":  # An unset variable must not mean "this folder".
        raise OptionError("a path is empty; name a file or a folder")
    printer = Printer(json=json, quiet=quiet)
    if dask is None and is_one_file([Path(input) for input in inputs]):
        return Batch((_process_one(one, printer, input=inputs[0], **options),))
    with _executor(dask, quiet) as executor, progress_bar(quiet=quiet) as progress:
        batch = many(
            inputs, executor=executor, progress=progress, on_outcome=printer.outcome, **options
        )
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


def _process_one(
    job: Callable[..., jobs.FileResult], printer: Printer, *, input: str, **options: Any
) -> jobs.FileResult:
    try:
        with progress_bar(quiet=printer.quiet) as progress:
            result = job(input, progress=progress, **options)
    except PanocropError as error:
        if not isinstance(error, OptionError):
            printer.record(Failed(Path(input), error))
        raise
    printer.outcome(result)
    return result
