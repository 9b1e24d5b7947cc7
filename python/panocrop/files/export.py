"""Making a picture ready to publish: smaller, in sRGB, in another format, without metadata."""

from dataclasses import replace
from functools import partial
from math import ceil
from typing import Any, Self, Unpack

import numpy as np

from panocrop.arrays import Pixels
from panocrop.errors import OptionError
from panocrop.files import conversion, formats, gateway
from panocrop.files.codecs import Layout
from panocrop.files.formats import Format
from panocrop.files.metadata import Metadata, gpano
from panocrop.files.metadata.location import without_location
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
        self.max_side = options["max_side"]
        self.srgb, self.strip = options["srgb"], options["strip"]
        self.strip_location = options["strip_location"]
        self.tiled = options["tiled"]
        if self.suffix and not any(self.suffix in known.suffixes for known in formats.WRITABLE):
            names = ", ".join(known.suffixes[0][1:] for known in formats.WRITABLE)
            raise OptionError(f"format is {self.format!r}; it must be one of {names}")

    @classmethod
    def of(cls, options: Options) -> Self:
        own: Any = {name: options.get(name) for name in ExportOptions.__optional_keys__}
        return cls(**own)

    @property
    def suffix(self) -> str | None:
        if self.format is None:
            return formats.TIFF.suffixes[0] if self.tiled else None
        return "." + self.format.lower().removeprefix(".")

    def check(self, format: Format) -> None:
        """Refuses an output whose format the options contradict."""
        if self.tiled and format is not formats.TIFF:
            raise OptionError(f"only TIFF can be --tiled, not {format.name}; write a .tif")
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
        if self.strip_location:
            metadata, notes = without_location(metadata)
        before = Layout.of(pixels)
        after = self.layout(before, format)
        if (after.width, after.height) != (before.width, before.height):
            pixels = gateway.run(partial(_scaled_down, pixels, after))
            metadata, dropped = _resized(metadata, before, after)
            notes += dropped
        if self.srgb:
            pixels, metadata, clipped = gateway.run(partial(conversion.in_srgb, pixels, metadata))
            notes += clipped
        return pixels, metadata, notes


def _scaled_down(pixels: Pixels, size: Layout, _: gateway.Call) -> Pixels:
    from panocrop.files.codecs import libvips

    return libvips.scaled_down(pixels, size.width, size.height)


def _resized(metadata: Metadata, before: Layout, after: Layout) -> tuple[Metadata, list[Note]]:
    if placement := gpano.read(metadata.xmp, before.width, before.height):
        packet = gpano.written(metadata.xmp, placement.resized(after.width, after.height))
        metadata = replace(metadata, xmp=packet)
    if gain_map := metadata.gain_map:
        scale = after.width / before.width
        height, width = (ceil(side * scale) for side in gain_map.levels.shape[:2])
        levels = resized(gain_map.levels, (height, width), "linear")
        metadata = replace(metadata, gain_map=replace(gain_map, levels=levels))
    notes = [Kind.FALSE_TAGS(tags="GeoTIFF")]
    return replace(metadata, georeference=None), notes if metadata.georeference else []
