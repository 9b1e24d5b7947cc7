"""The file side of a job: the checks before the work, the reading, and the writing."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from attrs import frozen
from numpy.typing import ArrayLike

from panocrop import _core, files
from panocrop.arrays import Floats, Mask, Pixels, Watcher
from panocrop.errors import InputError, OptionError
from panocrop.files import formats, gpano, limits
from panocrop.files.atomic import StrPath, check_writable, replacing
from panocrop.files.formats import Layout
from panocrop.files.reading import inspect
from panocrop.files.writing import is_transparent
from panocrop.jobs.result import FileResult
from panocrop.mapping import Mapping
from panocrop.masks import as_mask
from panocrop.options import SceneOptions
from panocrop.scene import Projection, Scene


@frozen(kw_only=True)
class FileOptions:
    """How files are read and written. `run_file` says what each option means."""

    gpano: bool = False
    filled_mask: StrPath | None = None
    overwrite: bool = False
    max_pixels: int = files.MAX_PIXELS


class FilePair:
    """The input and the output of one job."""

    def __init__(
        self, input: Path, output: Path, options: FileOptions, progress: Watcher | None
    ) -> None:
        """Checks the names and the input's header, so that a bad job fails before decoding."""
        self.output, self.overwrite = output, options.overwrite
        self.options, self.progress = options, progress
        self.source = inspect(input)
        layout, packet = self.source.layout, self.source.metadata.xmp
        limits.check_size(self.source.path, layout, options.max_pixels)
        self.format = formats.by_suffix(output)
        check_writable(output, overwrite=self.overwrite)
        self.placement = gpano.read(packet, layout.width, layout.height)
        self.tagged = self.placement is not None
        self.read_seconds = 0.0

    def check_format(self, *, transparent: bool) -> None:
        formats.check_holds(self.output, self.source.layout, transparent=transparent)

    def check_map_format(self) -> None:
        formats.check_holds(self.output, self._map_layout(), transparent=False)

    def read(
        self, options: SceneOptions, call: _core.Call, *, leave_own_gap: bool = False
    ) -> Scene:
        """Decodes the input and the masks that are files, and finds the gap."""
        stated = self._stated_projection()
        if self.options.gpano and not self.tagged:
            if not options.wrap:
                raise OptionError("--gpano tags a 360-degree panorama; add --wrap if this is one")
            self.placement = gpano.full_circle(self.source.layout.width, self.source.layout.height)
        start = time.perf_counter()
        options = options.with_masks(self._read_mask)
        image = self.source.decode(self.progress)
        self.read_seconds = time.perf_counter() - start
        scene = Scene.of(image, options, call, stated=stated, leave_own_gap=leave_own_gap)
        if scene.leave is not None and leave_own_gap and not self.format.alpha:
            self.check_format(transparent=is_transparent(image, scene.leave))
        return scene

    def _stated_projection(self) -> Projection | None:
        if self.placement is None:
            return None
        return (
            "sphere" if self.placement.is_sphere else "circle" if self.placement.wraps else "flat"
        )

    def _read_mask(self, mask: ArrayLike | StrPath, name: str) -> Mask:
        what = f"{name.replace('_', '-')} mask"
        if isinstance(mask, str | os.PathLike):
            what += f" {mask}"
            mask = files.read(mask, max_pixels=self.options.max_pixels).pixels
        return as_mask(mask, (self.source.layout.height, self.source.layout.width), what)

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

    def write(self, image: Pixels, mapping: Mapping, report: FileResult) -> FileResult:
        start, source = time.perf_counter(), self.source
        metadata, notes = source.metadata, source.losses
        layout = source.layout
        whole = np.atleast_3d(image).shape == (layout.height, layout.width, layout.channels)
        shaped = report.crop is not None and report.crop.shape != "rectangle"
        same_file = self.format == source.format and self.tagged == (self.placement is not None)
        if whole and same_file and not shaped and report.missing_share == 0:
            # A copy loses nothing, where a JPEG that is coded again would.
            with replacing(self.output, overwrite=self.overwrite) as temporary:
                shutil.copyfile(source.path, temporary)
            return _written(report, start, ())
        if self.placement:
            placement = self.placement.cropped(*mapping.bounds)
            metadata = replace(metadata, xmp=gpano.written(metadata.xmp, placement))
        elif gpano.has_tags(metadata.xmp):
            notes += ("the GPano tags do not fit the picture, and were left as they were",)
        notes += files.write(
            self.output, image, metadata, overwrite=self.overwrite, progress=self.progress
        )
        return _written(report, start, notes)

    def write_map(self, quality: Floats, report: FileResult) -> FileResult:
        start = time.perf_counter()
        grey = np.empty(quality.shape, self._map_layout().dtype)
        for row, values in zip(grey, quality, strict=True):
            row[...] = values * np.iinfo(grey.dtype).max + 0.5
        files.write(self.output, grey, overwrite=self.overwrite, progress=self.progress)
        return _written(report, start, ())

    def _map_layout(self) -> Layout:
        deep = self.format in (formats.PNG, formats.TIFF)
        return replace(self.source.layout, channels=1, dtype="uint16" if deep else "uint8")


def _written(report: FileResult, start: float, notes: tuple[str, ...]) -> FileResult:
    seconds = report.seconds | {"write": time.perf_counter() - start}
    return replace(report, seconds=seconds, notes=report.notes + notes)
