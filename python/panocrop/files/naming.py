"""Where a job writes."""

import os
import sys
from collections.abc import Callable, Hashable, Iterable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path

from panocrop.errors import InputError, OptionError
from panocrop.files import formats
from panocrop.files.atomic import StrPath
from panocrop.files.export import Export

MARK = ".panocrop"
"""Stands before the suffix of a result that lies beside its input."""


def output_path(
    input: StrPath,
    output: StrPath | None = None,
    *,
    shape: str = "rectangle",
    export: Export | None = None,
) -> Path:
    """Where `run_file` or `fill_file` will write.

    `output` is a file, a folder (one that exists, or a string that ends in a slash) or None, which
    gives `NAME.panocrop.EXT` beside the input. Unless it is a file, the format is that of `export`,
    or else the one that the input really has. If that cannot be written, or cannot hold the
    transparency of `shape`, it is PNG; for Radiance and Photoshop, TIFF.
    """
    path = Path(input)
    if output is not None and not is_folder(output):
        return Path(output)
    if export and export.suffix:
        return _placed(path, output, MARK, export.suffix)
    try:
        format = formats.by_content(path)
    except InputError:  # The job will report it.
        return _placed(path, output, MARK, path.suffix)
    if not format.dtypes or (shape != "rectangle" and not format.alpha):
        format = formats.TIFF if format in (formats.RADIANCE, formats.PSD) else formats.PNG
    suffix = path.suffix if path.suffix.lower() in format.suffixes else format.suffixes[0]
    return _placed(path, output, MARK, suffix)


def map_path(input: StrPath, output: StrPath | None = None, *, kind: str = "quality") -> Path:
    """Where a map or mask of a picture goes: by default `NAME.KIND.panocrop.png` beside it."""
    if output is not None and not is_folder(output):
        return Path(output)
    path = _placed(Path(input), output, f".{kind}{MARK}", ".png")
    # A mask goes with a picture, which may take the plain name in the same folder.
    return path if kind == "quality" else path.with_stem(f"{path.stem}.{kind}{MARK}")


def edits_beside(input: StrPath) -> Path:
    """Where the edits of a picture lie that `run` uses unasked."""
    if os.path.lexists(path := edits_of_namesake(input)):
        return path
    return _placed(Path(input), None, MARK, ".edits.json")


def edits_of_namesake(input: StrPath) -> Path:
    """Where they lie if a picture in another format has the same name."""
    return Path(f"{os.fspath(input)}{MARK}.edits.json")


def free_name(path: Path, is_taken: Callable[[Path], bool] = os.path.lexists) -> Path:
    """`path`, or else the first name that is free with a number before its suffix."""
    numbered = (path.with_stem(f"{path.stem}.{number}") for number in count(2))
    return next(name for name in chain([path], numbered) if not is_taken(name))


def check_apart(outputs: Iterable[Path | None], inputs: Iterable[object]) -> None:
    """Refuses an output that is one of those `inputs` that are paths, or an earlier output."""
    paths = (Path(path) for path in inputs if isinstance(path, str | os.PathLike))
    taken = {identity(path): f"the input {path}" for path in paths}
    for path in filter(None, outputs):
        if (key := identity(path)) in taken:
            raise OptionError(f"{path} would replace {taken[key]}; give it another name")
        taken[key] = f"the output {path}"


def identity(path: Path) -> Hashable:
    """Equal for two names of one file, whether it exists yet or not."""
    real = os.path.realpath(path)
    with suppress(OSError):
        if (found := Path(real).stat()).st_ino:  # Some shares number no file.
            return found.st_dev, found.st_ino
    return real.casefold() if sys.platform in ("darwin", "win32") else real


def is_folder(output: StrPath) -> bool:
    return os.fspath(output).endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112


def _placed(input: Path, folder: StrPath | None, mark: str, suffix: str) -> Path:
    is_suffix = input.suffix == suffix or input.suffix.lower() in formats.SUFFIXES
    stem = input.stem if is_suffix else input.name
    return input.parent / (stem + mark + suffix) if folder is None else Path(folder, stem + suffix)
