"""Refusing, from a file's header, a picture that is too large to work on."""

import os
import sys
from contextlib import suppress
from pathlib import Path

from panocrop.errors import InputError, OptionError
from panocrop.files.formats import Layout

MAX_PIXELS = 1_000_000_000

SEARCH_BYTES_PER_PIXEL, SEARCHED_PIXELS = 14, 32_000_000
"""The fill's pyramid, which is freed before the output is made."""

WORK_BYTES = 200_000_000
"""What a job takes beside that, its input and its mask, however large they are."""

WORK_BYTES_PER_PIXEL = 300
"""The same for a picture so small that this comes to less."""


def check_size(path: Path, layout: Layout, max_pixels: int) -> None:
    """Refuses a picture of more than `max_pixels`, or one whose job would not fit in memory."""
    if max_pixels < 1:
        raise OptionError(f"max_pixels is {max_pixels}; it must be 1 or more")
    size, pixels = f"{layout.width}x{layout.height}", layout.width * layout.height
    if pixels > max_pixels:
        raise InputError(
            f"{path}: {size} is more than the limit of {max_pixels:,} pixels; "
            "scale it down or raise --max-pixels"
        )
    search = SEARCH_BYTES_PER_PIXEL * min(pixels, SEARCHED_PIXELS)
    work = max(search, layout.nbytes) + min(WORK_BYTES, WORK_BYTES_PER_PIXEL * pixels)
    needed = layout.nbytes + pixels + work
    if needed > (available := available_memory()):
        raise InputError(
            f"{path}: {size} needs about {needed / 1e9:.2f} GB of memory but there is only "
            f"{available / 1e9:.2f} GB; scale it down or allow more memory"
        )


def available_memory() -> int:
    """The bytes that this process may still take: the least of what the system will tell."""
    limits = [sys.maxsize]
    if sys.platform != "win32":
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
