"""Replacing an input with its result: what is refused first, and what becomes of its edits."""

import os
from contextlib import suppress
from pathlib import Path

from panocrop.errors import InputError, OutputError
from panocrop.files.naming import edits_beside, free_name
from panocrop.files.reading import Source
from panocrop.notes import Kind, Notes
from panocrop.values.edits import Edits


def check_replaceable(source: Source) -> None:
    """Refuses a file that is protected, or that its result could not stand for."""
    path, format, pictures = source.path, source.format, source.header.pictures
    if not format.dtypes:
        cause = f"{format.name} is only read"
    elif path.suffix.lower() not in format.suffixes:
        cause = f"it is a {format.name} file, whose name must end in {format.suffixes[0]}"
    elif pictures > 1:
        cause = f"all but the first of its {pictures} pictures would be lost"
    elif not os.access(path, os.W_OK):
        cause = "it is read-only"
    else:
        return
    raise OutputError(f"{path}: cannot be replaced, as {cause}; leave out --in-place")


def set_edits_aside(input: Path, applied: Edits) -> Notes:
    """Renames the edits beside a replaced input, if they are of the picture that it was.

    Any that stay are refused by the next run, since they name their picture by its hash.
    """
    path = edits_beside(input)
    with suppress(InputError, OSError):
        if Edits.load(path).picture == applied.picture:
            stem = path.name.removesuffix(".edits.json")
            free = free_name(path.with_name(f"{stem}.applied.json"))
            path.rename(free)
            return (Kind.EDITS_SET_ASIDE(name=free.name),)
    return ()
