"""Metadata that depends on what a job did: where the result lies, and how it was made."""

from dataclasses import replace

from panocrop._core import VERSION, Mapping
from panocrop.errors import OptionError
from panocrop.files.metadata import Metadata, gpano, xmp
from panocrop.files.metadata.gpano import Placement
from panocrop.notes import Kind, Notes
from panocrop.values.crops import Rect


def following(
    metadata: Metadata, placement: Placement | None, mapping: Mapping
) -> tuple[Metadata, Notes]:
    """The input's `metadata` and `placement`, moved to the result, and notes on what was not."""
    notes: Notes = ()
    if metadata.xmp and not xmp.is_sound(metadata.xmp):
        metadata, notes = replace(metadata, xmp=None), (Kind.DAMAGED_TAGS(tags="XMP"),)
    area = _cut_of(mapping)
    if area is None or (mapping.mesh is not None and not _has_room(placement, area)):
        metadata, dropped = _without_placements(metadata)
        return metadata, notes + dropped
    if placement:
        packet = gpano.written(metadata.xmp, placement.cropped(*area))
        metadata = replace(metadata, xmp=packet)
    elif gpano.has_tags(metadata.xmp):
        notes += (Kind.GPANO_MISFIT(),)
    if metadata.georeference:
        try:
            moved = metadata.georeference.cropped(area.x, area.y)
        except ValueError:
            moved, notes = None, (*notes, Kind.DAMAGED_TAGS(tags="GeoTIFF"))
        metadata = replace(metadata, georeference=moved)
    return metadata, notes


def _cut_of(mapping: Mapping) -> Rect | None:
    """The area that it shows pixel for pixel. A hand crop beyond the frame has a mesh for that."""
    if (mesh := mapping.mesh) is None:
        return mapping.bounds
    (x, y), (width, height) = map(round, mesh[0, 0]), mapping.size
    corners = [[[x, y], [x + width, y]], [[x, y + height], [x + width, y + height]]]
    return Rect(x, y, width, height) if mesh.tolist() == corners else None


def _has_room(placement: Placement | None, area: Rect) -> bool:
    """Whether `area` stays on the panorama that the picture is a part of."""
    try:
        if placement and placement.equirectangular:
            placement.check_room(*area)
    except OptionError:
        return False
    return True


def is_placed(metadata: Metadata) -> bool:
    """Whether it has tags that a warp would cost."""
    return gpano.has_tags(metadata.xmp) or metadata.georeference is not None


def _without_placements(metadata: Metadata) -> tuple[Metadata, Notes]:
    """Neither kind of tag can describe a picture that was warped or turned."""
    packet, panoramic = xmp.filtered(
        metadata.xmp or xmp.EMPTY, lambda found: found.namespace != xmp.GPANO
    )
    had = {"GPano": panoramic, "GeoTIFF": metadata.georeference}
    notes = (Kind.FALSE_TAGS(tags=tags) for tags in had if had[tags])
    packet = packet if panoramic else metadata.xmp
    return replace(metadata, xmp=packet, georeference=None), tuple(notes)


def with_history(metadata: Metadata, filled_share: float, mapping: Mapping) -> Metadata:
    """Adds this job to the XMP's history. It has no time, so that a job's bytes never vary."""
    resampled = "" if _cut_of(mapping) else ", warped or turned"
    event = {
        "action": "edited",
        "softwareAgent": f"panocrop {VERSION}",
        "parameters": f"{filled_share:.1%} filled{resampled}",
    }
    return replace(metadata, xmp=xmp.with_event(metadata.xmp, event))
