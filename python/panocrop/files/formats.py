"""The file formats: how each is recognised, and what each can hold."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from panocrop.errors import InputError, OutputError


@dataclass(frozen=True)
class Layout:
    """What a picture's array will look like."""

    width: int
    height: int
    channels: int
    dtype: str

    @property
    def nbytes(self) -> int:
        return self.width * self.height * self.channels * np.dtype(self.dtype).itemsize


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    signature: bytes
    """A regular expression for the first bytes of a file."""
    codec: str
    """The stem of libvips's operations for it."""
    saving: Mapping[str, object] = field(default_factory=dict, compare=False)
    """The options of the one that saves."""
    dtypes: tuple[str, ...] = ()
    """The samples it takes; none if it is only read."""
    alpha: bool = True
    longest_side: int = 10_000_000


# Higher levels of compression take two to five times as long, for files 5 to 15% smaller.
PNG = Format(
    "PNG",
    (".png",),
    rb"\x89PNG\r\n\x1a\n",
    "png",
    {"compression": 3, "filter": "up"},
    ("uint8", "uint16"),
    longest_side=1_000_000,
)
TIFF = Format(
    "TIFF",
    (".tif", ".tiff"),
    rb"II[*+]\0|MM\0[*+]",
    "tiff",
    {"compression": "deflate", "level": 2},
    ("uint8", "uint16", "float32"),
)
JPEG = Format(
    "JPEG",
    (".jpg", ".jpeg", ".jpe", ".jfif"),
    rb"\xff\xd8\xff",
    "jpeg",
    {"Q": 96, "subsample_mode": "off"},
    ("uint8", "uint16"),
    alpha=False,
    longest_side=65_500,
)
WEBP = Format(
    "WebP",
    (".webp",),
    rb"RIFF....WEBP",
    "webp",
    {"lossless": True, "exact": True, "effort": 0, "Q": 0},
    ("uint8",),
    longest_side=16_383,
)
AVIF = Format(
    "AVIF",
    (".avif",),
    rb"....ftyp(.{4}){0,8}avi[fs]",
    "heif",
    {"compression": "av1", "lossless": True, "effort": 0},
    ("uint8", "uint16"),
    longest_side=16_384,
)
GIF = Format("GIF", (".gif",), rb"GIF8[79]a", "gif")

FORMATS = (PNG, TIFF, JPEG, WEBP, AVIF, GIF)
SUFFIXES = frozenset(suffix for format in FORMATS for suffix in format.suffixes) | {
    ".bmp",
    ".exr",
    ".hdr",
    ".heic",
    ".heif",
    ".jp2",
    ".jxl",
}
"""Those of pictures. Some cannot be read, and are listed so that a folder's are refused by name."""

UNREADABLE = {
    "HEIC": rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    "JPEG XL": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "JPEG 2000": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
    "OpenEXR": rb"v/1\x01",
    "Radiance HDR": rb"#\?(RADIANCE|RGBE)",
    "Photoshop": rb"8BPS",
    "GIMP": rb"gimp xcf",
    "BMP": rb"BM....\0\0\0\0",
    "Netpbm": rb"P[1-7Ff]\s",
    "PDF": rb"%PDF-",
}

# Raw files are TIFFs whose first page is a small preview, so only their names give them away.
CAMERA_RAW = frozenset({".arw", ".cr2", ".cr3", ".dng", ".nef", ".orf", ".pef", ".raf", ".rw2"})

SAMPLE_NAMES = {"uint8": "8-bit", "uint16": "16-bit", "float32": "float"}


def by_content(path: Path) -> Format:
    """The format of an existing file, whatever it is called."""
    try:
        if not path.is_file():
            cause = "not a file" if path.exists() else "no such file"
            raise InputError(f"{path}: {cause}; give the path of a picture")
        with path.open("rb") as file:
            start = file.read(64)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}") from error
    if not start:
        raise InputError(f"{path}: the file is empty; copy or export it again")
    if path.suffix.lower() in CAMERA_RAW:
        raise InputError(f"{path}: cannot read camera raw files; save it as TIFF")
    for format in FORMATS:
        if re.match(format.signature, start, re.DOTALL):
            return format
    for name, signature in UNREADABLE.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{path}: cannot read {name} files; save it as TIFF")
    names = ", ".join(format.name for format in FORMATS)
    raise InputError(f"{path}: not an image in a format that can be read ({names})")


def by_suffix(path: Path) -> Format:
    """The format in which to write a file of this name."""
    writable = [format for format in FORMATS if format.dtypes]
    for format in writable:
        if path.suffix.lower() in format.suffixes:
            return format
    suffixes = ", ".join(format.suffixes[0] for format in writable)
    raise OutputError(f"{path}: the name must end in one of {suffixes}, or in / for a folder")


def check_holds(path: Path, layout: Layout, *, transparent: bool) -> None:
    """Refuses a name whose format cannot hold such a picture, and names one that can."""

    def fault(format: Format) -> str | None:
        if layout.dtype not in format.dtypes:
            return f"{SAMPLE_NAMES[layout.dtype]} samples"
        if transparent and not format.alpha:
            return "transparency"
        if max(layout.width, layout.height) > format.longest_side:
            return f"{layout.width}x{layout.height} pixels (at most {format.longest_side} a side)"
        return None

    format = by_suffix(path)
    if cause := fault(format):
        able = PNG if fault(PNG) is None else TIFF
        raise OutputError(
            f"{path}: {format.name} cannot hold {cause}; "
            f"write {able.name} ({able.suffixes[0]}) instead"
        )
