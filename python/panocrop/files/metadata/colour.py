"""Colour spaces that a file states by numbers, and the ICC profiles that say the same.

The code points (CICP) and their curves are those of ITU-T H.273.
"""

import struct
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

D65 = 0.3127, 0.3290
PRIMARIES = {
    1: (*D65, 0.64, 0.33, 0.30, 0.60, 0.15, 0.06),  # sRGB
    4: (0.310, 0.316, 0.67, 0.33, 0.21, 0.71, 0.14, 0.08),  # NTSC of 1953
    5: (*D65, 0.64, 0.33, 0.29, 0.60, 0.15, 0.06),  # PAL
    6: (*D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07),  # NTSC
    7: (*D65, 0.63, 0.34, 0.31, 0.595, 0.155, 0.07),  # SMPTE 240
    8: (0.310, 0.316, 0.681, 0.319, 0.243, 0.692, 0.145, 0.049),  # Film
    9: (*D65, 0.708, 0.292, 0.17, 0.797, 0.131, 0.046),  # BT.2020
    11: (0.314, 0.351, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # DCI-P3
    12: (*D65, 0.68, 0.32, 0.265, 0.69, 0.15, 0.06),  # Display P3
    22: (*D65, 0.63, 0.34, 0.295, 0.605, 0.155, 0.077),  # EBU 3213
}
BT709, UNSPECIFIED, LINEAR_CURVE, SRGB_CURVE, PQ, HLG = 1, 2, 8, 13, 16, 18
GAMMAS = {4: 2.2, 5: 2.8, LINEAR_CURVE: 1.0}
VIDEO_CURVES = 1, 6, 7, 11, 12, 14, 15

HDR_WHITES = {PQ: 0.5807, HLG: 0.75}
"""The samples of paper white, as shares of the full scale, by ITU-R BT.2408."""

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
        return self.cicp is not None and self.cicp[1] in HDR_WHITES

    @property
    def white(self) -> float:
        return HDR_WHITES.get(self.cicp[1], 1) if self.cicp else 1


LINEAR = Colour(gamma=1.0)
ADOBE_RGB = Colour((*D65, 0.64, 0.33, 0.21, 0.71, 0.15, 0.06), gamma=563 / 256)


def from_cicp(primaries: int, curve: int) -> Colour | None:
    """None for sRGB, which goes without saying."""
    primaries = primaries if primaries in PRIMARIES else BT709
    curve = curve if curve == 1 or 4 <= curve <= HLG else SRGB_CURVE  # The others say nothing.
    if (primaries, curve) == (BT709, SRGB_CURVE):
        return None
    return Colour(PRIMARIES[primaries], GAMMAS.get(curve), (primaries, curve))


def profile(colour: Colour, *, grey: bool) -> bytes | None:
    """The ICC profile of `colour`, or None if that is sRGB. HDR is clipped at its paper white."""
    if not colour.cicp and _is_srgb(colour):
        return None
    code, points = colour.cicp[1] if colour.cicp else SRGB_CURVE, colour.chromaticities
    curve = None if colour.gamma else light(code, np.linspace(0, 1, CURVE_POINTS))
    kind, primaries = ("gray", None) if grey else ("rgb", points[2:])
    return _made(kind, points[:2], primaries=primaries, gamma=colour.gamma, transferfunction=curve)


def srgb() -> bytes:
    return _made("srgb") or b""


def grey_as_rgb(icc: bytes) -> bytes | None:
    """An RGB profile that shows equal channels as this grey one shows one. None if it is not."""
    import imagecodecs

    ramp = np.linspace(0, 1, 4 * CURVE_POINTS, dtype=np.float32)[None]
    try:
        shown = imagecodecs.cms_transform(ramp, icc, srgb(), colorspace="gray", outcolorspace="rgb")
    except imagecodecs.CmsError:
        return None
    curve = light(SRGB_CURVE, shown[0, :, 1].clip(0, 1))
    return _made("rgb", D65, primaries=PRIMARIES[BT709][2:], transferfunction=curve)


def fits(icc: bytes, *, grey: bool) -> bool:
    """Whether this is a profile for such a picture."""
    return icc[36:40] == b"acsp" and icc[16:20] == (b"GRAY" if grey else b"RGB ")


def light(curve: int, v: NDArray[Any]) -> NDArray[np.float32]:
    """The light of samples from 0 to 1, by the curve of this code point."""
    if curve == PQ:
        root = v ** (32 / 2523)
        nits = 10_000 * ((root - 107 / 128).clip(0) / (2413 / 128 - 299 / 16 * root)) ** 6.2774
        linear = nits / 203
    elif curve == HLG:
        scene = np.where(v <= 0.5, v * v / 3, (np.exp((v - 0.55991) / 0.17883) + 0.28467) / 12)
        linear = (scene / 0.265) ** 1.2
    elif curve in VIDEO_CURVES:
        linear = np.where(v < 0.081, v / 4.5, ((v + 0.099) / 1.099) ** (1 / 0.45))
    else:
        linear = np.where(v <= 0.04045, v / 12.92, ((v + 0.055) / 1.055) ** 2.4)
    return np.asarray(linear.clip(0, 1), np.float32)


def _is_srgb(colour: Colour) -> bool:
    """A gamma of 2.2 is how many programs write sRGB."""
    return np.allclose(
        (*colour.chromaticities, colour.gamma or 2.2), (*PRIMARIES[BT709], 2.2), atol=0.002
    )


def _made(kind: str, white: tuple[float, ...] | None = None, **numbers: Any) -> bytes | None:
    import imagecodecs

    try:
        made = imagecodecs.cms_profile(kind, whitepoint=white, **numbers)
    except imagecodecs.CmsError:  # The numbers describe no colour space.
        return None
    # The header's date and platform are fixed, so that the same input gives the same bytes.
    return made[:24] + struct.pack(">6H4s4x", 2000, 1, 1, 0, 0, 0, b"acsp") + made[44:]
