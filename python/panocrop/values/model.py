"""Quality models: sums of stumps in versioned JSON, evaluated by the core."""

import json
import os
from collections.abc import Mapping
from functools import cached_property
from typing import Any, Self

import numpy as np
from numpy.typing import ArrayLike, NDArray

from panocrop import _core
from panocrop.errors import InputError, ModelError
from panocrop.values.stored import read_json

MAX_BYTES = 16 << 20
"""Trained models take about a thirtieth of this."""


class Model:
    """Predicts how likely one backend's fill is to look good. `panocrop train` makes one."""

    def __init__(self, native: _core.quality.Model) -> None:
        self.native = native

    @classmethod
    def from_json(cls, text: str) -> Self:
        return cls(_core.quality.Model(text))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Read a model file. Raises `ModelError` if it is absent or broken."""
        try:
            if (text := read_json(path, MAX_BYTES)) is None:
                raise ModelError(f"too large for a model; the limit is {MAX_BYTES >> 20} MB")
            return cls.from_json(text)
        except OSError as error:
            raise ModelError(f"{path}: cannot read the model: {error.strerror}") from error
        except ModelError as error:
            raise ModelError(f"{path}: {error}") from None
        except (ValueError, RecursionError) as error:
            raise ModelError(f"{path}: broken model: it is not JSON ({error})") from None

    def to_json(self) -> str:
        return self.native.to_json()

    @cached_property
    def _fields(self) -> dict[str, Any]:
        return dict(json.loads(self.to_json()))

    @property
    def backend(self) -> str:
        """The name of the backend that it was trained on."""
        return self.native.backend

    @property
    def working_pixels(self) -> int:
        """Larger pictures are reduced to this many pixels for their features."""
        return int(self._fields["working_pixels"])

    @property
    def min_quality(self) -> float:
        """The threshold that it recommends."""
        return float(self._fields["min_quality"])

    @property
    def veto(self) -> float | None:
        """The local veto that it recommends; see `best_crop`."""
        veto: float | None = self._fields["veto"]
        return veto

    @property
    def features(self) -> tuple[str, ...]:
        return tuple(self._fields["features"])

    def scores(self, columns: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
        """The sum of the stumps at some points. `columns` has each feature's values there."""
        return self.native.evaluate(self._rows(columns), calibrated=False)

    def predict(self, columns: Mapping[str, ArrayLike]) -> NDArray[np.float64]:
        """The probability of a good fill at some points, as for `scores`."""
        return self.native.evaluate(self._rows(columns), calibrated=True)

    def _rows(self, columns: Mapping[str, ArrayLike]) -> NDArray[np.float32]:
        if lacking := [name for name in self.features if name not in columns]:
            raise InputError(f"the model also needs the values of {', '.join(lacking)}")
        return np.column_stack([np.asarray(columns[name], np.float32) for name in self.features])

    def __reduce__(self) -> tuple[object, tuple[str]]:
        return type(self).from_json, (self.to_json(),)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Model) and self.to_json() == other.to_json()

    def __hash__(self) -> int:
        return hash(self.to_json())

    def __repr__(self) -> str:
        return f"<Model for {self.backend!r}, {len(self._fields['stumps'])} stumps>"
