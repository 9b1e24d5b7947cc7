"""Radiance, which is only read, and has little but pixels."""

from pathlib import Path

from panocrop.files.codecs import Header, Layout, Picture, openimageio
from panocrop.files.gateway import Call


def read_header(path: Path) -> Header:
    with openimageio.opened(path) as reader:
        spec = reader.spec()
    layout = Layout(spec.width, spec.height, 3, "float32")
    return Header(layout, orientation=spec.get_int_attribute("Orientation", 1))


def decode(path: Path, header: Header, call: Call) -> Picture:
    pixels, stored = header.new_picture()
    with openimageio.opened(path) as reader:
        stored[...] = openimageio.samples(reader, range(3), "float32")
    return Picture(pixels, header.metadata)
