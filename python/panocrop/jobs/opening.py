"""Opening a job's input: the checks that its header allows, then its pixels and its gap."""

import os
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from panocrop import _core
from panocrop.arrays import Mask
from panocrop.errors import InputError
from panocrop.files.atomic import StrPath
from panocrop.files.codecs import Layout
from panocrop.files.limits import Needs
from panocrop.files.metadata import Metadata
from panocrop.files.metadata.gpano import Placement
from panocrop.files.reading import Source, inspect
from panocrop.jobs.placing import Placing
from panocrop.notes import Notes
from panocrop.pipeline.extension import extended_layout
from panocrop.pipeline.gap import scene_of
from panocrop.values.calls import Watcher
from panocrop.values.masks import as_mask
from panocrop.values.options import Options, masks_in, replacing
from panocrop.values.scene import Scene


@dataclass(frozen=True)
class Input:
    """All of an opened file that its result's file needs. The pixels can go before that is made."""

    source: Source
    layout: Layout
    """Of the decoded picture."""
    metadata: Metadata
    added_alpha: bool
    placement: Placement | None
    """Where it lies on the sphere: as its tags say, or as they are made for it."""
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
    placing = Placing.of(source.metadata, source.layout, options)
    options = replacing(options, {"horizon": placing.horizon})
    stated, frame = placing.stated, extended_layout(source.layout, options)
    size = source.layout.height, source.layout.width
    projection = _core.gap.infer_projection(options["wrap"], stated, size)
    _core.extend.check_projection(options, projection)
    sphere = projection == "sphere" or options["extend"] == "sphere"
    needs = replace(needs, sphere=sphere, frame=None if frame == source.layout else frame)
    source.check_size(options["max_pixels"], needs)

    start = time.perf_counter()
    masks = {
        name: _read_mask(path, name, source.layout, options)
        for name, path in masks_in(options).items()
        if isinstance(path, str | os.PathLike)
    }
    picture = source.decode(progress, options["threads"])
    seconds = time.perf_counter() - start
    call, options = _core.Call(options["threads"], progress), replacing(options, masks)
    scene = scene_of(picture.pixels, options, call, stated=stated, leave_own_gap=leave_own_gap)
    placement, notes = placing.placement(scene, options, call)
    opened = Input(
        source,
        Layout.of(picture.pixels),
        picture.metadata,
        picture.added_alpha,
        placement,
        placing.anew,
        notes + picture.losses,
        seconds,
    )
    return opened, scene


@contextmanager
def naming(path: Path) -> Iterator[None]:
    """Makes the errors about a picture say which file it is."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
    except MemoryError as error:
        raise InputError(f"{path}: out of memory; scale it down or allow more") from error


def _read_mask(path: StrPath, name: str, layout: Layout, options: Options) -> Mask:
    source = inspect(Path(path))
    source.check_size(options["max_pixels"])
    picture = source.decode(threads=options["threads"])
    values = picture.pixels[..., :-1] if picture.added_alpha else picture.pixels
    what = f"{name.replace('_', '-')} mask {path}"
    return as_mask(values, (layout.height, layout.width), what, options["threads"])
