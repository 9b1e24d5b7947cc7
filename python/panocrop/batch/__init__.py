"""Many files at once: in this process, on any executor, or on a Dask cluster."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from pathlib import Path
from typing import TypeAlias, Unpack

from panocrop.batch.cluster import ClusterError, dask_executor
from panocrop.batch.outcomes import Batch, Failed, Outcome, Skipped
from panocrop.errors import OptionError
from panocrop.files.atomic import StrPath
from panocrop.jobs.job import FillJob, Job, RunJob
from panocrop.values.calls import Watcher
from panocrop.values.keywords import with_keywords
from panocrop.values.options import FillFileOptions, RunFileOptions

__all__ = [
    "Batch",
    "ClusterError",
    "Failed",
    "Outcome",
    "Skipped",
    "dask_executor",
    "fill_files",
    "run_files",
]

Inputs: TypeAlias = StrPath | Iterable[StrPath]


@with_keywords
def run_files(
    inputs: Inputs,
    output: StrPath | None = None,
    *,
    recursive: bool = False,
    executor: Executor | None = None,
    progress: Watcher | None = None,
    on_outcome: Callable[[Outcome], object] | None = None,
    **given: Unpack[RunFileOptions],
) -> Batch:
    """`run_file` on many pictures. A bad one is recorded as failed, and the rest go on.

        batch = run_files("stitched", "finished", aspect="3:1")
        batch.done, batch.skipped, batch.failed

    Args:
        inputs: Files, and folders whose pictures are taken. Our own outputs are left out.
        output: A folder, or None to write beside each input. An output that exists is skipped if it
            is what this input and these options make. Any other fails, unless `overwrite` is true.
        recursive: Takes the pictures in subfolders too, and mirrors those under `output`.
        executor: Runs a job for each file. Without one, this process runs small files side by
            side and large ones in turn, on `threads` cores in all.
        progress: Called with "3 of 40 files" and that share.
        on_outcome: Called with each outcome as soon as those before it are known.

    Raises:
        PanocropError: If the options are wrong whatever the picture.
    """
    job = RunJob.of(given)
    return run_batch(job, inputs, output, recursive, executor, progress, on_outcome)


@with_keywords
def fill_files(
    inputs: Inputs,
    output: StrPath | None = None,
    *,
    recursive: bool = False,
    executor: Executor | None = None,
    progress: Watcher | None = None,
    on_outcome: Callable[[Outcome], object] | None = None,
    **given: Unpack[FillFileOptions],
) -> Batch:
    """`fill_file` on many pictures, in the way of `run_files`."""
    job = FillJob.of(given)
    return run_batch(job, inputs, output, recursive, executor, progress, on_outcome)


def run_batch(
    job: Job,
    inputs: Inputs,
    output: StrPath | None,
    recursive: bool,
    executor: Executor | None,
    progress: Watcher | None,
    on_outcome: Callable[[Outcome], object] | None,
) -> Batch:
    """Does `job` to many pictures. `run_files` describes the arguments."""
    # The command on a single file does not wait for these.
    from panocrop.batch import receipts
    from panocrop.batch.local import run_here
    from panocrop.batch.plan import plan
    from panocrop.batch.remote import run_on
    from panocrop.batch.tracker import Tracker

    if executor is not None and job.options["in_place"]:
        raise OptionError(
            "a cluster or an executor may do a file twice, so it cannot work --in-place; "
            "write to another folder"
        )
    paths = [Path(inputs)] if isinstance(inputs, str | os.PathLike) else list(map(Path, inputs))
    tracker = Tracker(plan(paths, output, job, recursive=recursive), progress, on_outcome)
    try:
        if executor is None:
            run_here(job, tracker)
        else:
            run_on(executor, job, tracker)
    finally:
        batch = tracker.close()
    receipts.prune()
    return batch
