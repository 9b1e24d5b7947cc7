"""What the core measures before it predicts: for training, and for showing."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from panocrop import _core
from panocrop.arrays import Floats
from panocrop.values.scene import Scene

FEATURES: tuple[str, ...] = tuple(_core.quality.feature_names())
PAPER_FEATURES: tuple[str, ...] = tuple(_core.quality.paper_feature_names())
FILL_FEATURES: tuple[str, ...] = tuple(_core.quality.fill_feature_names())


def features_at(
    image: ArrayLike,
    known: ArrayLike,
    points: ArrayLike,
    *,
    working_pixels: int,
    threads: int | None = None,
) -> dict[str, Floats]:
    """The values of each of `FEATURES` at the missing `points`, which is n x 2 of x, y."""
    scene = Scene.masked(image, known, threads)
    rows = _core.quality.features_at(scene, _pairs(points), working_pixels, _core.Call(threads))
    return dict(zip(FEATURES, rows.T, strict=True))


def fill_features_at(
    filled: ArrayLike,
    known: ArrayLike,
    points: ArrayLike,
    *,
    frame: tuple[int, int],
    working_pixels: int,
    threads: int | None = None,
) -> dict[str, Floats]:
    """The values of each of `FILL_FEATURES` at `points` in `filled`.

    That is a crop, filled where it is not `known`, of a panorama whose width and height is `frame`.
    """
    scene, call = Scene.masked(filled, known, threads), _core.Call(threads)
    rows = _core.quality.fill_features_at(scene, frame, _pairs(points), working_pixels, call)
    return dict(zip(FILL_FEATURES, rows.T, strict=True))


def _pairs(points: ArrayLike) -> list[tuple[int, int]]:
    return [(x, y) for x, y in np.asarray(points, np.int64).reshape(-1, 2).tolist()]


def restriction_regions(
    image: ArrayLike, known: ArrayLike, *, working_pixels: int, threads: int | None = None
) -> tuple[int, int, dict[int, NDArray[np.int64]]]:
    """The columns and rows of tiles over the frame, and the tiles that each gap may copy from.

    Tiles are numbered row by row, and only those with a missing pixel are keys.
    """
    scene, call = Scene.masked(image, known, threads), _core.Call(threads)
    columns, rows, regions = _core.quality.restriction_regions(scene, working_pixels, call)
    return columns, rows, {tile: np.sort(found) for tile, found in enumerate(regions) if found}
