"""Brush strokes, and the pixels that they cover."""

import math
from collections.abc import Iterable
from itertools import pairwise
from typing import Annotated, Literal, TypeAlias

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from panocrop.arrays import Mask
from panocrop.edits.edges import MAX_COORDINATE, Coordinate, Edges
from panocrop.values.crops import Rect

MAX_POINTS = 2000

Brush: TypeAlias = Literal["remove", "refill", "avoid", "no_fill", "keep"]
Point: TypeAlias = tuple[Coordinate, Coordinate]


class Stroke(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Covers every pixel of the input within `radius` of the line through `points`."""

    brush: Brush
    radius: Annotated[int, Meta(ge=1, le=MAX_COORDINATE)]
    points: Annotated[tuple[Point, ...], Meta(min_length=1, max_length=MAX_POINTS)]
    edges: Edges = Edges()
    """As they were when it was painted."""

    @property
    def is_retouch(self) -> bool:
        """A retouch changes only the pixels under it. Any other stroke is a mark for `run`."""
        return self.brush in ("remove", "refill")


def painted(strokes: Iterable[Stroke], area: Rect) -> Mask:
    """Which pixels of `area` are under `strokes`. It may reach beyond the input's frame."""
    mask = np.zeros((area.height, area.width), bool)
    for stroke in strokes:
        points, radius = [(x - area.x, y - area.y) for x, y in stroke.points], stroke.radius
        for start, end in pairwise([points[0], *points]):
            top, bottom = sorted((start[1], end[1]))
            rows = np.arange(max(top - radius, 0), min(bottom + radius + 1, area.height))
            lefts, rights = (_reach(start, end, radius, rows, side).tolist() for side in (-1, 1))
            for row, left, right in zip(rows.tolist(), lefts, rights, strict=True):
                mask[row, max(left, 0) : max(right + 1, 0)] = True
    return mask


def box_around(mask: Mask) -> Rect | None:
    """The smallest rectangle that holds the true pixels, if there are any."""
    rows = np.flatnonzero(mask.any(axis=1)).tolist()
    if not rows:
        return None
    columns = np.flatnonzero(mask[rows[0] : rows[-1] + 1].any(axis=0)).tolist()
    return Rect(columns[0], rows[0], columns[-1] + 1 - columns[0], rows[-1] + 1 - rows[0])


def _reach(
    start: Point, end: Point, radius: int, rows: NDArray[np.int_], side: int
) -> NDArray[np.int_]:
    """In each row, the last column that a disc covers on its way from `start` to `end`.

    `side` is -1 for the left and 1 for the right. The disc reaches furthest where the tangent that
    runs along its way touches the row, or else at an end of the way.
    """
    across, down = side * (end[0] - start[0]), end[1] - start[1]
    if down == 0:
        along = np.full(len(rows), float(across > 0))
    else:
        touch = radius * across / math.sqrt(across**2 + down**2) * math.copysign(1, down)
        along = ((rows - start[1] + touch) / down).clip(0, 1)
    half_chord = np.sqrt((radius**2 - (rows - start[1] - along * down) ** 2).clip(0))
    # The small term keeps a pixel that lies exactly on the rim from being lost to rounding.
    furthest: NDArray[np.int_] = np.floor(along * across + half_chord + 1e-6).astype(int)
    return start[0] + side * furthest
