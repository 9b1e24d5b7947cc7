"""Writing a picture file, and saying what its format could not keep."""

from functools import partial
from pathlib import Path

from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Pixels, as_picture, full_scale, in_full_scale, is_transparent
from panocrop.files import fitting, formats, gateway
from panocrop.files.atomic import StrPath, replacing
from panocrop.files.codecs import Layout
from panocrop.files.export import Export
from panocrop.files.formats import Format
from panocrop.files.metadata import Metadata, carrying
from panocrop.notes import Notes
from panocrop.values.calls import Watcher


def write(
    path: StrPath,
    image: ArrayLike,
    metadata: Metadata | None = None,
    *,
    export: Export | None = None,
    overwrite: bool = False,
    progress: Watcher | None = None,
    threads: int | None = None,
) -> Notes:
    """Writes `image` in the format of the suffix of `path`. Returns a note on each thing lost."""
    path, pixels, export = Path(path), as_picture(image), export or Export()
    format, quality = formats.by_suffix(path), export.save_quality
    export.check(format)
    transparent = not format.alpha and is_transparent(pixels)
    layout = export.layout(Layout.of(pixels), format)
    fitting.check_holds(path, layout, transparent=transparent)
    metadata = metadata or Metadata()
    metadata = metadata.stripped() if export.strip else metadata
    metadata, left_out = carrying.for_new_picture(metadata, pixels, layout.width, layout.height)
    if layout.dtype != pixels.dtype or 8 * pixels.itemsize > format.bits or not format.alpha:
        pixels = _in_stated_scale(pixels)
    pixels, metadata, changes = export.applied(pixels, metadata, format)
    pixels, metadata, losses = fitting.fitted(pixels, metadata, format)
    with replacing(path, overwrite=overwrite) as temporary:
        work = partial(
            _encode,
            formats.TILED_TIFF if export.tiled else format,
            temporary,
            pixels,
            metadata,
            quality,
        )
        gateway.run(work, "write", progress, threads)
    return (*changes, *left_out, *losses)


def _in_stated_scale(pixels: Pixels) -> Pixels:
    """Alpha can state a scale, such as 12 bits in 16, which a conversion would lose."""
    exposure, full = _core.gap.exposure(pixels), full_scale(pixels)
    white = exposure["white"] if exposure["white"] == exposure["opaque"] else full
    return in_full_scale(pixels, exposure | {"white": white})


def _encode(
    format: Format,
    path: Path,
    pixels: Pixels,
    metadata: Metadata,
    quality: int | None,
    call: gateway.Call,
) -> None:
    try:
        format.codec.encode(path, pixels, metadata, quality, call)
    finally:
        if call.token.cancelled:  # On Windows, no one could remove it while it was open.
            path.unlink(missing_ok=True)
