"""The file formats: how each is recognised, what codes it, and what it can hold."""

import re
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from panocrop.errors import InputError, OutputError
from panocrop.files.codecs import Codec, Layout

SAMPLE_NAMES = {"uint8": "8-bit", "uint16": "16-bit", "float32": "float"}


@dataclass(frozen=True)
class Format:
    name: str
    suffixes: tuple[str, ...]
    signature: bytes
    """A regular expression for the first bytes of a file."""
    module: str
    """Its reader and writer, in `codecs`."""
    needs: str | None = None
    """The library of the `formats` extra that the module imports."""
    dtypes: tuple[str, ...] = ()
    """The samples that it takes; none if it is only read."""
    bits: int = 32
    """How many bits of a sample it keeps."""
    colour_only: tuple[int, ...] = ()
    """The numbers of channels with which grey must be stored as RGB."""
    alpha: bool = True
    lossy: bool = False
    """Whether it takes a quality."""
    longest_side: int = 10_000_000
    holds: tuple[str, ...] = ()
    """The fields of `Metadata` that it has a place for, and `cicp` if it has one for that."""
    reading_bytes: int = 0
    writing_bytes: int = 0
    """Measured: what its codec takes beside the array, for each byte of one channel."""

    @property
    def codec(self) -> Codec:
        return cast(Codec, import_module(f"panocrop.files.codecs.{self.module}"))

    @property
    def lacks(self) -> str | None:
        """What to install before it can be used, if anything."""
        if self.needs and not find_spec(self.needs):
            return f"{self.name} needs panocrop[formats]; in a clone, pip install '.[formats]'"
        return None


INTEGERS, BLOCKS = ("uint8", "uint16"), ("icc", "exif", "xmp")

PNG = Format(
    "PNG",
    (".png",),
    rb"\x89PNG\r\n\x1a\n",
    "png",
    dtypes=INTEGERS,
    longest_side=1_000_000,
    holds=(*BLOCKS, "iptc", "text", "dpi", "cicp"),
)
TIFF = Format(
    "TIFF",
    (".tif", ".tiff"),
    rb"II[*+]\0|MM\0[*+]",
    "tiff",
    dtypes=(*INTEGERS, "float32"),
    holds=(*BLOCKS, "iptc", "dpi", "georeference"),
)
JPEG = Format(
    "JPEG",
    (".jpg", ".jpeg", ".jpe", ".jfif"),
    rb"\xff\xd8\xff",
    "jpeg",
    dtypes=INTEGERS,
    bits=8,
    alpha=False,
    lossy=True,
    longest_side=65_500,
    holds=(*BLOCKS, "iptc", "text", "dpi"),
    writing_bytes=3,
)
WEBP = Format(
    "WebP",
    (".webp",),
    rb"RIFF....WEBP",
    "webp",
    dtypes=("uint8",),
    colour_only=(1, 2),
    lossy=True,
    longest_side=16_383,
    holds=BLOCKS,
    reading_bytes=16,
    writing_bytes=27,
)
AVIF = Format(
    "AVIF",
    (".avif",),
    rb"....ftyp(.{4}){0,8}avi[fs]",
    "avif",
    dtypes=INTEGERS,
    bits=12,
    lossy=True,
    longest_side=16_384,
    holds=(*BLOCKS, "cicp"),
    reading_bytes=20,
    writing_bytes=54,
)
GIF = Format("GIF", (".gif",), rb"GIF8[79]a", "gif", reading_bytes=4)
EXR = Format(
    "OpenEXR",
    (".exr",),
    rb"v/1\x01",
    "exr",
    "OpenImageIO",
    dtypes=("float32",),
    holds=("exif", "xmp"),
    reading_bytes=5,
    writing_bytes=6,
)
JXL = Format(
    "JPEG XL",
    (".jxl",),
    rb"\xff\x0a|\0\0\0\x0cJXL ",
    "jxl",
    "OpenImageIO",
    dtypes=(*INTEGERS, "float32"),
    colour_only=(2,),
    lossy=True,
    holds=BLOCKS,
    reading_bytes=14,
    writing_bytes=54,
)
HEIC = Format(
    "HEIC",
    (".heic", ".heif", ".hif"),
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    "heic",
    "pi_heif",
    reading_bytes=10,
)
RADIANCE = Format(
    "Radiance", (".hdr",), rb"#\?(RADIANCE|RGBE)", "bitmap", "OpenImageIO", reading_bytes=3
)
BMP = Format("BMP", (".bmp",), rb"BM....\0\0\0\0", "bitmap", "OpenImageIO", reading_bytes=4)

FORMATS = (PNG, TIFF, JPEG, WEBP, AVIF, EXR, JXL, GIF, HEIC, RADIANCE, BMP)
WRITABLE = tuple(format for format in FORMATS if format.dtypes)

UNREADABLE = {
    "JPEG 2000": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
    "Photoshop": rb"8BPS",
    "GIMP": rb"gimp xcf",
    "Netpbm": rb"P[1-7Ff]\s",
    "PDF": rb"%PDF-",
}

# Raw files are TIFFs whose first page is a small preview, so only their names give them away.
CAMERA_RAW = frozenset(
    {".arw", ".cr2", ".cr3", ".crw", ".dng", ".nef", ".nrw", ".orf", ".pef", ".raf", ".rw2", ".rwl"}
    | {".3fr", ".dcr", ".erf", ".fff", ".gpr", ".iiq", ".kdc", ".mef", ".mos", ".mrw", ".raw"}
    | {".sr2", ".srf", ".srw", ".x3f"}
)

SUFFIXES = frozenset(suffix for format in FORMATS for suffix in format.suffixes).union(
    (".jp2", ".j2k", ".jpf", ".jpx", ".jxr", ".psd", ".psb", ".xcf", ".tga", ".dds", ".dpx"),
    (".ppm", ".pgm", ".pbm", ".pnm", ".pam", ".pfm", ".pcx", ".qoi", ".sgi", ".pic", ".rgbe"),
    (".fit", ".fits", ".fts", ".xisf", ".mpo", ".insp", ".apng", ".btf", ".dib"),
    CAMERA_RAW,
)
"""Those of pictures. Some cannot be read, and are listed so that a folder's are refused by name."""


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
            if format.lacks:
                raise InputError(f"{path}: {format.lacks}")
            return format
    for name, signature in UNREADABLE.items():
        if re.match(signature, start, re.DOTALL):
            raise InputError(f"{path}: cannot read {name} files; save it as TIFF")
    names = ", ".join(format.name for format in FORMATS)
    raise InputError(f"{path}: not an image in a format that can be read ({names})")


def by_suffix(path: Path) -> Format:
    """The format in which to write a file of this name."""
    for format in WRITABLE:
        if path.suffix.lower() in format.suffixes:
            if format.lacks:
                raise OutputError(f"{path}: {format.lacks}")
            return format
    suffixes = ", ".join(format.suffixes[0] for format in WRITABLE)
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
            + (", or add --srgb" if layout.dtype == "float32" != format.dtypes[-1] else "")
        )
