"""Where a job writes."""

import os
from pathlib import Path

from panocrop.errors import InputError
from panocrop.files import formats
from panocrop.files.atomic import StrPath

MARK = ".panocrop"
"""Stands before the suffix of a result that lies beside its input."""


def output_path(input: StrPath, output: StrPath | None = None, *, shape: str = "rectangle") -> Path:
    """Where `run_file` or `fill_file` will write.

    `output` is a file, a folder (one that exists, or a string that ends in a slash) or None, which
    gives `NAME.panocrop.EXT` beside the input. Unless it is a file, the format is the one that the
    input really has, or PNG if that cannot be written or cannot hold the transparency of `shape`.
    """
    path = Path(input)
    if output is not None and not _is_folder(output):
        return Path(output)
    try:
        format = formats.by_content(path)
    except InputError:  # The job will report it.
        return _placed(path, output, MARK, path.suffix)
    if not format.dtypes or (shape != "rectangle" and not format.alpha):
        format = formats.PNG
    suffix = path.suffix if path.suffix.lower() in format.suffixes else format.suffixes[0]
    return _placed(path, output, MARK, suffix)


def map_path(input: StrPath, output: StrPath | None = None) -> Path:
    """Where `predict_file` will write: by default `NAME.quality.panocrop.png` beside the input."""
    if output is not None and not _is_folder(output):
        return Path(output)
    return _placed(Path(input), output, f".quality{MARK}", ".png")


def _is_folder(output: StrPath) -> bool:
    return os.fspath(output).endswith(("/", os.sep)) or os.path.isdir(output)  # noqa: PTH112


def _placed(input: Path, folder: StrPath | None, mark: str, suffix: str) -> Path:
    is_suffix = input.suffix == suffix or input.suffix.lower() in formats.SUFFIXES
    stem = input.stem if is_suffix else input.name
    return input.parent / (stem + mark + suffix) if folder is None else Path(folder, stem + suffix)
