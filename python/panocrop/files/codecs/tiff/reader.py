"""From a TIFF's first page to an upright array, a strip or tile at a time."""

import math
import struct
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import imagecodecs
import numpy as np
from tifffile import (
    COMPRESSION,
    EXTRASAMPLE,
    PHOTOMETRIC,
    SAMPLEFORMAT,
    TIFF,
    TiffFile,
    TiffPage,
)

from panocrop.arrays import Pixels, full_scale
from panocrop.errors import InputError
from panocrop.files import codecs
from panocrop.files.codecs import DamagedError, Header, Layout, Picture
from panocrop.files.codecs.tiff import gap, pages, tags
from panocrop.files.gateway import Call
from panocrop.files.metadata import exif
from panocrop.notes import Kind, Notes

COLOURS: dict[int, int] = {
    **dict.fromkeys((PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MASK), 1),
    **dict.fromkeys((PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR, PHOTOMETRIC.PALETTE), 3),
}
SPACES = {5: "CMYK", 8: "Lab", 9: "Lab", 10: "Lab", 32803: "camera raw", 34892: "camera raw"}

MAX_TILE_PIXELS = 4096 * 4096
"""Of a tile that is larger than its picture."""

BATCH_BYTES = 1 << 24
"""How much of the file is read at once. More keeps the cores a little busier."""


def read_header(path: Path) -> Header:
    with _opened(path) as file:
        page = file.pages.first
        stored = _layout(page)
        _check_segments(page)
        metadata, orientation, losses = tags.read(path, page)
        if page.samplesperpixel > len(_kept_samples(page)):
            losses.append(Kind.LEFT_OUT(what="the extra channels that are not alpha"))
        pictures = pages.count_pictures(file)
        segment_bytes = math.prod(page.chunks) * np.dtype(stored.dtype).itemsize
        buffer_bytes = 2 * (stored.nbytes if _needs_libtiff(page) else segment_bytes)
        return Header(stored, metadata, orientation, pictures, tuple(losses), buffer_bytes)


def decode(path: Path, header: Header, call: Call) -> Picture:
    with _opened(path) as file:
        page = file.pages.first
        if _layout(page) != header.stored:
            raise InputError("changed while it was read; try again")
        stray = page.compression == COMPRESSION.JPEG and _has_stray_bytes(page, call)
        pixels, stored = header.new_picture()
        colours, extra, no_data = COLOURS[page.photometric], _extra(page), gap.no_data_value(page)
        mask = pages.mask_page(file)
        kept = _kept_samples(page)
        known = None if mask is None else mask.asarray(maxworkers=call.threads) != 0
        # A pixel is without data only if every channel says so. In one alone it is a pure colour.
        with_data = None if no_data is None else np.zeros(stored.shape[:2], bool)

        def place(samples: Pixels, top: int, left: int, first: int) -> None:
            samples = samples[: len(stored) - top, : stored.shape[1] - left]
            area = np.s_[top : top + samples.shape[0], left : left + samples.shape[1]]
            if with_data is not None and no_data is not None:
                for channel in np.moveaxis(samples, -1, 0)[: max(colours - first, 0)]:
                    with_data[area][gap.has_data(channel, no_data)] = True
            wanted = [number - first for number in kept if 0 <= number - first < samples.shape[2]]
            if wanted:
                some = samples if len(wanted) == samples.shape[2] else samples[..., wanted]
                values = _as_pixels(some, page, first)
                start = colours if first >= _colour_samples(page) else first
                stored[area][..., start : start + values.shape[2]] = values

        _read_segments(page, place, call)

    losses: Notes = (Kind.STRAY_BYTES(),) * stray
    if extra == EXTRASAMPLE.ASSOCALPHA:
        codecs.unpremultiply(pixels)
    elif extra == EXTRASAMPLE.UNSPECIFIED and not gap.is_alpha(pixels):
        extra, losses = None, (*losses, Kind.LEFT_OUT(what="the extra channel that is not alpha"))
    statements = [statement for statement in (known, with_data) if statement is not None]
    if extra is None and not statements:
        return Picture(np.ascontiguousarray(pixels[..., :colours]), header.metadata, losses)
    if extra is None:
        pixels[..., -1] = full_scale(pixels)
    for statement in statements:
        np.copyto(stored[..., -1], 0, where=~statement)
    return Picture(pixels, header.metadata, losses, added_alpha=extra is None)


@contextmanager
def _opened(path: Path) -> Iterator[TiffFile]:
    try:
        with path.open("rb") as handle, TiffFile(handle) as file:
            yield file
    except InputError:
        raise
    except NotImplementedError as error:
        raise InputError(f"cannot read this kind of TIFF ({error}); save it as another") from error
    except (
        ValueError,
        LookupError,
        TypeError,
        ArithmeticError,
        RuntimeError,
        struct.error,
    ) as error:
        raise DamagedError(" ".join(str(error).split())) from error


