"""Finding the pictures among the files and folders that a batch is given."""

import os
from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from panocrop.batch.outcomes import Failed
from panocrop.errors import InputError
from panocrop.files import formats
from panocrop.files.naming import MARK, identity

EXPORTS = "panocrop-export"
"""The editor's folder of results, beside the pictures."""


@dataclass(frozen=True)
class Found:
    input: Path
    subfolder: Path = Path()
    """Where it lies below the folder that was named."""


def list_pictures(
    inputs: Sequence[Path], *, recursive: bool = False, leave_out: Iterable[Path] = ()
) -> Iterator[Found | Failed]:
    """The files named and the pictures in the folders named.

    Our own outputs are left out, and so are the files and subfolders in `leave_out`.
    """
    if is_one_file(inputs):
        yield Found(inputs[0])
        return
    left_out = set(map(identity, leave_out))
    for path in inputs:
        if not os.path.isdir(path):  # noqa: PTH112 - never raises
            listed: list[Found | Failed] = [Found(path)]
        else:
            listed = list(_in_folder(path, Path(), left_out | {identity(path)}, recursive))
        if not listed:
            remedy = "" if recursive else "; --recursive searches its subfolders"
            yield Failed(path, InputError(f"{path}: no pictures in this folder{remedy}"))
        for found in listed:
            is_ours = found.input.stem.endswith(MARK) or identity(found.input) in left_out
            if isinstance(found, Failed) or not is_ours:
                yield found


def is_one_file(inputs: Sequence[Path]) -> bool:
    return len(inputs) == 1 and not os.path.isdir(inputs[0])  # noqa: PTH112 - never raises


def _in_folder(
    top: Path, subfolder: Path, entered: set[Hashable], recursive: bool
) -> Iterator[Found | Failed]:
    """No folder in `entered` is searched, which also ends a circle of links."""
    folder = top / subfolder
    try:
        names = sorted(path.name for path in folder.iterdir())  # Paths sort otherwise on Windows.
        paths = [folder / name for name in names if not name.startswith(".")]
        folders = {path for path in paths if path.is_dir()}
    except OSError as error:
        yield Failed(folder, InputError(f"{folder}: cannot be read: {error.strerror}"))
        return
    yield from (
        Found(path, subfolder) for path in paths if path not in folders and _is_picture(path)
    )
    # A folder that has two names is mirrored under its real one.
    ordered = sorted(folders, key=lambda path: (path.is_symlink(), path.name))
    for path in ordered if recursive else ():
        if path.name != EXPORTS and identity(path) not in entered:
            entered.add(identity(path))
            yield from _in_folder(top, subfolder / path.name, entered, recursive)


def _is_picture(path: Path) -> bool:
    if path.suffix:
        return path.suffix.lower() in formats.SUFFIXES
    try:
        formats.by_content(path)
    except InputError:
        return False
    return True
