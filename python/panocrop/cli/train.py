"""`panocrop train`: a quality model from photographs, or from a person's labels."""

from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Any

import typer

from panocrop import files
from panocrop.backends import get_backend
from panocrop.cli.console import exit_on_error, progress_bar, say
from panocrop.errors import OptionError, PanocropError
from panocrop.files.atomic import check_writable
from panocrop.files.formats import SUFFIXES
from panocrop.files.naming import check_apart
from panocrop.training.recipes import CASES, JUDGE_WEIGHTS, recipe_for
from panocrop.values.options import OPTIONS, settled

EXTRA = ("huggingface_hub", "matplotlib", "safetensors", "sklearn")
PLOT_SUFFIXES = (".png", ".svg", ".pdf")
COLUMNS = {
    "auc": "  AUC",
    "brier": "Brier score",
    "calibration_error": "calibration error",
    "predicted_good": "predicted good",
}


def _photos(text: str, **more: Any) -> Any:
    return typer.Option(help=text, rich_help_panel="From photographs", **more)


def _labels(text: str, *names: str, **more: Any) -> Any:
    return typer.Option(*names, help=text, rich_help_panel="From labels", **more)


def train(
    output: Annotated[Path, typer.Option("--output", "-o", help="The model file to write.")],
    photos: Annotated[Path | None, typer.Argument(help="A folder of whole photographs.")] = None,
    backend: Annotated[str, typer.Option(help="The filler to predict.")] = OPTIONS[
        "backend"
    ].default,
    plots: Annotated[Path | None, typer.Option(help="Draw ROC and calibration here.")] = None,
    cases: Annotated[int, _photos("Outlines cut from each photograph.", min=1)] = CASES,
    outlines: Annotated[Path | None, _photos("A folder of your own; white is known.")] = None,
    judge: Annotated[str, _photos("The judge's weights: a name or a folder.")] = JUDGE_WEIGHTS,
    cache: Annotated[Path | None, _photos("For resuming.", show_default="OUTPUT.cache")] = None,
    min_quality: Annotated[float | None, _photos("The threshold to recommend.")] = None,
    veto: Annotated[float | None, _photos("The local veto to recommend; 0 is none.")] = None,
    labels: Annotated[list[Path] | None, _labels("A file from the label page; repeatable.")] = None,
    model: Annotated[Path | None, _labels("Adapt this model, not the backend's own.")] = None,
    from_scratch: Annotated[bool, _labels("Use the labels alone.", "--from-scratch")] = False,
    seed: Annotated[int, typer.Option(min=0, help="The same seed gives the same model.")] = 0,
    threads: Annotated[int | None, typer.Option(min=1, help="Default: all cores.")] = None,
    overwrite: Annotated[bool, typer.Option("--overwrite", help="Replace existing files.")] = False,
    quiet: Annotated[bool, typer.Option("--quiet", "-q", help="Print only errors.")] = False,
) -> None:
    """Train a quality model on photographs, or teach one your taste with --labels."""
    with exit_on_error():
        if bool(photos) == bool(labels):
            raise OptionError("give either a folder of photographs or --labels FILE")
        if photos and (model or from_scratch):
            raise OptionError("--model and --from-scratch go with --labels, not with photographs")
        if labels and (outlines or cache or min_quality is not None or veto is not None):
            raise OptionError(
                "--outlines, --cache, --min-quality and --veto go with photographs, not --labels"
            )
        settled({"min_quality": min_quality, "veto": veto or None})
        found = (path for folder in (photos, outlines) if folder for path in folder.rglob("*"))
        pictures = (path for path in found if path.suffix.lower() in SUFFIXES)
        check_apart([output, plots], [*(labels or ()), model, *pictures])
        _check_outputs(output, plots, overwrite)
        filler = get_backend(backend)
        if not all(map(find_spec, EXTRA)):
            raise PanocropError(
                "training needs the `train` extra: pip install '.[train]' in a clone"
            )

        from panocrop.training import personal, photographs

        recipe = recipe_for(filler)
        recipe = recipe if min_quality is None else replace(recipe, min_quality=min_quality)
        recipe = recipe if veto is None else replace(recipe, veto=veto or None)
        cache = cache or output.with_name(f"{output.name}.cache")
        with progress_bar(quiet=quiet) as progress:
            common: dict[str, Any] = {"seed": seed, "threads": threads, "progress": progress}
            if photos:
                sources: dict[str, Any] = {"outlines": outlines, "judge": judge, "cache": cache}
                trained = photographs.train(
                    photos, backend=filler, recipe=recipe, cases=cases, **sources, **common
                )
            else:
                trained = personal.learn(
                    labels or [], backend=filler, model=model, from_scratch=from_scratch, **common
                )
        files.write_atomically(output, trained.model.to_json().encode(), overwrite=overwrite)
        if plots:
            from panocrop.training.plots import plot

            picture = plot(trained.evaluation, plots.suffix[1:].lower())
            files.write_atomically(plots, picture, overwrite=overwrite)
        if not quiet:
            _print_scores(trained.evaluation.scores(), len(trained.evaluation.examples))
            say(f"wrote {output}; use it with --model")
            if photos:
                say(f"{cache} only makes another run quicker, and can be deleted")


def _check_outputs(output: Path, plots: Path | None, overwrite: bool) -> None:
    check_writable(output, overwrite=overwrite)
    if plots:
        if plots.suffix.lower() not in PLOT_SUFFIXES:
            raise OptionError(f"--plots is {plots}; give it a .png, .svg or .pdf file")
        check_writable(plots, overwrite=overwrite)


def _print_scores(scores: dict[str, Any], windows: int) -> None:
    print(f"Cross-validated on {windows} windows, {scores['good']:.1%} of them good")
    print(" " * 14, *COLUMNS.values(), sep="    ")
    for row in ("model", "distance_alone"):
        cells = (f"{scores[row][key]:{len(title)}.3f}" for key, title in COLUMNS.items())
        print(f"{row.replace('_', ' '):14}", *cells, sep="    ")
