"""The figures of a fill, of a quality map and of a crop, given the photograph that was hidden."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.ndimage import uniform_filter

import panocrop
from panocrop.arrays import Floats, Mask, Pixels
from panocrop.training.judge import BAD
from panocrop.training.windows import window_side

TEXTURED = 3.0  # The mean gradient, in 8-bit levels, above which lost texture can be seen.
FILL_BUDGETS = [0, *np.geomspace(0.002, 0.5, 24)]  # The shares of a blind crop that may be filled.


@dataclass(frozen=True)
class Fill:
    truth: Pixels
    known: Mask
    filled: Pixels

    def local_mean(self, values: Floats) -> Floats:
        """The mean over the missing pixels of the window around each pixel."""
        sums = uniform_filter(values * ~self.known, window_side(self.known), mode="mirror")
        return np.asarray(sums / self._missing_around)

    @cached_property
    def _missing_around(self) -> Floats:
        missing = (~self.known).astype(np.float32)
        share: Floats = uniform_filter(missing, window_side(self.known), mode="mirror")
        return share.clip(1e-6)

    def bad(self, error: Floats) -> Mask:
        """The filled pixels whose surroundings look wrong to the judge."""
        return ~self.known & (self.local_mean(error) > BAD)

    def blurred(self) -> float:
        """The share of the filled pixels whose surroundings lost over half of the true texture."""
        true, kept = (self.local_mean(_gradient(image)) for image in (self.truth, self.filled))
        return float(((true > TEXTURED) & (kept < true / 2))[~self.known].mean())


def _gradient(image: Pixels) -> Floats:
    return np.asarray(np.hypot(*np.gradient(image.mean(axis=2, dtype=np.float32))))


def blind_crops(known: Mask) -> list[panocrop.Crop]:
    """The best crops that can be had without a prediction, from the least fill to the most."""
    nothing = np.zeros((1, 1), np.float32)
    return [panocrop.best_crop(known, nothing, min_quality=1 - share) for share in FILL_BUDGETS]
