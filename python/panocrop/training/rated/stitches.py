"""Stitches to rate: real panoramas, and cases with the sizes and the crops of real ones.

A stitch depends only on its picture and its number. A table of ratings names stitches in that
way and holds a hash of each fill, so a change to how they are made or filled outdates the table.
"""

import hashlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, groupby, pairwise, product
from pathlib import Path
from typing import NamedTuple, Self, TypeVar

import numpy as np

import panocrop
from panocrop import Rect, files
from panocrop._core import Call
from panocrop.arrays import Mask, Pixels
from panocrop.errors import InputError
from panocrop.files.display import as_rgb8, size_within
from panocrop.pipeline.filling import fill_area
from panocrop.pipeline.gap import scene_of
from panocrop.training.cases import VIEWS, Case, View, list_cases
from panocrop.training.parallel import map_in_threads
from panocrop.training.rated.table import REAL, Square
from panocrop.training.seams import with_seams
from panocrop.training.windows import window_side
from panocrop.values.calls import Watcher
from panocrop.values.options import settled
from panocrop.values.scene import Scene

R = TypeVar("R")

LARGE_PIXELS = 1_200_000  # Larger photographs would fill more slowly, and look no different.
SMALL_PIXELS = (120_000, 450_000)  # Pictures that are smaller than the working size.
SMALL_CHANCE = 0.22
EVEN_CASES = 3  # Of each photograph. The further ones have seams, as many real stitches do.
CROP_CHANCE = 0.6  # That only a crop of the filled stitch is shown, as in most results.
DEEPEST_CROP = 0.7  # Of the way to the conservative crop. More leaves few squares to rate.
LEAST_FILLED = 0.08  # Of a square. With less there is nothing to rate.
RISK_FLOOR = 0.04  # The chance of being rated that even the safest square has.
HASH_DIGITS = 8  # More would only lengthen the table: a changed fill passes once in 4 billion.


@dataclass(frozen=True)
class Stitch:
    case: Case
    picture: Pixels
    """Black where it is missing."""
    known: Mask
    crop: Rect
    """The part that is shown."""

    @classmethod
    def of(cls, photograph: Path, number: int) -> Self:
        """Case `number` of a whole photograph, or from `REAL` down of a real panorama."""
        case = Case(View(photograph, number % VIEWS, seed=0), number)
        random = case.view.random(abs(number), 1)
        if number <= REAL:
            scene = scene_of(files.read(photograph), settled({}), Call(threads=1))
            picture = as_rgb8(scene.pixels, scene.exposure) * scene.known[..., None]
            return cls(case, picture, scene.known, _crop(scene.known, random, number < REAL))
        picture, small = case.view.picture(), random.random() < SMALL_CHANCE
        pixels = round(np.exp(random.uniform(*np.log(SMALL_PIXELS)))) if small else LARGE_PIXELS
        picture = files.resized(picture, size_within(picture.shape, pixels))
        if number < EVEN_CASES:
            known = case.known(picture.shape)
        else:
            picture, known = with_seams(picture, random)
        return cls(case, picture * known[..., None], known, _crop(known, random, CROP_CHANCE))

    def random(self, purpose: int) -> np.random.Generator:
        return self.case.view.random(abs(self.case.number), purpose)

    def squares(self) -> Iterator[Square]:
        """Those of a grid over the crop that hold some fill."""
        crop, side = self.crop, window_side(self.known)
        name, fill = self.case.view.photograph.name, self.fill_hash
        rows, columns = (
            pairwise(np.linspace(start, start + n, max(round(n / side), 1) + 1, dtype=int).tolist())
            for start, n in ((crop.y, crop.height), (crop.x, crop.width))
        )
        for (top, bottom), (left, right) in product(rows, columns):
            if 1 - self.known[top:bottom, left:right].mean() >= LEAST_FILLED:
                area = left, top, right - left, bottom - top
                yield Square(name, self.case.number, fill, *area)

    def squares_to_rate(self, share: float) -> list[Square]:
        """A sample that favours those of which the shipped model is unsure; all of a real one."""
        if self.case.number <= REAL:
            return list(self.squares())
        quality = panocrop.analyze(self.picture, known=self.known, threads=1).quality
        random, chosen = self.random(2), []
        for square in self.squares():
            good = quality[square.area.slices][~self.known[square.area.slices]].mean()
            if random.random() < share * max(2 * np.sqrt(good * (1 - good)), RISK_FLOOR):
                chosen.append(square)
        return chosen

    @cached_property
    def filled(self) -> Pixels:
        """The whole frame, filled as `run` fills it before it chooses a crop."""
        scene = Scene.masked(self.picture, self.known, threads=1)
        return fill_area(scene, scene.frame, settled({}), Call(threads=1))

    @property
    def fill_hash(self) -> str:
        return hashlib.sha256(self.filled.tobytes()).hexdigest()[:HASH_DIGITS]


class Folders(NamedTuple):
    """Where the pictures that a table names are."""

    photos: Path
    panoramas: Path | None = None

    def of(self, square: Square) -> Path:
        if square.case > REAL:
            return self.photos / square.photograph
        if self.panoramas is None:
            raise InputError(f"the table rates {square.photograph}; give the folder of panoramas")
        return self.panoramas / square.photograph


def plan(
    photos: Path, panoramas: Sequence[Path], *, cases: int, share: float, progress: Watcher
) -> list[Square]:
    """The squares to rate in `cases` stitches of each of the `photos` and real `panoramas`."""

    def choose(stitch: tuple[Path, int]) -> list[Square]:
        return Stitch.of(*stitch).squares_to_rate(share)

    planned = [(c.view.photograph, c.number) for c in list_cases(photos, count=cases, seed=0)]
    planned += product(panoramas, range(REAL, REAL - cases, -1))
    return list(chain(*map_in_threads(choose, planned, "stitches", progress)))


def map_stitches(
    work: Callable[[Stitch, list[Square]], R],
    folders: Folders,
    squares: Sequence[Square],
    progress: Watcher,
) -> list[R]:
    """`work` on each stitch that `squares` name in turn, with the squares that are its own."""

    def on_stitch(own: list[Square]) -> R:
        photograph, case = folders.of(own[0]), own[0].case
        stitch = Stitch.of(photograph, case)
        if {square.area for square in own} - {square.area for square in stitch.squares()}:
            raise InputError(
                f"the table's squares do not fit {photograph}; "
                "give the photographs from which it was planned"
            )
        if {square.fill for square in own} != {stitch.fill_hash}:
            raise InputError(
                f"case {case} of {photograph} now fills otherwise than when the table was planned, "
                "so its scores do not hold; if the filler has changed, plan and rate a new table"
            )
        return work(stitch, own)

    groups = groupby(squares, lambda square: (square.photograph, square.case))
    return map_in_threads(on_stitch, [list(own) for _, own in groups], "stitches", progress)


def _crop(known: Mask, random: np.random.Generator, chance: float) -> Rect:
    """The frame, or by `chance` a crop with each side between it and the conservative crop."""
    inner, (height, width) = panocrop.conservative_crop(known), known.shape
    margins = (inner.x, inner.y, width - inner.x - inner.width, height - inner.y - inner.height)
    cut = random.uniform(0, DEEPEST_CROP, 4) * (random.random() < chance)
    left, top, right, bottom = (cut * margins).astype(int).tolist()
    return Rect(left, top, width - left - right, height - top - bottom)
