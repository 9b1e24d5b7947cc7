"""The file side of a job: the checks before the work, the reading, and the writing."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from panocrop import files
from panocrop.arrays import Floats, Mask, Pixels, Watcher, new_call
from panocrop.crops import Crop, Rect
from panocrop.errors import InputError, OptionError
from panocrop.files import formats, gpano, limits
from panocrop.files.atomic import StrPath, check_writable, replacing
from panocrop.files.formats import Layout
from panocrop.files.reading import inspect
from panocrop.files.writing import is_transparent
from panocrop.gap import Border, as_mask, find_gap
from panocrop.jobs.result import FileResult

MaskSource: TypeAlias = StrPath | ArrayLike | None


class Job:
    """Making one refuses all that the header and the names can tell."""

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

    def report(
        self, missing: float, seconds: Mapping[str, float], notes: Iterable[str]
    ) -> FileResult:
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

    def write_map(self, quality: Floats, report: FileResult) -> FileResult:
        start = time.perf_counter()
        grey = np.empty(quality.shape, self.map_layout().dtype)
        for row, values in zip(grey, quality, strict=True):
            row[...] = values * np.iinfo(grey.dtype).max + 0.5
        files.write(self.output, grey, overwrite=self.overwrite, progress=self.progress)
        return _written(report, start, ())

    def map_layout(self) -> Layout:
        deep = self.format in (formats.PNG, formats.TIFF)
        return replace(self.source.layout, channels=1, dtype="uint16" if deep else "uint8")


def _written(report: FileResult, start: float, notes: tuple[str, ...]) -> FileResult:
    seconds = report.seconds | {"write": time.perf_counter() - start}
    return replace(report, seconds=seconds, notes=report.notes + notes)
