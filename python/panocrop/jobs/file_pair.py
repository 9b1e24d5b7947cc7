"""The file side of a job: the checks before the work, the reading, and the writing."""

import os
import shutil
import time
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
from attrs import evolve, field, frozen
from numpy.typing import ArrayLike

from panocrop import _core, files
from panocrop.arrays import Floats, Mask, Pixels
from panocrop.errors import InputError, OptionError
from panocrop.files import formats, limits
from panocrop.files.atomic import StrPath, check_writable, replacing
from panocrop.files.codecs import Layout
from panocrop.files.export import Export, stripped
from panocrop.files.metadata import Metadata, gpano
from panocrop.files.reading import inspect
from panocrop.files.thumbnails import resized_mask
from panocrop.files.writing import is_transparent
from panocrop.jobs import tagging
from panocrop.jobs.result import FileResult
from panocrop.values.calls import Watcher
from panocrop.values.doubts import notes as doubt_notes
from panocrop.values.mapping import Mapping
from panocrop.values.masks import PackedMask, as_mask
from panocrop.values.options import CropOptions, SceneOptions
from panocrop.values.scene import Projection, Scene


@frozen(kw_only=True)
class FileOptions:
    """How files are read and written. `run_file` says what each option means."""

    gpano: bool = False
    horizon: int | None = None
    export: Export = field(factory=Export)
    filled_mask: StrPath | None = None
    overwrite: bool = False
    max_pixels: int = files.MAX_PIXELS

    def __attrs_post_init__(self) -> None:
        if self.horizon is not None and not self.gpano:
            raise OptionError("--horizon goes into the tags that --gpano writes; add --gpano")


