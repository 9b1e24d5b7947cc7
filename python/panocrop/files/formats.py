"""The one table of the file formats: how each is recognised, what codes it, and what it holds.

`fitting` derives from it what is written, what is refused and what the notes say.
"""

import re
from dataclasses import dataclass, replace
from enum import Flag, auto
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import cast

from panocrop.errors import InputError, OutputError
from panocrop.files.codecs import Codec
from panocrop.files.metadata import exif


class Holds(Flag):
    """What a format may have a place for."""

    ALPHA = auto()
    GREY = auto()

    # Fields of `Metadata`.
    ICC = auto()
    EXIF = auto()
    XMP = auto()
    IPTC = auto()
    COMMENTS = auto()
    TEXT = auto()
    RESOLUTION = auto()
    GEOREFERENCE = auto()
    GAIN_MAP = auto()

    # Ways to state a colour space by numbers.
    PNG_COLOUR = auto()
    CODE_POINTS = auto()
    HDR = auto()
    HDR_BESIDE_ICC = auto()
    LINEAR = auto()

    BLOCKS = ICC | EXIF | XMP
    CICP = CODE_POINTS | HDR | HDR_BESIDE_ICC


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
    lossy: bool = False
    """Whether it takes a quality."""
    longest_side: int = 10_000_000
    holds: Holds = Holds.ALPHA
    needs_rgb: Holds | None = None
    """What it does not hold of a grey picture."""
    longest_block: int = 2**31 - 1
    """The bytes that EXIF, XMP, IPTC or a comment may have."""
    exif_tags: frozenset[int] | None = None
    """Those that it has a place for, if not all."""
    reading_bytes: int = 0
    writing_bytes: int = 0
    """Measured: what its codec takes beside the array, for each byte of one channel."""

    @property
    def alpha(self) -> bool:
        return Holds.ALPHA in self.holds

    @property
    def codec(self) -> Codec:
        return cast(Codec, import_module(f"panocrop.files.codecs.{self.module}"))

    @property
    def lacks(self) -> str | None:
        """What to install before it can be used, if anything."""
        if self.needs and not find_spec(self.needs):
            return f"{self.name} needs panocrop[formats]; in a clone, pip install '.[formats]'"
        return None


INTEGERS = "uint8", "uint16"
ANY_CHANNELS = Holds.GREY | Holds.ALPHA
CAPTIONS = Holds.BLOCKS | Holds.IPTC | Holds.RESOLUTION

PNG = Format(
    "PNG",
    (".png",),
    rb"\x89PNG\r\n\x1a\n",
    "png",
    dtypes=INTEGERS,
    longest_side=1_000_000,
    holds=ANY_CHANNELS | CAPTIONS | Holds.COMMENTS | Holds.TEXT | Holds.CICP | Holds.PNG_COLOUR,
)
TIFF = Format(
    "TIFF",
    (".tif", ".tiff"),
    rb"II[*+]\0|MM\0[*+]",
    "tiff",
    dtypes=(*INTEGERS, "float32"),
    holds=ANY_CHANNELS | CAPTIONS | Holds.GEOREFERENCE,
)
JPEG = Format(
    "JPEG",
    (".jpg", ".jpeg", ".jpe", ".jfif"),
    rb"\xff\xd8\xff",
    "jpeg",
    dtypes=INTEGERS,
    bits=8,
    lossy=True,
    longest_side=65_500,
    holds=Holds.GREY | CAPTIONS | Holds.COMMENTS | Holds.GAIN_MAP,
    needs_rgb=Holds.GAIN_MAP,
    longest_block=65_504,
)
WEBP = Format(
    "WebP",
    (".webp",),
    rb"RIFF....WEBP",
    "webp",
    dtypes=("uint8",),
    bits=8,
    lossy=True,
    longest_side=16_383,
    holds=Holds.ALPHA | Holds.BLOCKS,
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
    holds=Holds.ALPHA | Holds.BLOCKS | Holds.CICP,
    reading_bytes=20,
    writing_bytes=32,
)
EXR = Format(
    "OpenEXR",
    (".exr",),
    rb"v/1\x01",
    "exr",
    "OpenImageIO",
    dtypes=("float32",),
    holds=ANY_CHANNELS | Holds.EXIF | Holds.XMP | Holds.RESOLUTION | Holds.LINEAR,
    exif_tags=frozenset(exif.CREDITS.values()),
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
    lossy=True,
    holds=ANY_CHANNELS | Holds.BLOCKS | Holds.HDR,
    needs_rgb=Holds.ALPHA | Holds.ICC | Holds.HDR,
    reading_bytes=14,
    writing_bytes=54,
)
GIF = Format("GIF", (".gif",), rb"GIF8[79]a", "gif", reading_bytes=4)
HEIC = Format(
    "HEIC",
    (".heic", ".heif", ".hif"),
    rb"....ftyp(hei[cxms]|hev[cx]|m[is]f1)",
    "heic",
    "pi_heif",
    reading_bytes=10,
)
RADIANCE = Format(
    "Radiance", (".hdr",), rb"#\?(RADIANCE|RGBE)", "radiance", "OpenImageIO", reading_bytes=3
)
BMP = Format("BMP", (".bmp",), rb"BM....\0\0\0\0", "bmp", "PIL", reading_bytes=13)
PSD = Format("Photoshop", (".psd", ".psb"), rb"8BPS\0[\x01\x02]", "psd", reading_bytes=3)

TILED_TIFF = replace(TIFF, module="tiff.tiled")
"""Only another way to write a TIFF."""

FORMATS = (PNG, TIFF, JPEG, WEBP, AVIF, EXR, JXL, GIF, HEIC, RADIANCE, BMP, PSD)
WRITABLE = tuple(format for format in FORMATS if format.dtypes)

UNREADABLE = {
    "JPEG 2000": rb"\xff\x4f\xff\x51|\0\0\0\x0cjP  ",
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
    (".jp2", ".j2k", ".jpf", ".jpx", ".jxr", ".xcf", ".tga", ".dds", ".dpx"),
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
