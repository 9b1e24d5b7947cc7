"""Writing a file so that it appears whole or not at all, and replaces nothing unasked."""

import errno
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeAlias

from panocrop.errors import OutputError

StrPath: TypeAlias = str | os.PathLike[str]

_FULL = errno.ENOSPC, errno.EDQUOT


def write_atomically(path: StrPath, data: bytes, *, overwrite: bool = False) -> None:
    """Writes `data` to `path`. If that fails or is interrupted, what was there stays as it was."""
    with replacing(Path(path), overwrite=overwrite) as temporary:
        temporary.write_bytes(data)


def check_writable(path: Path, *, overwrite: bool) -> None:
    """Refuses now, before any work is spent, what writing to `path` would refuse later."""
    with _as_output_error(path):
        if path.exists() and not path.is_file():
            raise OutputError(f"{path}: exists and is not a file; choose another name")
        if os.path.lexists(path) and not overwrite:
            raise _exists(path)
        folder = next((folder for folder in path.absolute().parents if folder.exists()), None)
        if folder is None:
            raise OutputError(f"{path}: there is no drive {path.anchor}; choose another place")
        if not folder.is_dir():
            raise OutputError(f"{path}: {folder} is not a folder; choose another place")
        if not os.access(folder, os.W_OK | os.X_OK):
            raise OutputError(f"{path}: no permission to write in {folder}; choose another place")


@contextmanager
def replacing(path: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yields an empty file to write, which takes the name `path` if the block succeeds."""
    check_writable(path, overwrite=overwrite)
    with _as_output_error(path):
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        with scratch_beside(target) as temporary:
            yield temporary
            with temporary.open("r+b") as file:
                os.fsync(file.fileno())
            if not overwrite:
                _claim(temporary, path)
                return
            with suppress(OSError):
                shutil.copymode(target, temporary)
            temporary.replace(target)


@contextmanager
def scratch_beside(path: Path) -> Iterator[Path]:
    """Yields a new, empty, hidden file in the folder of `path`, and removes it afterwards."""
    scratch = path.with_name(f".panocrop-{os.urandom(8).hex()}.tmp")
    try:
        scratch.touch(exist_ok=False)
        yield scratch
    finally:
        with suppress(OSError):
            scratch.unlink()


def _claim(temporary: Path, path: Path) -> None:
    """Names the file, unless another writer took the name meanwhile: a link cannot replace."""
    try:
        os.link(temporary, path)
    except OSError:  # Memory cards and some shares have no links.
        if os.path.lexists(path):
            raise _exists(path) from None
        temporary.rename(path)


def _exists(path: Path) -> OutputError:
    return OutputError(f"{path}: already exists; choose another name or use --overwrite")


@contextmanager
def _as_output_error(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        remedy = "; the disk is full, so free some space" if error.errno in _FULL else ""
        cause = f"{error.strerror or error}{remedy}"
        raise OutputError(f"{path}: cannot be written: {cause}") from error
