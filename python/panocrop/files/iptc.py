"""IPTC records in and out of the Photoshop resource in which JPEG keeps them."""

import struct

_HEADER = b"Photoshop 3.0\0"
_RESOURCE = b"8BIM\x04\x04"


def unwrapped(block: bytes | None) -> bytes | None:
    """The records in `block`. Other resources stay behind: they describe the uncropped picture."""
    if not block or block.startswith(b"\x1c"):
        return block or None
    block = block.removeprefix(_HEADER)
    start = 0
    while block.startswith(b"8BIM", start) and start + 12 <= len(block):
        after_name = start + 6 + _even(1 + block[start + 6])
        length = int.from_bytes(block[after_name : after_name + 4])
        if block.startswith(_RESOURCE, start):
            return block[after_name + 4 : after_name + 4 + length]
        start = after_name + 4 + _even(length)
    return None


def wrapped(records: bytes) -> bytes:
    """The body of a JPEG segment that holds `records`."""
    padded = records.ljust(_even(len(records)), b"\0")
    return _HEADER + _RESOURCE + struct.pack(">HI", 0, len(records)) + padded


def _even(length: int) -> int:
    return length + length % 2
