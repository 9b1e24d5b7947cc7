"""Whether a channel that its file does not explain is alpha."""

import numpy as np

from panocrop.arrays import Pixels
from panocrop.notes import Kind

LEFT_OUT = Kind.LEFT_OUT(what="the extra channel that is not alpha")
OTHERS_LEFT_OUT = Kind.LEFT_OUT(what="the extra channels that are not alpha")

SAMPLED_SIDE = 512
"""An unspecified channel is judged on about so many rows and columns."""

TOLERANCE = 0.02
"""The share of the brightest value by which blank or opaque samples may vary."""

BLANK_SHARE, OPAQUE_SHARE = 0.9, 0.8
"""How much of what an alpha hides is blank, and of what it shows is opaque. The rest is edge."""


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
