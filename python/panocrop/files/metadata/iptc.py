"""IPTC records, and the Photoshop resource in which JPEG keeps them."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from panocrop.files.metadata import photoshop
from panocrop.files.metadata.prose import is_prose

KEPT = {1: range(101), 2: range(155)}
"""The datasets of the envelope and of the description. Later ones hold previews."""

SHORT_BYTES = 16
"""A value up to this size may be a number. A longer one must be words."""

HEADER = b"Photoshop 3.0\0"


class Dataset(NamedTuple):
    number: tuple[int, int]
    """Its record's, and its own."""
    value: bytes
    whole: bytes


def unwrapped(block: bytes | None) -> bytes | None:
    """The records in `block`. Other resources stay behind: they describe the uncropped picture."""
    if not block or block.startswith(b"\x1c"):
        return block or None
    return photoshop.resources(block.removeprefix(HEADER)).get(photoshop.IPTC)


def wrapped(records: bytes) -> bytes:
    """The body of a JPEG segment that holds `records`."""
    return HEADER + photoshop.packed(photoshop.IPTC, records)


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
