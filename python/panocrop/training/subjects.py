"""Fits the weights by which the crate tells a picture's subject, from a table of boxes.

Run as `python -m panocrop.training.subjects TABLE MODEL FOLDER...`; see docs/training.md.
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from panocrop import _core, files
from panocrop.arrays import Floats
from panocrop.pipeline.gap import scene_of
from panocrop.training.parallel import map_in_threads
from panocrop.values.options import settled

POINTS_ACROSS = 20  # Of a square picture. The network sees no finer.
REGULARISATION = 0.17  # For each point, on features of unit variance. Less follows the noise.
SHARES = {"main": 0.5, "secondary": 0.2}  # What a box adds to a point. Each picture has two passes.


class Box(NamedTuple):
    """Its sides are in percent of the picture's."""

    rank: str
    left: int
    top: int
    right: int
    bottom: int


def learn(marked: Mapping[Path, Sequence[Box]]) -> list[float]:
    """The weight of each feature. Only differences within a picture count, so there is no bias."""
    parts = map_in_threads(lambda path: _examples(path, marked[path]), list(marked), "photos", None)
    rows, targets = (np.concatenate(part, dtype=float) for part in zip(*parts, strict=True))
    spread = rows.std(axis=0)
    with threadpool_limits(1):  # One order of float sums, whatever the cores.
        fitted = Ridge(REGULARISATION * len(rows), fit_intercept=False).fit(rows / spread, targets)
    return [round(float(weight), 6) for weight in fitted.coef_ / spread]


def _examples(path: Path, boxes: Sequence[Box]) -> tuple[Floats, Floats]:
    """The features on a lattice of known points, and how surely each lies on the subject."""
    call = _core.Call(1)
    scene = scene_of(files.read(path), settled({}), call)
    (height, width), step = scene.known.shape, round(scene.known.size**0.5 / POINTS_ACROSS)
    y, x = (
        np.array(np.nonzero(scene.known[step // 2 :: step, step // 2 :: step])) * step + step // 2
    )
    rows = _core.quality.subject_features_at(scene, list(zip(x, y, strict=True)), call)
    across, down, target = 100 * x / width, 100 * y / height, np.zeros(len(x), np.float32)
    for rank, left, top, right, bottom in boxes:
        inside = (left <= across) & (across <= right) & (top <= down) & (down <= bottom)
        target[inside] += SHARES[rank]
    target = target.clip(0, 1)
    return rows - rows.mean(axis=0), target - target.mean()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path)
    parser.add_argument("model", type=Path)
    parser.add_argument("folders", type=Path, nargs="+", help="those of the table's pictures")
    arguments, marked = parser.parse_args(), defaultdict(list)
    paths = {path.name: path for folder in arguments.folders for path in folder.iterdir()}
    for name, rank, *sides in csv.reader(arguments.table.read_text().splitlines()[1:], "excel-tab"):
        if name not in paths:
            parser.error(f"none of the folders has {name}")
        marked[paths[name]].append(Box(rank, *map(int, sides)))
    files.write_atomically(
        arguments.model, f"{json.dumps(learn(marked))}\n".encode(), overwrite=True
    )


if __name__ == "__main__":
    main()
