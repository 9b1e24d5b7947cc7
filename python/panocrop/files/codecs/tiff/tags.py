"""The metadata in a TIFF's first directory."""

from pathlib import Path

from tifffile import TiffPage

from panocrop.files.metadata import Metadata, carrying, exif, geotiff, ifd, iptc
from panocrop.files.metadata.gpano import StitcherCanvas
from panocrop.notes import Kind, Note

X_POSITION, Y_POSITION, FULL_WIDTH, FULL_HEIGHT, NO_DATA = 286, 287, 33300, 33301, 42113
XMP, IPTC, PHOTOSHOP, ICC = 700, 33723, 34377, 34675

OWN = frozenset({FULL_WIDTH, FULL_HEIGHT, NO_DATA, XMP, IPTC, PHOTOSHOP, ICC, *geotiff.TAGS})
"""The tags that are read here, and are no part of EXIF."""

ARRAY_NOTES = b'{"shape"', b"ImageJ=", b"<?xml"
"""Descriptions in which a program noted the size of the array, and which a crop makes wrong."""


def read(path: Path, page: TiffPage) -> tuple[Metadata, int, list[Note]]:
    """The metadata, the orientation, and notes on the tags that stay behind."""

    def raw(number: int) -> bytes | None:
        if (tag := page.tags.get(number)) is None:
            return None
        file.seek(tag.valueoffset)
        return file.read(tag.valuebytecount)

    with path.open("rb") as file:
        tags, others = ifd.read(file, exif.KEPT)
        icc, packet, records = raw(ICC), raw(XMP), iptc.unwrapped(raw(IPTC) or raw(PHOTOSHOP))
    orientation, resolution = exif.orientation(tags), exif.resolution(tags)
    for number in exif.LAYOUT:
        tags.pop(number, None)
    if (text := exif.find(tags, exif.DESCRIPTION)) and text.data.startswith(ARRAY_NOTES):
        del tags[exif.DESCRIPTION]
    placement = {
        number: page.tags[number].value
        for number, type in geotiff.TAGS.items()
        if number in page.tags and page.tags[number].dataformat == f"1{type}"
    }
    notes = carrying.left_out("EXIF", exif.named(n for n in others if n not in OWN))
    if placement and orientation != 1:
        placement, notes = {}, [*notes, Kind.FALSE_TAGS(tags="GeoTIFF")]
    metadata = Metadata(
        icc,
        ifd.block(tags) if tags else None,
        packet,
        records,
        resolution=resolution,
        georeference=geotiff.Georeference(placement) if placement else None,
        canvas=_canvas(page) if orientation == 1 else None,
    )
    return metadata, orientation, notes


def _canvas(page: TiffPage) -> StitcherCanvas | None:
    """Hugin's tools give the offset in the unit of the resolution."""
    match page.tags.valueof(Y_POSITION), page.tags.valueof(exif.Y_RESOLUTION):
        case (top, top_divisor), (scale, scale_divisor) if top_divisor and scale_divisor:
            offset = round(top / top_divisor * scale / scale_divisor)
            height = page.tags.valueof(FULL_HEIGHT)
            return StitcherCanvas(offset, height if isinstance(height, int) else None)
    return None
