"""Doing one task of a batch, wherever it runs, unless its output is already what it would make."""

import filecmp
import os
from pathlib import Path
from tempfile import TemporaryDirectory

from attrs import evolve

from panocrop.arrays import Watcher
from panocrop.batch import receipts
from panocrop.batch.outcomes import Failed, Outcome, Skipped
from panocrop.batch.plan import Task
from panocrop.errors import OutputError
from panocrop.files.reading import inspect
from panocrop.jobs.job import Job, RunJob


def attempt(job: Job, task: Task, progress: Watcher | None = None) -> Outcome:
    """Runs one task. It is safe to repeat, as a cluster does when it loses a worker."""
    try:
        inspect(task.input)  # Names the cause, if the input cannot be read.
        maker = receipts.fingerprint(job, task.input)
        outcome: Outcome
        if job.files.overwrite or not os.path.lexists(task.output):
            outcome = _with_mask(job, task.filled_mask)(task.input, task.output, progress)
        else:
            outcome = _resume(job, task, maker, progress)
        receipts.remember(task.output, maker)
    except Exception as error:
        # Its traceback would keep the picture in memory for the rest of the batch.
        error.__cause__ = error.__context__ = None
        return Failed(task.input, error.with_traceback(None))
    return outcome


def _resume(job: Job, task: Task, maker: str, progress: Watcher | None) -> Skipped:
    """Makes sure that the existing output is this job's, and adds what else the job asks for."""
    conflict = OutputError(
        f"{task.input}: {task.output} exists, but was not made from this input with these "
        "options; --overwrite replaces it"
    )
    remembered = receipts.maker_of(task.output)
    if remembered not in (None, maker) or not task.output.is_file():
        raise conflict
    mask = task.filled_mask if task.filled_mask and not task.filled_mask.exists() else None
    if remembered and not mask and not (isinstance(job, RunJob) and job.preview):
        return Skipped(task.input, task.output)
    with TemporaryDirectory(prefix=".panocrop-", dir=task.output.parent) as scratch:
        again = _with_mask(job, mask)(task.input, Path(scratch, task.output.name), progress)
        if not filecmp.cmp(again.output, task.output, shallow=False):
            if mask:
                mask.unlink()
            raise conflict
    return Skipped(task.input, task.output, again.preview)


def _with_mask(job: Job, filled_mask: Path | None) -> Job:
    return evolve(job, files=evolve(job.files, filled_mask=filled_mask))
