"""Doing one task of a batch, wherever it runs, unless its output is already what it would make."""

import filecmp
import os
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from panocrop.batch import receipts
from panocrop.batch.outcomes import Failed, Outcome, Skipped
from panocrop.batch.plan import Task
from panocrop.errors import OutputError
from panocrop.files import write_atomically
from panocrop.files.reading import inspect
from panocrop.jobs.job import Job, RunJob
from panocrop.values.calls import Watcher


def attempt(job: Job, task: Task, progress: Watcher | None = None) -> Outcome:
    """Runs one task. It is safe to repeat, as a cluster does when it loses a worker."""
    try:
        inspect(task.input)  # Names the cause, if the input cannot be read.
        if _is_rejected(job.for_input(task.input)):
            return Skipped(task.input, task.output, rejected=True)
        if job.options["in_place"]:
            return _replace(job, task, progress)
        job = job.for_input(task.input)
        job_fingerprint = receipts.fingerprint(job, task.input)
        outcome: Outcome
        paths = [path for path in (task.output, task.filled_mask) if path]
        if job.options["overwrite"] or not any(map(os.path.lexists, paths)):
            outcome = job.but(filled_mask=task.filled_mask)(task.input, task.output, progress)
        else:
            outcome = _resume(job, task, paths, job_fingerprint, progress)
        for path in paths:
            receipts.remember(path, job_fingerprint)
    except Exception as error:
        # Its traceback would keep the picture in memory for the rest of the batch.
        error.__cause__ = error.__context__ = None
        return Failed(task.input, error.with_traceback(None))
    return outcome


def _is_rejected(job: Job) -> bool:
    return isinstance(job, RunJob) and bool(
        job.found and job.edits and job.edits.flag == "rejected"
    )


def _replace(job: Job, task: Task, progress: Watcher | None) -> Outcome:
    """Skips an input that is this job's result already, unless it has new edits."""
    wanted = receipts.fingerprint(job.for_input(task.input), task.input)
    outcome: Outcome = Skipped(task.input, task.output)
    if receipts.job_fingerprint_of(task.input) != wanted:
        outcome = job.but(filled_mask=task.filled_mask)(task.input, None, progress)
    receipts.remember(task.input, receipts.fingerprint(job, task.input))
    return outcome


def _resume(
    job: Job, task: Task, paths: list[Path], job_fingerprint: str, progress: Watcher | None
) -> Outcome:
    """Makes sure that those of `paths` that exist are this job's, and adds the others."""

    def conflict(path: Path) -> OutputError:
        return OutputError(
            f"{task.input}: {path} exists, but was not made from this input with these "
            "options; --overwrite replaces it"
        )

    existing = {path: receipts.job_fingerprint_of(path) for path in paths if os.path.lexists(path)}
    for path, remembered in existing.items():
        if remembered not in (None, job_fingerprint) or not path.is_file():
            raise conflict(path)
    if all(map(existing.get, paths)) and not job.options["preview"]:
        return Skipped(task.input, task.output)
    with TemporaryDirectory(prefix=".panocrop-", dir=next(iter(existing)).parent) as scratch:
        fresh = {path: Path(scratch, f"{n}{path.suffix}") for n, path in enumerate(paths)}
        mask = fresh[task.filled_mask] if task.filled_mask else None
        again = job.but(filled_mask=mask)(task.input, fresh[task.output], progress)
        for path in existing:
            if not filecmp.cmp(fresh[path], path, shallow=False):
                raise conflict(path)
        for path in fresh.keys() - existing.keys():
            write_atomically(path, fresh[path].read_bytes())
    if task.output in existing:
        return Skipped(task.input, task.output, again.preview)
    return replace(again, output=task.output)
