"""Colour spaces that a file states by numbers, and the ICC profiles that say the same.

The code points (CICP) and their curves are those of ITU-T H.273.
"""

import struct
from dataclasses import dataclass

import numpy as np

from panocrop.arrays import Floats

D65 = 0.3127, 0.3290
PRIMARIES = {
    1: (*D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06),  # sRGB
    5: (*D65, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06),  # PAL
    6: (*D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07),  # NTSC
    9: (*D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),  # BT.2020
    11: (0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # DCI-P3
    12: (*D65, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # Display P3
}
BT709, UNSPECIFIED, SRGB_CURVE, PQ, HLG = 1, 2, 13, 16, 18
GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
VIDEO_CURVES = 1, 6, 14, 15

CURVE_POINTS = 1024


@dataclass(frozen=True)
class Colour:
    chromaticities: tuple[float, ...] = PRIMARIES[BT709]
    """The x and y of white, red, green and blue."""
    gamma: float | None = None
    """Light is the sample to this power. Without it the curve is that of `cicp`, or sRGB's."""
    cicp: tuple[int, int] | None = None
    """The code points of the primaries and the curve."""
    png_chunks: tuple[tuple[bytes, bytes], ...] = ()
    """The type and data of the chunks that said it, if the file was a PNG."""

    @property
    def is_hdr(self) -> bool:
        return self.cicp is not None and self.cicp[1] in (PQ, HLG)


LINEAR = Colour(gamma=1.0)
ADOBE_RGB = Colour((*D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06), gamma=563 / 256)


def from_cicp(primaries: int, curve: int) -> Colour | None:
    """None for sRGB, which goes without saying."""
    if primaries in (BT709, UNSPECIFIED) and curve in (SRGB_CURVE, UNSPECIFIED):
        return None
    return Colour(PRIMARIES.get(primaries, PRIMARIES[BT709]), GAMMAS.get(curve), (primaries, curve))


def profile(colour: Colour | None, *, grey: bool) -> bytes | None:
    """The ICC profile of `colour`, or None if that is sRGB. HDR is clipped at its paper white."""
    if colour is None or (not colour.cicp and _is_srgb(colour)):
        return None
    import imagecodecs

    curve = None if colour.gamma else _curve(colour.cicp[1] if colour.cicp else SRGB_CURVE)
    try:
        made = imagecodecs.cms_profile(
            "gray" if grey else "rgb",
            whitepoint=colour.chromaticities[:2],
            primaries=colour.chromaticities[2:],
            gamma=colour.gamma,
            transferfunction=curve,
        )
    except imagecodecs.CmsError:  # The numbers describe no colour space.
        return None
    # The header's date is fixed, so that the same input gives the same bytes.
    return made[:24] + struct.pack(">6H", 2000, 1, 1, 0, 0, 0) + made[36:]


def fits(icc: bytes, *, grey: bool) -> bool:
    """Whether this is a profile for such a picture."""
    return icc[16:20] == (b"GRAY" if grey else b"RGB ")


def _is_srgb(colour: Colour) -> bool:
    """A gamma of 2.2 is how many programs write sRGB."""
    return np.allclose(
        (*colour.chromaticities, colour.gamma or 2.2), (*PRIMARIES[BT709], 2.2), atol=0.002
    )


def _curve(code: int) -> Floats:
    """The light of evenly spaced samples."""
    v = np.linspace(0, 1, CURVE_POINTS)
    if code == PQ:
        root = v ** (32 / 2523)
        nits = 10_000 * ((root - 107 / 128).clip(0) / (2413 / 128 - 299 / 16 * root)) ** 6.2774
        light = nits / 203
    elif code == HLG:
        scene = np.where(v <= 0.5, v * v / 3, (np.exp((v - 0.55991) / 0.17883) + 0.28467) / 12)
        light = (scene / 0.265) ** 1.2
    elif code in VIDEO_CURVES:
        light = np.where(v < 0.081, v / 4.5, ((v + 0.099) / 1.099) ** (1 / 0.45))
    else:
        light = np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)
    return np.asarray(light.clip(0, 1), np.float32)
