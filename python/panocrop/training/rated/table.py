"""The table of ratings: which square of which fill of a stitch, and its score."""

import csv
import io
import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from panocrop import Rect, files
from panocrop.errors import InputError

FLAW = 2
"""The highest score: it would stop publishing. 1 is found only by hunting, and 0 is nothing."""

REAL = -1
"""The case of a real panorama, which has a gap of its own. Those below it are its crops."""


class Square(NamedTuple):
    photograph: str
    case: int
    fill: str
    """A hash of the filled stitch, for which alone the score holds."""
    x: int
    y: int
    width: int
    height: int
    score: float | None = None
    """The mean of its raters' scores, once there are any."""

    @property
    def area(self) -> Rect:
        return Rect(self.x, self.y, self.width, self.height)


def _lines(path: Path) -> list[str]:
    try:
        return path.read_text("utf-8-sig", "replace").splitlines()
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; check its name") from error


def read_table(path: Path) -> list[Square]:
    rows = list(csv.reader(_lines(path), delimiter="\t"))[1:]
    try:
        return [
            Square(name, int(case), fill, int(x), int(y), int(w), int(h), float(s) if s else None)
            for name, case, fill, x, y, w, h, s in rows
        ]
    except ValueError as error:
        raise InputError(f"{path} is not a table of squares ({error}); `plan` makes one") from error


def write_table(path: Path, squares: Sequence[Square], *, overwrite: bool) -> None:
    text = io.StringIO()
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([Square._fields, *squares])
    files.write_atomically(path, text.getvalue().encode(), overwrite=overwrite)


def shuffled(count: int) -> list[int]:
    """The row of the table that each number on the sheets stands for."""
    return [int(row) for row in np.random.default_rng(0).permutation(count)]


def scored(squares: Sequence[Square], ratings: Sequence[Path]) -> list[Square]:
    """`squares` with the mean scores of `ratings`.

    Each is one pass over all the sheets: lines of `NUMBER SCORE`, for the scores over 0.
    """
    rows, scores = shuffled(len(squares)), np.zeros((len(ratings), len(squares)))
    for rater, path in enumerate(ratings):
        for line in filter(str.strip, _lines(path)):
            found = re.match(rf"\s*(\d+)\s+([0-{FLAW}])(\s|$)", line)
            if not found or int(found[1]) >= len(rows):
                raise InputError(
                    f"{path}: {line!r} is not a number below {len(rows)} and a score up to {FLAW}"
                )
            scores[rater, rows[int(found[1])]] = int(found[2])
    means = scores.mean(axis=0).round(2).tolist()
    return [square._replace(score=mean) for square, mean in zip(squares, means, strict=True)]
