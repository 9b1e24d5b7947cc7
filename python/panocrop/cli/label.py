"""`panocrop label`: a page on which one person rates fills, for `panocrop train --labels`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from panocrop import files
from panocrop.backends import choose_model, get_backend
from panocrop.batch.listing import list_pictures
from panocrop.batch.outcomes import Failed
from panocrop.cli import options
from panocrop.cli.console import FAILED, complain, exit_on_error, progress_bar, say
from panocrop.cli.report import check_page
from panocrop.errors import InputError
from panocrop.pipeline.filling import fill_area
from panocrop.pipeline.recipes import Options
from panocrop.training.recipes import recipe_for
from panocrop.values.calls import new_call
from panocrop.values.options import FillOptions, SceneOptions
from panocrop.values.scene import Scene

if TYPE_CHECKING:
    from panocrop.pages.label import Square

SQUARES = 300  # Enough to adapt a model. Each adds some 50 kB to the page.


def label(
    inputs: options.Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PAGE.html", help="The page to write.")
    ],
    squares: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most squares to ask about.")
    ] = SQUARES,
    border: options.Border = "auto",
    grow: options.Grow = 0,
    backend: options.Backend = "patchmatch",
    model: options.Model = None,
    effort: options.Effort = "normal",
    seed: options.Seed = 0,
    threads: options.Threads = None,
    max_pixels: options.MaxPixels = files.MAX_PIXELS,
    overwrite: options.Overwrite = False,
    quiet: options.Quiet = False,
) -> None:
    """Write a page on which you rate fills of your panoramas, to teach a model your taste."""
    from panocrop.pages.label import label_page

    with exit_on_error():
        check_page("--output", output, overwrite=overwrite)
        filler = get_backend(backend)
        base = choose_model(filler, model)[1] if model or filler.model else recipe_for(filler)
        scene, fill = SceneOptions(border=border, grow=grow), FillOptions(effort=effort, seed=seed)
        how = Options(scene=scene, fill=fill, backend=filler, threads=threads)
        steps = list(list_pictures(list(map(Path, inputs))))
        found: list[Square] = []
        failed = False
        with progress_bar(quiet=quiet) as progress:
            for done, step in enumerate(steps):
                progress(step.input.name, done / len(steps))
                share = -((len(found) - squares) // (len(steps) - done))
                try:
                    if isinstance(step, Failed):
                        raise InputError(step.error)
                    if share:
                        found += _squares(step.input, share, base.working_pixels, max_pixels, how)
                except InputError as error:
                    complain(Failed(step.input, error).message)
                    failed = True
        if found:
            page = label_page(found, filler.name, base.working_pixels, seed=seed, model=model)
            files.write_atomically(output, page.encode(), overwrite=overwrite)
            if not quiet:
                say(f"{len(found)} squares to label: open {output} in a browser")
        elif not failed:
            raise InputError("no gap is wide enough to rate; give panoramas with ragged borders")
    if failed:
        raise typer.Exit(FAILED)


def _squares(
    path: Path, count: int, working_pixels: int, max_pixels: int, how: Options
) -> "list[Square]":
    from panocrop.pages.label import make_squares

    image, call = files.read(path, max_pixels=max_pixels).pixels, new_call(how.threads)
    scene = Scene.of(image, how.scene, call)
    filled = fill_area(scene, scene.frame, get_backend(how.backend), how.fill, call)
    return make_squares(
        filled,
        scene.known,
        path.name,
        count=count,
        working_pixels=working_pixels,
        seed=how.fill.seed,
    )
