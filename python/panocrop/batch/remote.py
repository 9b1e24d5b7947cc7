"""Running a batch on an executor, whose workers may be other processes or other machines."""

import os
from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from queue import Empty, SimpleQueue

from panocrop.batch.attempt import attempt
from panocrop.batch.outcomes import Failed, Outcome
from panocrop.batch.plan import Task
from panocrop.batch.tracker import WAKE, Tracker
from panocrop.errors import PanocropError
from panocrop.jobs.job import Job
from panocrop.values.options import masks_in


def run_on(executor: Executor, job: Job, tracker: Tracker) -> None:
    """Runs the tracker's tasks. An exception cancels those that have not started."""
    # Workers have their own working directories.
    masks = masks_in(job.options).items()
    job = job.but(
        **{name: Path(m).absolute() for name, m in masks if isinstance(m, str | os.PathLike)}
    )

    pending: dict[Future[Outcome], int] = {}
    finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
    try:
        for index, task in tracker.tasks.items():
            try:
                future = executor.submit(attempt, job, task.absolute())
            except Exception as error:  # It has broken down, but earlier files may be done.
                tracker.record(index, Failed(task.input, error))
                continue
            pending[future] = index
            future.add_done_callback(finished.put)
        while pending:
            with suppress(Empty):
                future = finished.get(timeout=WAKE)
                index = pending.pop(future)
                tracker.record(index, _outcome(future, tracker.tasks[index]))
    finally:
        for future in pending:
            future.cancel()


def _outcome(future: Future[Outcome], task: Task) -> Outcome:
    """What came of `task`, under the names that the caller gave."""
    if future.cancelled():
        cause = "the executor was stopped or lost; run the batch again to resume it"
        return Failed(task.input, PanocropError(cause))
    if (error := future.exception()) is not None:
        return Failed(task.input, error)
    outcome = future.result()
    if isinstance(outcome, Failed):
        return replace(outcome, input=task.input)
    return replace(outcome, input=task.input, output=task.output)
