"""Fitting the verdict to the evidence that the crate gathers on each case."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from panocrop import _core
from panocrop.training.boosting import Sum, logitboost
from panocrop.training.borders.cases import Case, cases_of
from panocrop.training.cases import pictures_in
from panocrop.training.examples import Examples
from panocrop.training.parallel import map_in_threads

CASES = 35  # Of each photograph.
STUMPS, SHRINKAGE, SMALLEST_LEAF = 500, 0.5, 0.01

# A suspect is scene if it takes so many times more picture than border, or this share of the frame.
MOSTLY, GRAVE_LOSS = 3, 0.08
LOSS_WEIGHT = 10.0  # A false border counts for one example, and so many more for the whole frame.

RISING = """support best_side second_side opposite_sides below followed accounted piece_length step
    low_step cut completeness crossing nearest_scene near_scene"""
FALLING = "residual standoff overshoot unevenness impurity chroma"
TRENDS = dict.fromkeys(RISING.split(), 1) | dict.fromkeys(FALLING.split(), -1)
"""The evidence of which more can only speak for a border, or only against one."""


class Example(NamedTuple):
    evidence: dict[str, float]
    is_border: bool
    weight: float


def learn(photos: Path, count: int = CASES) -> str:
    """The model that `count` cases of each photograph in the folder `photos` give."""

    def examine(photograph: Path) -> list[Example]:
        return [example for case in cases_of(photograph, count) for example in examples_of(case)]

    parts = map_in_threads(examine, pictures_in(photos), "cases", None)
    return fit([example for part in parts for example in part])


def examples_of(case: Case) -> Iterator[Example]:
    """One for each suspect, except those that are under half of a true border."""
    opaque = case.pixels[..., 3] > 0 if case.pixels.shape[2] == 4 else True
    for suspect in _core.gap.suspects(case.pixels, _core.Call(1)):
        taken, evidence = opaque & ~suspect["known"], dict(suspect["evidence"])
        right = np.count_nonzero(taken & case.border) / taken.size
        wrong = np.count_nonzero(taken) / taken.size - right
        if wrong > min(MOSTLY * right, GRAVE_LOSS):
            yield Example(evidence, False, 1 + LOSS_WEIGHT * wrong)
        elif 2 * right > case.border.mean():
            yield Example(evidence, True, 1)


def fit(found: list[Example]) -> str:
    """The model as JSON. Its stumps add up to the log odds of a border."""
    evidence, labels, weights = zip(*found, strict=True)
    columns = {name: np.array([row[name] for row in evidence], np.float32) for name in evidence[0]}
    examples = Examples(columns, 0, np.arange(len(found)), np.array(labels))
    model = logitboost(
        Sum(0.0, ()),
        examples,
        STUMPS,
        SHRINKAGE,
        leaf=SMALLEST_LEAF,
        importance=np.array(weights),
        trends=[TRENDS.get(name, 0) for name in columns],
    )
    lines = ",\n".join(json.dumps(stump._asdict()) for stump in sorted(model.stumps))
    return f'{{"stumps": [\n{lines}\n]}}\n'
