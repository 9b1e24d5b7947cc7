"""Refusing, from a file's header, a picture that is too large to work on."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from panocrop.errors import InputError, OptionError
from panocrop.files.codecs import Header, Layout
from panocrop.files.formats import Format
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
    """Refuses a picture of more than `max_pixels`, or one whose job would not fit in memory."""
    if max_pixels < 1:
        raise OptionError(f"max_pixels is {max_pixels}; it must be 1 or more")
    needed = needed_memory(header, format, needs)
    _check(needs.frame or header.layout, max_pixels, needed, extended=needs.frame is not None)


def check_extension(frame: Layout, max_pixels: int, *, sphere: bool) -> None:
    """The same for the `frame` to which a picture that is in memory would be extended."""
    needed = _working(frame, Needs(sphere=sphere)) + _overhead(frame)
    _check(frame, max_pixels, needed, extended=True)


def _check(layout: Layout, max_pixels: int, needed: int, *, extended: bool) -> None:
    size = f"{'extended to ' * extended}{layout.width}x{layout.height}{', it' * extended}"
    remedy = f"{'extend it less, ' * extended}scale it down"
    if layout.width * layout.height > max_pixels:
        raise InputError(
            f"{size} is more than the limit of {max_pixels:,} pixels; "
            f"{remedy} or raise --max-pixels"
        )
    if needed > (available := available_memory()):
        raise InputError(
            f"{size} needs about {needed / 1e9:.2f} GB of memory but there is only "
            f"{available / 1e9:.2f} GB; {remedy} or allow more memory"
        )


def needed_memory(header: Header, format: Format, needs: Needs) -> int:
    """The bytes that a job takes at the worst of its three steps."""
    stored, layout = header.layout, needs.frame or header.layout
    reading = stored.nbytes + header.buffer_bytes + format.reading_bytes * _plane(stored)
    planes = needs.shaped + (needs.output.writing_bytes if needs.output else 0)
    writing = layout.nbytes + planes * _plane(layout)
    return max(reading, _working(layout, needs), writing) + _overhead(layout)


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


def available_memory() -> int:
    """The bytes that this process may still take: the least of what the system will tell."""
    limits = [sys.maxsize]
    if sys.platform == "win32":
        import ctypes

        status = (ctypes.c_uint64 * 8)(64)  # MEMORYSTATUSEX: its own size, then the machine's.
        if ctypes.windll.kernel32.GlobalMemoryStatusEx(status):
            limits.append(status[1])
    else:
        import resource

        page = resource.getpagesize()
        limits.append(os.sysconf("SC_PHYS_PAGES") * page)
        limits += _numbers("/sys/fs/cgroup/memory.max")
        limits += _numbers("/sys/fs/cgroup/memory/memory.limit_in_bytes")
        address_space, _ = resource.getrlimit(resource.RLIMIT_AS)
        if address_space != resource.RLIM_INFINITY:
            limits.append(max(0, address_space - page * sum(_numbers("/proc/self/statm")[:1])))
    return min(limits)


def _numbers(path: str) -> list[int]:
    with suppress(OSError, ValueError):
        return [int(word) for word in Path(path).read_text().split()]
    return []
