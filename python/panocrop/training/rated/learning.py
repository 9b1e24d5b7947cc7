"""From rated squares to a model with a check.

A few thousand ratings are too few to boost stumps on: each stump would follow some noise. So this
fits a logistic regression to the features' ranks and their squares, which cross-validates better.
A rank is a staircase, and so the result is still a sum of stumps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import scale
from threadpoolctl import threadpool_limits

from panocrop.errors import InputError
from panocrop.features import features_at, fill_features_at
from panocrop.training.boosting import Scores, Stump, Sum
from panocrop.training.calibration import Sigmoid, platt
from panocrop.training.evaluation import Evaluation
from panocrop.training.examples import Examples
from panocrop.training.fitting import Trained, export
from panocrop.training.rated.stitches import Folders, Stitch, map_stitches
from panocrop.training.rated.table import FLAW, Square
from panocrop.training.recipes import WORKING_PIXELS
from panocrop.training.windows import missing_points
from panocrop.values.calls import Watcher

# The mean loss is the number of flaws to expect, and pricing it alone kept more than any veto.
PRICE = 65  # Lower keeps more of the picture, and lets flaws in.
MIN_QUALITY = 0.995  # Bounds the risk that a subject can buy.
HOLE_WEIGHT = 0.1  # More gives up one side of the picture for a smaller hole.
UNUSED = "drafted_"  # These features take time, and add nothing to the others.
POINTS = 4  # In each square. They share its score, so more add little.
STEPS = 7  # Stumps for each feature. More follow its rank more closely, and take longer.
INVERSE_REGULARISATION = 0.006  # More follows the ratings, and their noise, more closely.
CURVATURE = 0.4  # How freely a feature's curve bends. More follows the noise too.
SLIGHT_FLAW = 0.4  # What a score of 1 counts in fitting. It shows where flaws begin.
FLAWED = FLAW - 0.5  # The mean score from which a square counts as flawed.


@dataclass(frozen=True)
class Rated:
    """Features at `POINTS` points of each square, which lie in consecutive rows."""

    before: Examples
    """What the prediction sees. Its `errors` are the scores."""
    after: Examples
    """What the check sees."""


def measure(folders: Folders, squares: Sequence[Square], progress: Watcher) -> Rated:
    """Make and fill the stitches of `squares` again, and take their features."""
    if any(square.score is None for square in squares):
        raise InputError("some squares have no score; `collect` the ratings first")

    def measure_stitch(stitch: Stitch, own: list[Square]) -> Rated:
        known, random = stitch.known, stitch.random(3)
        points = np.vstack(
            [np.add(missing_points(known[s.area.slices], POINTS, random), (s.x, s.y)) for s in own]
        )
        options: dict[str, Any] = {"working_pixels": WORKING_PIXELS, "threads": 1}
        before = features_at(stitch.picture, known, points, **options)
        after = fill_features_at(stitch.filled, known, points, frame=known.shape[1::-1], **options)
        scores = np.array([square.score for square in own], np.float32).repeat(POINTS)
        groups = np.full(len(scores), own[0].photograph)
        examples = Examples(before, WORKING_PIXELS, groups, scores < FLAWED, scores)
        return Rated(examples, replace(examples, columns=after))

    parts = map_stitches(measure_stitch, folders, squares, progress)
    return Rated(Examples.join([p.before for p in parts]), Examples.join([p.after for p in parts]))


def learn(rated: Rated) -> Trained:
    """The `patchmatch` model. Its scores are those of whole squares, held out by photograph."""
    used = [name for name in rated.before.features if not name.startswith(UNUSED)]
    before, after = rated.before.with_features(used), rated.after
    if before.good.all() or not before.good.any():
        raise InputError("the squares are all good or all flawed; rate more of them")
    with threadpool_limits(1):  # One order of float sums, whatever the cores.
        total, _, held_out = _cross_validate(before, np.zeros(len(before)))
        sigmoid = _calibrate(held_out, before)
        odds = sigmoid.slope * held_out + sigmoid.intercept
        check, weight, checked = _cross_validate(after, odds)
        again = _calibrate(checked, before)

    header = {"backend": "patchmatch", "min_quality": MIN_QUALITY, "veto": None}
    fields = {
        "hole_weight": HOLE_WEIGHT,
        "price": PRICE,
        "features": _named(total),
        "check": {
            "features": _named(check),
            "prediction_weight": weight * again.slope,
            "bias": check.bias * again.slope + again.intercept,
            "stumps": [stump.times(again.slope)._asdict() for stump in check.stumps],
        },
        "check_scores": _by_square(before, again(checked)).scores()["model"],
    }
    provenance = {
        "labels": f"model-labelled by looking; a score of {FLAW} is bad",
        "photographs": len(set(before.groups)),
    }
    evaluation = _by_square(before, sigmoid(held_out))
    return export(total, sigmoid, evaluation, header | fields, provenance)


def _cross_validate(examples: Examples, odds: Scores) -> tuple[Sum, float, Scores]:
    """What `_fit` makes of all the examples, and each one's score from a fold without it."""
    held_out = np.empty(len(examples))
    for fold in examples.folds(seed=0):
        total, weight = _fit(examples.where(~fold), odds[~fold])
        held_out[fold] = total.scores(examples.where(fold)) + weight * odds[fold]
    return *_fit(examples, odds), held_out


