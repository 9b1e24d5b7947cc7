"""PNG. libvips decodes the pixels, and the rest is done here, chunk by chunk.

libvips garbles text that is not ASCII, misses what follows the pixels, drops the colour chunks,
and compresses on one core.
"""

import os
import struct
import zlib
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
from isal import isal_zlib

from panocrop.arrays import Pixels
from panocrop.files.codecs import Header, Picture, in_parallel, libvips
from panocrop.files.gateway import Call
from panocrop.files.metadata import COMMENT, Metadata, Text, colour, exif, iptc
from panocrop.files.metadata.colour import Colour
from panocrop.files.metadata.resolution import Resolution, Unit
from panocrop.notes import Kind

SIGNATURE = b"\x89PNG\r\n\x1a\n"
TEXT = b"tEXt", b"zTXt", b"iTXt"
COLOUR = b"gAMA", b"cHRM", b"sRGB", b"cICP", b"mDCV", b"cLLI"
LEFT_OUT = {b"acTL": "the animation", b"caBX": "the Content Credentials"}
LEFT_OUT |= {b"gmAP": "the HDR gain map"}
COLOUR_TYPES = {1: 0, 2: 4, 3: 2, 4: 6}
"""By the number of channels."""

XMP_KEYWORD, RAW_PROFILE = b"XML:com.adobe.xmp", b"Raw profile type "
"""ImageMagick stores other formats' blocks as text, under the second and the block's name."""

RAW_PROFILES = {b"exif": "exif", b"app1": "exif", b"xmp": "xmp", b"iptc": "iptc", b"8bim": "iptc"}
RAW_PROFILES |= {b"icc": "icc", b"icm": "icc"}

MAX_TEXT_BYTES = 1 << 26
"""Of all chunks together, once they are inflated."""

LEVEL = 2
"""Of ISA-L. zlib-ng's level 3 takes three times as long, for photographs 3 to 8% smaller."""

UP_FILTER = 2


def read_header(path: Path) -> Header:
    # The limits that `unlimited` lifts are on the size of text.
    with libvips.opened("png", path, unlimited=True) as image:
        header = libvips.header(image)
        interlaced = image.get_typeof("interlaced")
    chunks = list(_chunks(path))
    blocks, texts = {}, []
    for text in _texts(chunks):
        name = RAW_PROFILES.get(text.keyword.removeprefix(RAW_PROFILE).lower())
        with suppress(ValueError, IndexError):
            if text.keyword == XMP_KEYWORD:
                blocks["xmp"] = text.value
            elif name and text.keyword.startswith(RAW_PROFILE):  # Lines: name, length, digits.
                block = bytes.fromhex(text.value.lstrip().split(b"\n", 2)[2].decode())
                if found := iptc.unwrapped(block) if name == "iptc" else block:
                    blocks.setdefault(name, found)
            else:
                texts.append(text)
    found_once = dict(chunks)
    block = found_once.get(b"eXIf", blocks.get("exif", b"")).removeprefix(libvips.EXIF_MARK)
    metadata = replace(
        header.metadata,
        icc=header.metadata.icc or blocks.get("icc"),
        exif=block or None,
        xmp=blocks.get("xmp"),
        iptc=blocks.get("iptc"),
        comments=tuple(text for text in texts if text.keyword == COMMENT),
        text=tuple(text for text in texts if text.keyword != COMMENT),
        resolution=_resolution(found_once.get(b"pHYs", b"")),
        colour=_colour({kind: data for kind, data in chunks if kind in COLOUR}),
    )
    return replace(
        header,
        metadata=metadata,
        orientation=exif.orientation(exif.parsed(block)),
        losses=tuple(Kind.LEFT_OUT(what=LEFT_OUT[kind]) for kind in LEFT_OUT if kind in found_once),
        buffer_bytes=header.stored.nbytes if interlaced else 0,
    )


def decode(path: Path, header: Header, call: Call) -> Picture:
    with libvips.opened("png", path, unlimited=True) as image:
        return libvips.decoded(image, header, call)


def encode(path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call) -> None:
    """Each strip is deflated alone and ends on a whole byte, so that they join into one stream."""
    height, width, channels = pixels.shape

    def deflated(rows: slice) -> tuple[bytes, memoryview]:
        filtered = _filtered(pixels, rows).data
        deflater = isal_zlib.compressobj(LEVEL, wbits=-zlib.MAX_WBITS)
        ending = zlib.Z_FINISH if rows.stop == height else zlib.Z_SYNC_FLUSH
        data = deflater.compress(filtered) + deflater.flush(ending)
        start = b"" if rows.start else b"\x78\x5e"  # The header of a zlib stream.
        return _packed(b"IDAT", start + data), filtered

    layout = struct.pack(">IIBB3x", width, height, 8 * pixels.itemsize, COLOUR_TYPES[channels])
    with path.open("r+b") as file, in_parallel(deflated, pixels, call) as strips:
        file.write(SIGNATURE + _packed(b"IHDR", layout))
        file.writelines(_packed(*chunk) for chunk in _describing(metadata, pixels))
        checksum = 1
        for chunk, filtered in strips:
            file.write(chunk)
            checksum = isal_zlib.adler32(filtered, checksum)
        file.write(_packed(b"IDAT", checksum.to_bytes(4)) + _packed(b"IEND", b""))


