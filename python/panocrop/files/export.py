"""Making a picture ready to publish: smaller, in sRGB, in another format, without metadata."""

from dataclasses import replace
from functools import partial
from typing import Any, Self, Unpack

import numpy as np

from panocrop.arrays import Pixels, full_scale, has_alpha
from panocrop.errors import InputError, OptionError
from panocrop.files import codecs, formats, gateway
from panocrop.files.codecs import Layout
from panocrop.files.formats import Format
from panocrop.files.metadata import Metadata, colour, exif, gpano, xmp
from panocrop.files.scaling import resized
from panocrop.notes import Kind, Note
from panocrop.values.keywords import with_keywords
from panocrop.values.options import ExportOptions, Options, settled


class Export:
    """How a result is written. By default it keeps its input's size, colours and metadata."""

    @with_keywords
    def __init__(self, **given: Unpack[ExportOptions]) -> None:
        options = settled(given)
        self.format, self.save_quality = options["format"], options["save_quality"]
        self.max_side, self.srgb, self.strip = (
            options["max_side"],
            options["srgb"],
            options["strip"],
        )
        if self.suffix and not any(self.suffix in known.suffixes for known in formats.WRITABLE):
            names = ", ".join(known.suffixes[0][1:] for known in formats.WRITABLE)
            raise OptionError(f"format is {self.format!r}; it must be one of {names}")

    @classmethod
    def of(cls, options: Options) -> Self:
        own: Any = {name: options.get(name) for name in ExportOptions.__optional_keys__}
        return cls(**own)

    @property
    def suffix(self) -> str | None:
        return None if self.format is None else "." + self.format.lower().removeprefix(".")

    def check(self, format: Format) -> None:
        """Refuses an output whose format the options contradict."""
        if self.suffix and self.suffix not in format.suffixes:
            raise OptionError(
                f"format is {self.format!r}, but the output is named as {format.name}; "
                "leave out one of them"
            )
        if self.save_quality and not format.lossy:
            names = ", ".join(known.name for known in formats.WRITABLE if known.lossy)
            raise OptionError(
                f"{format.name} is lossless and takes no --save-quality; write one of {names}"
            )

    def layout(self, layout: Layout, format: Format) -> Layout:
        """What becomes of a picture of this layout."""
        scale = min(1, (self.max_side or np.inf) / max(layout.width, layout.height))
        width, height = (max(1, round(side * scale)) for side in (layout.width, layout.height))
        dtype = "uint16" if self.srgb and layout.dtype == "float32" else layout.dtype
        converts = self.format or self.save_quality or self.srgb
        if dtype == "uint16" and converts and format.dtypes == ("uint8",):
            dtype = "uint8"
        return Layout(width, height, layout.channels, dtype)

    def applied(
        self, pixels: Pixels, metadata: Metadata, format: Format
    ) -> tuple[Pixels, Metadata, list[Note]]:
        """The picture and the metadata to write, and notes on what the change cost."""
        notes: list[Note] = []
        before = Layout.of(pixels)
        after = self.layout(before, format)
        if (after.width, after.height) != (before.width, before.height):
            pixels = _scaled_down(pixels, (after.height, after.width))
            metadata, notes = _resized(metadata, before, after)
        if self.srgb:
            if before.dtype == "float32" and (pixels > 1).any():
                notes.append(Kind.CLIPPED())
            pixels, metadata = _in_srgb(pixels, metadata)
        if self.strip:
            metadata = stripped(metadata)
        if pixels.dtype != after.dtype:
            notes.append(Kind.FEWER_BITS(format=format.name, bits=8))
            pixels = (pixels >> 8).astype(np.uint8)
        return pixels, metadata, notes


def stripped(metadata: Metadata) -> Metadata:
    """Only what `metadata` says of the colours and the samples."""
    return Metadata(metadata.icc, colour=_stated_colour(metadata), half=metadata.half)


def _stated_colour(metadata: Metadata) -> colour.Colour | None:
    adobe_rgb = not metadata.icc and exif.is_adobe_rgb(exif.parsed(metadata.exif))
    return metadata.colour or (colour.ADOBE_RGB if adobe_rgb else None)


