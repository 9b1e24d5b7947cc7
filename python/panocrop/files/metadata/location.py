"""Taking the place out of metadata that `carrying` has passed, and so has no MakerNote.

Fields for a place go, and so do the keywords that repeat one. The author's own address stays.
"""

import re
from dataclasses import replace

from panocrop.files.metadata import Metadata, Text, exif, ifd, iptc, xmp
from panocrop.notes import Kind, Note

FIELD = re.compile(
    r"gps|rtkinfo|longt?itude|latitude$|altitude|location|coordinates|^(geo|rtk|country)"
    r"|^(city|state|province.?state|worldregion|coverage|spatial|selfdata|place)$",
    re.IGNORECASE,
)
"""In the name of an XMP property at any depth, or in the keyword of a PNG's text."""

IPTC_PLACES = {(2, number) for number in (26, 27, 90, 92, 95, 100, 101)}
IPTC_KEYWORD = 2, 25

KEYWORD_LISTS = re.compile(r"subject$|keyword|^tagslist$|^hierarchy$", re.IGNORECASE)
"""In the name of an XMP property whose items are keywords, or paths of them."""

GEOTAG = re.compile(r"geo:[a-z]+=", re.IGNORECASE)
"""A keyword such as `geo:lat=43.2`, which geotagging programs add."""

NAME = re.compile(r"[^\W\d_]{4}|[^\W\x00-\xff]{2}")
"""What a place's name has, and a number or a country's code has not."""


def without_location(metadata: Metadata) -> tuple[Metadata, list[Note]]:
    """`metadata` without the place, and a warning if free text still names it."""
    packet, places = xmp.pruned(metadata.xmp or xmp.EMPTY, lambda name, _: bool(FIELD.search(name)))
    datasets = list(iptc.datasets(metadata.iptc or b""))
    places += [_text(one.value) for one in datasets if one.number in IPTC_PLACES]
    places += [_text(text.value) for text in metadata.text if _is_place(text)]
    names = {place.strip().casefold(): place.strip() for place in places if NAME.search(place)}

    def is_place(keyword: str) -> bool:
        parts = (part.strip().casefold() for part in re.split("[|/]", keyword))
        return bool(GEOTAG.search(keyword)) or any(part in names for part in parts)

    packet, _ = xmp.pruned(
        packet, lambda name, value: bool(KEYWORD_LISTS.search(name)) and is_place(value)
    )
    records = b"".join(
        one.whole
        for one in datasets
        if one.number not in IPTC_PLACES
        and not (one.number == IPTC_KEYWORD and is_place(_text(one.value)))
    )
    tags = exif.parsed(metadata.exif)
    tags.pop(exif.GPS, None)
    kept = replace(
        metadata,
        exif=ifd.block(tags) if tags else None,
        xmp=metadata.xmp and packet,
        iptc=records or None,
        text=tuple(text for text in metadata.text if not _is_place(text)),
        georeference=None,
    )
    words = _words(kept)
    left = [name for key, name in names.items() if key in words] + GEOTAG.findall(words)
    return kept, [Kind.PLACE_IN_TEXT(names=", ".join(left))] if left else []


def _is_place(text: Text) -> bool:
    return bool(FIELD.search(_text(text.keyword)))


def _text(value: bytes) -> str:
    """IPTC and PNG have UTF-8 or Latin-1."""
    return value.decode() if value.decode(errors="ignore").encode() == value else value.decode("l1")


def _words(metadata: Metadata) -> str:
    """All that it says, in each encoding that it may have."""
    texts = (text.value for text in metadata.comments + metadata.text)
    data = b"\n".join(filter(None, (metadata.exif, metadata.xmp, metadata.iptc, *texts)))
    codings = "utf-8", "latin-1", "utf-16-le"
    readings = (data[start:].decode(coding, "ignore") for coding in codings for start in (0, 1))
    return "\n".join(readings).casefold()
