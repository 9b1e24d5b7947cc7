"""Hide the borders of a folder of photographs, fill them with panocrop and its peers, and judge.

Prints two Markdown tables: the fills, and the predictions with their crops.
"""

import argparse
from collections import defaultdict
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from fillers import FILLERS, timed
from measures import Fill, blind_crops
from numpy.typing import NDArray
from rich.console import Console
from rich.progress import track

import panocrop
from panocrop import files
from panocrop.arrays import Mask
from panocrop.files.display import resized_mask
from panocrop.training.cases import list_cases
from panocrop.training.evaluation import auc
from panocrop.training.judge import Judge, error_map
from panocrop.training.outlines import read_outline

PREDICTED = {"normal": "patchmatch", "paper": "paper", "smooth": "smooth"}
"""The backend whose model predicts each filler."""

SAMPLES = 2000  # Missing pixels of each photograph that count towards the AUC.


class Figures:
    """What was measured of one filler, photograph by photograph."""

    def __init__(self) -> None:
        self.values: dict[str, list[object]] = defaultdict(list)

    def add(self, **values: object) -> None:
        for name, value in values.items():
            self.values[name].append(value)

    def __getitem__(self, name: str) -> NDArray[Any]:
        return np.array(self.values[name])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--outlines", type=Path, help="masks to take in turn; else made up")
    parser.add_argument("--fillers", nargs="+", choices=FILLERS, default=list(FILLERS))
    parser.add_argument("--keep", type=Path, help="a folder for the filled pictures")
    arguments = parser.parse_args()

    judge, figures = Judge(), {name: Figures() for name in arguments.fillers}
    outlines = sorted(arguments.outlines.glob("*.png")) if arguments.outlines else []
    cases = list(enumerate(list_cases(arguments.photos, count=1, seed=0)))
    for index, case in track(cases, "Comparing", console=Console(stderr=True)):
        truth = case.view.picture()
        known = case.known(truth.shape)
        if outlines:
            known = resized_mask(read_outline(outlines[index % len(outlines)]), known.shape)
        # All the timing comes first: the judge's threads go on spinning for a while.
        hidden = truth * known[..., None]
        fills = {name: timed(partial(FILLERS[name], hidden, known)) for name in figures}
        runs = {
            name: timed(partial(panocrop.run, hidden, known=known, backend=backend))
            for name, backend in PREDICTED.items()
            if name in figures
        }
        tokens, blind = judge.tokens(truth), blind_crops(known)
        for name, (filled, seconds) in fills.items():
            fill = Fill(truth, known, filled)
            error = error_map(judge.token_errors(filled, truth, tokens), known.shape)
            bad = fill.bad(error)
            figures[name].add(error=error[~known].mean(), bad=bad[~known].mean())
            figures[name].add(blurred=fill.blurred(), seconds=seconds)
            if name in runs:
                score_prediction(figures[name], fill, bad, *runs[name], blind)
            if arguments.keep:
                files.write(arguments.keep / name / f"{case.view.photograph.stem}.png", filled)
    print_fills(figures)
    print_predictions(figures)


def score_prediction(
    figures: Figures,
    fill: Fill,
    bad: Mask,
    result: panocrop.Result,
    seconds: float,
    blind: list[panocrop.Crop],
) -> None:
    """Crops are scored on the fill of the whole frame, so that only the choice is measured."""
    spread = np.linspace(0, np.count_nonzero(~fill.known) - 1, SAMPLES).astype(int)
    figures.add(
        good=~bad[~fill.known][spread],
        predicted=fill.local_mean(result.quality)[~fill.known][spread],
        crops=[(crop.known_kept, bad[crop.slices].mean()) for crop in (result.crop, *blind)],
        run_seconds=seconds,
    )


def print_fills(figures: dict[str, Figures]) -> None:
    first, peer = next(iter(figures.items()))
    print(f"| Fill | error | over {first} | wins | bad | blurred | seconds | speed |")
    print("|---" * 8 + "|")
    for name, own in figures.items():
        error, seconds = own["error"].mean(), own["seconds"].mean()
        print(
            f"| {name} | {error:.3f} | {error / peer['error'].mean():.2f} "
            f"| {(own['error'] < peer['error']).mean():.0%} | {own['bad'].mean():.1%} "
            f"| {own['blurred'].mean():.1%} | {seconds:.3f} "
            f"| {peer['seconds'].mean() / seconds:.1f}x |"
        )


def print_predictions(figures: dict[str, Figures]) -> None:
    peer_seconds = next(iter(figures.values()))["seconds"].mean()
    print("\n| Backend | AUC | good | predicted | kept | conservative | bad over blind | speed |")
    print("|---" * 8 + "|")
    for name, own in ((name, own) for name, own in figures.items() if name in PREDICTED):
        good, predicted = own["good"].ravel(), own["predicted"].ravel()
        (kept, bad), *blind = own["crops"].mean(axis=0)
        print(
            f"| {PREDICTED[name]} | {auc(good, predicted):.3f} | {good.mean():.1%} "
            f"| {predicted.mean():.1%} | {kept:.1%} | {blind[0][0]:.1%} "
            f"| {bad / np.interp(kept, *np.transpose(blind)):.2f} "
            f"| {peer_seconds / own['run_seconds'].mean():.1f}x |"
        )


if __name__ == "__main__":
    main()
