"""What the formats that OpenImageIO codes have in common."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import OpenImageIO as oiio

from panocrop.arrays import Pixels, has_alpha, strips
from panocrop.files.codecs import DamagedError
from panocrop.files.gateway import Call

TYPES = {"uint8": "uint8", "uint16": "uint16", "float32": "float"}
CHANNELS = {1: "Y", 2: "YA", 3: "RGB", 4: "RGBA"}

PROBE_BYTES = 1 << 16
"""More than a file system's block, so that writing as much needs new space."""


@contextmanager
def opened(path: Path) -> Iterator[Any]:
    """A reader that hands over the samples as they are stored."""
    config = oiio.ImageSpec()
    config.attribute("oiio:UnassociatedAlpha", 1)
    with _name(path, "rb") as name:
        reader = oiio.ImageInput.open(name, config)
    if reader is None:
        oiio.geterror()  # Unless it is fetched, the message is printed at exit.
        raise DamagedError("the decoder rejects it")
    try:
        yield reader
    finally:
        reader.close()


@contextmanager
def _name(path: Path, mode: str) -> Iterator[str]:
    """A name for the file that the library can take: it knows only UTF-8."""
    with path.open(mode) as file:
        name = str(path)
        yield name if name.encode(errors="ignore").decode() == name else f"/dev/fd/{file.fileno()}"


def dtype(spec: Any) -> str:
    return str(spec.format) if str(spec.format) in ("uint8", "uint16") else "float32"


def samples(reader: Any, channels: range, dtype: str) -> Pixels:
    found = reader.read_image(0, 0, channels.start, channels.stop, TYPES[dtype])
    if found is None:
        raise DamagedError(reader.geterror().strip().splitlines()[-1].rpartition(". ")[2])
    return np.asarray(found)


def write(
    path: Path,
    format: str,
    pixels: Pixels,
    attributes: Mapping[str, Any],
    call: Call,
    *,
    half: bool = False,
    prepared: Callable[[Pixels], Pixels] = np.ascontiguousarray,
) -> None:
    """An attribute whose type cannot be guessed is given as a pair of its type and its value."""
    height, width, channels = pixels.shape
    library: Any = oiio
    spec = library.ImageSpec(width, height, channels, "half" if half else TYPES[pixels.dtype.name])
    spec.channelnames = tuple(CHANNELS[channels])
    spec.alpha_channel = channels - 1 if has_alpha(pixels) else -1
    for name, value in attributes.items():
        spec.attribute(name, *value if isinstance(value, tuple) else [value])
    writer = library.ImageOutput.create(format)
    with _name(path, "r+b") as name:
        sound = writer.open(name, spec)
        try:
            for rows in strips(pixels):
                call.report(rows.start / height)
                strip = prepared(pixels[rows])
                sound = sound and writer.write_scanlines(rows.start, rows.stop, 0, strip)
        finally:
            sound, cause = writer.close() and sound, writer.geterror()
    # The library misses a failure of its last write, and never gives the system's reason.
    with path.open("r+b") as file:
        size = file.seek(0, 2)
        file.write(bytes(PROBE_BYTES))
        file.truncate(size)
    if not sound:
        raise OSError(" ".join(cause.split()))
