"""Coding a JPEG on all cores.

A restart marker after each row of blocks makes the rows independent. So bands are coded as pictures
of their own and joined, to the bytes that one pass would give.
"""

from dataclasses import replace
from typing import IO

from panocrop.arrays import Pixels
from panocrop.files import codecs
from panocrop.files.codecs import libvips
from panocrop.files.codecs.jpeg import markers
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata

BAND_BYTES = 12 << 20
"""Of pixels. Each band costs a few milliseconds to start, and larger ones leave cores idle."""

RESTARTS = 8
"""The markers count up to this and begin again, so a band has a multiple of so many rows."""


def encode(file: IO[bytes], pixels: Pixels, icc: bytes | None, quality: int, call: Call) -> None:
    _, width, channels = pixels.shape
    is_halved = quality < codecs.FULL_CHROMA_FROM and channels > 1
    block = 16 if is_halved else 8
    options = {
        "Q": quality,
        "subsample_mode": "on" if is_halved else "off",
        "restart_interval": -(-width // block),
    }

    def band(rows: slice) -> bytes:
        image, is_first = libvips.as_image(pixels[rows]), rows.start == 0
        # The copy of the call keeps a band's own progress from being shown.
        coded = libvips.encoded("jpeg", image, Metadata(icc), replace(call), **options)
        places = dict(markers.segments(coded))
        scan = places[markers.SCAN].stop
        if not is_first:
            return markers.LAST_RESTART + coded[scan : -len(markers.END)]
        at = places[markers.BASELINE].start + 1  # Where the frame says its height.
        return coded[:at] + len(pixels).to_bytes(2) + coded[at + 2 : -len(markers.END)]

    least = RESTARTS * block * pixels[0].nbytes
    with codecs.in_parallel(band, pixels, call, -(-BAND_BYTES // least) * least) as bands:
        file.writelines(bands)
    file.write(markers.END)
