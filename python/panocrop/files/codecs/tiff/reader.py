"""From a TIFF's first page to an upright array, a strip or tile at a time."""

import math
import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
from tifffile import (
    COMPRESSION,
    EXTRASAMPLE,
    PHOTOMETRIC,
    SAMPLEFORMAT,
    TiffFile,
    TiffPage,
)

from panocrop.arrays import Pixels, contiguous, full_scale, strips, zeros
from panocrop.errors import InputError
from panocrop.files import codecs
from panocrop.files.codecs import DamagedError, Header, Layout, Picture, extra_channel
from panocrop.files.codecs.tiff import gap, pages, segments, tags
from panocrop.files.gateway import Call
from panocrop.notes import Kind, Notes

COLOURS: dict[int, int] = {
    **dict.fromkeys((PHOTOMETRIC.MINISBLACK, PHOTOMETRIC.MINISWHITE, PHOTOMETRIC.MASK), 1),
    **dict.fromkeys((PHOTOMETRIC.RGB, PHOTOMETRIC.YCBCR, PHOTOMETRIC.PALETTE), 3),
}
SPACES = {5: "CMYK", 8: "Lab", 9: "Lab", 10: "Lab", 32803: "camera raw", 34892: "camera raw"}


def read_header(path: Path) -> Header:
    with _opened(path) as file:
        page = file.pages.first
        stored = _layout(page)
        segments.check(page)
        metadata, orientation, losses = tags.read(path, page)
        if page.samplesperpixel > len(_kept_samples(page)):
            losses.append(extra_channel.OTHERS_LEFT_OUT)
        pictures = pages.count_pictures(file)
        held = 0 if segments.is_raw(page) else math.prod(page.chunks)
        segment_bytes = held * np.dtype(stored.dtype).itemsize
        buffer_bytes = 2 * (stored.nbytes if segments.needs_libtiff(page) else segment_bytes)
        return Header(stored, metadata, orientation, pictures, tuple(losses), buffer_bytes)


def decode(path: Path, header: Header, call: Call) -> Picture:
    with _opened(path) as file:
        page = file.pages.first
        if _layout(page) != header.stored:
            raise InputError("changed while it was read; try again")
        stray = page.compression == COMPRESSION.JPEG and segments.has_stray_bytes(page, call)
        pixels, stored = header.new_picture()
        colours, extra, no_data = COLOURS[page.photometric], _extra(page), gap.no_data_value(page)
        mask = pages.mask_page(file)
        kept = _kept_samples(page)
        known = None if mask is None else zeros(mask.shape, np.dtype(mask.dtype))
        if mask is not None:
            mask.asarray(out=known, maxworkers=call.threads)
        # A pixel is without data only if every channel says so. In one alone it is a pure colour.
        with_data = None if no_data is None else zeros(stored.shape[:2], bool)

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

        segments.read(page, place, call)
        if segments.is_planar_ycbcr(page):
            segments.convert_ycbcr(pixels)

    losses: Notes = (Kind.STRAY_BYTES(),) * stray
    if extra == EXTRASAMPLE.ASSOCALPHA:
        codecs.unpremultiply(pixels)
    elif extra == EXTRASAMPLE.UNSPECIFIED and not extra_channel.is_alpha(pixels):
        extra, losses = None, (*losses, extra_channel.LEFT_OUT)
    statements = [statement for statement in (known, with_data) if statement is not None]
    if extra is None and not statements:
        return Picture(contiguous(pixels[..., :colours]), header.metadata, losses)
    if extra is None:
        pixels[..., -1] = full_scale(pixels)
    for statement in statements:
        for rows in strips(statement):
            np.copyto(stored[rows, :, -1], 0, where=statement[rows] == 0)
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
