"""Running a batch on an executor, whose workers may be other processes or other machines."""

from concurrent.futures import CancelledError, Executor, Future
from contextlib import suppress
from dataclasses import replace
from functools import partial
from queue import Empty, SimpleQueue

from panocrop.batch.ledger import WAKE, Job, Ledger, attempt, mask_files
from panocrop.batch.outcomes import Failed, Outcome
from panocrop.batch.plan import Task


def run_on(executor: Executor, job: Job, ledger: Ledger) -> None:
    """Runs the ledger's tasks. An exception cancels those that have not started."""
    # Workers have their own working directories.
    job = partial(job, **{name: file.absolute() for name, file in mask_files(job).items()})

    pending: dict[Future[Outcome], int] = {}
    finished: SimpleQueue[Future[Outcome]] = SimpleQueue()
    try:
        for index, task in ledger.tasks.items():
            anywhere = Task(task.input.absolute(), task.output.absolute())
            future = executor.submit(attempt, job, anywhere)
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
    error = CancelledError("the executor gave it up") if future.cancelled() else future.exception()
    if error is not None:
        return Failed(task.input, error)
    outcome = future.result()
    if isinstance(outcome, Failed):
        return replace(outcome, input=task.input)
    return replace(outcome, input=task.input, output=task.output)
