"""Remembering which input and options made each output of a batch.

Receipts only save time. They lie in the user's cache, and an output without one is made again and
compared. So old ones can go.
"""

import hashlib
import json
import os
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from platformdirs import user_cache_path

from panocrop._core import VERSION
from panocrop.backends import get_backend
from panocrop.jobs.job import Job, RunJob
from panocrop.values.model import Model
from panocrop.values.options import OPTIONS, masks_in

KEPT_SECONDS = 90 * 24 * 3600
"""From when a batch last made or skipped the output."""


def fingerprint(job: Job, input: Path) -> str:
    """Equal for the same job on the same bytes, whatever the files are called.

    An input that is replaced does not count, as its bytes are gone when they are next compared.
    """
    options = {name: value for name, value in job.options.items() if OPTIONS[name].material}
    options["backend"] = get_backend(job.options["backend"]).name
    for name, mask in masks_in(job.options).items():
        options[name] = (
            _digest(Path(mask)) if isinstance(mask, str | os.PathLike) else np.asarray(mask)
        )
    edits = (
        replace(job.edits, flag=None).to_json() if isinstance(job, RunJob) and job.edits else None
    )
    content = None if job.options["in_place"] else _digest(input)
    text = json.dumps([VERSION, type(job).__name__, content, options, edits], default=_spelled)
    return hashlib.sha256(text.encode()).hexdigest()


def job_fingerprint_of(output: Path) -> str | None:
    """The fingerprint of the job that made `output` as it is now, if that is remembered."""
    with suppress(OSError, ValueError):
        content, job_fingerprint = _receipt(output).read_text("ascii").split()
        return job_fingerprint if content == _digest(output) else None
    return None


def remember(output: Path, job_fingerprint: str) -> None:
    with suppress(OSError):
        receipt = _receipt(output)
        receipt.parent.mkdir(parents=True, exist_ok=True)
        receipt.write_text(f"{_digest(output)} {job_fingerprint}\n", "ascii")


def prune() -> None:
    with suppress(OSError):
        for receipt in _folder().iterdir():
            with suppress(OSError):  # Another batch may have been quicker.
                if time.time() - receipt.stat().st_mtime > KEPT_SECONDS:
                    receipt.unlink()


def _receipt(output: Path) -> Path:
    return _folder() / hashlib.sha256(os.fsencode(os.path.realpath(output))).hexdigest()


def _folder() -> Path:
    return user_cache_path("panocrop", appauthor=False) / "receipts"


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _spelled(value: object) -> object:
    """An option's value in a form that JSON has."""
    if isinstance(value, np.ndarray):
        return value.shape, value.dtype.str, hashlib.sha256(value.tobytes()).hexdigest()
    return value.to_json() if isinstance(value, Model) else repr(value)
