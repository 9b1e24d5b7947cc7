"""BMP and Radiance, which are only read, and have little but pixels."""

from pathlib import Path

from panocrop.files.codecs import Header, Layout, Picture, openimageio
from panocrop.files.gateway import Call


def read_header(path: Path) -> Header:
    with openimageio.opened(path) as reader:
        spec = reader.spec()
    layout = Layout(spec.width, spec.height, spec.nchannels, openimageio.dtype(spec))
    return Header(layout, orientation=spec.get_int_attribute("Orientation", 1))


def decode(path: Path, header: Header, call: Call) -> Picture:
    pixels, stored = header.new_picture()
    with openimageio.opened(path) as reader:
        stored[...] = openimageio.samples(reader, range(pixels.shape[2]), pixels.dtype.name)
    if pixels.shape[2] == 4 and not pixels[..., 3].any():  # A BMP's fourth byte may be padding.
        pixels = pixels[..., :3].copy()
    return Picture(pixels, header.metadata)
