"""What of a file's metadata goes on to the finished picture.

Only what is known to be safe does. Anything else may hold a preview that still shows a removed
object, or positions and offsets that the new file makes wrong.
"""

from collections.abc import Iterable
from dataclasses import replace

from panocrop.arrays import Pixels
from panocrop.files.metadata import Metadata, Text, exif, iptc, xmp
from panocrop.files.metadata.prose import is_prose
from panocrop.notes import Kind, Note

XMP_KEPT: dict[str, tuple[str, ...]] = {
    "http://purl.org/dc/elements/1.1/": (),
    "http://purl.org/dc/terms/": (),
    "http://creativecommons.org/ns#": (),
    "http://ns.useplus.org/ldf/xmp/1.0/": (),
    "http://iptc.org/std/Iptc4xmpCore/1.0/xmlns/": (),
    "http://iptc.org/std/Iptc4xmpExt/2008-02-29/": ("ImageRegion",),
    xmp.BASIC: ("Thumbnails", "PageInfo"),
    f"{xmp.BASIC}rights/": (),
    xmp.MANAGEMENT: (),
    xmp.TIFF: (),
    xmp.EXIF: ("MakerNote", "SubjectArea", "SubjectLocation"),
    f"{xmp.EXIF}aux/": (),
    "http://cipa.jp/exif/1.0/": (),
    xmp.PHOTOSHOP: (),
    f"{xmp.ADOBE}lightroom/1.0/": (),
    f"{xmp.ADOBE}camera-raw-settings/1.0/": (
        *("Crop", "HasCrop", "Table_", "Retouch", "RedEye", "RemoveAreas"),
        *("Mask", "Paint", "Gradient", "CircularGradient"),
    ),
    xmp.GPANO: (),
    "http://ns.microsoft.com/photo/1.0/": (),
    "http://ns.microsoft.com/photo/1.0": (),
    "http://www.digikam.org/ns/1.0/": ("Preview",),
    "http://ns.acdsee.com/iptc/1.0/": (),
    "http://ns.camerabits.com/photomechanic/1.0/": ("Crop",),
    "http://www.metadataworkinggroup.com/schemas/keywords/": (),
    "http://www.dji.com/drone-dji/1.0/": ("CalibratedOpticalCenter", "Dewarp"),
}
"""Namespaces, each with how the names start of those of its properties that are not kept."""

ATTACHMENTS = {
    f"{xmp.ADOBE}xmp/note/": "the extended XMP (such as a depth map or sound)",
    "http://ns.google.com/photos/1.0/camera/": "the phone's own tags and any motion photo's video",
}
"""Namespaces that announce more of the old picture, elsewhere in its file."""

INDEXES = f"{xmp.ADOBE}hdr-gain-map/1.0/", "http://ns.google.com/photos/1.0/container/"
"""Namespaces that only list a JPEG's further pictures, each of which is carried or named."""

MAX_NAMED = 4
"""How many things a note lists before it counts the rest."""


def for_new_picture(
    metadata: Metadata, pixels: Pixels, width: int, height: int
) -> tuple[Metadata, list[Note]]:
    """`metadata` for `pixels`, upright and at this size, and notes on what was left out."""
    notes: list[Note] = []
    if metadata.exif:
        block, others = exif.for_new_picture(metadata.exif, width, height)
        if block and metadata.resolution:
            block = exif.with_resolution(block, metadata.resolution)
        metadata, notes = replace(metadata, exif=block), notes + left_out("EXIF", others)
    if metadata.xmp:
        packet, more = _xmp_for(metadata.xmp, width, height)
        metadata, notes = replace(metadata, xmp=packet), notes + more
    if metadata.iptc:
        records, others = iptc.for_new_picture(metadata.iptc)
        metadata, notes = replace(metadata, iptc=records), notes + left_out("IPTC", others)
    if metadata.gain_map and not metadata.gain_map.belongs_to(pixels):
        metadata = replace(metadata, gain_map=None)
        notes += left_out("file", ["HDR gain map"])
    unsafe = (text for text in metadata.comments + metadata.text if not _is_safe(text))
    notes += left_out("text", (text.keyword.decode("latin-1") for text in unsafe))
    comments, text = (tuple(filter(_is_safe, part)) for part in (metadata.comments, metadata.text))
    return replace(metadata, comments=comments, text=text), notes


def left_out(part: str, names: Iterable[str]) -> list[Note]:
    """A note that these things in a part of the metadata were not carried, if there are any."""
    shown = ["".join(filter(str.isprintable, name[:40])) for name in dict.fromkeys(names)]
    if len(shown) > MAX_NAMED + 1:
        shown[MAX_NAMED:] = [f"and {len(shown) - MAX_NAMED} more"]
    return [Kind.NOT_CARRIED(part=part, names=", ".join(shown))] if shown else []


def _xmp_for(packet: bytes, width: int, height: int) -> tuple[bytes | None, list[Note]]:
    kept, others = xmp.filtered(packet, _is_kept)
    if kept is None:
        return None, [Kind.DAMAGED_TAGS(tags="XMP")]
    kept = xmp.changed(
        kept, xmp.TIFF, {"Orientation": 1, "ImageWidth": width, "ImageLength": height}
    )
    kept = xmp.changed(kept, xmp.EXIF, {"PixelXDimension": width, "PixelYDimension": height})
    namespaces = {found.namespace for found in others}
    notes = [Kind.LEFT_OUT(what=what) for key, what in ATTACHMENTS.items() if key in namespaces]
    names = (f"{p.prefix}:{p.name}" for p in others if p.namespace not in (*ATTACHMENTS, *INDEXES))
    return kept, notes + left_out("XMP", names)


def _is_kept(found: xmp.Property) -> bool:
    listed = found.namespace in XMP_KEPT and not found.name.startswith(XMP_KEPT[found.namespace])
    return listed and is_prose(found.text.encode())


def _is_safe(text: Text) -> bool:
    """Keywords such as `exif:MakerNote` are a converter's copies of the old file's tags."""
    return b":" not in text.keyword and b"Raw profile" not in text.keyword and is_prose(text.value)