def _fit(examples: Examples, odds: Scores) -> tuple[Sum, float]:
    """Stumps on all the features, and the weight of the log `odds` beside them."""
    assert examples.errors is not None
    flawed = np.interp(examples.errors, [0, 1, FLAW], [0, SLIGHT_FLAW, 1])
    levels = np.arange(1, STEPS + 1) / (STEPS + 1)
    thresholds = np.quantile(examples.rows, levels, axis=0, method="lower")
    shapes = _shapes()
    terms = shapes[(examples.rows[:, None] > thresholds).sum(axis=1)]
    # Each row stands once as good and once as flawed, weighted by how far it is either.
    rows = np.tile(np.column_stack([odds, terms.reshape(len(examples), -1)]), (2, 1))
    good, weights = np.repeat([True, False], len(examples)), np.hstack([1 - flawed, flawed])
    counts = weights > 0
    fitted = LogisticRegression(C=INVERSE_REGULARISATION, max_iter=500)
    fitted.fit(rows[counts], good[counts], sample_weight=weights[counts] / POINTS)
    # For each feature, what it adds to the score at each of its ranks.
    curves = fitted.coef_[0, 1:].reshape(len(examples.features), -1) @ shapes.T

    # Each stump adds nothing on average, so that labels without its feature can do without it.
    bias, stumps = float(fitted.intercept_[0] + curves[:, 0].sum()), []
    for (name, values), steps, curve in zip(
        examples.columns.items(), thresholds.T, curves, strict=True
    ):
        for threshold in np.unique(steps):
            rise = float(np.diff(curve)[steps == threshold].sum())
            mean = rise * float(np.mean(values > threshold))
            stumps.append(Stump(name, float(threshold), -mean, rise - mean))
            bias += mean
    return Sum(bias, tuple(stumps)), float(fitted.coef_[0, 0])


def _shapes() -> Scores:
    """For each rank, the values of a line and of a parabola, both with a mean of 0."""
    ranks = np.linspace(-1, 1, STEPS + 1)
    shapes = scale(np.column_stack([ranks, ranks**2]))
    return np.asarray(shapes * (1, CURVATURE))


def _calibrate(scores: Scores, examples: Examples) -> Sigmoid:
    """A rating is of a whole square, so it is held against the mean of the square's scores."""
    return platt(scores.reshape(-1, POINTS).mean(axis=1), examples.good[::POINTS])


def _named(total: Sum) -> list[str]:
    return list(dict.fromkeys(stump.feature for stump in total.stumps))


def _by_square(examples: Examples, quality: Scores) -> Evaluation:
    means = {name: v.reshape(-1, POINTS).mean(axis=1) for name, v in examples.columns.items()}
    squares = replace(examples.where(np.arange(len(examples)) % POINTS == 0), columns=means)
    return Evaluation(squares, quality.reshape(-1, POINTS).mean(axis=1), {})
