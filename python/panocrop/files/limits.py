"""The guard: from a file's header, it finds a job room in memory or on disk, or refuses it."""

from dataclasses import dataclass

from panocrop.errors import InputError, OptionError
from panocrop.files import scratch
from panocrop.files.codecs import Header, Layout
from panocrop.files.formats import Format
from panocrop.files.machine import available_addresses, available_memory
from panocrop.values.options import OPTIONS

MAX_PIXELS: int = OPTIONS["max_pixels"].default

SEARCH_BYTES_PER_PIXEL, SEARCHED_PIXELS = 14, 32_000_000
"""The fill's pyramid, which is freed before the output is made."""

WORK_BYTES = 200_000_000
"""What a job takes beside that, its input and its mask, however large they are."""

WORK_BYTES_PER_PIXEL = 300
"""The same for a picture so small that this comes to less."""

SPHERE_BYTES_PER_PIXEL = 6
"""The turned views in which a sphere's poles are filled, for 8-bit samples."""

TURN_GROWTH = 0.5
"""What the corners of a turn by a few degrees add, as a share of the input and its mask."""

AMPLE_BYTES = 1_000_000_000
"""A job that needs more uses scratch files, whatever is free. Less sends smaller ones to disk."""

ARRAYS = 16
"""An array then stays in memory if it takes less than one part in so many of what the job may."""


@dataclass(frozen=True)
class Needs:
    """What makes a job take more memory than a plain crop to PNG or TIFF does."""

    output: Format | None = None
    shaped: bool = False
    sphere: bool = False
    warped: bool = False
    turned: bool = False
    copies: int = 0
    """Of the whole picture and a mask, beyond those of a plain job."""
    frame: Layout | None = None
    """Of the picture that is worked on, if that is extended."""


def check_size(header: Header, format: Format, max_pixels: int, needs: Needs) -> None:
    """Refuses a picture of more than `max_pixels`, or one whose job would not fit."""
    if max_pixels < 1:
        raise OptionError(f"max_pixels is {max_pixels}; it must be 1 or more")
    needed, codecs = needed_memory(header, format, needs), max(_codecs(header, format, needs))
    layout = needs.frame or header.layout
    _check(layout, max_pixels, needed, codecs, extended=needs.frame is not None)


def check_extension(frame: Layout, max_pixels: int, *, sphere: bool) -> None:
    """The same for the `frame` to which a picture that is in memory would be extended."""
    needed = _working(frame, Needs(sphere=sphere)) + _overhead(frame)
    _check(frame, max_pixels, needed, 0, extended=True)


def _check(layout: Layout, max_pixels: int, needed: int, codecs: int, *, extended: bool) -> None:
    size = f"{'extended to ' * extended}{layout.width}x{layout.height}{', it' * extended}"
    remedy = f"{'extend it less, ' * extended}scale it down"
    if layout.width * layout.height > max_pixels:
        raise InputError(
            f"{size} is more than the limit of {max_pixels:,} pixels; "
            f"{remedy} or raise --max-pixels"
        )
    if lack := _make_room(needed, codecs + _overhead(layout)):
        raise InputError(f"{size} needs about {lack}; {remedy} or allow more")


def _make_room(needed: int, unmovable: int) -> str | None:
    """Opens the job's scratch files if they help. Returns what is lacking, if anything."""
    memory, files = available_memory(), scratch.current()
    lack = f"{_gigabytes(needed)} of memory but only {_gigabytes(memory)} is free"
    if files and needed < available_addresses():
        if unmovable >= memory:
            return f"{_gigabytes(unmovable)} of memory but only {_gigabytes(memory)} is free"
        if (room := files.room()) >= needed > min(memory, AMPLE_BYTES):
            files.take(min(memory - unmovable, AMPLE_BYTES) // ARRAYS)
            return None
        lack += f", and {_gigabytes(room)} for scratch files in {files.folder}"
    return lack if needed > memory else None


def _gigabytes(size: int) -> str:
    return f"{size / 1e9:.2f} GB"


def needed_memory(header: Header, format: Format, needs: Needs) -> int:
    """The bytes that a job takes at the worst of its three steps, without scratch files."""
    layout, (decoder, encoder) = needs.frame or header.layout, _codecs(header, format, needs)
    reading = header.stored.nbytes + decoder
    writing = layout.nbytes + needs.shaped * _plane(layout) + encoder
    return max(reading, _working(layout, needs), writing) + _overhead(layout)


def _codecs(header: Header, format: Format, needs: Needs) -> tuple[int, int]:
    """What the decoder and the encoder take. Only memory can hold that."""
    writing_bytes = needs.output.writing_bytes if needs.output else 0
    decoder = header.buffer_bytes + format.reading_bytes * _plane(header.stored)
    return decoder, writing_bytes * _plane(needs.frame or header.layout)


def _working(layout: Layout, needs: Needs) -> int:
    pixels = layout.width * layout.height
    search = SEARCH_BYTES_PER_PIXEL * min(pixels, SEARCHED_PIXELS)
    # A shape has alpha, and is cut from a copy.
    finishing = layout.nbytes + (layout.nbytes + _plane(layout)) * needs.shaped
    if needs.warped or needs.turned:
        finishing = max(finishing, 2 * layout.nbytes)  # It is resampled from a filled copy.
    working = layout.nbytes + pixels + max(search, finishing)
    working += int(TURN_GROWTH * (layout.nbytes + pixels)) * needs.turned
    working += (layout.nbytes + pixels) * needs.copies
    return working + SPHERE_BYTES_PER_PIXEL * _plane(layout) * needs.sphere


def _plane(layout: Layout) -> int:
    return layout.nbytes // layout.channels


def _overhead(layout: Layout) -> int:
    return min(WORK_BYTES, WORK_BYTES_PER_PIXEL * layout.width * layout.height)
