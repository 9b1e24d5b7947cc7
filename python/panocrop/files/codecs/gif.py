"""GIF, which is only read."""

from pathlib import Path

from panocrop.files.codecs import Header, Picture, libvips
from panocrop.files.gateway import Call


def read_header(path: Path) -> Header:
    with libvips.opened("gif", path) as image:
        return libvips.header(image)


def decode(path: Path, header: Header, call: Call) -> Picture:
    with libvips.opened("gif", path) as image:
        return libvips.decoded(image, header, call)
