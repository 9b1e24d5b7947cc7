"""Running a batch on an executor, whose workers may be other processes or other machines."""

from concurrent.futures import Executor, Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from panocrop.batch.ledger import WAKE, Job, Ledger, attempt, mask_files
from panocrop.batch.outcomes import Failed, Outcome
from panocrop.batch.plan import Task
from panocrop.errors import PanocropError


def run_on(executor: Executor, job: Job, ledger: Ledger) -> None:
    """Runs the ledger's tasks. An exception cancels those that have not started."""
    # Workers have their own working directories.
    job = partial(job, **{name: file.absolute() for name, file in mask_files(job).items()})

    pending: dict[Future[Outcome], int] = {}
    finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
    try:
        for index, task in ledger.tasks.items():
            anywhere = Task(task.input.absolute(), task.output.absolute())
            try:
                future = executor.submit(attempt, job, anywhere)
            except Exception as error:  # It has broken down, but earlier files may be done.
                ledger.record(index, Failed(task.input, error))
                continue
            pending[future] = index
            future.add_done_callback(finished.put)
        while pending:
            with suppress(Empty):
                future = finished.get(timeout=WAKE)
                index = pending.pop(future)
                ledger.record(index, _outcome(future, ledger.tasks[index]))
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
