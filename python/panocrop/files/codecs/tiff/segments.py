"""The strips or tiles of a TIFF's page: checking them, and getting their samples decoded."""

import math
import struct
from collections.abc import Callable
from typing import Any

import imagecodecs
import numpy as np
from tifffile import (
    COMPRESSION,
    PHOTOMETRIC,
    TIFF,
    TiffPage,
)

from panocrop.arrays import Pixels, strips
from panocrop.errors import InputError
from panocrop.files.codecs import DamagedError
from panocrop.files.gateway import Call
from panocrop.files.metadata import exif

MAX_TILE_PIXELS = 4096 * 4096
"""Of a tile that is larger than its picture."""

BATCH_BYTES = 1 << 24
"""How much of the file is read at once. More keeps the cores a little busier."""


def check(page: TiffPage) -> None:
    """tifffile would leave blank what a file lacks."""
    if page.compression not in TIFF.DECOMPRESSORS:
        name = getattr(page.compression, "name", page.compression)
        raise InputError(f"cannot read TIFF compression {name}; save it with Deflate or LZW")
    if is_planar_ycbcr(page) and (page.subsampling, page.bitspersample) != ((1, 1), 8):
        raise InputError("cannot read planes of subsampled or deep YCbCr; save it as RGB")
    if page.tilewidth * page.tilelength > max(
        MAX_TILE_PIXELS, 2 * page.imagewidth * page.imagelength
    ):
        raise DamagedError("its tiles are far larger than the picture")
    ends = [start + n for start, n in zip(page.dataoffsets, page.databytecounts, strict=True)]
    if len(ends) < math.prod(page.chunked) or max(ends) > page.parent.filehandle.size:
        raise DamagedError("part of the picture is not in the file")


def has_stray_bytes(page: TiffPage, call: Call) -> bool:
    """Refuses a JPEG strip or tile that is corrupt: tifffile's decoder passes over warnings."""
    from panocrop.files.codecs.jpeg import decoding  # Other TIFFs are spared loading libvips.

    tables, stray = (page.jpegtables or b"\xff\xd8\xff\xd9")[:-2], False
    for strip, _ in page.parent.filehandle.read_segments(
        page.dataoffsets, page.databytecounts, buffersize=BATCH_BYTES
    ):
        call.report(0)
        if isinstance(strip, bytes):
            stray |= decoding.has_stray_bytes(bytearray(tables + strip[2:]))
    return stray


def is_planar_ycbcr(page: TiffPage) -> bool:
    return page.photometric == PHOTOMETRIC.YCBCR and page.shaped[0] > 1


def _comes_as_rgb(page: TiffPage) -> bool:
    """tifffile converts YCbCr only inside JPEG, and there takes a plane of RGB for all three."""
    if page.compression == COMPRESSION.JPEG:
        return page.photometric == PHOTOMETRIC.RGB and page.shaped[0] == 3
    return page.photometric == PHOTOMETRIC.YCBCR and not is_planar_ycbcr(page)


def needs_libtiff(page: TiffPage) -> bool:
    """tifffile also misses the alpha that LERC stores as a mask."""
    return _comes_as_rgb(page) or page.compression == COMPRESSION.LERC


def is_raw(page: TiffPage) -> bool:
    """Whether its rows lie in the file as they are. Photoshop puts them all in one strip."""
    is_whole = sum(page.databytecounts) >= page.nbytes and all(page.dataoffsets)
    return page.is_final and is_whole and not page.is_tiled and not needs_libtiff(page)


def convert_ycbcr(pixels: Pixels) -> None:
    """In place, as JPEG defines it. Neither library converts planes in all its releases."""
    to_rgb = np.array([[1, 1, 1], [0, -0.344136, 1.772], [1.402, -0.714136, 0]], np.float32)
    for rows in strips(pixels):
        centred = pixels[rows, :, :3] - np.array([0, 128, 128], np.float32)
        pixels[rows, :, :3] = (centred @ to_rgb).round().clip(0, 255)


def read(page: TiffPage, place: Callable[[Pixels, int, int, int], None], call: Call) -> None:
    """Calls `place` with the samples of each strip or tile, and where they start."""

    def decoded(result: Any) -> None:
        samples, (plane, depth, top, left, _), shape = result
        if samples is None:  # A sparse file omits the tiles that are blank.
            samples = np.full(shape, page.nodata, page.dtype)
        if depth == 0:
            place(samples[0], top, left, plane)

    if needs_libtiff(page):
        page.parent.filehandle.seek(0)
        data = bytearray(page.parent.filehandle.read())
        if turn := page.tags.get(exif.ORIENTATION):  # libtiff would obey it, and only in part.
            struct.pack_into(f"{page.parent.byteorder}H", data, turn.valueoffset, 1)
        whole = imagecodecs.tiff_decode(data, asrgb=_comes_as_rgb(page))
        planar = page.shaped[0] > 1 and whole.shape[1:] == (page.imagelength, page.imagewidth)
        place(np.moveaxis(whole, 0, -1) if planar else np.atleast_3d(whole), 0, 0, 0)
        return
    if is_raw(page):
        _read_rows(page, place, call)
        return
    segments = page.segments(
        func=decoded, maxworkers=call.threads, sort=True, buffersize=BATCH_BYTES
    )
    for count, _ in enumerate(segments):
        call.report(count / len(page.dataoffsets))


def _read_rows(page: TiffPage, place: Callable[[Pixels, int, int, int], None], call: Call) -> None:
    planes, _, height, *row = page.shaped
    file, dtype = page.parent.filehandle, np.dtype(page.dtype).newbyteorder(page.parent.byteorder)
    step = max(1, BATCH_BYTES // (math.prod(row) * dtype.itemsize))
    for plane in range(planes):
        file.seek(page.dataoffsets[0] + plane * page.nbytes // planes)
        for top in range(0, height, step):
            call.report((plane + top / height) / planes)
            samples = file.read_array(dtype, min(step, height - top) * math.prod(row))
            place(samples.reshape(-1, *row), top, 0, plane)
