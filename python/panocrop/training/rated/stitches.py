"""Made-up stitches to rate: cases with the sizes and the crops of real ones.

A stitch depends only on its photograph and its number. A table of ratings names stitches in that
way, so a change to how they are made outdates the table.
"""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import chain, groupby, pairwise, product
from pathlib import Path
from typing import Self, TypeVar

import numpy as np

import panocrop
from panocrop import Rect
from panocrop.arrays import Floats, Mask, Pixels
from panocrop.backends import get_backend
from panocrop.errors import InputError
from panocrop.files import resized
from panocrop.files.thumbnails import size_within
from panocrop.pipeline.filling import fill_area
from panocrop.training.cache import Cache
from panocrop.training.cases import VIEWS, Case, View, list_cases
from panocrop.training.rated.table import Square
from panocrop.training.windows import window_side
from panocrop.values.calls import Watcher, new_call
from panocrop.values.options import FillOptions
from panocrop.values.scene import Scene

T = TypeVar("T")
R = TypeVar("R")

LARGE_PIXELS = 1_200_000  # Larger photographs would fill more slowly, and look no different.
SMALL_PIXELS = (120_000, 450_000)  # Pictures that are smaller than the working size.
SMALL_CHANCE = 0.22
CROP_CHANCE = 0.6  # That the stitch is cropped before it is filled, as most results are.
DEEPEST_CROP = 0.7  # Of the way to the conservative crop. More leaves few squares to rate.
LEAST_FILLED = 0.08  # Of a square. With less there is nothing to rate.
RISK_FLOOR = 0.04  # The chance of being rated that even the safest square has.


@dataclass(frozen=True)
class Stitch:
    case: Case
    picture: Pixels
    """Black where it is missing."""
    known: Mask
    crop: Rect
    """The part that is filled and shown."""

    @classmethod
    def of(cls, photograph: Path, number: int) -> Self:
        case = Case(View(photograph, number % VIEWS, seed=0), number)
        random, picture = case.view.random(number, 1), case.view.picture()
        small = random.random() < SMALL_CHANCE
        pixels = round(np.exp(random.uniform(*np.log(SMALL_PIXELS)))) if small else LARGE_PIXELS
        picture = resized(picture, size_within(picture.shape, pixels))
        known = case.known(picture.shape)
        return cls(case, picture * known[..., None], known, _crop(known, random))

    def squares(self) -> Iterator[Square]:
        """Those of a grid over the crop that hold some fill."""
        crop, side = self.crop, window_side(self.known)
        rows, columns = (
            pairwise(np.linspace(start, start + n, max(round(n / side), 1) + 1, dtype=int).tolist())
            for start, n in ((crop.y, crop.height), (crop.x, crop.width))
        )
        for (top, bottom), (left, right) in product(rows, columns):
            if 1 - self.known[top:bottom, left:right].mean() >= LEAST_FILLED:
                name = self.case.view.photograph.name
                yield Square(name, self.case.number, left, top, right - left, bottom - top)

    def squares_to_rate(self, share: float) -> list[Square]:
        """A sample that favours the squares of which the shipped model is unsure."""
        quality = panocrop.analyze(self.picture, known=self.known, threads=1).quality
        random, chosen = self.case.view.random(self.case.number, 2), []
        for square in self.squares():
            good = quality[square.area.slices][~self.known[square.area.slices]].mean()
            if random.random() < share * max(2 * np.sqrt(good * (1 - good)), RISK_FLOOR):
                chosen.append(square)
        return chosen

    def filled(self, cache: Path | None = None) -> Pixels:
        """The crop, filled. A `cache` holds on to the very fills that were rated."""
        image, missing = self.picture[self.crop.slices].copy(), ~self.known[self.crop.slices]

        def fill() -> Floats:
            scene, backend = Scene.masked(self.picture, self.known), get_backend("patchmatch")
            filled = fill_area(scene, self.crop, backend, FillOptions(), new_call(threads=1))
            return filled[missing].astype(np.float32)

        image[missing] = Cache(cache, "rated fill").get(fill, image)
        return image


def plan(photos: Path, *, cases: int, share: float, progress: Watcher) -> list[Square]:
    """The squares to rate in `cases` stitches of each photograph in the folder `photos`."""

    def choose(case: Case) -> list[Square]:
        return Stitch.of(case.view.photograph, case.number).squares_to_rate(share)

    return list(chain(*_map(choose, list_cases(photos, count=cases, seed=0), progress)))


def map_stitches(
    work: Callable[[Stitch, list[Square]], R],
    photos: Path,
    squares: Sequence[Square],
    progress: Watcher,
) -> list[R]:
    """`work` on each stitch that `squares` name in turn, with the squares that are its own."""

    def on_stitch(own: list[Square]) -> R:
        stitch = Stitch.of(photos / own[0].photograph, own[0].case)
        if {square._replace(score=None) for square in own} - set(stitch.squares()):
            raise InputError(
                f"the table's squares do not fit {photos / own[0].photograph}; "
                "give the photographs from which it was planned"
            )
        return work(stitch, own)

    groups = groupby(squares, lambda square: (square.photograph, square.case))
    return _map(on_stitch, [list(own) for _, own in groups], progress)


def _map(work: Callable[[T], R], items: Sequence[T], progress: Watcher) -> list[R]:
    results = []
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        for result in pool.map(work, items):
            results.append(result)
            progress("stitches", len(results) / len(items))
    return results


def _crop(known: Mask, random: np.random.Generator) -> Rect:
    """The frame, or a crop with each side somewhere between it and the conservative crop."""
    inner, (height, width) = panocrop.conservative_crop(known), known.shape
    margins = (inner.x, inner.y, width - inner.x - inner.width, height - inner.y - inner.height)
    cut = random.uniform(0, DEEPEST_CROP, 4) * (random.random() < CROP_CHANCE)
    left, top, right, bottom = (cut * margins).astype(int).tolist()
    return Rect(left, top, width - left - right, height - top - bottom)
