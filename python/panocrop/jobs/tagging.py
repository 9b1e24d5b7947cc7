"""Metadata that depends on what a job did: where the result lies, on the sphere and on the map."""

from dataclasses import replace

from panocrop.files.metadata import Metadata, gpano
from panocrop.files.metadata.gpano import Placement
from panocrop.mapping import Mapping


def following(
    metadata: Metadata, placement: Placement | None, mapping: Mapping
) -> tuple[Metadata, tuple[str, ...]]:
    """The input's `metadata` and `placement`, moved to the result, and notes on what was not."""
    notes: tuple[str, ...] = ()
    if placement:
        packet = gpano.written(metadata.xmp, placement.cropped(*mapping.bounds))
        metadata = replace(metadata, xmp=packet)
    elif gpano.has_tags(metadata.xmp):
        notes += ("the GPano tags do not fit the picture, and were left as they were",)
    if metadata.georeference:
        try:
            moved = metadata.georeference.cropped(mapping.bounds.x, mapping.bounds.y)
        except ValueError:
            moved, notes = None, (*notes, "the GeoTIFF tags are damaged and were left out")
        metadata = replace(metadata, georeference=moved)
    return metadata, notes
