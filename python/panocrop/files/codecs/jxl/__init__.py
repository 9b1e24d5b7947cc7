"""JPEG XL. OpenImageIO codes the pixels and the colours, and the boxes are handled here."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import imagecodecs
import numpy as np

from panocrop.arrays import Pixels, has_alpha
from panocrop.files import codecs
from panocrop.files.codecs import DamagedError, Header, Picture, boxes, openimageio
from panocrop.files.codecs.jxl.header import SIGNATURE, basics, with_twelve_bits
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata, colour
from panocrop.notes import Kind

CONTAINER = boxes.packed(b"JXL ", b"\r\n\x87\n") + boxes.packed(b"ftyp", b"jxl \0\0\0\0jxl ")

EFFORT = 3
"""Of 10. The usual 7 takes several times as long, for files about a tenth smaller."""

MAX_BLOCK_BYTES = 1 << 24

TINY_BYTES = 128
"""OpenImageIO rejects a smaller file, which a plain mask may well be."""


def read_header(path: Path) -> Header:
    data = _contained(path.read_bytes())
    block = _block(data, b"Exif")  # It starts with the length of what to skip.
    tags, found = block and block[4 + int.from_bytes(block[:4]) :], basics(_codestream(data))
    losses = (Kind.LEFT_OUT(what="the HDR gain map"),) * bool(boxes.find(data, b"jhgm"))
    metadata = Metadata(exif=tags, xmp=_block(data, b"xml "))
    return Header(found.layout, metadata, found.orientation, losses=losses)


def decode(path: Path, header: Header, call: Call) -> Picture:
    codestream = _codestream(_contained(path.read_bytes()))
    found, dtype = basics(codestream), header.stored.dtype
    if found.comes_linear and dtype != "float32":  # Eight linear bits would lose the shadows.
        deep = with_twelve_bits(codestream, found.depth_at) if dtype == "uint8" else None
        light = _decoded(deep) if deep else _read(path, header).pixels
        pixels = _with_srgb_curve(light, 4095 if deep else 65535, dtype)
        icc = colour.srgb() if pixels.shape[2] > 2 else None
        metadata = replace(header.metadata, icc=icc, colour=None)
        picture = Picture(pixels, metadata, (Kind.READ_AS_SRGB(),))
    elif path.stat().st_size < TINY_BYTES:
        picture = Picture(_decoded(codestream), header.metadata)
    else:
        picture = _read(path, header)
    if found.premultiplied and has_alpha(picture.pixels):
        codecs.unpremultiply(picture.pixels)
    return picture


def encode(path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call) -> None:
    attributes: dict[str, object] = {"compression": f"jpegxl:{quality or 100}"}
    attributes |= {"jpegxl:effort": EFFORT, "jpegxl:use_boxes": 0}
    if icc := metadata.icc:
        attributes["ICCProfile"] = f"uint8[{len(icc)}]", np.frombuffer(icc, np.uint8)
    if metadata.colour and metadata.colour.cicp:
        attributes["CICP"] = "int[4]", (*metadata.colour.cicp, 0, 1)
    openimageio.write(path, "jxl", pixels, attributes, call)
    blocks = {b"Exif": metadata.exif and bytes(4) + metadata.exif, b"xml ": metadata.xmp}
    if added := [boxes.packed(kind, block) for kind, block in blocks.items() if block]:
        data = _contained(path.read_bytes())
        split = len(CONTAINER) + sum(8 + len(level) for level in boxes.find(data, b"jxll"))
        codecs.store(path, [data[:split], *added, memoryview(data)[split:]])


def _read(path: Path, header: Header) -> Picture:
    with openimageio.opened(path) as reader:
        spec = reader.spec()
        pixels = openimageio.samples(reader, range(spec.nchannels), openimageio.dtype(spec))
    icc, points = spec.getattribute("ICCProfile"), spec.getattribute("CICP")
    metadata = replace(header.metadata, half=str(spec.format) == "half")
    # Where the file has code points, the library makes up a profile.
    usual_curve = colour.LINEAR_CURVE if pixels.dtype.kind == "f" else colour.SRGB_CURVE
    if points and points[1] in colour.HDR_WHITES:
        return Picture(pixels, replace(metadata, colour=colour.from_cicp(*points[:2])))
    if points and points[0] <= colour.BT709 and points[1] == usual_curve:
        return Picture(pixels, metadata)
    icc = None if icc is None else np.asarray(icc, np.uint8).tobytes()
    return Picture(pixels, replace(metadata, icc=icc))


def _decoded(codestream: bytes) -> Pixels:
    try:
        return np.atleast_3d(imagecodecs.jpegxl_decode(codestream, index=0))
    except (imagecodecs.JpegxlError, RuntimeError) as error:
        raise DamagedError(error) from error


def _with_srgb_curve(light: Pixels, white: int, dtype: str) -> Pixels:
    levels, full = np.linspace(0, 1, white + 1), np.iinfo(dtype).max
    samples = np.interp(levels, colour.light(colour.SRGB_CURVE, levels), levels)
    pixels: Pixels = (samples * full).round().astype(dtype).take(light, mode="clip")
    if has_alpha(light):
        pixels[..., -1] = (levels * full).round().astype(dtype).take(light[..., -1], mode="clip")
    return pixels


def _contained(data: bytes) -> bytes:
    return CONTAINER + boxes.packed(b"jxlc", data) if data.startswith(SIGNATURE) else data


def _codestream(data: bytes) -> bytes:
    return b"".join([*boxes.find(data, b"jxlc"), *(part[4:] for part in boxes.find(data, b"jxlp"))])


def _block(data: bytes, kind: bytes) -> bytes | None:
    """The contents of the first box of this type, which may be compressed."""
    for contents in boxes.find(data, kind):
        return bytes(contents)
    for contents in boxes.find(data, b"brob"):
        if contents[:4] == kind:
            with suppress(imagecodecs.BrotliError):
                return bytes(imagecodecs.brotli_decode(bytes(contents[4:]), out=MAX_BLOCK_BYTES))
    return None
