"""Files that are dropped on the page. A browser tells no path, so a copy of each is kept."""

import filecmp
import os
from collections.abc import AsyncIterable
from pathlib import Path, PureWindowsPath

from platformdirs import user_pictures_path

from panocrop.errors import InputError, OutputError
from panocrop.files import formats
from panocrop.files.atomic import replacing, scratch_beside
from panocrop.files.naming import free_name

MAX_BYTES = 1 << 35


def drop_folder() -> Path:
    return user_pictures_path() / "panocrop"


async def receive(name: str, chunks: AsyncIterable[bytes]) -> Path:
    """The path of the copy. A file that was dropped before is found again, and so are its edits."""
    is_plain = PureWindowsPath(name).name == name and name.isprintable() and ":" not in name
    if not is_plain or name.startswith(".") or Path(name).suffix.lower() not in formats.SUFFIXES:
        raise InputError(f"{name} is not a picture that panocrop reads")
    wanted = drop_folder() / name
    try:
        wanted.parent.mkdir(parents=True, exist_ok=True)
        with scratch_beside(wanted) as arrived:
            with arrived.open("wb") as file:
                async for chunk in chunks:
                    file.write(chunk)

            def is_another(path: Path) -> bool:
                return os.path.lexists(path) and not filecmp.cmp(path, arrived, shallow=False)

            if not (path := free_name(wanted, is_another)).exists():
                with replacing(path, overwrite=False) as temporary:
                    arrived.replace(temporary)
    except OSError as error:
        raise OutputError(f"{wanted}: cannot be written: {error.strerror}") from error
    return path
