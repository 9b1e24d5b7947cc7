"""From an array to a TIFF of deflated tiles, followed by ever smaller copies.

Those are pages of their own, where GDAL, libvips and zoom servers all look for them.
"""

from itertools import chain
from pathlib import Path

import numpy as np
from tifffile import FILETYPE, TiffWriter

from panocrop.arrays import Pixels
from panocrop.files import codecs
from panocrop.files.codecs import libvips
from panocrop.files.codecs.tiff import writer
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata

SIDE = 256
"""Of a tile, as viewers ask for them. The last copy fits in one."""


def encode(path: Path, pixels: Pixels, metadata: Metadata, quality: int | None, call: Call) -> None:
    unwatched = Call(call.threads, token=call.token)
    with writer.opened(path, pixels.nbytes * 4 // 3) as file:
        _write(file, pixels, metadata, call, FILETYPE.UNDEFINED)
        while max(pixels.shape[:2]) > SIDE:
            height, width = (max(1, side // 2) for side in pixels.shape[:2])
            pixels = libvips.scaled_down(
                pixels, width, height, sharp=False
            )  # Three times as quick.
            _write(file, pixels, Metadata(metadata.icc), unwatched, FILETYPE.REDUCEDIMAGE)


def _write(
    file: TiffWriter, pixels: Pixels, metadata: Metadata, call: Call, kind: FILETYPE
) -> None:
    def tile(part: Pixels) -> bytes:
        padding = (0, SIDE - part.shape[0]), (0, SIDE - part.shape[1]), (0, 0)
        return writer.deflated(np.pad(part, padding))

    def tiles(rows: slice) -> list[bytes]:
        return [tile(pixels[rows, left : left + SIDE]) for left in range(0, pixels.shape[1], SIDE)]

    with codecs.in_parallel(tiles, pixels, call, SIDE * pixels[0].nbytes) as bands:
        segments = chain.from_iterable(bands)
        writer.write_page(file, segments, pixels, metadata, tile=(SIDE, SIDE), subfiletype=kind)
