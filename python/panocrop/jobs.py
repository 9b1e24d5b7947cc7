"""One file in, one file out: what the command line and batches call."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from panocrop import files, pipeline
from panocrop.arrays import Floats, Mask, Pixels, Watcher, new_call
from panocrop.crops import Area, Crop, Rect, ShapeName
from panocrop.errors import InputError, OptionError
from panocrop.files import MAX_PIXELS, formats, gpano, limits
from panocrop.files.atomic import StrPath, check_writable, replacing
from panocrop.files.formats import Layout
from panocrop.files.naming import map_path, output_path
from panocrop.files.reading import inspect
from panocrop.files.writing import is_transparent
from panocrop.gap import Border, as_mask, check_gap_options, find_gap

if TYPE_CHECKING:
    from panocrop.backends.protocol import Backend, Effort
    from panocrop.model import Model
    from panocrop.pages.preview import Preview

__all__ = ["FileResult", "fill_file", "map_path", "output_path", "predict_file", "run_file"]

MaskSource: TypeAlias = StrPath | ArrayLike | None


@dataclass(frozen=True)
class FileResult:
    """What a job did. Rectangles are in the pixels of the upright input."""

    input: Path
    output: Path
    missing_share: float
    """The share of the frame that was treated as missing, fringe included."""
    seconds: dict[str, float]
    notes: tuple[str, ...] = ()
    """One-line messages for the user."""
    crop: Crop | None = None
    """From `run_file` only, like `conservative` and `min_quality`."""
    conservative: Rect | None = None
    min_quality: float | None = None
    preview: Preview | None = field(default=None, repr=False)

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        report: dict[str, Any] = {"input": str(self.input), "output": str(self.output)}
        if self.crop and self.conservative:
            report |= {
                "crop": _box(self.crop),
                "conservative": _box(self.conservative),
                "known_kept": self.crop.known_kept,
                "filled_share": self.crop.filled_share,
                "mean_quality": self.crop.mean_quality,
                "min_quality": self.min_quality,
                "meets_quality": self.crop.meets_quality,
            }
            if self.crop.shape != "rectangle":
                report |= {"shape": self.crop.shape, "outline": list(map(list, self.crop.outline))}
        return report | {
            "missing_share": self.missing_share,
            "notes": list(self.notes),
            "seconds": {stage: round(spent, 4) for stage, spent in self.seconds.items()},
        }


def run_file(
    input: StrPath,
    output: StrPath | None = None,
    *,
    known: MaskSource = None,
    missing: MaskSource = None,
    border: Border = "auto",
    grow: int = 0,
    avoid: MaskSource = None,
    faces: bool = False,
    wrap: bool | None = None,
    min_quality: float | None = None,
    aspect: str | float | None = None,
    shape: ShapeName = "rectangle",
    sides: int = 6,
    keep: Iterable[Area] = (),
    importance: ArrayLike | None = None,
    backend: str | Backend = "patchmatch",
    model: Model | StrPath | None = None,
    effort: Effort = "normal",
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
    gpano: bool = False,
    preview: bool = False,
    overwrite: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> FileResult:
    """`panocrop.run` on a file, keeping its depth, channels and metadata.

    `output` is as in `output_path`, and is replaced only with `overwrite`. Masks may be files.
    `wrap=None` follows the file's GPano tags, and `gpano` gives such tags to a full circle that has
    none. `preview` adds what a report page needs to the result.
    """
    check_gap_options(known=known, missing=missing, border=border, grow=grow)
    job = _Job(input, output_path(input, output, shape=shape), overwrite, max_pixels, progress)
    wrap = job.settle_wrap(wrap, gpano)
    job.check_format(transparent=shape != "rectangle")
    with job.naming_the_input():
        result = pipeline.run(
            **job.read(known, missing, avoid, border=border, grow=grow, threads=threads),
            faces=faces,
            wrap=wrap,
            min_quality=min_quality,
            aspect=aspect,
            shape=shape,
            sides=sides,
            keep=keep,
            importance=importance,
            backend=backend,
            model=model,
            effort=effort,
            seed=seed,
        )
        report = replace(
            job.report(result.missing_share, result.seconds, result.notes),
            crop=result.crop,
            conservative=result.conservative,
            min_quality=result.min_quality,
        )
        if preview:
            from panocrop.pages.preview import make_preview

            report = replace(report, preview=make_preview(result, job.source.path.name))
        image, crop = result.image, result.crop
        del result  # It holds the input and its mask.
        return job.write(image, crop, report)


def fill_file(
    input: StrPath,
    output: StrPath | None = None,
    *,
    known: MaskSource = None,
    missing: MaskSource = None,
    border: Border = "auto",
    grow: int = 0,
    avoid: MaskSource = None,
    faces: bool = False,
    wrap: bool | None = None,
    backend: str | Backend = "patchmatch",
    effort: Effort = "normal",
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
    gpano: bool = False,
    overwrite: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> FileResult:
    """`panocrop.fill` on a file, with the options of `run_file`.

    If the file's GPano tags describe a whole sphere, its poles are filled as poles.
    """
    check_gap_options(known=known, missing=missing, border=border, grow=grow)
    job = _Job(input, output_path(input, output), overwrite, max_pixels, progress)
    wrap = job.settle_wrap(wrap, gpano)
    job.check_format(transparent=False)
    with job.naming_the_input():
        result = pipeline.complete(
            **job.read(known, missing, avoid, border=border, grow=grow, threads=threads),
            faces=faces,
            wrap=wrap,
            sphere=job.placement.is_sphere if wrap and job.tagged and job.placement else None,
            backend=backend,
            effort=effort,
            seed=seed,
        )
        image, report = result.image, job.report(result.missing_share, result.seconds, result.notes)
        del result
        return job.write(image, Rect(0, 0, image.shape[1], image.shape[0]), report)


def predict_file(
    input: StrPath,
    output: StrPath | None = None,
    *,
    known: MaskSource = None,
    missing: MaskSource = None,
    border: Border = "auto",
    grow: int = 0,
    avoid: MaskSource = None,
    faces: bool = False,
    wrap: bool | None = None,
    backend: str | Backend = "patchmatch",
    model: Model | StrPath | None = None,
    threads: int | None = None,
    progress: Watcher | None = None,
    overwrite: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> FileResult:
    """Writes the quality map of a file, in grey at its size: white is known, or surely good.

    The map has 16 bits in PNG and TIFF. `output` is as in `map_path`.
    """
    job = _Job(input, map_path(input, output), overwrite, max_pixels, progress)
    dtype = "uint16" if formats.by_suffix(job.output) in (formats.PNG, formats.TIFF) else "uint8"
    layout = replace(job.source.layout, channels=1, dtype=dtype)
    formats.check_holds(job.output, layout, transparent=False)
    with job.naming_the_input():
        analysis = pipeline.analyze(
            **job.read(known, missing, avoid, border=border, grow=grow, threads=threads),
            faces=faces,
            wrap=job.settle_wrap(wrap, add_tags=False),
            backend=backend,
            model=model,
        )
        missing_share = 1 - np.count_nonzero(analysis.known) / analysis.known.size
        report = job.report(float(missing_share), analysis.seconds, analysis.notes)
        quality = analysis.quality
        del analysis
        start = time.perf_counter()
        grey = _as_grey(quality, layout)
        files.write(job.output, grey, overwrite=overwrite, progress=progress)
    return _written(report, start, ())


class _Job:
    """The file side of a job. Making one refuses all that the header and the names can tell."""

    def __init__(
        self,
        input: StrPath,
        output: Path,
        overwrite: bool,
        max_pixels: int,
        progress: Watcher | None,
    ) -> None:
        self.output, self.overwrite = output, overwrite
        self.max_pixels, self.progress = max_pixels, progress
        self.source = inspect(Path(input))
        layout, packet = self.source.layout, self.source.metadata.xmp
        limits.check_size(self.source.path, layout, max_pixels)
        self.format = formats.by_suffix(output)
        check_writable(output, overwrite=overwrite)
        self.placement = gpano.read(packet, layout.width, layout.height)
        self.tagged = self.placement is not None
        self.needs_opaque = False
        self.read_seconds = 0.0

    def settle_wrap(self, wrap: bool | None, add_tags: bool) -> bool:
        """Whether the picture goes all the way round."""
        if wrap is None:
            wrap = self.placement is not None and self.placement.wraps
        if add_tags and not self.tagged:
            if not wrap:
                raise OptionError("--gpano tags a 360-degree panorama; add --wrap if this is one")
            self.placement = gpano.full_circle(self.source.layout.width, self.source.layout.height)
        return wrap

    def check_format(self, *, transparent: bool) -> None:
        formats.check_holds(self.output, self.source.layout, transparent=transparent)
        self.needs_opaque = not self.format.alpha

    def read(
        self,
        known: MaskSource,
        missing: MaskSource,
        avoid: MaskSource,
        *,
        border: Border,
        grow: int,
        threads: int | None,
    ) -> dict[str, Any]:
        """The arguments that every call of the pipeline takes, with the files among them read."""
        start = time.perf_counter()
        gap: dict[str, Any] = {"border": border, "grow": grow}
        gap |= {"known": self._mask(known, "known"), "missing": self._mask(missing, "missing")}
        avoid = self._mask(avoid, "avoid")
        image = self.source.decode(self.progress)
        self.read_seconds = time.perf_counter() - start
        if self.needs_opaque and (known is not None or missing is not None):
            kept = find_gap(image, **gap, call=new_call(threads))
            self.check_format(
                transparent=kept.untouched is not None or is_transparent(image, kept.known)
            )
        return gap | {"image": image, "avoid": avoid, "threads": threads, "progress": self.progress}

    def _mask(self, mask: Any, name: str) -> Mask | None:
        what = f"{name} mask"
        if isinstance(mask, str | os.PathLike):
            mask, what = files.read(mask, max_pixels=self.max_pixels).pixels, f"{what} {mask}"
        size = self.source.layout.height, self.source.layout.width
        return None if mask is None else as_mask(mask, size, what)

    @contextmanager
    def naming_the_input(self) -> Iterator[None]:
        path = self.source.path
        try:
            yield
        except InputError as error:
            raise InputError(f"{path}: {str(error).removeprefix(f'{path}: ')}") from error
        except MemoryError as error:
            raise InputError(f"{path}: out of memory; scale it down or allow more") from error

    def report(self, missing: float, seconds: dict[str, float], notes: Iterable[str]) -> FileResult:
        seconds = {"read": self.read_seconds, **seconds}
        return FileResult(self.source.path, self.output, missing, seconds, tuple(notes))

    def write(self, image: Pixels, crop: Rect, report: FileResult) -> FileResult:
        start, source = time.perf_counter(), self.source
        metadata, notes = source.metadata, source.losses
        layout = source.layout
        whole = np.atleast_3d(image).shape == (layout.height, layout.width, layout.channels)
        shaped = isinstance(crop, Crop) and crop.shape != "rectangle"
        same_file = self.format == source.format and self.tagged == (self.placement is not None)
        if whole and same_file and not shaped and report.missing_share == 0:
            # A copy loses nothing, where a JPEG that is coded again would.
            with replacing(self.output, overwrite=self.overwrite) as temporary:
                shutil.copyfile(source.path, temporary)
            return _written(report, start, ())
        if self.placement:
            placement = self.placement.cropped(crop.x, crop.y, crop.width, crop.height)
            metadata = replace(metadata, xmp=gpano.written(metadata.xmp, placement))
        elif gpano.has_tags(metadata.xmp):
            notes += ("the GPano tags do not fit the picture, and were left as they were",)
        notes += files.write(
            self.output, image, metadata, overwrite=self.overwrite, progress=self.progress
        )
        return _written(report, start, notes)


def _written(report: FileResult, start: float, notes: tuple[str, ...]) -> FileResult:
    seconds = report.seconds | {"write": time.perf_counter() - start}
    return replace(report, seconds=seconds, notes=report.notes + notes)


def _as_grey(quality: Floats, layout: Layout) -> Pixels:
    grey = np.empty(quality.shape, layout.dtype)
    for row, values in zip(grey, quality, strict=True):
        row[...] = values * np.iinfo(grey.dtype).max + 0.5
    return grey


def _box(rect: Rect) -> dict[str, int]:
    return {"x": rect.x, "y": rect.y, "width": rect.width, "height": rect.height}
