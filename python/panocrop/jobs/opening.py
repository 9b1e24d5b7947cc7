"""Opening a job's input: the checks that its header allows, then its pixels and its gap."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from panocrop import _core
from panocrop.arrays import Mask
from panocrop.errors import InputError, OptionError
from panocrop.files.atomic import StrPath
from panocrop.files.codecs import Layout
from panocrop.files.limits import Needs
from panocrop.files.metadata import Metadata, gpano
from panocrop.files.metadata.gpano import Placement
from panocrop.files.reading import Source, inspect
from panocrop.jobs import tagging
from panocrop.notes import Kind, Notes
from panocrop.pipeline.gap import scene_of
from panocrop.values.calls import Watcher
from panocrop.values.masks import as_mask
from panocrop.values.options import Options, masks_in, replacing
from panocrop.values.scene import Projection, Scene


@dataclass(frozen=True)
class Input:
    """All of an opened file that its result's file needs. The pixels can go before that is made."""

    source: Source
    layout: Layout
    """Of the decoded picture."""
    metadata: Metadata
    added_alpha: bool
    placement: Placement | None
    """Where it lies on the sphere: as its tags say, or as `gpano` has them made."""
    tagged_anew: bool
    notes: Notes
    seconds: float


def open_input(
    source: Source,
    options: Options,
    needs: Needs,
    progress: Watcher | None,
    *,
    leave_own_gap: bool = False,
) -> tuple[Input, Scene]:
    """Decodes the input and the masks that are files, and finds the gap."""
    width, height = source.layout.width, source.layout.height
    placement = gpano.read(source.metadata.xmp, width, height)
    stated, notes = _projection(placement), Notes()
    tagged_anew = options["gpano"] and (not placement or options["horizon"] is not None)
    if tagged_anew and not options["wrap"] and stated in (None, "flat"):
        raise OptionError("--gpano tags a 360-degree panorama; add --wrap if this is one")
    named = tagging.projection(source.metadata)
    if named not in (None, gpano.EQUIRECTANGULAR):
        stated = "circle" if options["wrap"] or stated == "sphere" else stated
        tagged_anew, notes = False, (Kind.NOT_TAGGED(projection=named),) * tagged_anew
    if tagged_anew:
        placement, notes = tagging.on_the_sphere(source.metadata, width, height, options["horizon"])
    sphere = abs(width - 2 * height) <= gpano.ROUNDING and (options["wrap"] or stated == "sphere")
    source.check_size(options["max_pixels"], replace(needs, sphere=sphere))

    start = time.perf_counter()
    masks = {
        name: _read_mask(path, name, source.layout, options)
        for name, path in masks_in(options).items()
        if isinstance(path, str | os.PathLike)
    }
    picture = source.decode(progress, options["threads"])
    opened = Input(
        source,
        Layout.of(picture.pixels),
        picture.metadata,
        picture.added_alpha,
        placement,
        tagged_anew,
        notes + picture.losses,
        time.perf_counter() - start,
    )
    call, options = _core.Call(options["threads"], progress), replacing(options, masks)
    return opened, scene_of(
        picture.pixels, options, call, stated=stated, leave_own_gap=leave_own_gap
    )


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Makes the errors about a picture say which file it is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
    except MemoryError as error:
        raise InputError(f"{path}: out of memory; scale it down or allow more") from error


def _projection(placement: Placement | None) -> Projection | None:
    if placement is None:
        return None
    return "sphere" if placement.is_sphere else "circle" if placement.wraps else "flat"


def _read_mask(path: StrPath, name: str, layout: Layout, options: Options) -> Mask:
    source = inspect(Path(path))
    source.check_size(options["max_pixels"])
    picture = source.decode(threads=options["threads"])
    values = picture.pixels[..., :-1] if picture.added_alpha else picture.pixels
    what = f"{name.replace('_', '-')} mask {path}"
    return as_mask(values, (layout.height, layout.width), what, options["threads"])
