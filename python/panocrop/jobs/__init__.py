"""One file in, one file out: what the command line and batches call."""

from dataclasses import replace

from numpy.typing import ArrayLike

from panocrop import pipeline
from panocrop.analysis import Keep, ModelSource, analyze
from panocrop.arrays import Watcher
from panocrop.backends import Backend, Effort
from panocrop.crops import Rect, ShapeName
from panocrop.files import MAX_PIXELS, formats
from panocrop.files.atomic import StrPath
from panocrop.files.naming import map_path, output_path
from panocrop.gap import Border, check_gap_options
from panocrop.jobs.job import Job, MaskSource
from panocrop.jobs.result import FileResult

__all__ = ["FileResult", "fill_file", "map_path", "output_path", "predict_file", "run_file"]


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
    keep: Keep = (),
    importance: ArrayLike | None = None,
    backend: str | Backend = "patchmatch",
    model: ModelSource = None,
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
    job = Job(input, output_path(input, output, shape=shape), overwrite, max_pixels, progress)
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
    job = Job(input, output_path(input, output), overwrite, max_pixels, progress)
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
    model: ModelSource = None,
    threads: int | None = None,
    progress: Watcher | None = None,
    overwrite: bool = False,
    max_pixels: int = MAX_PIXELS,
) -> FileResult:
    """Writes the quality map of a file, in grey at its size: white is known, or surely good.

    The map has 16 bits in PNG and TIFF. `output` is as in `map_path`.
    """
    job = Job(input, map_path(input, output), overwrite, max_pixels, progress)
    formats.check_holds(job.output, job.map_layout(), transparent=False)
    with job.naming_the_input():
        analysis = analyze(
            **job.read(known, missing, avoid, border=border, grow=grow, threads=threads),
            faces=faces,
            wrap=job.settle_wrap(wrap, add_tags=False),
            backend=backend,
            model=model,
        )
        report = job.report(analysis.scene.missing_share, analysis.seconds, analysis.notes)
        quality = analysis.quality
        del analysis
        return job.write_map(quality, report)
