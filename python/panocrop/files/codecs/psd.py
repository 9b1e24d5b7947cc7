"""The merged picture of a Photoshop file, PSD or PSB, which is only read.

OpenImageIO would drop the alpha of a flattened file, and inflate every layer on opening it.
"""

import os
import struct
from dataclasses import dataclass, replace
from pathlib import Path
from typing import IO

import imagecodecs
import numpy as np

from panocrop.arrays import Pixels, contiguous, has_alpha, strips
from panocrop.errors import InputError
from panocrop.files import codecs
from panocrop.files.codecs import DamagedError, Header, Layout, Picture, extra_channel
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, photoshop
from panocrop.files.metadata.resolution import Resolution, Unit
from panocrop.notes import Kind

HEADER = struct.Struct(">4xH6xHIIHH")
"""The version, the channels, the height, the width, the bits and the colour mode."""

RESOLUTION = struct.Struct(">I4xI4x")
"""Across and down, in 65,536ths of a pixel to the inch, whichever unit is shown."""

COLOURS = {1: 1, 3: 3}
SPACES = {0: "bitmap", 2: "indexed", 4: "CMYK", 7: "multichannel", 8: "duotone", 9: "Lab"}
DTYPES = {8: "uint8", 16: "uint16", 32: "float32"}
RAW, PACKBITS = 0, 1

NOT_MERGED = "it has layers but no merged picture; flatten it, or save it as TIFF"


@dataclass(frozen=True)
class Sections:
    """What stands before the merged picture."""

    version: int
    channels: int
    stored: Layout
    resources: dict[int, bytes]
    layers: int
    """Negative if the first extra channel is the merged picture's transparency."""


def read_header(path: Path) -> Header:
    with path.open("rb") as file:
        sections = _sections(file)
    found = sections.resources
    if found.get(photoshop.VERSION, b"")[4:5] == b"\0":  # Saved without "maximize compatibility".
        raise InputError(NOT_MERGED)
    across, down = RESOLUTION.unpack(found.get(photoshop.RESOLUTION, b"").ljust(16, b"\0")[:16])
    metadata = Metadata(
        found.get(photoshop.ICC),
        found.get(photoshop.EXIF),
        found.get(photoshop.XMP),
        found.get(photoshop.IPTC),
        resolution=Resolution.of(across / 65536, down / 65536, Unit.INCH),
    )
    losses = [Kind.LEFT_OUT(what="the separate layers")] * (abs(sections.layers) > 1)
    if sections.channels > sections.stored.channels:
        losses.append(extra_channel.OTHERS_LEFT_OUT)
    return Header(sections.stored, metadata, losses=tuple(losses))


def decode(path: Path, header: Header, call: Call) -> Picture:
    with path.open("rb") as file:
        sections = _sections(file)
        if sections.stored != header.stored:
            raise InputError("changed while it was read; try again")
        pixels, _ = header.new_picture()
        _read_planes(file, sections, pixels, call)
    picture = Picture(pixels, header.metadata)
    if sections.layers and pixels[..., 0].min() == pixels[..., 0].max():
        raise InputError(NOT_MERGED)
    if has_alpha(pixels) and sections.layers < 0:
        codecs.unpremultiply(pixels, over_white=True)
    elif has_alpha(pixels) and not extra_channel.is_alpha(pixels):
        colours = contiguous(pixels[..., :-1])
        return replace(picture, pixels=colours, losses=(extra_channel.LEFT_OUT,))
    return picture


def _sections(file: IO[bytes]) -> Sections:
    """Leaves `file` at the merged picture."""
    version, channels, height, width, bits, mode = HEADER.unpack(_read(file, HEADER.size))
    if mode not in COLOURS:
        raise codecs.unusable_colour(SPACES.get(mode, "this kind of"))
    if bits not in DTYPES:
        raise codecs.unusable_samples(f"{bits}-bit")
    colours = COLOURS[mode]
    if min(width, height) < 1 or channels < colours:
        raise DamagedError("it has no pixels")
    file.seek(_number(file, 4), os.SEEK_CUR)  # A palette, or the toning of floats.
    resources = photoshop.resources(_read(file, _number(file, 4)))
    length = _number(file, 4 * version)
    end = file.tell() + length
    layers = _layer_count(file, 4 * version, end) if length else 0
    if end > file.seek(0, os.SEEK_END):
        raise DamagedError("it ends early")
    file.seek(end)
    stored = Layout(width, height, min(channels, colours + 1), DTYPES[bits])
    return Sections(version, channels, stored, resources, layers)


def _layer_count(file: IO[bytes], length_bytes: int, end: int) -> int:
    """Layers of 16 or 32 bits are in a block of their own, after a mask and perhaps a flag."""
    if _number(file, length_bytes):
        return _number(file, 2, signed=True)
    if file.tell() < end:
        file.seek(_number(file, 4), os.SEEK_CUR)
    while file.tell() + 8 + length_bytes < end:
        key, length = _read(file, 8)[4:], _number(file, length_bytes)
        if key in (b"Lr16", b"Lr32"):
            return _number(file, 2, signed=True)
        if length:
            break
    return 0


def _read_planes(file: IO[bytes], sections: Sections, pixels: Pixels, call: Call) -> None:
    """The channels follow each other, and PackBits starts anew in each row."""
    height, width, count = pixels.shape
    compression, row_bytes = _number(file, 2), width * pixels.itemsize
    if compression == PACKBITS:
        size = 2 * sections.version
        table = _read(file, size * sections.channels * height)
        lengths = np.frombuffer(table, f">u{size}").reshape(-1, height)
    elif compression == RAW:
        lengths = np.full((count, height), row_bytes)
    else:
        raise InputError("cannot read its kind of compression; save it as TIFF")
    for channel in range(count):
        plane = pixels[..., channel]
        for rows in strips(plane):
            call.report((channel + rows.start / height) / count)
            data: bytes | bytearray = _read(file, int(lengths[channel, rows].sum(dtype=np.int64)))
            try:
                if compression == PACKBITS:
                    data = imagecodecs.packbits_decode(data, out=plane[rows].nbytes)
                samples = np.frombuffer(data, plane.dtype.newbyteorder(">"))
                plane[rows] = samples.reshape(plane[rows].shape)
            except (ValueError, imagecodecs.PackbitsError) as error:
                raise DamagedError("a row has the wrong length") from error


def _number(file: IO[bytes], size: int, *, signed: bool = False) -> int:
    return int.from_bytes(_read(file, size), signed=signed)


def _read(file: IO[bytes], size: int) -> bytes:
    if file.tell() + size > os.fstat(file.fileno()).st_size:
        raise DamagedError("it ends early")
    return file.read(size)
