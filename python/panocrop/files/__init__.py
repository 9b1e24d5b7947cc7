"""Picture files: reading them upright, and writing them whole or not at all with their metadata.

A format's libraries are loaded only when a file of it is first read or written.
"""

from panocrop.files.atomic import write_atomically
from panocrop.files.codecs import Picture
from panocrop.files.export import Export
from panocrop.files.limits import MAX_PIXELS
from panocrop.files.metadata import Metadata
from panocrop.files.reading import read
from panocrop.files.scaling import as_webp, resized
from panocrop.files.writing import write

__all__ = [
    "MAX_PIXELS",
    "Export",
    "Metadata",
    "Picture",
    "as_webp",
    "read",
    "resized",
    "write",
    "write_atomically",
]
