"""Converting a picture's colours to sRGB."""

from dataclasses import replace
from typing import Any

import numpy as np

from panocrop.arrays import Pixels, has_alpha, zeros
from panocrop.errors import InputError
from panocrop.files import codecs
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, colour, exif, xmp
from panocrop.notes import Kind, Note

STRIP_BYTES = 1 << 24
"""The colour engine is set up anew for each, which takes as long as a megabyte does."""

TRANSFORM: dict[str, Any] = {"colorspace": "rgb", "outcolorspace": "rgb", "intent": 1}
"""The intent is relative colorimetric. A profile that has only a perceptual table gives that."""


def in_srgb(pixels: Pixels, metadata: Metadata, call: Call) -> tuple[Pixels, Metadata, list[Note]]:
    """Floats become 16-bit, and grey stays grey.

    Without a word on its colours, a picture is sRGB already; in floats, with linear light.
    """
    grey, floats = pixels.shape[2] < 3, pixels.dtype.kind == "f"
    stated = metadata.colour or (colour.LINEAR if floats else colour.Colour())
    source = (not stated.is_hdr and metadata.icc) or colour.profile(stated, grey=grey)
    colours = pixels[..., :-1] if has_alpha(pixels) else pixels
    white = stated.white * (1 if floats else np.iinfo(pixels.dtype).max)
    clips = (floats or stated.is_hdr) and np.fmax.reduce(colours, None) > white
    notes = [Kind.CLIPPED()] if clips else []
    if source or floats:
        pixels = _converted(pixels, source or colour.srgb(), call)
    packet = metadata.xmp and xmp.changed(metadata.xmp, xmp.PHOTOSHOP, {"ICCProfile": None})
    packet = packet and xmp.changed(packet, xmp.EXIF, {"ColorSpace": exif.SRGB})
    block, icc = metadata.exif and exif.in_srgb(metadata.exif), None if grey else colour.srgb()
    metadata = replace(metadata, icc=icc, colour=None, exif=block, xmp=packet, half=False)
    return pixels, metadata, notes


def _converted(pixels: Pixels, source: bytes, call: Call) -> Pixels:
    import imagecodecs

    count, target = 1 if pixels.shape[2] < 3 else 3, colour.srgb()
    if count == 1:  # As grey, the colour engine loses the shadows.
        source = colour.grey_as_rgb(source) or source
    converted = zeros(pixels.shape, np.uint16 if pixels.dtype.kind == "f" else pixels.dtype)

    def convert(rows: slice) -> None:
        strip = pixels[rows]
        if strip.dtype.kind == "f":
            strip = (np.nan_to_num(strip).clip(0, 1) * 65535).round().astype(np.uint16)
        rgb = np.ascontiguousarray(np.broadcast_to(strip[..., :count], (*strip.shape[:2], 3)))
        shown = imagecodecs.cms_transform(rgb, source, target, **TRANSFORM)
        converted[rows, :, :count] = shown[..., :count]
        converted[rows, :, count:] = strip[..., count:]

    try:
        with codecs.in_parallel(convert, pixels, call, STRIP_BYTES) as strips:
            list(strips)
    except imagecodecs.CmsError as error:
        raise InputError(
            "its ICC profile is damaged, or not one for its channels; leave out --srgb"
        ) from error
    return converted
