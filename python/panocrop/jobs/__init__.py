"""One file in, one file out: what the command line and batches call."""

from typing import Unpack

from panocrop.files.atomic import StrPath
from panocrop.files.naming import map_path, output_path
from panocrop.jobs.job import FillJob, PredictJob, RunJob
from panocrop.jobs.result import FileResult
from panocrop.values.calls import Watcher
from panocrop.values.keywords import with_keywords
from panocrop.values.options import FillFileOptions, PredictFileOptions, RunFileOptions

__all__ = ["FileResult", "fill_file", "map_path", "output_path", "predict_file", "run_file"]


@with_keywords
def run_file(
    input: StrPath,
    output: StrPath | None = None,
    *,
    progress: Watcher | None = None,
    **given: Unpack[RunFileOptions],
) -> FileResult:
    """`panocrop.run` on a file, keeping its depth, channels and metadata.

    `output` is as in `output_path`, and is replaced only with `overwrite`. Masks may be files.
    The edits beside the input are used, unless `no_edits` is true.
    """
    return RunJob.of(given)(input, output, progress)


@with_keywords
def fill_file(
    input: StrPath,
    output: StrPath | None = None,
    *,
    progress: Watcher | None = None,
    **given: Unpack[FillFileOptions],
) -> FileResult:
    """`panocrop.fill` on a file, in the way of `run_file`."""
    return FillJob.of(given)(input, output, progress)


@with_keywords
def predict_file(
    input: StrPath,
    output: StrPath | None = None,
    *,
    progress: Watcher | None = None,
    **given: Unpack[PredictFileOptions],
) -> FileResult:
    """Writes the quality map of a file, in grey at its size: white is known, or surely good.

    The map has 16 bits in PNG and TIFF. `output` is as in `map_path`.
    """
    return PredictJob.of(given)(input, output, progress)
