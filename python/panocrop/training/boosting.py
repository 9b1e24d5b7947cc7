"""Sums of stumps, fitted with scikit-learn (the paper's equations 3 to 5). Higher is better."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.ensemble import HistGradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from panocrop.arrays import Floats
from panocrop.training.examples import Examples

Scores: TypeAlias = NDArray[np.float64]

ERROR_FLOOR = 0.15  # Keeps the logarithm from dwelling on differences between flawless fills.
SMALLEST_LEAF = 0.01  # Of the rows. A smaller leaf could single out one photograph.
SMALLEST_CURVATURE = 0.02  # Bounds LogitBoost's step for a label that was thought impossible.


class Stump(NamedTuple):
    feature: str
    threshold: float
    below: float
    """What a value of at most the threshold adds to the score."""
    above: float

    def scores(self, examples: Examples) -> Scores:
        below = examples.column(self.feature) <= np.float64(self.threshold)
        return np.where(below, self.below, self.above)

    def times(self, scale: float) -> "Stump":
        return self._replace(below=self.below * scale, above=self.above * scale)


@dataclass(frozen=True)
class Sum:
    bias: float
    stumps: tuple[Stump, ...]

    def scores(self, examples: Examples) -> Scores:
        total = np.full(len(examples), self.bias)
        for stump in self.stumps:
            total += stump.scores(examples)
        return total

    def staged(self, examples: Examples, counts: Sequence[int]) -> Scores:
        """The scores of the first `count` stumps, for each of the rising `counts`."""
        steps = zip([0, *counts], counts, strict=False)
        parts = [Sum(0.0, self.stumps[start:end]).scores(examples) for start, end in steps]
        return self.bias + np.cumsum(parts, axis=0)


def gentle_adaboost(examples: Examples, count: int) -> Sum:
    """Friedman, Hastie and Tibshirani 2000: each stump is a weighted regression on the labels."""
    labels = np.where(examples.good, 1.0, -1.0)
    weights = np.ones(len(examples))
    stumps = []
    for _ in range(count):
        stumps.append(from_tree(fit_tree(examples.rows, labels, weights), examples.features))
        weights *= np.exp(-labels * stumps[-1].scores(examples))
        weights /= weights.mean()
    return Sum(0.0, tuple(stumps))


def logitboost(start: Sum, examples: Examples, count: int, shrinkage: float) -> Sum:
    """`start`, whose scores are log odds, and `count` more stumps that correct it."""
    scores, stumps = start.scores(examples), list(start.stumps)
    for _ in range(count):
        quality = expit(scores)
        weights = np.maximum(quality * (1 - quality), SMALLEST_CURVATURE)
        tree = fit_tree(examples.rows, (examples.good - quality) / weights, weights, leaf=0.05)
        stumps.append(from_tree(tree, examples.features).times(shrinkage))
        scores += stumps[-1].scores(examples)
    return Sum(start.bias, tuple(stumps))


def boost_log_error(examples: Examples, count: int, shrinkage: float) -> Sum:
    """Least squares on the log error, which tells more than the side of a threshold it is on."""
    return from_regressor(fit_regressor(examples, count, shrinkage), examples.features)


def fit_tree(rows: Floats, targets: Scores, weights: Scores, leaf: float | int = 1) -> Any:
    tree = DecisionTreeRegressor(max_depth=1, min_samples_leaf=leaf, random_state=0)
    return tree.fit(rows, targets, sample_weight=weights)


def fit_regressor(examples: Examples, count: int, shrinkage: float) -> Any:
    if examples.errors is None:
        raise ValueError("boosting on the log error needs the judge's errors")
    regressor = HistGradientBoostingRegressor(
        max_depth=1,
        max_iter=count,
        learning_rate=shrinkage,
        min_samples_leaf=max(round(SMALLEST_LEAF * len(examples)), 1),
        early_stopping=False,
        random_state=0,
    )
    return regressor.fit(examples.rows, -np.log(examples.errors.clip(0) + ERROR_FLOOR))


def from_tree(fitted: Any, features: Sequence[str]) -> Stump:
    tree = fitted.tree_
    return _stump(features, tree.feature[0], tree.threshold[0], tree.value.ravel())


def from_regressor(fitted: Any, features: Sequence[str]) -> Sum:
    # scikit-learn has no public way to these trees. A test holds the export to its predictions.
    trees = [predictor.nodes for (predictor,) in fitted._predictors]
    stumps = [
        _stump(features, t["feature_idx"][0], t["num_threshold"][0], t["value"]) for t in trees
    ]
    return Sum(fitted._baseline_prediction.item(), tuple(stumps))


def _stump(features: Sequence[str], feature: int, threshold: float, values: Scores) -> Stump:
    """`values` are those of the root, then of its two leaves if it found a split."""
    if len(values) == 1:
        return Stump(features[0], 0.0, float(values[0]), float(values[0]))
    return Stump(features[feature], float(threshold), float(values[1]), float(values[2]))
