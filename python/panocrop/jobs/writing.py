"""Writing what a job made: the checks before the work, and the file after it."""

import shutil
import time
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import numpy as np

from panocrop import files
from panocrop._core import Mapping
from panocrop.arrays import Floats, Mask, Pixels, is_transparent, zeros
from panocrop.files import fitting, formats
from panocrop.files.atomic import check_writable, replacing
from panocrop.files.codecs import Layout
from panocrop.files.display import resized_mask
from panocrop.files.export import Export
from panocrop.files.metadata import Metadata
from panocrop.jobs import gain_map, tagging
from panocrop.jobs.opening import Input
from panocrop.jobs.preview import Preview
from panocrop.jobs.result import FileResult
from panocrop.notes import Notes
from panocrop.pipeline.result import Result
from panocrop.values import doubts
from panocrop.values.calls import Watcher
from panocrop.values.crops import Crop, Rect
from panocrop.values.doubts import Doubt
from panocrop.values.masks import PackedMask
from panocrop.values.options import Options
from panocrop.values.scene import Scene


@dataclass(frozen=True, eq=False)
class Finished:
    """What a job made. It does not hold the input's pixels, whose memory writing needs."""

    image: Pixels
    mapping: Mapping
    settled: Mask
    """True where the input needed no fill."""
    missing_share: float
    seconds: dict[str, float]
    notes: Notes
    borders: dict[str, float]
    crop: Crop | None = None
    doubts: tuple[Doubt, ...] = ()
    preview: Preview | None = None
    frame: Rect | None = None
    """If the input was extended."""
    risk: float | None = None

    @classmethod
    def of(cls, result: Result, preview: Preview | None = None) -> Self:
        figures = result.missing_share, result.seconds, result.notes, result.borders
        return cls(
            result.image,
            result.mapping,
            result.known,
            *figures,
            result.crop,
            result.doubts,
            preview,
            extended_frame(result.analysis.scene),
            result.risk,
        )


def extended_frame(scene: Scene) -> Rect | None:
    return scene.frame if scene.is_extended else None


def check_output(output: Path, layout: Layout, options: Options, *, transparent: bool) -> None:
    """Refuses an output that cannot be written, or cannot hold a picture of this layout."""
    format, export = formats.by_suffix(output), Export.of(options)
    export.check(format)
    check_writable(output, overwrite=options["overwrite"])
    fitting.check_holds(output, export.layout(layout, format), transparent=transparent)


def write_result(
    input: Input, finished: Finished, output: Path, options: Options, progress: Watcher | None
) -> FileResult:
    start, image, mapping = time.perf_counter(), finished.image, finished.mapping
    layout = Export.of(options).layout(Layout.of(image), formats.by_suffix(output))
    size = layout.height, layout.width
    filled = PackedMask.of(resized_mask(mapping.filled(image, finished.settled), size))
    places = tuple(doubt.scaled(image.shape, size) for doubt in finished.doubts)
    notes = tuple(doubts.notes(places)[0] if n.kind == "likely_flaw" else n for n in finished.notes)

    is_whole = layout == input.layout and mapping.bounds == Rect(0, 0, layout.width, layout.height)
    is_untouched = is_whole and mapping.mesh is None and finished.settled.all()
    if is_untouched and _keeps_the_file(input, output, options):
        # A copy loses nothing, where a JPEG that is coded again would.
        with replacing(output, overwrite=options["overwrite"]) as temporary:
            shutil.copyfile(input.source.path, temporary)
    else:
        metadata, dropped = _metadata(input, finished, options)
        if metadata.gain_map:
            threads = options["threads"]
            moved = gain_map.following(metadata.gain_map, image, mapping, finished.settled, threads)
            metadata = replace(metadata, gain_map=moved)
        lost = files.write(
            output,
            image[..., :-1] if input.added_alpha and not is_transparent(image) else image,
            metadata,
            export=Export.of(options | {"strip": False}),
            overwrite=options["overwrite"],
            progress=progress,
            threads=options["threads"],
        )
        notes += input.notes + dropped + lost
    return FileResult(
        input.source.path,
        output,
        finished.missing_share,
        {"read": input.seconds, **finished.seconds, "write": time.perf_counter() - start},
        notes,
        finished.crop,
        places,
        finished.preview,
        filled,
        (layout.width, layout.height),
        finished.borders,
        finished.frame,
        finished.risk,
    )


def _keeps_the_file(input: Input, output: Path, options: Options) -> bool:
    """Whether a picture that needs no work is wanted just as its file has it."""
    changes = map(options.get, ("save_quality", "srgb", "strip", "strip_location", "tiled"))
    is_plain = options["shape"] == "rectangle" and not input.tagged_anew and not any(changes)
    return is_plain and formats.by_suffix(output) == input.source.format


def _metadata(input: Input, finished: Finished, options: Options) -> tuple[Metadata, Notes]:
    if options["strip"]:  # GPano tags that are asked for are written all the same.
        placement = input.placement if options["gpano"] or options["extend"] == "sphere" else None
        return tagging.following(input.metadata.stripped(), placement, finished.mapping)
    metadata, notes = tagging.following(input.metadata, input.placement, finished.mapping)
    share = finished.crop.filled_share if finished.crop else finished.missing_share
    return tagging.with_history(metadata, share, finished.mapping), notes


def map_layout(picture: Layout, output: Path) -> Layout:
    """That of a picture's quality map, which has 16 bits where they can be had."""
    is_deep = formats.by_suffix(output) in (formats.PNG, formats.TIFF)
    return replace(picture, channels=1, dtype="uint16" if is_deep else "uint8")


def as_grey(quality: Floats, layout: Layout) -> Pixels:
    grey = zeros(quality.shape, layout.dtype)
    for row, values in zip(grey, quality, strict=True):
        row[...] = values * np.iinfo(grey.dtype).max + 0.5
    return grey