class FilePair:
    """The input and the output of one job."""

    def __init__(
        self,
        input: Path,
        output: Path,
        options: FileOptions,
        progress: Watcher | None,
        threads: int | None = None,
    ) -> None:
        """Checks the names and the input's header, so that a bad job fails before decoding."""
        self.output, self.overwrite = output, options.overwrite
        self.options, self.progress, self.threads = options, progress, threads
        self.source = inspect(input)
        layout, packet = self.source.layout, self.source.metadata.xmp
        self.source.check_size(options.max_pixels)
        self.format = formats.by_suffix(output)
        options.export.check(self.format)
        check_writable(output, overwrite=self.overwrite)
        self.placement = gpano.read(packet, layout.width, layout.height)
        self.tags_anew = options.gpano and (not self.placement or options.horizon is not None)
        self.read_seconds, self.shaped = 0.0, False
        self.decoded, self.metadata = layout, self.source.metadata
        self.notes: tuple[str, ...] = ()
        self.added_alpha = False

    def check_format(self, *, transparent: bool) -> None:
        """Refuses an output that cannot hold the result, which a shape makes `transparent`."""
        self.shaped = transparent
        self._check_holds(transparent=transparent)

    def _check_holds(self, *, transparent: bool) -> None:
        layout = self.options.export.layout(self.source.layout, self.format)
        formats.check_holds(self.output, layout, transparent=transparent)

    def check_map_format(self) -> None:
        formats.check_holds(self.output, self._map_layout(), transparent=False)

    def read(
        self,
        options: SceneOptions,
        call: _core.Call,
        crop: CropOptions | None = None,
        *,
        leave_own_gap: bool = False,
        copies: int = 0,
    ) -> Scene:
        """Decodes the input and the masks that are files, and finds the gap."""
        stated, layout = self._stated_projection(), self.source.layout
        if self.tags_anew:
            if not options.wrap and stated in (None, "flat"):
                raise OptionError("--gpano tags a 360-degree panorama; add --wrap if this is one")
            self.placement, self.notes = tagging.on_the_sphere(
                self.metadata, layout.width, layout.height, self.options.horizon
            )
        two_to_one = abs(layout.width - 2 * layout.height) <= gpano.ROUNDING
        sphere = two_to_one and (options.wrap or stated == "sphere")
        needs = limits.Needs(self.format, self.shaped, sphere, copies=copies)
        if crop:
            needs = replace(needs, warped=crop.warp > 0, turned=crop.rotate != 0 or crop.straighten)
        self.source.check_size(self.options.max_pixels, needs)
        start = time.perf_counter()
        options = options.with_masks(self._read_mask)
        picture = self.source.decode(self.progress, self.threads)
        image, self.metadata, self.added_alpha = (
            picture.pixels,
            picture.metadata,
            picture.added_alpha,
        )
        self.decoded, self.notes = Layout.of(image), self.notes + picture.losses
        self.read_seconds = time.perf_counter() - start
        scene = Scene.of(image, options, call, stated=stated, leave_own_gap=leave_own_gap)
        if scene.leave is not None and leave_own_gap and not self.format.alpha:
            self._check_holds(transparent=is_transparent(image, scene.leave))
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
            picture = files.read(mask, max_pixels=self.options.max_pixels)
            mask = picture.pixels[..., :-1] if picture.added_alpha else picture.pixels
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
        start, image, export = time.perf_counter(), np.atleast_3d(image), self.options.export
        layout = export.layout(Layout.of(image), self.format)
        report = replace(report, size=(layout.width, layout.height))
        whole = layout == self.decoded and mapping.mesh is None
        if whole and report.missing_share == 0 and self._keeps_the_file():
            # A copy loses nothing, where a JPEG that is coded again would.
            with replacing(self.output, overwrite=self.overwrite) as temporary:
                shutil.copyfile(self.source.path, temporary)
            return _written(report, start, ())
        if self.added_alpha and not is_transparent(image):
            image = image[..., :-1]
        metadata, notes = self._metadata_for(mapping, report)
        notes += files.write(
            self.output,
            image,
            metadata,
            export=evolve(export, strip=False),
            overwrite=self.overwrite,
            progress=self.progress,
            threads=self.threads,
        )
        size = layout.height, layout.width
        if report.filled and report.filled.shape != size:
            report = replace(
                report, filled=PackedMask.of(resized_mask(report.filled.unpack(), size))
            )
        doubts = tuple(doubt.scaled(image.shape, size) for doubt in report.doubts)
        reworded = dict(zip(doubt_notes(report.doubts), doubt_notes(doubts), strict=True))
        report = replace(
            report, doubts=doubts, notes=tuple(reworded.get(n, n) for n in report.notes)
        )
        return _written(report, start, self.notes + notes)

    def _keeps_the_file(self) -> bool:
        """Whether a picture that needs no work is wanted just as its file has it."""
        export = self.options.export
        changes = self.shaped, self.tags_anew, export.save_quality, export.srgb, export.strip
        return self.format == self.source.format and not any(changes)

    def _metadata_for(
        self, mapping: Mapping, report: FileResult
    ) -> tuple[Metadata, tuple[str, ...]]:
        if self.options.export.strip:  # GPano tags that are asked for are written all the same.
            placement = self.placement if self.options.gpano else None
            return tagging.following(stripped(self.metadata), placement, mapping)
        metadata, notes = tagging.following(self.metadata, self.placement, mapping)
        share = report.crop.filled_share if report.crop else report.missing_share
        return tagging.with_history(metadata, share, mapping), notes

    def write_map(self, quality: Floats, report: FileResult) -> FileResult:
        start = time.perf_counter()
        grey = np.empty(quality.shape, self._map_layout().dtype)
        for row, values in zip(grey, quality, strict=True):
            row[...] = values * np.iinfo(grey.dtype).max + 0.5
        files.write(self.output, grey, overwrite=self.overwrite, progress=self.progress)
        return _written(replace(report, size=(len(grey[0]), len(grey))), start, ())

    def _map_layout(self) -> Layout:
        deep = self.format in (formats.PNG, formats.TIFF)
        return replace(self.source.layout, channels=1, dtype="uint16" if deep else "uint8")


def _written(report: FileResult, start: float, notes: tuple[str, ...]) -> FileResult:
    seconds = report.seconds | {"write": time.perf_counter() - start}
    return replace(report, seconds=seconds, notes=report.notes + notes)
