"""The page of `panocrop label`: the study of the paper's section 5, for one person.

As there, a square is at least half filled, and is shown in surroundings six times as wide.
"""

import hashlib
import json
import shlex
from collections.abc import Sequence
from math import ceil
from typing import Any, TypeAlias

import numpy as np

from panocrop.arrays import Mask, Pixels
from panocrop.features import FEATURES, features_at
from panocrop.files import resized
from panocrop.files.display import as_rgb8, picture_url
from panocrop.pages.page import render
from panocrop.training.labels import label_header
from panocrop.training.windows import Points, missing_points, window, window_side

Square: TypeAlias = dict[str, Any]
"""Plain data, as label.js reads it."""

LEAST_FILLED = 0.5
SURROUNDINGS = 6
SHOWN_SIDE = 560  # More is sharper on a large screen, and makes a heavier page.
CANDIDATES = 1500  # Points tried in each picture. More find a few more squares in thin gaps.
LABEL_FILE = "panocrop-labels.json"


def make_squares(
    filled: Pixels, known: Mask, name: str, *, count: int, working_pixels: int, seed: int = 0
) -> list[Square]:
    """Up to `count` questions about a filled picture. Thin gaps give fewer, or none."""
    points = choose_points(known, count, np.random.default_rng(seed))
    if not len(points):
        return []
    columns = features_at(filled, known, points, working_pixels=working_pixels)
    rows = np.column_stack([columns[name] for name in FEATURES])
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
    """The square and its surroundings, as far as they lie in the frame."""

    def place(area: tuple[slice, slice]) -> dict[str, int]:
        height, width = filled[area].shape[:2]
        return {"x": area[1].start, "y": area[0].start, "width": width, "height": height}

    span = SURROUNDINGS * side
    around = window(x, y, span)
    scale = min(SHOWN_SIDE / span, 1)
    height, width = (ceil(extent * scale) for extent in filled[around].shape[:2])
    picture = picture_url(as_rgb8(resized(filled[around], (height, width))))
    return {
        "surroundings": place(around) | {"href": picture},
        "box": place(window(x, y, side)),
    }
