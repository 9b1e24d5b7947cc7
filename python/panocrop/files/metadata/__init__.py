"""What a file says about its picture, in a form that belongs to no one format."""

from dataclasses import dataclass
from typing import NamedTuple

from panocrop.files.metadata.colour import Colour
from panocrop.files.metadata.geotiff import Georeference
from panocrop.files.metadata.gpano import StitcherCanvas


class Text(NamedTuple):
    """A PNG's text chunk, or a JPEG's comment under the keyword `Comment`."""

    keyword: bytes
    value: bytes
    language: bytes | None = None
    """For a value in UTF-8: its language, a zero byte, and the keyword in that language."""


@dataclass(frozen=True)
class Metadata:
    icc: bytes | None = None
    exif: bytes | None = None
    """A TIFF structure without a picture."""
    xmp: bytes | None = None
    iptc: bytes | None = None
    """Bare records, without Photoshop's wrapping."""
    text: tuple[Text, ...] = ()
    dpi: tuple[float, float] | None = None
    """Across and down the upright picture."""
    metric: bool = False
    """Whether the resolution was given in centimetres."""
    colour: Colour | None = None
    """What the file says of its colours other than by a profile."""
    half: bool = False
    """Whether the samples were stored as 16-bit floats."""
    georeference: Georeference | None = None
    canvas: StitcherCanvas | None = None


NAMES = {
    "icc": "ICC profile",
    "exif": "EXIF",
    "xmp": "XMP",
    "iptc": "IPTC",
    "text": "text and comments",
    "georeference": "GeoTIFF tags",
}
"""The fields that a format may be unable to hold, as a note calls them."""
