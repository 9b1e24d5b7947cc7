"""The table that a model is fitted to: one row for each rated window."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from panocrop.arrays import Floats, Mask

FOLDS = 5


@dataclass(frozen=True)
class Examples:
    columns: Mapping[str, Floats]
    """The values of each feature."""
    working_pixels: int
    """The size at which the features were measured."""
    groups: NDArray[Any]
    """The picture of each row. Its windows resemble each other, so they stay in one fold."""
    good: Mask
    errors: Floats | None = None
    """The judge's error. A person gives none."""

    @staticmethod
    def join(parts: Sequence["Examples"]) -> "Examples":
        errors = [part.errors for part in parts if part.errors is not None]
        return replace(
            parts[0],
            columns={n: np.hstack([part.columns[n] for part in parts]) for n in parts[0].columns},
            groups=np.hstack([part.groups for part in parts]),
            good=np.hstack([part.good for part in parts]),
            errors=np.hstack(errors) if len(errors) == len(parts) else None,
        )

    def __len__(self) -> int:
        return len(self.good)

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self.columns)

    @cached_property
    def rows(self) -> Floats:
        """The columns side by side, as scikit-learn takes them."""
        return np.column_stack(list(self.columns.values()))

    def with_features(self, features: Sequence[str]) -> "Examples":
        return replace(self, columns={name: self.columns[name] for name in features})

    def where(self, chosen: Mask) -> "Examples":
        return replace(
            self,
            columns={name: values[chosen] for name, values in self.columns.items()},
            groups=self.groups[chosen],
            good=self.good[chosen],
            errors=None if self.errors is None else self.errors[chosen],
        )

    def folds(self, seed: int) -> list[Mask]:
        """The rows that each fold holds out."""
        groups, group_of_row = np.unique(self.groups, return_inverse=True)
        fold_of_row = np.random.default_rng(seed).permutation(len(groups))[group_of_row] % FOLDS
        return [fold_of_row == fold for fold in range(min(FOLDS, len(groups)))]
