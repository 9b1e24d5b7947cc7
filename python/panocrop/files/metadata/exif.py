"""The EXIF tags that stay true of a finished picture, and cannot hold a copy of the old one."""

import io
from collections.abc import Iterable
from contextlib import suppress

from panocrop.files.metadata import colour, ifd
from panocrop.files.metadata.colour import Colour
from panocrop.files.metadata.ifd import Directory, Tag
from panocrop.files.metadata.prose import is_prose
from panocrop.files.metadata.resolution import Resolution, Unit

DESCRIPTION, ORIENTATION, X_RESOLUTION, Y_RESOLUTION, RESOLUTION_UNIT = 270, 274, 282, 283, 296
PHOTO, GPS, INTEROP = 0x8769, 0x8825, 0xA005
COMMENT, COLOUR_SPACE, WIDTH, HEIGHT, INTEROP_INDEX = 0x9286, 0xA001, 0xA002, 0xA003, 1
PRIMARIES, GAMMA = (318, 319), 0xA500
SRGB, ADOBE_RGB = 1, 2

CREDITS = {"ImageDescription": DESCRIPTION, "Make": 271, "Model": 272, "DateTime": 306}
CREDITS |= {"Artist": 315, "Copyright": 33432}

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
    **dict.fromkeys((*CREDITS.values(), 269, 285, 305, 316)),  # The document, page, program, host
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


def resolution(tags: Directory) -> Resolution | None:
    unit = find(tags, RESOLUTION_UNIT) or ifd.tag(ifd.SHORT, Unit.INCH)
    sides = _fractions(tags, X_RESOLUTION) + _fractions(tags, Y_RESOLUTION)
    return Resolution.of(sides[0], sides[1], unit.data[0]) if len(sides) == 2 else None


def stated_colour(tags: Directory, *, linear: bool) -> Colour | None:
    """Cameras embed no profile. They say Adobe RGB by an index, or give its numbers."""
    space, index = find(tags, PHOTO, COLOUR_SPACE), find(tags, PHOTO, INTEROP, INTEROP_INDEX)
    code = space.numbers[0] if space else None
    points = [number for tag in PRIMARIES for number in _fractions(tags, tag)]
    if code == ADOBE_RGB or (code != SRGB and index and index.data.startswith(b"R03")):
        return colour.ADOBE_RGB
    if code == SRGB or len(points) != 8:
        return None
    return Colour(tuple(points), next(iter(_fractions(tags, PHOTO, GAMMA)), 1 if linear else None))


def for_new_picture(block: bytes, width: int, height: int) -> tuple[bytes | None, list[str]]:
    """The EXIF of an upright picture of this size, and the names of what was left out."""
    try:
        tags, others = ifd.read(io.BytesIO(block), KEPT)
    except ValueError:
        return None, ["all of it, since it is damaged"]
    others += _remove_disguised(tags)
    if ORIENTATION in tags:
        tags[ORIENTATION] = ifd.tag(ifd.SHORT, 1)
    if isinstance(photo := tags.get(PHOTO), dict):
        photo |= {WIDTH: ifd.tag(ifd.LONG, width), HEIGHT: ifd.tag(ifd.LONG, height)}
    return ifd.block(tags) if tags else None, named(others)


def with_resolution(block: bytes | None, stated: Resolution) -> bytes:
    """`block`, which has only kept tags, or a new one."""
    tags = parsed(block) | {RESOLUTION_UNIT: ifd.tag(ifd.SHORT, stated.unit)}
    for number, side in (X_RESOLUTION, stated.across), (Y_RESOLUTION, stated.down):
        tags[number] = ifd.tag(ifd.RATIONAL, round(1000 * side), 1000)
    return ifd.block(tags)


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


def _fractions(tags: Directory, *path: int) -> list[float]:
    tag = find(tags, *path)
    numbers = tag.numbers if tag and tag.type == ifd.RATIONAL else []
    return [top / bottom for top, bottom in zip(numbers[::2], numbers[1::2], strict=True) if bottom]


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
