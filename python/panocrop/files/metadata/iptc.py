"""IPTC records, and the Photoshop resource in which JPEG keeps them."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from panocrop.files.metadata.prose import is_prose

KEPT = {1: range(101), 2: range(155)}
"""The datasets of the envelope and of the description. Later ones hold previews."""

SHORT_BYTES = 16
"""A value up to this size may be a number. A longer one must be words."""

HEADER = b"Photoshop 3.0\0"
_RESOURCE = b"8BIM\x04\x04"


class Dataset(NamedTuple):
    number: tuple[int, int]
    """Its record's, and its own."""
    value: bytes
    whole: bytes


def unwrapped(block: bytes | None) -> bytes | None:
    """The records in `block`. Other resources stay behind: they describe the uncropped picture."""
    if not block or block.startswith(b"\x1c"):
        return block or None
    block = block.removeprefix(HEADER)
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
    return HEADER + _RESOURCE + struct.pack(">HI", 0, len(records)) + padded


def for_new_picture(records: bytes) -> tuple[bytes | None, list[str]]:
    """The records that are words about the picture, and the names of the others."""
    kept, others = [], []
    for (record, dataset), value, whole in datasets(records):
        if dataset in KEPT.get(record, ()) and (len(value) <= SHORT_BYTES or is_prose(value)):
            kept.append(whole)
        else:
            others.append(f"dataset {record}:{dataset}")
    return b"".join(kept) or None, others


def datasets(records: bytes) -> Iterator[Dataset]:
    start = 0
    while records.startswith(b"\x1c", start) and start + 5 <= len(records):
        record, dataset, length = struct.unpack_from(">BBH", records, start + 1)
        body = start + 5
        if length > 0x7FFF:  # The low bits count the bytes that hold the true length.
            body += length & 0x7FFF
            length = int.from_bytes(records[start + 5 : body])
        end = body + length
        yield Dataset((record, dataset), records[body:end], records[start:end])
        start = end


def _even(length: int) -> int:
    return length + length % 2
