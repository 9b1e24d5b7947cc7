"""What a file says about its picture, in a form that belongs to no one format."""

from dataclasses import dataclass
from typing import NamedTuple

from panocrop.files.metadata.colour import Colour
from panocrop.files.metadata.gain_map import GainMap
from panocrop.files.metadata.geotiff import Georeference
from panocrop.files.metadata.gpano import StitcherCanvas
from panocrop.files.metadata.resolution import Resolution

COMMENT = b"Comment"


class Text(NamedTuple):
    """A PNG's text chunk, or another format's comment under the keyword `Comment`."""

    keyword: bytes
    value: bytes
    language: bytes | None = None
    """For a value in UTF-8: its language, a zero byte, and the keyword in that language."""

    @classmethod
    def comment(cls, value: bytes) -> "Text":
        is_utf8 = value.decode(errors="ignore").encode() == value
        return cls(COMMENT, value, b"\0" if is_utf8 and not value.isascii() else None)


@dataclass(frozen=True)
class Metadata:
    icc: bytes | None = None
    exif: bytes | None = None
    """A TIFF structure without a picture."""
    xmp: bytes | None = None
    iptc: bytes | None = None
    """Bare records, without Photoshop's wrapping."""
    comments: tuple[Text, ...] = ()
    text: tuple[Text, ...] = ()
    """Under any other keyword."""
    resolution: Resolution | None = None
    colour: Colour | None = None
    """What the file says of its colours other than by a profile."""
    half: bool = False
    """Whether the samples were stored as 16-bit floats."""
    georeference: Georeference | None = None
    canvas: StitcherCanvas | None = None
    gain_map: GainMap | None = None

    def stripped(self) -> "Metadata":
        """Only what is needed to show the colours."""
        return Metadata(self.icc, colour=self.colour, half=self.half, gain_map=self.gain_map)
