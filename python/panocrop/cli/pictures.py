"""The commands that turn pictures into pictures: `run`, `fill` and `predict`.

Each makes a job of its options, and does it to one file or to a batch.
"""

import logging
from collections.abc import Iterator
from concurrent.futures import Executor
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Unpack

import typer

from panocrop.batch import Batch, Failed, dask_executor, run_batch
from panocrop.batch.listing import is_one_file
from panocrop.cli import options as o
from panocrop.cli.console import FAILED, exit_on_error, progress_bar, say
from panocrop.cli.flags import with_flags
from panocrop.cli.printing import Printer
from panocrop.cli.report import check_page, command_line, is_report, write_report
from panocrop.errors import OptionError, PanocropError
from panocrop.jobs import FileResult
from panocrop.jobs.job import FillJob, Job, PredictJob, RunJob
from panocrop.values.options import FillFileOptions, PredictFileOptions, RunFileOptions


@with_flags
def run(
    context: typer.Context,
    inputs: o.Inputs,
    output: o.Output = None,
    json: o.Json = False,
    report: o.Report = None,
    quiet: o.Quiet = False,
    recursive: o.Recursive = False,
    dask: o.Dask = None,
    **given: Unpack[RunFileOptions],
) -> None:
    """Crop as little as a good fill allows, and fill what is left."""
    with exit_on_error():
        job = RunJob.of({**given, "preview": report is not None})
        options = job.options
        if report is not None:
            resumed = not is_one_file(list(map(Path, inputs))) or dask is not None
            renew = options["overwrite"] or (resumed and is_report(Path(report)))
            check_page("--report", Path(report), [*inputs, *given.values()], overwrite=renew)
        framed = options["warp"] or options["aspect"] or options["crop"] or job.edits
        framed = framed or given.get("warp") == "auto"
        printer = Printer(json, quiet, may_warp=options["shape"] == "rectangle" and not framed)
        batch = _process(job, inputs, output, printer, recursive, dask)
        if report is not None:
            command = command_line(context)
            write_report(Path(report), batch.outcomes, command, overwrite=renew, quiet=quiet)
    raise typer.Exit(FAILED if batch.failed else 0)


@with_flags
def fill(
    inputs: o.Inputs,
    output: o.Output = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
    recursive: o.Recursive = False,
    dask: o.Dask = None,
    **given: Unpack[FillFileOptions],
) -> None:
    """Fill the whole frame, or remove an object with --missing."""
    with exit_on_error():
        batch = _process(FillJob.of(given), inputs, output, Printer(json, quiet), recursive, dask)
    raise typer.Exit(FAILED if batch.failed else 0)


@with_flags
def predict(
    input: o.Input,
    output: Annotated[
        str | None,
        typer.Option(
            "--output",
            "-o",
            metavar="MAP.png",
            help="Where to write.  [default: NAME.quality.panocrop.png beside the input]",
        ),
    ] = None,
    json: o.Json = False,
    quiet: o.Quiet = False,
    **given: Unpack[PredictFileOptions],
) -> None:
    """Write the quality map: white is known, or surely filled well."""
    with exit_on_error():
        _process_one(PredictJob.of(given), input, output, Printer(json, quiet))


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
