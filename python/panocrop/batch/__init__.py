"""Many files at once: in this process, on any executor, or on a Dask cluster."""

import inspect
import os
from collections.abc import Callable, Iterable
from concurrent.futures import Executor
from functools import partial
from pathlib import Path
from typing import Any, TypeAlias

from panocrop.analysis import choose_model
from panocrop.arrays import Watcher, new_call
from panocrop.backends import get_backend
from panocrop.batch.cluster import ClusterError, dask_executor
from panocrop.batch.ledger import Job, Ledger, mask_files
from panocrop.batch.local import run_here
from panocrop.batch.outcomes import Batch, Failed, Outcome, Skipped
from panocrop.batch.plan import plan
from panocrop.batch.remote import run_on
from panocrop.crops import crop_request
from panocrop.files.atomic import StrPath
from panocrop.filling import check_fill_options
from panocrop.gap import check_gap_options
from panocrop.jobs import FileResult, fill_file, run_file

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

_ANY_SIZE = (30_000, 30_000)  # Stands in for the pictures when their options are checked.


def run_files(
    inputs: Inputs,
    output: StrPath | None = None,
    *,
    executor: Executor | None = None,
    progress: Watcher | None = None,
    on_outcome: Callable[[Outcome], object] | None = None,
    **options: Any,
) -> Batch:
    """`run_file` on many pictures. A bad one is recorded as failed, and the rest go on.

        batch = run_files("stitched", "finished", aspect="3:1")
        batch.done, batch.skipped, batch.failed

    Args:
        inputs: Files, and folders whose pictures are taken. Our own outputs are left out.
        output: A folder, or None to write beside each input. An input whose output exists is
            skipped, unless `overwrite` is true.
        executor: Runs a job for each file. Without one, this process runs small files side by
            side and large ones in turn, on `threads` cores in all.
        progress: Called with "3 of 40 files" and that share.
        on_outcome: Called with each outcome as soon as those before it are known.
        options: Those of `run_file`.

    Raises:
        PanocropError: If the options are wrong whatever the picture.
    """
    job = _job(run_file, options)
    backend, model, shape = (job.keywords[name] for name in ("backend", "model", "shape"))
    request = {name: job.keywords[name] for name in ("min_quality", "aspect", "sides")}
    crop_request(_ANY_SIZE, shape=shape, **request)
    job = partial(job, model=choose_model(backend, model)[1], keep=tuple(job.keywords["keep"]))
    return _process(job, inputs, output, executor, progress, on_outcome)


def fill_files(
    inputs: Inputs,
    output: StrPath | None = None,
    *,
    executor: Executor | None = None,
    progress: Watcher | None = None,
    on_outcome: Callable[[Outcome], object] | None = None,
    **options: Any,
) -> Batch:
    """`fill_file` on many pictures, in the way of `run_files`."""
    return _process(_job(fill_file, options), inputs, output, executor, progress, on_outcome)


def _job(function: Callable[..., FileResult], options: dict[str, Any]) -> Job:
    """`function` with every option set. A wrong one is refused once, and not for each file."""
    bound = inspect.signature(function).bind_partial(**options)
    bound.apply_defaults()
    options = bound.kwargs
    check_gap_options(**{name: options[name] for name in ("known", "missing", "border", "grow")})
    check_fill_options(options["effort"], options["seed"])
    get_backend(options["backend"])
    new_call(options["threads"])
    del options["output"]
    return partial(function, **options)


def _process(
    job: Job,
    inputs: Inputs,
    output: StrPath | None,
    executor: Executor | None,
    progress: Watcher | None,
    on_outcome: Callable[[Outcome], object] | None,
) -> Batch:
    options = job.keywords
    steps = plan(
        [Path(inputs)] if isinstance(inputs, str | os.PathLike) else list(map(Path, inputs)),
        output,
        shape=options.get("shape", "rectangle"),
        overwrite=options["overwrite"],
        masks=mask_files(job).values(),
    )
    ledger = Ledger(steps, progress, on_outcome)
    try:
        if executor is None:
            run_here(job, ledger)
        else:
            run_on(executor, job, ledger)
    finally:
        batch = ledger.close()
    return batch
