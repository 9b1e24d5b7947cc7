"""What a TIFF says of its own gap, other than by a declared alpha or a mask page."""

from contextlib import suppress

import numpy as np
from tifffile import TiffPage

from panocrop.arrays import Mask, Pixels
from panocrop.files.codecs.tiff.tags import NO_DATA


def no_data_value(page: TiffPage) -> float | None:
    with suppress(ValueError):
        return float(str(page.tags.valueof(NO_DATA)).replace(",", "."))
    return None


def has_data(samples: Pixels, no_data: float) -> Mask:
    with np.errstate(over="ignore"):
        value = samples.dtype.type(no_data) if samples.dtype.kind == "f" else no_data
    return np.asarray((samples != value) & (samples == samples))  # NaN differs from itself.
