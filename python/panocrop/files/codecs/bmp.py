"""BMP, which is only read. Of the libraries at hand, only Pillow takes all its kinds."""

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import numpy as np
from numpy.typing import ArrayLike
from PIL.BmpImagePlugin import BmpImageFile

from panocrop.arrays import as_picture
from panocrop.files.codecs import DamagedError, Header, Layout, Picture
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata
from panocrop.files.metadata.resolution import Resolution, Unit

FILE_HEADER_BYTES = 14

V5_HEADER = struct.Struct("<I52x4s52xII4x")
"""The fifth version's: its own length, the kind of colours, and the place of their profile."""


def read_header(path: Path) -> Header:
    with _opened(path) as image, path.open("rb") as file:
        file.seek(FILE_HEADER_BYTES)
        length, kind, start, size = V5_HEADER.unpack(file.read(124).ljust(124))
        file.seek(FILE_HEADER_BYTES + start)
        icc = file.read(size) if (length, kind) == (V5_HEADER.size, b"DEBM") else None
    across, down = image.info.get("dpi", (0, 0))
    metadata = Metadata(icc, resolution=Resolution.of(across, down, Unit.INCH))
    return Header(Layout(image.width, image.height, 4, "uint8"), metadata)


def decode(path: Path, header: Header, call: Call) -> Picture:
    with _opened(path) as image:
        match image.tile[0].args:
            case ("BGRX", *rest):  # Many programs keep an alpha in a fourth byte, undeclared.
                image._mode, image.tile = "RGBA", [image.tile[0]._replace(args=("BGRA", *rest))]
        pixels = np.array(as_picture(cast(ArrayLike, image)))
    if pixels.shape[2] == 4 and not pixels[..., 3].any():
        pixels = pixels[..., :3].copy()
    return Picture(pixels, header.metadata)


@contextmanager
def _opened(path: Path) -> Iterator[BmpImageFile]:
    try:
        with path.open("rb") as file:
            yield BmpImageFile(file)
    except (OSError, SyntaxError, ValueError) as error:
        raise DamagedError(error) from error
