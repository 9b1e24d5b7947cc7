"""JPEG XL. OpenImageIO codes the pixels and the profile, and the boxes are handled here."""

import io
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import IO

import imagecodecs
import numpy as np

from panocrop.arrays import Pixels
from panocrop.files.codecs import DamagedError, Header, Layout, Picture, boxes, openimageio, profile
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata

BARE = b"\xff\x0a"
CONTAINER = boxes.packed(b"JXL ", b"\r\n\x87\n") + boxes.packed(b"ftyp", b"jxl \0\0\0\0jxl ")
RATIOS = None, (1, 1), (12, 10), (4, 3), (3, 2), (16, 9), (5, 4), (2, 1)

EFFORT = 3
"""Of 10. The usual 7 takes several times as long, for files about a tenth smaller."""

MAX_BLOCK_BYTES = 1 << 24

TINY_BYTES = 128
"""OpenImageIO rejects a smaller file, which a plain mask may well be."""


def read_header(path: Path) -> Header:
    """The library decodes a file on opening it, so the start of its header is read here."""
    with path.open("rb") as file:
        start, metadata = file.read(32), Metadata()
        if not start.startswith(BARE):
            parts = [*boxes.find(file, b"jxlc"), *(part[4:] for part in boxes.find(file, b"jxlp"))]
            start = b"".join(boxes.read(file, part[:32]) for part in parts[:32])
            block = _block(file, b"Exif")  # It starts with the length of what to skip.
            metadata = Metadata(
                exif=block and block[4 + int.from_bytes(block[:4]) :], xmp=_block(file, b"xml ")
            )
    layout, orientation = _basics(start)
    return Header(layout, metadata, orientation)


def decode(path: Path, header: Header, call: Call) -> Picture:
    if path.stat().st_size < TINY_BYTES:
        try:
            pixels = imagecodecs.jpegxl_decode(path.read_bytes(), index=0)
        except (imagecodecs.JpegxlError, RuntimeError) as error:
            raise DamagedError(error) from error
        return Picture(np.atleast_3d(pixels), header.metadata)
    with openimageio.opened(path) as reader:
        spec = reader.spec()
        pixels = openimageio.samples(reader, range(spec.nchannels), openimageio.dtype(spec))
    icc = spec.getattribute("ICCProfile")
    metadata = replace(
        header.metadata,
        icc=None if icc is None else np.asarray(icc, np.uint8).tobytes(),
        half=str(spec.format) == "half",
    )
    return Picture(pixels, metadata)


def encode(
    path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call
) -> list[str]:
    attributes: dict[str, object] = {"compression": f"jpegxl:{quality or 100}"}
    attributes |= {"jpegxl:effort": EFFORT, "jpegxl:use_boxes": 0}
    if icc := profile(metadata, pixels):
        attributes["ICCProfile"] = f"uint8[{len(icc)}]", np.frombuffer(icc, np.uint8)
    openimageio.write(path, "jxl", pixels, attributes)
    blocks = {b"Exif": metadata.exif and bytes(4) + metadata.exif, b"xml ": metadata.xmp}
    if added := b"".join(boxes.packed(kind, block) for kind, block in blocks.items() if block):
        data = path.read_bytes()
        if data.startswith(BARE):
            data = CONTAINER + boxes.packed(b"jxlc", data)
        level = next(boxes.find(io.BytesIO(data), b"jxll"), None)  # It must stay the third box.
        split = level.stop if level else len(CONTAINER)
        with path.open("wb") as file:
            file.writelines([data[:split], added, memoryview(data)[split:]])
    return []


def _block(file: IO[bytes], kind: bytes) -> bytes | None:
    """The contents of the first box of this type, which may be compressed."""
    for contents in boxes.find(file, kind):
        return boxes.read(file, contents)
    for contents in boxes.find(file, b"brob"):
        if boxes.read(file, contents[:4]) == kind:
            with suppress(imagecodecs.BrotliError):
                packed = boxes.read(file, contents[4:])
                return bytes(imagecodecs.brotli_decode(packed, out=MAX_BLOCK_BYTES))
    return None


def _basics(codestream: bytes) -> tuple[Layout, int]:
    """The layout, with the most channels that there can be, and the orientation."""
    bits = int.from_bytes(codestream[len(BARE) :], "little")

    def take(count: int) -> int:
        nonlocal bits
        bits, field = divmod(bits, 1 << count)
        return field

    def side() -> int:
        return 8 * (take(5) + 1) if small else take((9, 13, 18, 30)[take(2)]) + 1

    small = take(1)
    height, ratio = side(), RATIOS[take(3)]
    width = height * ratio[0] // ratio[1] if ratio else side()
    orientation, dtype = 1, "uint8"
    if not take(1):  # Not all fields have their defaults.
        orientation, attachments = (take(3) + 1, take(3)) if take(1) else (1, 0)
        if not attachments:  # A preview or an animation would be described before the depth.
            is_float, depth = take(1), take(2)
            deep = depth in (1, 2) or (depth == 3 and take(6) >= 8)
            dtype = "float32" if is_float else "uint16" if deep else "uint8"
    return Layout(width, height, 4, dtype), orientation
