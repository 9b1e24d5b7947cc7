"""Sums of stumps, fitted with scikit-learn (the paper's equations 3 to 5). Higher is better."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit
from sklearn.ensemble import GradientBoostingRegressor
from sklearn.tree import DecisionTreeRegressor

from panocrop.arrays import Floats
from panocrop.training.examples import Examples

Scores: TypeAlias = NDArray[np.float64]

ERROR_FLOOR = 0.15  # Keeps the logarithm from dwelling on differences between flawless fills.
SMALLEST_LEAF = 0.01  # Of the rows. A smaller leaf could single out one photograph.
# The shares of the rows and of the features on which each stump is chosen. Less is quicker and
# follows noise less, but needs more stumps.
ROWS_TRIED, FEATURES_TRIED = 0.5, 0.2
SMALLEST_CURVATURE = 0.02  # Bounds LogitBoost's step for a label that was thought impossible.


class Stump(NamedTuple):
    feature: str
    threshold: float
    below: float
    """What a value of at most the threshold adds to the score."""
    above: float

    def scores(self, examples: Examples) -> Scores:
        below = examples.columns[self.feature] <= np.float64(self.threshold)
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


def logitboost(
    start: Sum,
    examples: Examples,
    count: int,
    shrinkage: float,
    *,
    leaf: float = 0.05,
    importance: Scores | float = 1.0,
    trends: Sequence[int] | None = None,
) -> Sum:
    """`start`, whose scores are log odds, and `count` more stumps that correct it.

    `importance` weighs the examples. The score only rises with a feature whose trend is 1, and only
    falls with one whose trend is -1.
    """
    scores, stumps = start.scores(examples), list(start.stumps)
    for _ in range(count):
        quality = expit(scores)
        weights = np.maximum(quality * (1 - quality), SMALLEST_CURVATURE)
        steps = (examples.good - quality) / weights
        tree = fit_tree(examples.rows, steps, weights * importance, leaf, trends)
        stumps.append(from_tree(tree, examples.features).times(shrinkage))
        scores += stumps[-1].scores(examples)
    return Sum(start.bias, tuple(stumps))


def boost_log_error(examples: Examples, count: int, shrinkage: float) -> Sum:
    """Least squares on the log error, which tells more than the side of a threshold it is on."""
    return from_regressor(fit_regressor(examples, count, shrinkage), examples.features)


def fit_tree(
    rows: Floats,
    targets: Scores,
    weights: Scores,
    leaf: float | int = 1,
    trends: Sequence[int] | None = None,
) -> Any:
    tree = DecisionTreeRegressor(
        max_depth=1, min_samples_leaf=leaf, monotonic_cst=trends, random_state=0
    )
    return tree.fit(rows, targets, sample_weight=weights)


def fit_regressor(examples: Examples, count: int, shrinkage: float) -> Any:
    if examples.errors is None:
        raise ValueError("boosting on the log error needs the judge's errors")
    regressor = GradientBoostingRegressor(
        max_depth=1,
        n_estimators=count,
        learning_rate=shrinkage,
        min_samples_leaf=SMALLEST_LEAF,
        subsample=ROWS_TRIED,
        max_features=FEATURES_TRIED,
        random_state=0,
    )
    return regressor.fit(examples.rows, -np.log(examples.errors.clip(0) + ERROR_FLOOR))


def from_tree(fitted: Any, features: Sequence[str]) -> Stump:
    tree = fitted.tree_
    root, *leaves = tree.value.ravel().tolist()
    if not leaves:
        return Stump(features[0], 0.0, root, root)
    return Stump(features[tree.feature[0]], float(tree.threshold[0]), *leaves)


def from_regressor(fitted: Any, features: Sequence[str]) -> Sum:
    stumps = (from_tree(tree, features) for (tree,) in fitted.estimators_)
    return Sum(fitted.init_.constant_.item(), tuple(s.times(fitted.learning_rate) for s in stumps))
