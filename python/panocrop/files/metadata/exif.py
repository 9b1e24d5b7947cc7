"""The EXIF tags that stay true of a finished picture, and cannot hold a copy of the old one."""

import io
from collections.abc import Iterable
from contextlib import suppress

from panocrop.files.metadata import ifd
from panocrop.files.metadata.ifd import Directory, Tag
from panocrop.files.metadata.prose import is_prose

DESCRIPTION, ORIENTATION, X_RESOLUTION, Y_RESOLUTION, RESOLUTION_UNIT = 270, 274, 282, 283, 296
PHOTO, GPS, INTEROP = 0x8769, 0x8825, 0xA005
COMMENT, COLOUR_SPACE, WIDTH, HEIGHT, INTEROP_INDEX = 0x9286, 0xA001, 0xA002, 0xA003, 1
PRIMARIES, GAMMA = (318, 319), 0xA500
INCH, CENTIMETRE, SRGB = 2, 3, 1

LAYOUT = ORIENTATION, X_RESOLUTION, Y_RESOLUTION, RESOLUTION_UNIT, 531
"""The tags that in a TIFF are the picture's own, and so its writer's to set."""

_PHOTO_TAGS = (
    *(0x829A, 0x829D, 0x8822, 0x8824, 0x8827, 0x882A, *range(0x8830, 0x8836)),  # Exposure
    *(0x9000, 0x9003, 0x9004, 0x9010, 0x9011, 0x9012, 0x9290, 0x9291, 0x9292),  # Version, times
    *(0x9101, *range(0x9201, 0x920B), 0x9211, *range(0x9400, 0x9406)),  # Light, surroundings
    *(COMMENT, 0xA000, COLOUR_SPACE, WIDTH, HEIGHT, 0xA004, GAMMA),
    *(0xA20B, 0xA20E, 0xA20F, 0xA210, 0xA215, 0xA217, 0xA300, 0xA301),  # Flash, sensor, source
    *(*range(0xA401, 0xA40B), 0xA40C, 0xA420, 0xA460, 0xA461),  # The camera's settings
    *range(0xA430, 0xA43D),  # Owner, lens, title, authors and their programs
)
KEPT: ifd.Wanted = {
    **dict.fromkeys((269, DESCRIPTION, 271, 272, 285, 305, 306, 315, 316, 33432)),  # Credits
    **dict.fromkeys((*LAYOUT, *PRIMARIES)),
    **dict.fromkeys((18246, 18249, *range(40091, 40096))),  # Windows's rating, title and comment
    PHOTO: {**dict.fromkeys(_PHOTO_TAGS), INTEROP: dict.fromkeys((INTEROP_INDEX, 2))},
    GPS: dict.fromkeys(range(0x20)),
}

STORAGE = frozenset({*range(254, 701), 4097, 4098, 32997, 32998, 50674, 59932, 59933})
"""Tags on how the old file was stored, which no one will miss."""

NAMES = {
    **{18246: "Rating", 18249: "RatingPercent", COMMENT: "UserComment"},
    **{PHOTO: "camera tags", GPS: "GPS tags", 0x927C: "MakerNote", 0xC4A5: "PrintIM"},
    **{0x9102: "CompressedBitsPerPixel", 0x9214: "SubjectArea", 0xA214: "SubjectLocation"},
    **{0xA302: "CFAPattern", 37724: "Photoshop layers", 42112: "GDAL metadata"},
}

SHORT_BYTES = 128
"""A value up to this size is too small for a picture. A longer one must be words."""


def parsed(block: bytes | None) -> Directory:
    """The kept tags of `block`; none if it is damaged."""
    with suppress(ValueError):
        return ifd.read(io.BytesIO(block or b""), KEPT)[0]
    return {}


def find(tags: Directory, *numbers: int) -> Tag | None:
    """The tag at the end of this path through the directories."""
    found = tags.get(numbers[0])
    return find(found, *numbers[1:]) if isinstance(found, dict) else found