def _layout(page: TiffPage) -> Layout:
    """With a channel for alpha if the file states its gap in any way."""
    if page.photometric not in COLOURS:
        raise codecs.unusable_colour(SPACES.get(page.photometric, "this kind of"))
    colours, bits = COLOURS[page.photometric], page.bitspersample
    if colours == 1 and page.samplesperpixel > 2 + bool(_extra(page)):
        raise InputError(
            f"cannot use {page.samplesperpixel} channels of grey; save it as grey or RGB, "
            "with one alpha channel at most"
        )
    kind = page.dtype.kind if page.dtype is not None and isinstance(bits, int) else "?"
    if kind not in "buf" or bits > (32 if kind == "f" else 16):
        names = {"u": f"{bits}-bit integer", "f": f"{bits}-bit", "i": "signed", "c": "complex"}
        raise codecs.unusable_samples(names.get(kind, "these"))
    if min(page.imagewidth, page.imagelength) < 1 or page.samplesperpixel < _colour_samples(page):
        raise DamagedError("it has no pixels")
    stated = gap.no_data_value(page) is not None or pages.mask_page(page.parent) is not None
    channels = colours + (stated or _extra(page) is not None)
    return Layout(page.imagewidth, page.imagelength, channels, _dtype(page))


def _dtype(page: TiffPage) -> str:
    if page.sampleformat == SAMPLEFORMAT.IEEEFP:
        return "float32"
    return "uint8" if page.bitspersample <= 8 else "uint16"


def _colour_samples(page: TiffPage) -> int:
    return 1 if page.photometric == PHOTOMETRIC.PALETTE else COLOURS[page.photometric]


def _extras(page: TiffPage) -> list[int]:
    """The meaning of each sample after the colours. Undeclared, it is unspecified."""
    count = max(page.samplesperpixel - _colour_samples(page), 0)
    return [*page.extrasamples, *[EXTRASAMPLE.UNSPECIFIED] * count][:count]


def _extra(page: TiffPage) -> int | None:
    """That of the one that is kept: the first declared alpha, or else the first of all."""
    return max(_extras(page), key=bool, default=None)


def _kept_samples(page: TiffPage) -> list[int]:
    count, extra = _colour_samples(page), _extra(page)
    return [*range(count)] + ([] if extra is None else [count + _extras(page).index(extra)])


def _check_segments(page: TiffPage) -> None:
    """tifffile would leave blank what a file lacks."""
    if page.compression not in TIFF.DECOMPRESSORS:
        name = getattr(page.compression, "name", page.compression)
        raise InputError(f"cannot read TIFF compression {name}; save it with Deflate or LZW")
    if page.tilewidth * page.tilelength > max(
        MAX_TILE_PIXELS, 2 * page.imagewidth * page.imagelength
    ):
        raise DamagedError("its tiles are far larger than the picture")
    ends = [start + n for start, n in zip(page.dataoffsets, page.databytecounts, strict=True)]
    if len(ends) < math.prod(page.chunked) or max(ends) > page.parent.filehandle.size:
        raise DamagedError("part of the picture is not in the file")


def _has_stray_bytes(page: TiffPage, call: Call) -> bool:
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


def _comes_as_rgb(page: TiffPage) -> bool:
    """tifffile converts YCbCr only inside JPEG, and there takes each plane for three."""
    if page.compression == COMPRESSION.JPEG:
        return page.shaped[0] == 3 and COLOURS[page.photometric] == 3
    return page.photometric == PHOTOMETRIC.YCBCR


def _needs_libtiff(page: TiffPage) -> bool:
    """tifffile also misses the alpha that LERC stores as a mask."""
    return _comes_as_rgb(page) or page.compression == COMPRESSION.LERC


def _read_segments(
    page: TiffPage, place: Callable[[Pixels, int, int, int], None], call: Call
) -> None:
    """Calls `place` with the samples of each strip or tile, and where they start."""

    def decoded(result: Any) -> None:
        samples, (plane, depth, top, left, _), shape = result
        if samples is None:  # A sparse file omits the tiles that are blank.
            samples = np.full(shape, page.nodata, page.dtype)
        if depth == 0:
            place(samples[0], top, left, plane)

    if _needs_libtiff(page):
        page.parent.filehandle.seek(0)
        data = bytearray(page.parent.filehandle.read())
        if turn := page.tags.get(exif.ORIENTATION):  # libtiff would obey it, and only in part.
            struct.pack_into(f"{page.parent.byteorder}H", data, turn.valueoffset, 1)
        whole = imagecodecs.tiff_decode(data, asrgb=_comes_as_rgb(page))
        planar = page.shaped[0] > 1 and not _comes_as_rgb(page)
        place(np.moveaxis(whole, 0, -1) if planar else np.atleast_3d(whole), 0, 0, 0)
        return
    segments = page.segments(
        func=decoded, maxworkers=call.threads, sort=True, buffersize=BATCH_BYTES
    )
    for count, _ in enumerate(segments):
        call.report(count / len(page.dataoffsets))


def _as_pixels(samples: Pixels, page: TiffPage, first: int) -> Pixels:
    """The values of the channels from `first` on, with white at their type's full scale."""
    dtype, brightest = _dtype(page), 2**page.bitspersample - 1
    values = samples.astype(dtype, copy=False)
    if dtype != "float32" and brightest != (full := np.iinfo(dtype).max):
        values = (values * np.float32(full / brightest)).round().astype(dtype)
    if first == 0 and page.photometric == PHOTOMETRIC.MINISWHITE:
        return np.dstack([full_scale(values) - values[..., :1], values[..., 1:]])
    if first == 0 and page.photometric == PHOTOMETRIC.PALETTE:
        palette = np.asarray(page.colormap).T
        if dtype == "uint8" and palette.max() > 255:  # Some programs write 8 bits where 16 are due.
            palette = palette >> 8
        return np.dstack(
            [palette.astype(dtype)[samples[..., 0].astype(np.uint16)], values[..., 1:]]
        )
    return values
