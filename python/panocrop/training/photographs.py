"""Training from whole photographs: hide, fill, judge, fit."""

from pathlib import Path

from panocrop.backends import Backend, get_backend
from panocrop.errors import InputError, OptionError
from panocrop.training.cases import list_cases, read_photograph
from panocrop.training.examples import Examples
from panocrop.training.fitting import Trained, fit
from panocrop.training.judge import BAD, Judge, Judging
from panocrop.training.recipes import CASES, JUDGE_WEIGHTS, Recipe, recipe_for
from panocrop.training.trials import Examiner
from panocrop.values.calls import Watcher


def train(
    photos: str | Path,
    *,
    backend: str | Backend = "patchmatch",
    recipe: Recipe | None = None,
    cases: int = CASES,
    outlines: Path | None = None,
    judge: Judging | str | Path = JUDGE_WEIGHTS,
    cache: Path | None = None,
    seed: int = 0,
    threads: int | None = None,
    progress: Watcher | None = None,
) -> Trained:
    """Train a model for `backend` on a folder of photographs, with `cases` cases of each.

    `outlines` is a folder of masks to use beside the generated ones. `judge` is a judge, or where
    the usual one finds its weights. `cache` is a folder that lets a later run skip its work.
    """
    backend = get_backend(backend)
    recipe = recipe or recipe_for(backend)
    if cases < 1 or seed < 0:
        raise OptionError(f"cases is {cases} and seed is {seed}; the least are 1 and 0")
    planned = list_cases(Path(photos), count=cases, seed=seed, outlines=outlines)
    paths = sorted({case.view.photograph for case in planned})
    if len(paths) < 2:
        raise InputError(f"{photos} holds one photograph; cross-validation needs at least two")
    for done, path in enumerate(paths, 1):  # A bad file should stop the run now, not in an hour.
        read_photograph(path)
        if progress:
            progress("check the photographs", done / len(paths))

    examiner = Examiner(backend, Judge(judge) if isinstance(judge, str | Path) else judge, cache)
    parts = examiner.map(
        lambda trial: trial.examples(recipe.working_pixels),
        planned,
        threads=threads,
        progress=progress,
    )
    provenance = {
        "labels": f"model-labelled by {examiner.judge.name}; an error above {BAD} is bad",
        "photographs": len(paths),
        "cases": len(planned),
        "own_outlines": len(planned[0].outlines),
    }
    return fit(
        Examples.join(parts),
        recipe,
        backend=backend.name,
        seed=seed,
        provenance=provenance,
        threads=threads,
        progress=progress,
    )
