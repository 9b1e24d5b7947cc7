"""The page of `panocrop label`: the study of the paper's section 5, for one person.

As there, a square is at least half filled, and is shown in surroundings six times as wide.
"""

import hashlib
import json
import shlex
from collections.abc import Sequence
from typing import Any, TypeAlias

import numpy as np

from panocrop.arrays import Mask, Pixels
from panocrop.features import features_at
from panocrop.pages.page import picture_url, render
from panocrop.training.labels import label_header
from panocrop.training.pictures import as_rgb8, resized, size_within
from panocrop.training.windows import Points, missing_points, window, window_side

Square: TypeAlias = dict[str, Any]
"""Plain data, as label.js reads it."""

LEAST_FILLED = 0.5
SURROUNDINGS = 6
SHOWN_PIXELS = 560**2  # More is sharper on a large screen, and makes a heavier page.
CANDIDATES = 1500  # Points tried in each picture. More find a few more squares in thin gaps.
LABEL_FILE = "panocrop-labels.json"


def make_squares(
    filled: Pixels, known: Mask, name: str, *, count: int, working_pixels: int, seed: int = 0
) -> list[Square]:
    """Up to `count` questions about a filled picture. Thin gaps give fewer, or none."""
    points = choose_points(known, count, np.random.default_rng(seed))
    if not len(points):
        return []
    rows = features_at(filled, known, points, working_pixels=working_pixels)
    return [
        _view(filled, x, y, window_side(known))
        | {"label": {"picture": name, "x": x, "y": y, "values": row}}
        for (x, y), row in zip(points.tolist(), rows.tolist(), strict=True)
    ]


def choose_points(known: Mask, count: int, random: np.random.Generator) -> Points:
    """Centres of squares that are mostly missing, and overlap each other by at most half."""
    side, chosen = window_side(known), np.empty((0, 2), np.intp)
    for point in [] if known.all() else missing_points(known, CANDIDATES, random):
        if len(chosen) < count and (np.abs(chosen - point).max(axis=1) >= side / 2).all():
            square = known[window(point[0], point[1], side)]
            if np.count_nonzero(square) <= (1 - LEAST_FILLED) * square.size:
                chosen = np.vstack([chosen, point])
    return chosen


def label_page(
    squares: Sequence[Square],
    backend: str,
    working_pixels: int,
    *,
    seed: int = 0,
    model: str | None = None,
) -> str:
    """The HTML that asks about `squares`, shuffled so that stopping early leaves a fair sample."""
    order = np.random.default_rng(seed).permutation(len(squares))
    command = ["panocrop", "train", "--labels", LABEL_FILE, "--backend", backend]
    command += ["--model", model] if model else []
    data = {
        "header": label_header(backend, working_pixels),
        "squares": [squares[index] for index in order],
        "file": LABEL_FILE,
        "command": shlex.join([*command, "-o", "mine.json"]),
    }
    # The browser stores answers under this digest, so they never meet another page's questions.
    digest = hashlib.sha256(json.dumps(data).encode()).hexdigest()[:16]
    return render("label", "Label fills · panocrop", {**data, "id": digest})


def _view(filled: Pixels, x: int, y: int, side: int) -> Square:
    """The surroundings, slid to stay inside the frame, and the square's place in them."""
    height, width = (min(SURROUNDINGS * side, extent) for extent in filled.shape[:2])
    left = min(max(x - width // 2, 0), filled.shape[1] - width)
    top = min(max(y - height // 2, 0), filled.shape[0] - height)
    part = filled[top : top + height, left : left + width]
    rows, columns = window(x - left, y - top, side)
    return {
        "surroundings": picture_url(as_rgb8(resized(part, size_within(part.shape, SHOWN_PIXELS)))),
        "size": (width, height),
        "box": {
            "x": columns.start,
            "y": rows.start,
            "width": min(columns.stop, width) - columns.start,
            "height": min(rows.stop, height) - rows.start,
        },
    }
