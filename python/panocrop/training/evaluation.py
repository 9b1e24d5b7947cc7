"""How good is a model? Measured on windows of pictures that it was not fitted to."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from sklearn.metrics import roc_auc_score

from panocrop.arrays import Floats, Mask
from panocrop.training.boosting import Scores
from panocrop.training.calibration import platt
from panocrop.training.examples import Examples

BINS = 10


@dataclass(frozen=True)
class Evaluation:
    examples: Examples
    quality: Scores
    """The out-of-fold prediction for each example."""
    auc_by_stumps: dict[int, float]

    def scores(self) -> dict[str, Any]:
        """What a model file records."""
        good = self.examples.good
        depth = self.examples.columns["distance"].astype(np.float64)
        nearness = (depth.mean() - depth) / (depth.std() or 1)
        return {
            "good": round(float(good.mean()), 4),
            "model": _figures(good, self.quality),
            "distance_alone": _figures(good, platt(nearness, good)(nearness)),
            "auc_by_stumps": {str(n): round(value, 4) for n, value in self.auc_by_stumps.items()},
        }

    def single_features(self) -> list[tuple[str, Floats]]:
        """Each feature, signed so that higher is better, from the most telling to the least."""
        columns = self.examples.columns
        aucs = {name: auc(self.examples.good, values) for name, values in columns.items()}
        ranked = sorted(aucs, key=lambda name: -abs(aucs[name] - 0.5))
        return [(name, columns[name] if aucs[name] >= 0.5 else -columns[name]) for name in ranked]


def auc(good: Mask, scores: Scores | Floats) -> float:
    return float(roc_auc_score(good, scores))


def reliability(good: Mask, quality: Scores) -> Scores:
    """The predicted and the true share of good windows in equally full bins: 2 x bins."""
    bins = np.array_split(np.argsort(quality, kind="stable"), min(BINS, len(good)))
    return np.array([(quality[rows].mean(), good[rows].mean()) for rows in bins]).T


def _figures(good: Mask, quality: Scores) -> dict[str, float]:
    predicted, true = reliability(good, quality)
    figures = {
        "auc": auc(good, quality),
        "brier": np.square(quality - good).mean(),
        "calibration_error": np.abs(predicted - true).mean(),
        "predicted_good": quality.mean(),
    }
    return {name: round(float(value), 4) for name, value in figures.items()}
