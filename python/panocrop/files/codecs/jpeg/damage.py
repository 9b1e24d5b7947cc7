"""Finding damage that makes a JPEG's decoder finish early or late, of which it may say nothing."""

import re
import zlib
from contextlib import suppress

import imagecodecs
import numpy as np

from panocrop.arrays import Pixels
from panocrop.files.codecs import DamagedError
from panocrop.files.codecs.jpeg.markers import BASELINE, EXTENDED, PROGRESSIVE, SCAN, segments

_SCAN_END = re.compile(rb"\xff[^\0\xd0-\xd7\xff]")

BLOCK, SEAM_COLUMNS = 8, 512

SEAM_LEVELS = 3
"""A lower value finds fainter damage, and doubts more pictures that only have stray bytes."""

NOISE = bytes(range(0x95, 0xF5, 6))
OUT_OF_STEP = "corrupt JPEG data: it does not end where the picture does"


def check_strip(tables: bytes | None, strip: bytes) -> None:
    """Refuses a corrupt strip or tile of a TIFF, whose own decoder passes over warnings."""
    if is_out_of_step(tables[:-2] + strip[2:] if tables else strip):
        raise DamagedError(OUT_OF_STEP)


def is_out_of_step(data: bytes | bytearray) -> bool:
    """Whether the first scan's picture ends before or after its data.

    No decoder at hand tells, so this tries which bytes matter: the last ones should, and further
    ones should not.
    """

    def decoded(*parts: bytes | bytearray) -> tuple[int, bool]:
        """A checksum, and whether the last pixel has the grey that stands for missing data."""
        pixels = imagecodecs.jpeg8_decode(b"".join(parts))
        grey = 128 if pixels.itemsize == 1 else 2048
        return zlib.crc32(pixels.data), bool((pixels[-1, -1] == grey).all())

    header = dict(segments(data))
    if SCAN not in header or header.keys().isdisjoint((BASELINE, EXTENDED, PROGRESSIVE)):
        return False
    start = header[SCAN].stop
    end = found.start() if (found := _SCAN_END.search(data, start)) else len(data)
    head, scan, rest = data[:start], data[start:end].rstrip(b"\xff"), data[end:]
    with suppress(imagecodecs.Jpeg8Error):
        _, ends_grey = plain = decoded(data)
        if decoded(head, scan, NOISE, rest) != plain:
            return True
        shorter = scan.rstrip(b"\0")[: -len(NOISE)]
        return bool(shorter) and not ends_grey and decoded(head, shorter, rest) == plain
    return False


def has_seam(pixels: Pixels) -> bool:
    """Whether one row of blocks fits the next far worse than the others do."""
    columns = pixels[:, :: pixels.shape[1] // SEAM_COLUMNS + 1]
    starts = np.arange(BLOCK, len(pixels) - 1, BLOCK)
    rows = np.stack([columns[starts + offset] for offset in (-2, -1, 0, 1)]).astype(np.int16)
    above, across, below = np.abs(np.diff(rows, axis=0))
    excess = (across - np.maximum(above, below)).mean(axis=1).max(axis=1)
    excess = excess[np.ptp(rows[1:3], axis=2).any(axis=2).all(axis=0)]  # Not at a flat border.
    return bool(excess.size and excess.max() - max(np.median(excess), 0) > SEAM_LEVELS)
