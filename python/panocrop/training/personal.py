"""Learning one person's taste from their labels, as the paper's section 8 proposes.

A few hundred labels cannot tell what makes a fill fail, but they can tell how much failure this
person minds. So adapting first moves the model's sigmoid, and adds stumps only where
cross-validation shows that the person ranks fills otherwise.
"""

import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from scipy.special import expit

from panocrop.backends import Backend, ModelSource, choose_model, get_backend
from panocrop.errors import ModelError
from panocrop.training.boosting import Stump, Sum, logitboost
from panocrop.training.calibration import Sigmoid, platt
from panocrop.training.evaluation import Evaluation
from panocrop.training.examples import Examples
from panocrop.training.fitting import Trained, cross_validate, export, fit
from panocrop.training.labels import read_labels
from panocrop.training.recipes import recipe_for
from panocrop.values.calls import Watcher
from panocrop.values.model import Model

# How firmly the old slope and intercept are believed, against the labels.
STIFFNESS = Sigmoid(slope=8.0, intercept=0.5)
EXTRA_STUMPS = (0, 5, 10, 20, 40)
EXTRA_SHRINKAGE = 0.3
EXTRA_GAIN = 0.01  # In AUC. So few labels give smaller gains by luck.
LABELS_FROM_SCRATCH = 500  # Fewer give a model that is little better than chance.
STUMPS_FROM_SCRATCH = range(4, 129, 4)  # The paper tried up to 128 too.
ORIGIN = "given on the label page"


def learn(
    labels: Sequence[str | Path],
    *,
    backend: str | Backend = "patchmatch",
    model: ModelSource = None,
    from_scratch: bool = False,
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Trained:
    """Adapt `model` (by default the backend's) to label files. With no model, train a new one."""
    backend = get_backend(backend)
    base = choose_model(backend, model)[1] if model or backend.model else None
    recipe = recipe_for(backend)
    working_pixels = (base or recipe).working_pixels
    examples = read_labels([Path(path) for path in labels], backend.name, working_pixels)
    if base and not from_scratch:
        return adapt(base, examples, seed=seed, threads=threads, progress=progress)
    if len(examples) < LABELS_FROM_SCRATCH:
        raise ModelError(
            f"there are {len(examples)} labels, and a model from scratch needs "
            f"{LABELS_FROM_SCRATCH}; label more squares, or adapt a model"
        )
    features = tuple(name for name in recipe.features if name in examples.columns)
    return fit(
        examples,
        replace(recipe, features=features, boosting="gentle-adaboost", stumps=STUMPS_FROM_SCRATCH),
        backend=backend.name,
        seed=seed,
        provenance={"labels": ORIGIN},
        threads=threads,
        progress=progress,
    )


def adapt(
    model: Model,
    examples: Examples,
    *,
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Trained:
    """`model`, moved towards the verdicts in `examples`.

    Stumps on features that the examples lack stay as they are. They add about nothing on average,
    so the rest is fitted without them.
    """
    old = json.loads(model.to_json())
    total = Sum(old["bias"], tuple(Stump(**stump) for stump in old["stumps"]))
    whole = _log_odds(total, Sigmoid(**old["calibration"]))
    odds = Sum(whole.bias, tuple(s for s in whole.stumps if s.feature in examples.columns))
    untouched = tuple(s for s in whole.stumps if s.feature not in examples.columns)

    def boost(part: Examples, count: int) -> Sum:
        moved = _log_odds(odds, platt(odds.scores(part), part.good, STIFFNESS))
        return logitboost(moved, part, count - len(odds.stumps), EXTRA_SHRINKAGE)

    features = list(dict.fromkeys([*model.features, "distance"]))
    examples = examples.with_features([name for name in features if name in examples.columns])
    counts = [len(odds.stumps) + extra for extra in EXTRA_STUMPS]
    found = cross_validate(
        examples, boost, counts, seed, tolerance=EXTRA_GAIN, threads=threads, progress=progress
    )
    evaluation = Evaluation(examples, expit(found.held_out), found.auc_by_stumps)
    # A check corrects the prediction, so it follows the adapted one.
    inherited = ("backend", "min_quality", "veto", "hole_weight", "price", "check")
    header = {key: old.get(key) for key in inherited} | {"features": features}
    provenance = {"labels": ORIGIN, "adapted_from": old.get("provenance"), "seed": seed}
    total = replace(found.total, stumps=found.total.stumps + untouched)
    return export(total, Sigmoid(1.0, 0.0), evaluation, header, provenance)


def _log_odds(total: Sum, sigmoid: Sigmoid) -> Sum:
    """The sum whose scores are the log odds that `sigmoid` makes of `total`'s."""
    stumps = tuple(stump.times(sigmoid.slope) for stump in total.stumps)
    return Sum(total.bias * sigmoid.slope + sigmoid.intercept, stumps)