def _scaled_down(pixels: Pixels, size: tuple[int, int]) -> Pixels:
    """Colours are weighted by their alpha, so that what is transparent does not tint the edge."""
    # Lanczos overshoots, which beside a sun in linear light would be a black ring.
    kernel = "linear" if pixels.dtype.kind == "f" else "lanczos3"
    if not has_alpha(pixels) or pixels[..., -1].min() == pixels[..., -1].max():
        return resized(pixels, size, kernel)
    return gateway.run(partial(_scale_weighted, pixels, size, kernel))


def _scale_weighted(pixels: Pixels, size: tuple[int, int], kernel: str, _: gateway.Call) -> Pixels:
    from panocrop.files.codecs import libvips

    image, full = libvips.as_image(pixels), full_scale(pixels)
    weighted = image.premultiply(max_alpha=full)
    scaled = weighted.resize(size[1] / image.width, vscale=size[0] / image.height, kernel=kernel)
    straight = scaled.unpremultiply(max_alpha=full)
    rounded = straight if pixels.dtype.kind == "f" else straight.rint().cast(image.format)
    return np.atleast_3d((rounded[-1] > 0).ifthenelse(rounded, 0).numpy())  # Blank under alpha 0.


def _resized(metadata: Metadata, before: Layout, after: Layout) -> tuple[Metadata, list[Note]]:
    if placement := gpano.read(metadata.xmp, before.width, before.height):
        packet = gpano.written(metadata.xmp, placement.resized(after.width, after.height))
        metadata = replace(metadata, xmp=packet)
    notes = [Kind.FALSE_TAGS(tags="GeoTIFF")]
    return replace(metadata, georeference=None), notes if metadata.georeference else []


def _in_srgb(pixels: Pixels, metadata: Metadata) -> tuple[Pixels, Metadata]:
    """Without a word on its colours, a picture is sRGB already; in floats, with linear light."""
    stated = _stated_colour(metadata) or (colour.LINEAR if pixels.dtype.kind == "f" else None)
    source = codecs.profile(replace(metadata, colour=stated), pixels)
    pixels, icc = gateway.run(partial(_convert, pixels, source))
    packet = metadata.xmp and xmp.changed(metadata.xmp, xmp.PHOTOSHOP, {"ICCProfile": None})
    packet = packet and xmp.changed(packet, xmp.EXIF, {"ColorSpace": exif.SRGB})
    block = metadata.exif and exif.in_srgb(metadata.exif)
    return pixels, replace(metadata, icc=icc, colour=None, exif=block, xmp=packet, half=False)


def _convert(pixels: Pixels, source: bytes | None, _: gateway.Call) -> tuple[Pixels, bytes | None]:
    """The pixels in sRGB, and its profile. Grey stays grey, and needs none."""
    from panocrop.files.codecs import libvips

    grey = pixels.shape[2] < 3
    if source:
        if not colour.fits(source, grey=grey):
            raise InputError("its ICC profile is not one for its channels; leave out --srgb")
        pixels = _grey_in_srgb(pixels, source) if grey else libvips.in_srgb(pixels, source)
    return pixels, None if grey else libvips.srgb_profile()


def _grey_in_srgb(pixels: Pixels, source: bytes) -> Pixels:
    """By a table made in floats: with integers, the colour engine loses the shadows of grey."""
    import imagecodecs

    if pixels.dtype.kind == "f":
        pixels = (np.nan_to_num(pixels).clip(0, 1) * 65535).round().astype(np.uint16)
    full = int(full_scale(pixels))
    ramp = np.linspace(0, 1, full + 1, dtype=np.float32)[None]
    srgb = imagecodecs.cms_profile("srgb")
    shown = imagecodecs.cms_transform(ramp, source, srgb, colorspace="gray", outcolorspace="rgb")
    table = (shown[0, :, 1].clip(0, 1) * full).round().astype(pixels.dtype)
    return np.dstack([table[pixels[..., 0]], pixels[..., 1:]])
