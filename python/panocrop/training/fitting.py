"""From a table of examples to a model: cross-validate, choose the size, calibrate, export."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from panocrop.arrays import Mask
from panocrop.errors import InputError
from panocrop.training.boosting import Scores, Sum, boost_log_error, gentle_adaboost
from panocrop.training.calibration import Sigmoid, platt
from panocrop.training.evaluation import Evaluation, auc
from panocrop.training.examples import Examples
from panocrop.training.parallel import map_in_threads
from panocrop.training.recipes import Recipe
from panocrop.values.calls import Watcher
from panocrop.values.model import Model

AUC_TOLERANCE = 0.0005  # The fewest stumps that come this near the best AUC are enough.


@dataclass(frozen=True)
class Trained:
    model: Model
    evaluation: Evaluation


@dataclass(frozen=True)
class Validated:
    total: Sum
    """Fitted to all the examples, with the chosen number of stumps."""
    held_out: Scores
    """Each example's score from the fold that did not see it."""
    auc_by_stumps: dict[int, float]


def fit(
    examples: Examples,
    recipe: Recipe,
    *,
    backend: str,
    seed: int = 0,
    provenance: Mapping[str, Any] | None = None,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Trained:
    """The model that `recipe` makes of `examples`, for the backend of this name."""
    if examples.good.all() or not examples.good.any():
        raise InputError(
            f"all {len(examples)} windows were judged {'good' if examples.good[0] else 'bad'}, "
            "so there is nothing to learn; add more varied photographs"
        )
    boost: Callable[[Examples, int], Sum] = gentle_adaboost
    if recipe.boosting == "log-error":
        boost = partial(boost_log_error, shrinkage=recipe.shrinkage)
    chosen = examples.with_features(recipe.features)
    found = cross_validate(chosen, boost, recipe.stumps, seed, threads=threads, progress=progress)
    sigmoid = platt(found.held_out, examples.good)
    evaluation = Evaluation(chosen, sigmoid(found.held_out), found.auc_by_stumps)
    origin = {**(provenance or {}), "boosting": recipe.boosting, "seed": seed}
    header = {"backend": backend, "min_quality": recipe.min_quality, "veto": recipe.veto}
    return export(found.total, sigmoid, evaluation, header, origin)


def cross_validate(
    examples: Examples,
    boost: Callable[[Examples, int], Sum],
    counts: Sequence[int],
    seed: int,
    *,
    tolerance: float = AUC_TOLERANCE,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Validated:
    """Choose among the rising `counts`. `boost` returns a sum of the given number of stumps."""

    def boost_without(held_out: Mask) -> Sum:
        return boost(examples.where(~held_out), counts[-1])

    folds = examples.folds(seed)
    sums = map_in_threads(
        boost_without, [*folds, np.zeros(len(examples), bool)], "fit", progress, threads
    )
    staged = np.empty((len(counts), len(examples)))
    for fold, total in zip(folds, sums, strict=False):
        staged[:, fold] = total.staged(examples.where(fold), counts)
    aucs = [auc(examples.good, scores) for scores in staged]
    best = next(n for n, value in enumerate(aucs) if value >= max(aucs) - tolerance)
    total = replace(sums[-1], stumps=sums[-1].stumps[: counts[best]])
    return Validated(total, staged[best], dict(zip(counts, aucs, strict=True)))


def export(
    total: Sum,
    sigmoid: Sigmoid,
    evaluation: Evaluation,
    header: Mapping[str, Any],
    provenance: Mapping[str, Any],
) -> Trained:
    """`header` holds the model's backend, min_quality and veto, and any field to replace."""
    examples = evaluation.examples
    document = {
        "format": "panocrop-model",
        "version": 1,
        "working_pixels": examples.working_pixels,
        "features": examples.features,
        **header,
        "bias": total.bias,
        "stumps": [stump._asdict() for stump in total.stumps],
        "calibration": sigmoid._asdict(),
        "provenance": {**provenance, "windows": len(examples)},
        "scores": evaluation.scores(),
    }
    return Trained(Model.from_json(json.dumps(document)), evaluation)
