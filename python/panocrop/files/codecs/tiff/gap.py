"""What a TIFF says of its own gap, other than by a declared alpha or a mask page."""

from contextlib import suppress

import numpy as np
from tifffile import TiffPage

from panocrop.arrays import Mask, Pixels
from panocrop.files.codecs.tiff.tags import NO_DATA

SAMPLED_SIDE = 512
"""An unspecified channel is judged on about so many rows and columns."""

TOLERANCE = 0.02
"""The share of the brightest value by which blank or opaque samples may vary."""

BLANK_SHARE, OPAQUE_SHARE = 0.9, 0.8
"""How much of what an alpha hides is blank, and of what it shows is opaque. The rest is edge."""


def no_data_value(page: TiffPage) -> float | None:
    with suppress(ValueError):
        return float(str(page.tags.valueof(NO_DATA)).replace(",", "."))
    return None


def has_data(samples: Pixels, no_data: float) -> Mask:
    with np.errstate(over="ignore"):
        value = samples.dtype.type(no_data) if samples.dtype.kind == "f" else no_data
    return np.asarray((samples != value) & (samples == samples))  # NaN differs from itself.


def is_alpha(pixels: Pixels) -> bool:
    """Whether a last channel of unspecified meaning acts as alpha: it hides only a blank.

    A saved selection, or a band of infrared, is dark over real picture too.
    """
    steps = [side // SAMPLED_SIDE + 1 for side in pixels.shape[:2]]
    sample = np.nan_to_num(pixels[:: steps[0], :: steps[1]].astype(np.float32))
    colours, channel = sample[..., :-1], sample[..., -1]
    shown = channel > channel.max() / 2
    if not shown.any() or (channel[shown] >= (1 - TOLERANCE) * channel.max()).mean() < OPAQUE_SHARE:
        return False
    if shown.all():
        return bool(channel.min() == channel.max())
    hidden = colours[~shown]
    spread = np.abs(hidden - np.median(hidden, axis=0)).max(axis=1)
    return bool((spread <= TOLERANCE * np.median(colours[shown].max(axis=1))).mean() >= BLANK_SHARE)