def _filtered(pixels: Pixels, rows: slice) -> Pixels:
    """Each row's bytes less those of the row above, after the number of that filter."""
    samples = pixels[max(rows.start - 1, 0) : rows.stop]
    stored = samples.astype(pixels.dtype.newbyteorder(">"), copy=False)
    data = stored.reshape(len(samples), -1).view(np.uint8)
    filtered = np.empty((len(data), 1 + data.shape[1]), np.uint8)
    filtered[:, 0], filtered[0, 1:] = UP_FILTER, data[0]
    np.subtract(data[1:], data[:-1], out=filtered[1:, 1:])
    return filtered[1:] if rows.start else filtered


def _describing(metadata: Metadata, pixels: Pixels) -> Iterator[tuple[bytes, bytes]]:
    """The chunks that hold `metadata`."""
    stated = metadata.colour or Colour()
    yield from stated.png_chunks
    icc = metadata.icc
    if stated.cicp and not stated.png_chunks:
        yield b"cICP", bytes([*stated.cicp, 0, 1])
        icc = icc or colour.profile(stated, grey=pixels.shape[2] < 3)  # Few programs know cICP.
    if icc:
        yield b"iCCP", b"icc\0\0" + zlib.compress(icc)
    if metadata.resolution:
        across, down, unit = metadata.resolution.to(Unit.CENTIMETRE)
        scale = 1 if unit == Unit.NONE else 100
        yield b"pHYs", struct.pack(">II?", round(across * scale), round(down * scale), scale > 1)
    if metadata.exif:
        yield b"eXIf", metadata.exif
    texts = [*metadata.text, *metadata.comments]
    if metadata.xmp:
        texts.append(Text(XMP_KEYWORD, metadata.xmp, b"\0"))
    if metadata.iptc:
        digits = metadata.iptc.hex("\n", -36).encode()
        texts.append(
            Text(RAW_PROFILE + b"iptc", b"\niptc\n%8d\n%b\n" % (len(metadata.iptc), digits))
        )
    for keyword, value, language in texts:
        if language is None:
            yield b"tEXt", keyword + b"\0" + value
        else:
            yield b"iTXt", keyword + b"\0\0\0" + language + b"\0" + value


def _packed(kind: bytes, data: bytes) -> bytes:
    checksum = isal_zlib.crc32(data, isal_zlib.crc32(kind))
    return b"".join([len(data).to_bytes(4), kind, data, checksum.to_bytes(4)])


def _chunks(path: Path) -> Iterator[tuple[bytes, bytes]]:
    """The sound chunks that say something about the picture."""
    with path.open("rb") as file:
        file.seek(len(SIGNATURE))
        while len(head := file.read(8)) == 8 and head[4:] != b"IEND":
            length, kind = struct.unpack(">I4s", head)
            if kind in (*TEXT, *COLOUR, *LEFT_OUT, b"eXIf", b"pHYs") and length <= MAX_TEXT_BYTES:
                data = file.read(length)
                if file.read(4) == zlib.crc32(kind + data).to_bytes(4):
                    yield kind, data
            else:
                file.seek(length + 4, os.SEEK_CUR)


def _texts(chunks: list[tuple[bytes, bytes]]) -> Iterator[Text]:
    room = MAX_TEXT_BYTES
    for kind, data in chunks:
        keyword, _, value = data.partition(b"\0")
        language, compressed = None, kind == b"zTXt"
        with suppress(ValueError, IndexError, zlib.error):
            if kind == b"iTXt":
                compressed = bool(value[0])
                code, translation, value = value[2:].split(b"\0", 2)
                language = code + b"\0" + translation
            if compressed:
                value = zlib.decompressobj().decompress(value[kind == b"zTXt" :], room)
            if kind in TEXT and len(value) < room:
                yield Text(keyword, value, language)
            room = max(room - len(value), 1)


def _resolution(chunk: bytes) -> Resolution | None:
    across, down, per_metre = struct.unpack_from(">II?", chunk.ljust(9, b"\0"))
    if per_metre:  # Nearly always, a whole number of dots an inch was meant.
        across, down = (_in_inches(side) for side in (across, down))
    return Resolution.of(across, down, Unit.INCH if per_metre else Unit.NONE)


def _in_inches(per_metre: int) -> float:
    whole = round(per_metre * 0.0254)
    return whole if abs(whole / 0.0254 - per_metre) < 1 else per_metre * 0.0254


def _colour(chunks: dict[bytes, bytes]) -> Colour | None:
    """By the standard's order of precedence."""
    stated = Colour()
    if len(chunks.get(b"cICP", b"")) == 4:
        stated = colour.from_cicp(*chunks[b"cICP"][:2]) or stated
    elif b"sRGB" not in chunks:
        if inverse := int.from_bytes(chunks.get(b"gAMA", b"")[:4]):
            stated = replace(stated, gamma=100_000 / inverse)
        if len(chunks.get(b"cHRM", b"")) == 32:
            points = struct.unpack(">8I", chunks[b"cHRM"])
            stated = replace(stated, chromaticities=tuple(point / 100_000 for point in points))
    return replace(stated, png_chunks=tuple(chunks.items())) if chunks else None
