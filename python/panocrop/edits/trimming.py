"""The mesh and the figures of a part of a warped or turned result."""

import math
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from panocrop.pipeline.analysis import Analysis
from panocrop.values.crops import Crop, Rect
from panocrop.values.mapping import Mapping, Positions

SAMPLES = 256
"""The figures are taken at so many points each way, which puts them within about 0.1%."""

REFINEMENT = 2
"""A part's grid does not line up with the whole's. A finer one follows the same curves closely."""


def trimmed(whole: Crop, area: Rect, analysis: Analysis) -> Crop:
    """The crop that shows `area` of the result of `whole`, which has a mesh."""
    assert whole.mesh is not None
    corners = (REFINEMENT * (count - 1) + 1 for count in np.shape(whole.mesh)[:2])
    mesh = np.dstack(_on_grid(Mapping.of(whole), area, *(np.linspace(0, 1, n) for n in corners)))
    mesh = mesh.round(2)
    outline = np.vstack([mesh[0, :-1], mesh[:-1, -1], mesh[-1, :0:-1], mesh[:0:-1, 0]])
    frame = analysis.known.shape[::-1]
    left, top = map(math.floor, outline.min(axis=0).clip(0, frame))
    right, bottom = map(math.ceil, outline.max(axis=0).clip(0, frame))
    kept, filled, quality = _figures(Mapping.of(whole), area, analysis)
    return replace(
        whole,
        x=left,
        y=top,
        width=right - left,
        height=bottom - top,
        size=(area.width, area.height),
        mesh=tuple(tuple(map(tuple, row)) for row in mesh.tolist()),
        outline=tuple(map(tuple, outline.tolist())),
        known_kept=kept,
        filled_share=filled,
        mean_quality=quality,
        meets_quality=quality >= whole.min_quality,
    )


def _on_grid(
    mapping: Mapping, area: Rect, down: Positions, across: Positions
) -> tuple[Positions, Positions]:
    """Where in the input the points lie that are these shares down and across `area`."""
    return mapping.to_input(area.x + across * area.width, area.y + down[:, None] * area.height)


def _figures(mapping: Mapping, area: Rect, analysis: Analysis) -> tuple[float, float, float]:
    """The share kept, the share filled and the mean quality."""
    shares = (np.arange(SAMPLES) + 0.5) / SAMPLES
    x, y = _on_grid(mapping, area, shares, shares)
    (x_down, y_down), (x_across, y_across) = np.gradient(np.array([x, y]), axis=(1, 2))
    # How much of the input each point stands for.
    areas = np.asarray(x_across * y_down - x_down * y_across)

    def look_up(grid: NDArray[Any]) -> NDArray[Any]:
        """A grid's values at the points. It is stretched over the frame, and goes on past it."""
        places = zip((y, x), grid.shape, analysis.known.shape, strict=True)
        row, column = (
            (at * cells / side).clip(0, cells - 1).astype(int) for at, cells, side in places
        )
        return np.asarray(grid[row, column])

    height, width = analysis.known.shape
    known = look_up(analysis.known) & (x >= 0) & (x < width) & (y >= 0) & (y < height)
    quality = np.where(known, 1, look_up(analysis.coarse_quality))
    kept = min(areas[known].sum() / np.count_nonzero(analysis.known), 1)
    return (
        float(kept),
        float(np.average(~known, weights=areas)),
        float(np.average(quality, weights=areas)),
    )
