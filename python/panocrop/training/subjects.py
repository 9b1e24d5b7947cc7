"""Fits the weights by which the crate tells subjects and things, from a table of boxes.

Run as `python -m panocrop.training.subjects TABLE MODEL FOLDER...`; see docs/training.md.
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, TypedDict

import numpy as np
from sklearn.linear_model import Ridge
from threadpoolctl import threadpool_limits

from panocrop import _core, files
from panocrop.arrays import Floats
from panocrop.pipeline.gap import scene_of
from panocrop.training.parallel import map_in_threads
from panocrop.values.options import settled

POINTS_ACROSS = 26  # Of a square picture. The network sees no finer.
REGULARISATION = 0.15  # For each point, on features of unit variance. Less follows the noise.
SHARES = {"main": 0.5, "secondary": 0.2}  # What a box adds to a point. Each picture has two passes.
THING = "thing"  # The rank of a person, a vehicle or an animal.


class Box(NamedTuple):
    """Its sides are in percent of the picture's."""

    rank: str
    left: int
    top: int
    right: int
    bottom: int


class Probe(TypedDict):
    bias: float
    weights: list[float]


def learn(marked: Mapping[Path, Sequence[Box]]) -> dict[str, Probe]:
    """The probes for a `subject` and for a `thing`."""
    parts = map_in_threads(lambda path: _examples(path, marked[path]), list(marked), "photos", None)
    rows, subjects, things = zip(*parts, strict=True)
    # Every picture has a subject, so only the differences within one tell of it.
    centred = ([part - part.mean(axis=0) for part in parts] for parts in (rows, subjects))
    return {"subject": _fitted(*centred), THING: _fitted(rows, things)}


def _fitted(rows: Sequence[Floats], targets: Sequence[Floats]) -> Probe:
    values = np.concatenate(rows, dtype=float)
    spread, ridge = values.std(axis=0), Ridge(REGULARISATION * len(values))
    with threadpool_limits(1):  # One order of float sums, whatever the cores.
        ridge.fit(values / spread, np.concatenate(targets))
    weights = [round(float(weight), 6) for weight in ridge.coef_ / spread]
    return {"bias": round(float(ridge.intercept_), 6), "weights": weights}


def _examples(path: Path, boxes: Sequence[Box]) -> tuple[Floats, Floats, Floats]:
    """The features on a lattice of known points, and how surely each is subject, and thing."""
    call = _core.Call(1)
    scene = scene_of(files.read(path), settled({}), call)
    (height, width), step = scene.known.shape, round(scene.known.size**0.5 / POINTS_ACROSS)
    y, x = (
        np.array(np.nonzero(scene.known[step // 2 :: step, step // 2 :: step])) * step + step // 2
    )
    rows = _core.quality.subject_features_at(scene, list(zip(x, y, strict=True)), call)
    across, down = 100 * x / width, 100 * y / height
    subject, thing = np.zeros((2, len(x)), np.float32)
    for rank, left, top, right, bottom in boxes:
        inside = (left <= across) & (across <= right) & (top <= down) & (down <= bottom)
        if rank == THING:
            thing[inside] = 1
        else:
            subject[inside] += SHARES[rank]
    return rows, subject.clip(0, 1), thing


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