def orientation(tags: Directory) -> int:
    tag = find(tags, ORIENTATION)
    return int(tag.numbers[0]) if tag and tag.numbers[0] in range(1, 9) else 1


def resolution(tags: Directory) -> tuple[tuple[float, float] | None, bool]:
    """The pixels an inch across and down, and whether they were given a centimetre."""
    unit = find(tags, RESOLUTION_UNIT) or ifd.tag(ifd.SHORT, INCH)
    factor = {INCH: 1, CENTIMETRE: 2.54}.get(int(unit.data[0]), 0)
    sides = [find(tags, number) for number in (X_RESOLUTION, Y_RESOLUTION)]
    fractions = [tag.numbers for tag in sides if tag and tag.type == ifd.RATIONAL]
    dpi = [factor * top / bottom for top, bottom, *_ in fractions if factor * top * bottom]
    return ((dpi[0], dpi[1]), factor != 1) if len(dpi) == 2 else (None, False)


def is_adobe_rgb(tags: Directory) -> bool:
    """Cameras say so by the index of the interoperability rules, and embed no profile."""
    index = find(tags, PHOTO, INTEROP, INTEROP_INDEX)
    return index is not None and index.data.startswith(b"R03")


def for_new_picture(
    block: bytes | None, width: int, height: int, dpi: tuple[float, float] | None, metric: bool
) -> tuple[bytes | None, list[str]]:
    """The EXIF of an upright picture of this size, and the names of what was left out."""
    try:
        tags, others = ifd.read(io.BytesIO(block or ifd.block({})), KEPT)
    except ValueError:
        return None, ["all of it, since it is damaged"]
    others += _remove_disguised(tags)
    if ORIENTATION in tags:
        tags[ORIENTATION] = ifd.tag(ifd.SHORT, 1)
    if isinstance(photo := tags.get(PHOTO), dict):
        photo |= {WIDTH: ifd.tag(ifd.LONG, width), HEIGHT: ifd.tag(ifd.LONG, height)}
    if dpi:
        tags[RESOLUTION_UNIT] = ifd.tag(ifd.SHORT, CENTIMETRE if metric else INCH)
        for number, side in zip((X_RESOLUTION, Y_RESOLUTION), dpi, strict=True):
            thousandths = round(1000 * side / (2.54 if metric else 1))
            tags[number] = ifd.tag(ifd.RATIONAL, min(thousandths, 2**32 - 1), 1000)
    return ifd.block(tags) if tags else None, named(others)


def in_srgb(block: bytes) -> bytes | None:
    """`block`, which has only kept tags, for the picture converted to sRGB."""
    tags = {number: found for number, found in parsed(block).items() if number not in PRIMARIES}
    if isinstance(photo := tags.get(PHOTO), dict):
        photo[COLOUR_SPACE] = ifd.tag(ifd.SHORT, SRGB)
        for number in INTEROP, GAMMA:
            photo.pop(number, None)
    return ifd.block(tags) if tags else None


def named(numbers: Iterable[int]) -> list[str]:
    """The names of those of these tags that someone may miss."""
    return [NAMES.get(n, f"tag 0x{n:04X}") for n in numbers if n not in STORAGE]


def numbers(tags: Directory) -> set[int]:
    """Those of all tags in all directories."""
    inner = (numbers(found) for found in tags.values() if isinstance(found, dict))
    return set(tags).union(*inner)


def _remove_disguised(tags: Directory) -> list[int]:
    removed = []
    for number, found in list(tags.items()):
        if isinstance(found, dict):
            removed += _remove_disguised(found)
        elif len(found.data) > SHORT_BYTES and not _is_words(found.data):
            removed.append(number)
            del tags[number]
    return removed


def _is_words(data: bytes) -> bool:
    """In UTF-8, in UTF-16, or in a character set of one byte."""
    with suppress(UnicodeDecodeError):
        if b"\0" in data.rstrip(b"\0") and not data.startswith((b"ASCII", bytes(8))):
            return is_prose(data.decode("utf-16-le").encode())
    return is_prose(data)
