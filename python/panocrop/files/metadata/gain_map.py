"""A phone's HDR: a small second picture that says how much brighter each place may be shown."""

import zlib
from dataclasses import dataclass, field, replace
from typing import Any, Self

from panocrop.arrays import Pixels


@dataclass(frozen=True, eq=False)
class GainMap:
    levels: Pixels = field(repr=False)
    """Upright, 8-bit, of one channel or three. It covers the whole picture."""
    parameters: dict[str, Any]
    """What turns a level into a gain, by libvips's names."""
    icc: bytes | None = field(default=None, repr=False)
    """Of the colours in which the gain is applied, if they are not the picture's."""
    checksum: int | None = None
    """Of its picture. With any other it would be wrong, and might show what was removed."""

    def of(self, pixels: Pixels) -> Self:
        """This map, as that of `pixels`."""
        return replace(self, checksum=_checksum(pixels))

    def belongs_to(self, pixels: Pixels) -> bool:
        return self.checksum == _checksum(pixels)


def _checksum(pixels: Pixels) -> int:
    checksum = 0
    for row in pixels:
        checksum = zlib.crc32(row.tobytes(), checksum)
    return checksum
