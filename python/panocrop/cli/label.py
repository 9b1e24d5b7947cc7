"""`panocrop label`: a page on which one person rates fills, for `panocrop train --labels`."""

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Unpack

import typer

from panocrop import _core, files
from panocrop.backends import choose_model, get_backend
from panocrop.batch.listing import list_pictures
from panocrop.batch.outcomes import Failed
from panocrop.cli import options
from panocrop.cli.console import FAILED, complain, exit_on_error, progress_bar, say
from panocrop.cli.flags import with_flags
from panocrop.cli.report import check_page
from panocrop.errors import InputError
from panocrop.pipeline.filling import fill_area
from panocrop.pipeline.gap import scene_of
from panocrop.training.recipes import recipe_for
from panocrop.values.options import Options, RunFileOptions, settled

if TYPE_CHECKING:
    from panocrop.pages.label import Square

LABEL_FLAGS = (
    "border",
    "grow",
    "backend",
    "model",
    "effort",
    "seed",
    "threads",
    "max_pixels",
    "overwrite",
)
SQUARES = 300  # Enough to adapt a model. Each adds some 50 kB to the page.


@partial(with_flags, only=LABEL_FLAGS)
def label(
    inputs: options.Inputs,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="PAGE.html", help="The page to write.")
    ],
    squares: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most squares to ask about.")
    ] = SQUARES,
    quiet: options.Quiet = False,
    **given: Unpack[RunFileOptions],
) -> None:
    """Write a page on which you rate fills of your panoramas, to teach a model your taste."""
    from panocrop.pages.label import label_page

    with exit_on_error():
        how = settled(given)
        check_page("--output", output, [*inputs, *given.values()], overwrite=how["overwrite"])
        filler, model = get_backend(how["backend"]), how["model"]
        base = choose_model(filler, model)[1] if model or filler.model else recipe_for(filler)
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
                        found += _squares(step.input, share, base.working_pixels, how)
                except InputError as error:
                    complain(Failed(step.input, error).message)
                    failed = True
        if found:
            page = label_page(
                found,
                filler.name,
                base.working_pixels,
                seed=how["seed"],
                model=None if model is None else str(model),
            )
            files.write_atomically(output, page.encode(), overwrite=how["overwrite"])
            if not quiet:
                say(f"{len(found)} squares to label: open {output} in a browser")
        elif not failed:
            raise InputError("no gap is wide enough to rate; give panoramas with ragged borders")
    if failed:
        raise typer.Exit(FAILED)


def _squares(path: Path, count: int, working_pixels: int, how: Options) -> "list[Square]":
    from panocrop.pages.label import make_squares

    image, call = files.read(path, max_pixels=how["max_pixels"]).pixels, _core.Call(how["threads"])
    scene = scene_of(image, how, call)
    filled = fill_area(scene, scene.frame, how, call)
    return make_squares(
        filled,
        scene.known,
        path.name,
        count=count,
        working_pixels=working_pixels,
        seed=how["seed"],
    )
