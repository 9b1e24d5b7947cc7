"""Encoding a JPEG on all cores. Each band of rows is coded alone, as one restart interval.

The coder's tables are fixed, so the bands join into the very scan that it would write in one go.
"""

from dataclasses import replace
from typing import IO

from panocrop.arrays import Pixels
from panocrop.files import codecs
from panocrop.files.codecs import libvips
from panocrop.files.codecs.jpeg import markers
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata

BAND_BYTES = 1 << 21
"""Smaller bands share the work more evenly, and each costs a call."""


def write(file: IO[bytes], pixels: Pixels, icc: bytes | None, quality: int, call: Call) -> None:
    height, width, channels = pixels.shape
    is_subsampled = quality < codecs.FULL_CHROMA_FROM
    unit = 16 if is_subsampled and channels > 1 else 8  # The side of a minimum coded unit.
    units_down = min(BAND_BYTES // (unit * pixels[0].nbytes), height // unit) + 1

    def coded(rows: slice) -> bytes:
        band = libvips.encoded(
            "jpeg",
            libvips.as_image(pixels[rows]),
            Metadata(None if rows.start else icc),
            replace(call),
            Q=quality,
            subsample_mode="on" if is_subsampled else "off",
            restart_interval=units_down * -(-width // unit),
        )
        places, band = dict(markers.segments(band)), band.removesuffix(markers.END)
        if rows.start:
            restart = markers.restart(rows.start // (units_down * unit) - 1)
            return restart + band[places[markers.SCAN].stop :]
        at = places[markers.BASELINE].start + 1
        return band[:at] + len(pixels).to_bytes(2) + band[at + 2 :]

    with codecs.in_parallel(coded, pixels, call, units_down * unit * pixels[0].nbytes) as bands:
        file.writelines(bands)
    file.write(markers.END)
