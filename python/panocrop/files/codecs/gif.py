"""GIF, which is only read."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from panocrop.files.codecs import Header, Picture, libvips
from panocrop.files.gateway import Call
from panocrop.notes import Kind

EXTENSIONS = {"the comment": b"\xfe", "the XMP": b"\xff\x0bXMP", "the profile": b"\xff\x0bICC"}
"""How those start that libvips passes over."""


def read_header(path: Path) -> Header:
    with libvips.opened("gif", path) as image:
        header = libvips.header(image)
    found = list(_extensions(path))
    lost = (what for what, mark in EXTENSIONS.items() if any(e.startswith(mark) for e in found))
    return replace(header, losses=tuple(Kind.LEFT_OUT(what=what) for what in lost))


def decode(path: Path, header: Header, call: Call) -> Picture:
    with libvips.opened("gif", path) as image:
        return libvips.decoded(image, header, call)


def _extensions(path: Path) -> Iterator[bytes]:
    """The start of each before the first picture."""
    with path.open("rb") as file:
        flags = file.read(13)[10]
        file.read(6 << (flags & 7) if flags & 0x80 else 0)  # The palette.
        while file.read(1) == b"!":
            yield file.read(1) + (part := file.read(1)) + file.read(int.from_bytes(part))
            while file.read(int.from_bytes(file.read(1))):
                pass
