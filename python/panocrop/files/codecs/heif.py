"""The container that AVIF and HEIC share (ISO 23008-12), where their libraries pass over it."""

import struct
from collections.abc import Iterator

from panocrop.files.codecs import boxes
from panocrop.files.metadata import colour
from panocrop.files.metadata.colour import Colour

PROPERTIES = b"meta", b"iprp", b"ipco"


def stated_colour(data: bytes) -> Colour | None:
    """By the main picture's code points. Beside a profile, they only count if they say HDR."""
    found = {bytes(body[:4]): body[4:8] for kind, body in _main_properties(data) if kind == b"colr"}
    if len(points := found.pop(b"nclx", b"")) < 4:
        return None
    stated = colour.from_cicp(*struct.unpack(">HH", points))
    return stated if stated and (stated.is_hdr or not found) else None


def _main_properties(data: bytes) -> Iterator[tuple[bytes, memoryview]]:
    """An alpha, a thumbnail or a gain map has properties of its own, in the same list."""
    properties = [box for listed in boxes.find(data, *PROPERTIES) for box in boxes.parsed(listed)]
    main = [int.from_bytes(box[4:]) for box in boxes.find(data, b"meta", b"pitm")]
    for links in boxes.find(data, b"meta", b"iprp", b"ipma"):
        id_bytes, link_bytes, at = 4 if links[0] else 2, 1 + links[3] % 2, 8
        while at + id_bytes < len(links):
            item, start = int.from_bytes(links[at : at + id_bytes]), at + id_bytes + 1
            at = start + links[start - 1] * link_bytes
            for place in range(start, at, link_bytes) if item in main else ():
                # The top bit is a flag, and the properties are numbered from 1.
                number = int.from_bytes(links[place : place + link_bytes]) % 2 ** (
                    8 * link_bytes - 1
                )
                yield from properties[number - 1 : number]
