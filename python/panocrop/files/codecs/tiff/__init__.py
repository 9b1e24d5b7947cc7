"""TIFF, through tifffile and imagecodecs, which code its strips on all cores."""

import logging

from panocrop.files.codecs.tiff.reader import decode, read_header
from panocrop.files.codecs.tiff.writer import encode

__all__ = ["decode", "encode", "read_header"]

# What matters of a damaged file is raised. Without a handler, the rest would be printed.
logging.getLogger("tifffile").addHandler(logging.NullHandler())
