"""Turning scores into probabilities of a good fill, by Platt's method (1999)."""

from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from panocrop.arrays import Mask
from panocrop.training.boosting import Scores

FLATTEST = 1e-6  # Scores that did no better than chance are flattened, never turned round.


class Sigmoid(NamedTuple):
    slope: float
    intercept: float

    def __call__(self, scores: Scores) -> Scores:
        return np.asarray(expit(self.slope * scores + self.intercept))


def platt(scores: Scores, good: Mask, stiffness: tuple[float, float] = (0, 0)) -> Sigmoid:
    """The likeliest sigmoid. `stiffness` holds its slope near 1 and its intercept near 0."""
    # Platt's targets stop short of 0 and 1, so that separable labels give a finite slope.
    targets = np.where(good, 1 - 1 / (good.sum() + 2), 1 / ((~good).sum() + 2))
    terms = np.stack([scores, np.ones_like(scores)])

    def loss(sigmoid: Scores) -> tuple[float, Scores]:
        odds, moved = sigmoid[0] * scores + sigmoid[1], sigmoid - (1, 0)
        misfit = np.sum(np.logaddexp(0, odds) - targets * odds) + moved**2 @ stiffness / 2
        return misfit, (terms * (expit(odds) - targets)).sum(axis=1) + moved * stiffness

    best = minimize(loss, (1, 0), jac=True, bounds=[(FLATTEST, None), (None, None)], tol=1e-12)
    return Sigmoid(*best.x.tolist())
