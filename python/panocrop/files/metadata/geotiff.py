"""Where a GeoTIFF lies on the map."""

from dataclasses import dataclass
from typing import Any

import numpy as np

SCALE, TIEPOINTS, MATRIX, KEYS, NUMBERS, NAMES, RPC = (
    33550,
    33922,
    34264,
    34735,
    34736,
    34737,
    50844,
)

TAGS = {SCALE: "d", TIEPOINTS: "d", MATRIX: "d", KEYS: "H", NUMBERS: "d", NAMES: "s", RPC: "d"}
"""With the type of each one's values."""


@dataclass(frozen=True)
class Georeference:
    tags: dict[int, Any]

    def cropped(self, x: int, y: int) -> "Georeference":
        """That of a cut which starts at this pixel. Fails with `ValueError` on malformed tags."""
        tags = dict(self.tags)
        if TIEPOINTS in tags:
            points = np.array(tags[TIEPOINTS], float).reshape(-1, 6)  # Three in pixels, three not.
            if SCALE in tags and len(points) == 1:
                # Many programs expect the point to stay on the first pixel.
                across, down, *_ = np.ravel(tags[SCALE])
                points[0, 3:5] += x * across, -y * down
            else:
                points[:, :2] -= x, y
            tags[TIEPOINTS] = tuple(points.flat)
        if MATRIX in tags:
            matrix = np.array(tags[MATRIX], float).reshape(4, 4)
            matrix[:, 3] = matrix @ (x, y, 0, 1)
            tags[MATRIX] = tuple(matrix.flat)
        if RPC in tags:
            bias, noise, row, column, *rest = np.ravel(tags[RPC])
            tags[RPC] = bias, noise, row - y, column - x, *rest
        return Georeference(tags)
