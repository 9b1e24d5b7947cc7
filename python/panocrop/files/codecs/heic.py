"""HEIC, which is only read. The library turns the picture upright."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pi_heif

from panocrop.errors import InputError
from panocrop.files import codecs
from panocrop.files.codecs import DamagedError, Header, Layout, Picture, heif
from panocrop.files.gateway import Call
from panocrop.files.metadata import Metadata
from panocrop.notes import Kind


def read_header(path: Path) -> Header:
    with _opened(path) as file:
        info, (bands, _, depth) = file.info, file.mode.partition(";")
        metadata = Metadata(
            icc=info.get("icc_profile") or None,
            exif=(info.get("exif") or b"").removeprefix(b"Exif\0\0") or None,
            xmp=info.get("xmp") or None,
            colour=heif.stated_colour(path.read_bytes()),
        )
        attached = info.get("aux") or info.get("depth_images")
        return Header(
            Layout(file.size[0], file.size[1], len(bands), "uint16" if depth else "uint8"),
            metadata,
            pictures=len(file),
            losses=(Kind.LEFT_OUT(what="the HDR gain map, depth map or mattes"),)
            if attached
            else (),
        )


def decode(path: Path, header: Header, call: Call) -> Picture:
    with _opened(path) as file:
        pixels = np.atleast_3d(np.array(file))
        if pixels.itemsize > 1:  # They come shifted, so that white and opaque fall short of 65535.
            pixels |= pixels >> file.info["bit_depth"]
        if file.premultiplied_alpha:
            codecs.unpremultiply(pixels)
    return Picture(pixels, header.metadata)


@contextmanager
def _opened(path: Path) -> Iterator[Any]:
    try:
        with path.open("rb") as file:
            yield pi_heif.open_heif(file, convert_hdr_to_8bit=False)
    except (ValueError, EOFError, SyntaxError, RuntimeError) as error:
        cause = " ".join(str(error).split())
        if "Unsupported" in cause or "limit" in cause:
            raise InputError(f"cannot read this kind of file ({cause}); save it as TIFF") from error
        raise DamagedError(cause) from error
