"""EXIF and IPTC in TIFF files. libvips leaves the one behind and cuts the other short.

An EXIF block is itself a TIFF without a picture, so both ways are a matter of copying tags.
"""

import io
import struct
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeAlias

import tifftools
from tifftools import Datatype, Tag
from tifftools.constants import EXIFTag

from panocrop.files.atomic import scratch_beside
from panocrop.files.metadata import Metadata

Tags: TypeAlias = dict[int, dict[str, Any]]

DESCRIPTIVE = frozenset(
    {269, 270, 271, 272, 285, 305, 306, 315, 316, 18246, 18249, 33432, *range(40091, 40096)}
    | {int(Tag.EXIFIFD), int(Tag.GPSIFD)}
)
"""The tags about the photograph (title, camera, date, author, rating), not its storage."""

STORAGE_NOTES = ('{"shape"', "ImageJ=")
"""Descriptions in which a program noted the size of the array: wrong after a crop."""

GEO_KEYS = 34735

MAX_SEEKS = 30_000
"""A thousand pages' worth. Directories that point at each other would be read for ever."""


class DamagedTagsError(Exception):
    """The directories cannot be followed."""


@dataclass(frozen=True)
class Directory:
    """What the first page of a TIFF says that libvips does not."""

    exif: bytes | None = None
    premultiplied: bool = False
    georeferenced: bool = False


def read_directory(path: Path) -> Directory:
    with path.open("rb") as file:
        page = _first_page(file)
        tags = page["tags"]
        exif = io.BytesIO()
        if descriptive := _descriptive(tags):
            block = {"tags": descriptive, "bigEndian": page["bigEndian"]}
            tifftools.write_tiff([block], exif, bigtiff=False)
    return Directory(
        exif.getvalue() or None,
        premultiplied=tags.get(int(Tag.ExtraSamples), {}).get("data") == [1],
        georeferenced=GEO_KEYS in tags,
    )


def add_tags(path: Path, metadata: Metadata, width: int, height: int) -> None:
    """Rewrites the TIFF at `path` with the IPTC and the EXIF of `metadata`, for this size."""
    tags: Tags = {}
    if metadata.exif:
        with suppress(DamagedTagsError):
            tags = _descriptive(_first_page(io.BytesIO(metadata.exif))["tags"])
    if metadata.iptc:
        tags[int(Tag.RichTiffIPTC)] = {"datatype": Datatype.UNDEFINED, "data": metadata.iptc}
    if not tags:
        return
    for directory in tags.get(int(Tag.EXIFIFD), {}).get("ifds", [[]])[0]:
        for tag, side in (EXIFTag.PixelXDimension, width), (EXIFTag.PixelYDimension, height):
            directory["tags"][int(tag)] = {"datatype": Datatype.LONG, "data": [side]}
    with scratch_beside(path) as scratch:
        with path.open("rb") as old, scratch.open("r+b") as new:
            plain = tifftools.read_tiff(old)
            plain["ifds"][0]["tags"].update(tags)
            tifftools.write_tiff(plain, new)
        scratch.replace(path)


def _descriptive(tags: Tags) -> Tags:
    kept = _whole({tag: value for tag, value in tags.items() if tag in DESCRIPTIVE})
    if str(kept.get(int(Tag.ImageDescription), {}).get("data")).startswith(STORAGE_NOTES):
        del kept[int(Tag.ImageDescription)]
    return kept


def _whole(tags: Tags) -> Tags:
    """The tags whose values could be read, detached from their file."""
    kept = {}
    for tag, value in tags.items():
        if "ifds" not in value and "data" in value:
            kept[tag] = value
        elif chain := next(iter(value.get("ifds", ())), None):
            kept[tag] = {**value, "ifds": [[{"tags": _whole(chain[0]["tags"])}]]}
    return kept


def _first_page(file: io.BufferedIOBase) -> dict[str, Any]:
    try:
        page: dict[str, Any] = tifftools.read_tiff(_Bounded(file))["ifds"][0]
    except (tifftools.TifftoolsError, struct.error, LookupError, RecursionError) as error:
        raise DamagedTagsError from error
    return page


class _Bounded:
    """A file that gives up after `MAX_SEEKS`."""

    def __init__(self, file: io.BufferedIOBase) -> None:
        self.file, self.seeks = file, 0

    def __getattr__(self, name: str) -> object:
        return getattr(self.file, name)

    def seek(self, offset: int, whence: int = 0) -> int:
        self.seeks += 1
        if self.seeks > MAX_SEEKS:
            raise DamagedTagsError
        return self.file.seek(offset, whence)
