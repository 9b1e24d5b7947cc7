"""What a file says about its picture, in a form that belongs to no one format."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Metadata:
    icc: bytes | None = None
    exif: bytes | None = None
    """A TIFF structure without a picture."""
    xmp: bytes | None = None
    iptc: bytes | None = None
    """Bare records, without Photoshop's wrapping."""
    png_chunks: tuple[tuple[bytes, bytes], ...] = ()
    """The type and data of a PNG's text and colour chunks."""
    dpi: tuple[float, float] | None = None
    """Across and down the upright picture."""
    metric: bool = False
    """Whether the resolution was given in centimetres."""
