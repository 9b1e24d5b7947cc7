"""Decoding a JPEG by the decoder's own report.

It paints what it cannot read grey, and only warns. So a warning is an error, unless it is of stray
bytes. Those may be padding, or the unread rest of a scan that damage has put out of step.
"""

import io
import re
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar

import pyvips

from panocrop.errors import InputError
from panocrop.files.codecs import DamagedError, libvips
from panocrop.files.codecs.jpeg import markers

T = TypeVar("T")

# Before a restart marker (0xd0 to 0xd7), they always mean a broken scan.
_STRAY_BYTES = re.compile(r"extraneous bytes before marker 0x(?!d[0-7])")


def decoded(data: bytearray, use: Callable[[pyvips.Image], T]) -> tuple[T, bool]:
    """What `use` makes of the whole picture, and whether there are stray bytes."""
    in_header, feed = markers.tidy(data), _Feed(data)
    try:
        with (
            feed,
            libvips.opened("jpeg", feed.source(), unlimited=True, fail_on="warning") as image,
        ):
            return use(image), in_header or feed.has_leftovers
    except DamagedError as error:
        if not _STRAY_BYTES.search(str(error)):
            raise
    with libvips.opened("jpeg", data, unlimited=True) as image:
        return use(image), True


def has_stray_bytes(data: bytearray) -> bool:
    """Checks a JPEG that is decoded elsewhere, unless it is of a kind that libvips cannot read."""
    with suppress(InputError):
        return decoded(data, pyvips.Image.avg)[1]
    return False


class _Feed(io.BytesIO):
    """libvips stops at the last row, before the decoder would tell of what is left of the scan.

    So the scan's end is handed over in ever smaller pieces, to see whether it is asked for.
    """

    def __init__(self, data: bytearray) -> None:
        super().__init__(data)
        self.scan_end, self.furthest = markers.scan_end(data), 0

    @property
    def has_leftovers(self) -> bool:
        return self.furthest < self.scan_end - 2  # Some encoders end on a restart marker.

    def source(self) -> pyvips.Source:
        source = pyvips.SourceCustom()
        source.on_read(self._piece)
        source.on_seek(self.seek)
        return source

    def _piece(self, wanted: int) -> bytes:
        left = self.scan_end - self.tell()
        piece = self.read(min(wanted, (left + 1) // 2) if left > 0 else wanted)
        self.furthest = max(self.furthest, self.tell())
        return piece
