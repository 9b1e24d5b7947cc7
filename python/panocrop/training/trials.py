"""Filling the cases and asking the judge: the slow part of training, one view to a thread."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

import panocrop
from panocrop.arrays import Floats, Mask, Pixels
from panocrop.backends import Backend
from panocrop.features import features_at
from panocrop.training.cache import Cache
from panocrop.training.cases import Case, View
from panocrop.training.examples import Examples
from panocrop.training.judge import BAD, Judging, error_map
from panocrop.training.windows import missing_points, window, window_side
from panocrop.values.calls import Token, Watcher

T = TypeVar("T")

WINDOWS = 64  # From each case. They overlap, so more add little but time spent fitting.


@dataclass(frozen=True)
class Trial:
    """One case, filled and judged."""

    case: Case
    truth: Pixels
    known: Mask
    filled: Pixels
    error: Floats
    """The judge's error at every pixel."""

    def examples(self, working_pixels: int, windows: int = WINDOWS) -> Examples:
        """The features at some missing points, and the mean error of the window around each."""
        points = missing_points(self.known, windows, self.case.view.random(self.case.number, 0))
        areas = [window(x, y, window_side(self.known)) for x, y in points]
        errors = np.array([self.error[area][~self.known[area]].mean() for area in areas])
        hidden = self.truth * self.known[..., None]
        columns = features_at(hidden, self.known, points, working_pixels=working_pixels, threads=1)
        photographs = np.full(windows, self.case.view.photograph.name)
        return Examples(columns, working_pixels, photographs, errors <= BAD, errors)


@dataclass(frozen=True)
class Examiner:
    """Runs trials: it fills each case with `backend`, and has `judge` score the fill."""

    backend: str | Backend
    judge: Judging
    cache: Path | None = None

    def trials(self, cases: Sequence[Case], cancel: Token | None = None) -> Iterator[Trial]:
        """Fill and judge the cases on this thread. Cases of one view share its truth's tokens."""
        cancel = cancel or Token()
        store = Cache(self.cache, self.judge.name)
        for view, group in _by_view(cases).items():
            truth = view.picture()
            tokens = cache(partial(store.get, partial(self.judge.tokens, truth), truth))
            for case in group:
                known = case.known(truth.shape)
                filled = panocrop.fill(
                    truth, known=known, backend=self.backend, threads=1, progress=cancel.check
                )
                errors = store.get(
                    partial(self._errors, filled, truth, tokens, cancel), filled, truth
                )
                yield Trial(case, truth, known, filled, error_map(errors, known.shape))

    def map(
        self,
        keep: Callable[[Trial], T],
        cases: Sequence[Case],
        *,
        threads: int | None = None,
        progress: Watcher | None = None,
    ) -> list[T]:
        """`keep` of the trial of each case, in the order of `cases`."""
        kept: dict[Case, T] = {}
        cancel = Token()

        def work(group: list[Case]) -> None:
            for trial in self.trials(group, cancel):
                cancel.check()
                kept[trial.case] = keep(trial)
                if progress:
                    progress("fill and judge", len(kept) / len(cases))

        # Whole pictures side by side use the cores better than BLAS does within one.
        with threadpool_limits(1), ThreadPoolExecutor(threads or os.cpu_count()) as pool:
            try:
                list(pool.map(work, _by_view(cases).values()))
            finally:
                cancel.cancel()
        return [kept[case] for case in cases]

    def _errors(
        self, filled: Pixels, truth: Pixels, tokens: Callable[[], Floats], cancel: Token
    ) -> Floats:
        truth_tokens = tokens()
        cancel.check()
        return self.judge.token_errors(filled, truth, truth_tokens)


def _by_view(cases: Sequence[Case]) -> dict[View, list[Case]]:
    groups: dict[View, list[Case]] = {}
    for case in cases:
        groups.setdefault(case.view, []).append(case)
    return groups
