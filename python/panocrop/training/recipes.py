"""The choices that make a model: its features, how it is boosted, and how it is meant to crop."""

from dataclasses import dataclass
from typing import Literal

from panocrop.backends import Backend, abilities_of
from panocrop.features import FEATURES, PAPER_FEATURES
from panocrop.values.crops import PAPER_MIN_QUALITY

JUDGE_WEIGHTS = "facebook/dinov2-small"
CASES = 4  # For each photograph. Time grows in proportion, and the scores ever more slowly.
WORKING_PIXELS = 700_000  # The size at which the paper's constants work. Less is quicker.
MIN_QUALITY = 0.995  # Lower keeps more picture, and lets more faults in.
VETO = 30.0  # Times the allowed mean loss that one window may have. Lower crops harder.
MOST_STUMPS = 600  # Cross-validation picks up to this many. Each costs time at every prediction.
SHRINKAGE = 0.15  # The share of each stump's step that is taken. Less needs more stumps.


@dataclass(frozen=True)
class Recipe:
    features: tuple[str, ...]
    boosting: Literal["gentle-adaboost", "log-error"]
    stumps: range
    """The numbers of stumps among which cross-validation chooses."""
    veto: float | None
    min_quality: float = MIN_QUALITY
    working_pixels: int = WORKING_PIXELS
    shrinkage: float = SHRINKAGE
    """Only for boosting on the log error."""


PAPER = Recipe(PAPER_FEATURES, "gentle-adaboost", range(32, 33), None, PAPER_MIN_QUALITY)
BEST = Recipe(FEATURES, "log-error", range(20, MOST_STUMPS + 1, 20), VETO)


def recipe_for(backend: Backend) -> Recipe:
    return PAPER if abilities_of(backend).as_published else BEST
