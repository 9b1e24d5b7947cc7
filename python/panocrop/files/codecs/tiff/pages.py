"""What a TIFF's later pages are: masks, previews, other pictures, or more of the first."""

import struct
from contextlib import suppress

from tifffile import FILETYPE, TiffFile, TiffFileError, TiffPage

from panocrop.errors import InputError
from panocrop.files.codecs.tiff.tags import X_POSITION, Y_POSITION
from panocrop.files.metadata import geotiff

MAX_PAGES = 64
"""How far to look. A mask follows its picture, or at worst that picture's overviews."""


def mask_page(file: TiffFile) -> TiffPage | None:
    """The transparency mask of the first picture."""
    for page in _later_pages(file):
        if page.subfiletype & ~FILETYPE.PAGE == FILETYPE.MASK:
            return page if page.shape == _size(file.pages.first) else None
    return None


def count_pictures(file: TiffFile) -> int:
    """Refuses a file whose first page is only a part of its picture."""
    first, not_pictures = file.pages.first, FILETYPE.MASK | FILETYPE.REDUCEDIMAGE
    pages = [page for page in _later_pages(file) if not page.subfiletype & not_pictures]
    others = [page for page in pages if not _is_preview(page, first)]
    if any(_place(page) != _place(first) or page.extrasamples for page in others):
        raise InputError("its pages are layers; blend or flatten them, as enblend does")
    if any(page.shape == first.shape == _size(first) for page in others):
        raise InputError("its pages are channels or planes; save it as one grey or RGB page")
    return 1 + len(pages)


def _later_pages(file: TiffFile) -> list[TiffPage]:
    """Those after the first, up to one that is damaged."""
    pages = []
    with suppress(TiffFileError, IndexError, struct.error):
        for number in range(1, MAX_PAGES):
            pages.append(file.pages[number].aspage())
    return pages


def _is_preview(page: TiffPage, first: TiffPage) -> bool:
    """Whether it is smaller, in the same proportions, and placed nowhere else."""
    (height, width), scale = _size(first), page.imagewidth / first.imagewidth
    in_proportion = abs(page.imagelength - height * scale) <= 1 + height / width
    return scale < 1 and in_proportion and _place(page) in ([], _place(first))


def _place(page: TiffPage) -> list[object]:
    """All that it says of where it lies, unless that is at the origin."""
    offsets = (page.tags.valueof(tag) for tag in (X_POSITION, Y_POSITION))
    on_the_map = (page.tags.valueof(tag) for tag in (geotiff.TIEPOINTS, geotiff.MATRIX))
    place = [*(offset and offset[0] for offset in offsets), *on_the_map]
    return place if any(place) else []


def _size(page: TiffPage) -> tuple[int, int]:
    return page.imagelength, page.imagewidth
