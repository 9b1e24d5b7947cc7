"""TIFF's directories of tags (IFDs), of which EXIF is made.

Values stay raw, so that none is changed by decoding. Only the tags asked for are read, and only
their pointers are followed, so no file can lead the reader in a circle.
"""

import struct
from collections.abc import Mapping
from typing import IO, NamedTuple, TypeAlias

import numpy as np

ASCII, SHORT, LONG, RATIONAL, UNDEFINED = 2, 3, 4, 5, 7

UTF8 = 129
"""EXIF 3's type, which few programs know. It is read as ASCII, where they all expect UTF-8."""

NUMBERS = {1: "u1", 2: "u1", 3: "u2", 4: "u4", 5: "u4", 6: "i1", 7: "u1", 8: "i2", 9: "i4"}
NUMBERS |= {10: "i4", 11: "f4", 12: "f8", 13: "u4", 16: "u8", 18: "u8"}
"""What each type's values are made of."""

FRACTIONS = 5, 10

MAX_VALUE_BYTES = 1 << 16
"""As much as a JPEG's whole EXIF may be."""


class Tag(NamedTuple):
    type: int
    data: bytes
    """Little-endian."""

    @property
    def numbers(self) -> list[float]:
        return list(np.frombuffer(self.data, f"<{NUMBERS[self.type]}").tolist())

    @property
    def length(self) -> int:
        return len(self.data) // _size(self.type)


Directory: TypeAlias = dict[int, "Tag | Directory"]

Wanted: TypeAlias = Mapping[int, "Wanted | None"]
"""Tags by number; for a pointer, with those of its directory."""


def tag(type: int, *numbers: int) -> Tag:
    return Tag(type, np.array(numbers, f"<{NUMBERS[type]}").tobytes())


def read(file: IO[bytes], wanted: Wanted) -> tuple[Directory, list[int]]:
    """The first directory, and the numbers of the tags that were unwanted or unreadable.

    Fails with `ValueError` if there is none.
    """
    end = file.seek(0, 2)
    others: list[int] = []

    def at(offset: int, length: int) -> bytes:
        if offset + length > end:
            raise ValueError("an offset leads out of the file")
        file.seek(offset)
        return file.read(length)

    start = at(0, 4)
    if start not in (b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"):
        raise ValueError("not a TIFF structure")
    order = "<" if start.startswith(b"II") else ">"
    counter, pointer, entry = _structs(order, big=b"+" in start)

    def value(type: int, count: int, field: bytes) -> Tag:
        type = ASCII if type == UTF8 else type
        if type not in NUMBERS or not 0 < (length := count * _size(type)) <= MAX_VALUE_BYTES:
            raise ValueError("an unusable value")
        data = field[:length] if length <= len(field) else at(pointer.unpack(field)[0], length)
        if type == UNDEFINED and order == ">" and data.startswith(b"UNICODE\0"):
            return Tag(type, data[:8] + np.frombuffer(data[8:], ">u2").astype("<u2").tobytes())
        numbers = np.frombuffer(data, order + NUMBERS[type])
        return Tag(type, numbers.astype(f"<{NUMBERS[type]}").tobytes())

    def directory(offset: int, wanted: Wanted) -> Directory:
        count = min(counter.unpack(at(offset, counter.size))[0], 0xFFFF)
        entries = entry.iter_unpack(at(offset + counter.size, count * entry.size))
        tags: Directory = {}
        for number, fields in {number: fields for number, *fields in entries}.items():
            try:
                inner, found = wanted[number], value(*fields)
                tags[number] = directory(int(found.numbers[0]), inner) if inner else found
            except (KeyError, ValueError, OverflowError):
                others.append(number)
        return tags

    return directory(pointer.unpack(at(pointer.size, pointer.size))[0], wanted), others


def block(tags: Directory) -> bytes:
    """A TIFF structure with `tags` and no picture."""
    return b"II*\0\x08\0\0\0" + packed(tags, 8)


def packed(tags: Directory, offset: int, *, big: bool = False) -> bytes:
    """`tags`, then their values and directories, to stand at `offset` in a little-endian file."""
    counter, pointer, entry = _structs("<", big=big)
    entries, values = counter.pack(len(tags)), b""
    start = offset + counter.size + len(tags) * entry.size + pointer.size
    for number, found in sorted(tags.items()):
        place = start + len(values)
        if isinstance(found, dict):
            entries += entry.pack(number, LONG, 1, pointer.pack(place))
            values += packed(found, place, big=big)
        elif len(found.data) <= pointer.size:
            entries += entry.pack(number, found.type, found.length, found.data)
        else:
            entries += entry.pack(number, found.type, found.length, pointer.pack(place))
            values += found.data + bytes(len(found.data) % 2)
    return entries + pointer.pack(0) + values


def _size(type: int) -> int:
    return int(NUMBERS[type][1]) * (2 if type in FRACTIONS else 1)


def _structs(order: str, *, big: bool) -> tuple[struct.Struct, ...]:
    """The layouts of a directory's count, of an offset, and of an entry."""
    layouts = ("Q", "Q", "HHQ8s") if big else ("H", "I", "HHI4s")
    return tuple(struct.Struct(order + layout) for layout in layouts)
