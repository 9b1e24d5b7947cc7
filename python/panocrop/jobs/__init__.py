"""One file in, one file out: what the command line and batches call."""

from collections.abc import Iterable

from numpy.typing import ArrayLike

from panocrop.backends import Backend, ModelSource
from panocrop.edits import Edits
from panocrop.files import MAX_PIXELS, Export
from panocrop.files.atomic import StrPath
from panocrop.files.naming import map_path, output_path
from panocrop.jobs.file_pair import FileOptions
from panocrop.jobs.job import FillJob, PredictJob, RunJob
from panocrop.jobs.result import FileResult
from panocrop.pipeline.recipes import Options
from panocrop.values.calls import Watcher
from panocrop.values.options import (
    Area,
    Border,
    CropOptions,
    Effort,
    FillOptions,
    MaskSource,
    SceneOptions,
    ShapeName,
)

__all__ = ["FileResult", "fill_file", "map_path", "output_path", "predict_file", "run_file"]


def run_file(
    input: StrPath,
    output: StrPath | None = None,
    *,
    known: MaskSource = None,
    missing: MaskSource = None,
    border: Border = "auto",
    grow: int = 0,
    no_fill: MaskSource = None,
    avoid: MaskSource = None,
    faces: bool = False,
    wrap: bool | None = None,
    min_quality: float | None = None,
    aspect: str | float | None = None,
    shape: ShapeName = "rectangle",
    sides: int = 6,
    keep: Iterable[Area] = (),
    importance: ArrayLike | None = None,
    crop: Area | None = None,
    warp: float = 0,
    rotate: float = 0,
    straighten: bool = False,
    edits: Edits | StrPath | None = None,
    backend: str | Backend = "patchmatch",
    model: ModelSource = None,
    effort: Effort = "normal",
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
    gpano: bool = False,
    horizon: int | None = None,
    format: str | None = None,
    save_quality: int | None = None,
    max_side: int | None = None,
    srgb: bool = False,
    strip: bool = False,
    filled_mask: StrPath | None = None,
    preview: bool = False,
    overwrite: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> FileResult:
    """`panocrop.run` on a file, keeping its depth, channels and metadata.

    `output` is as in `output_path`, and is replaced only with `overwrite`. Masks may be files.
    `wrap=None` follows the file's GPano tags, and `gpano` gives such tags to a full circle that has
    none, with the horizon on the input's row `horizon`. `format` to `strip` are described in
    `files.Export`. `filled_mask` names a file or folder for the mask of the pixels that were made
    up. `preview` adds what a report page needs to the result. `edits` replays what the editor
    saved.
    """
    scene = SceneOptions(
        known=known,
        missing=missing,
        border=border,
        grow=grow,
        no_fill=no_fill,
        avoid=avoid,
        faces=faces,
        wrap=wrap,
    )
    framing = CropOptions(
        min_quality=min_quality,
        aspect=aspect,
        shape=shape,
        sides=sides,
        keep=keep,
        importance=importance,
        crop=crop,
        warp=warp,
        rotate=rotate,
        straighten=straighten,
    )
    fill = FillOptions(effort=effort, seed=seed)
    options = Options(
        scene=scene, crop=framing, fill=fill, backend=backend, model=model, threads=threads
    )
    export = Export(
        format=format, save_quality=save_quality, max_side=max_side, srgb=srgb, strip=strip
    )
    files = FileOptions(
        gpano=gpano,
        horizon=horizon,
        export=export,
        filled_mask=filled_mask,
        overwrite=overwrite,
        max_pixels=max_pixels,
    )
    return RunJob.of(options, files, preview, edits)(input, output, progress)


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
    horizon: int | None = None,
    format: str | None = None,
    save_quality: int | None = None,
    max_side: int | None = None,
    srgb: bool = False,
    strip: bool = False,
    filled_mask: StrPath | None = None,
    overwrite: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> FileResult:
    """`panocrop.fill` on a file, with the options of `run_file`."""
    scene = SceneOptions(
        known=known, missing=missing, border=border, grow=grow, avoid=avoid, faces=faces, wrap=wrap
    )
    fill = FillOptions(effort=effort, seed=seed)
    options = Options(scene=scene, fill=fill, backend=backend, threads=threads)
    export = Export(
        format=format, save_quality=save_quality, max_side=max_side, srgb=srgb, strip=strip
    )
    files = FileOptions(
        gpano=gpano,
        horizon=horizon,
        export=export,
        filled_mask=filled_mask,
        overwrite=overwrite,
        max_pixels=max_pixels,
    )
    return FillJob(options, files)(input, output, progress)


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
    model: ModelSource = None,
    threads: int | None = None,
    progress: Watcher | None = None,
    overwrite: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> FileResult:
    """Writes the quality map of a file, in grey at its size: white is known, or surely good.

    The map has 16 bits in PNG and TIFF. `output` is as in `map_path`.
    """
    scene = SceneOptions(
        known=known, missing=missing, border=border, grow=grow, avoid=avoid, faces=faces, wrap=wrap
    )
    options = Options(scene=scene, backend=backend, model=model, threads=threads)
    files = FileOptions(overwrite=overwrite, max_pixels=max_pixels)
    return PredictJob(options, files)(input, output, progress)
