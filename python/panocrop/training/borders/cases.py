"""Cases: a view of a photograph, graded, with or without a border, and saved."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from panocrop.arrays import Floats, Mask, Pixels
from panocrop.files.display import size_within
from panocrop.training.borders.canvas import Random, one_of, saved
from panocrop.training.borders.grades import GRADES, overexposed, untouched
from panocrop.training.borders.mounts import MOUNTS, black, haloed, tone_mapped, white
from panocrop.training.borders.shapes import SHAPES, turned
from panocrop.training.cases import View, read_photograph
from panocrop.training.outlines import stitch_outline
from panocrop.training.resample import area, resample

PIXELS = (40_000, 150_000, 300_000, 500_000, 500_000, 600_000, 1_400_000)  # At most, by turns.
LOSSLESS = 0.3  # The share of the cases without alpha that are not saved as JPEG.
QUALITIES = (60, 99)


@dataclass(frozen=True)
class Case:
    pixels: Pixels
    border: Mask
    """The opaque pixels that are not picture."""


def cases_of(photograph: Path, count: int) -> Iterator[Case]:
    whole = read_photograph(photograph)
    for number in range(count):
        random = View(photograph, number, seed=0).random()
        view = _view(whole, PIXELS[number % len(PIXELS)], random)
        make = one_of({_whole: 10.0, _bordered: 8, _transparent: 2.5, _twice: 0.8}, random)
        yield make(view, random)


def _view(whole: Pixels, pixels: int, random: Random) -> Floats:
    """The photograph or a part of it, sometimes mirrored, and seldom on its side."""
    if random.random() < 0.6:
        height, width = (whole.shape[:2] * random.uniform((0.4, 0.6), 1)).astype(int)
        top, left = random.integers(np.subtract(whole.shape[:2], (height, width)), endpoint=True)
        whole = whole[top : top + height, left : left + width]
    view = resample(whole, size_within(whole.shape, pixels), area)[:, :: random.choice([-1, 1])]
    return np.ascontiguousarray(np.rot90(view, one_of({0: 20.0, 1: 1, 2: 1}, random)))


def _whole(photo: Floats, random: Random) -> Case:
    graded = one_of(GRADES, random)(photo, random)
    return Case(_saved(graded, random), np.zeros(photo.shape[:2], bool))


def _bordered(photo: Floats, random: Random) -> Case:
    graded = one_of({untouched: 6.0, overexposed: 1}, random)(photo, random)
    known = one_of(SHAPES, random)((photo.shape[0], photo.shape[1]), random)
    return Case(_saved(one_of(MOUNTS, random)(graded, known, random), random), ~known)


def _transparent(photo: Floats, random: Random) -> Case:
    known = stitch_outline((photo.shape[0], photo.shape[1]), random)
    graded = one_of(GRADES, random)(photo, random)
    # Either of the last two leaves a rim that runs along the outline, and is picture.
    mounted = one_of({black: 3.0, tone_mapped: 1, haloed: 0.3}, random)(graded, known, random)
    return Case(_with_alpha(mounted, known), np.zeros_like(known))


def _twice(photo: Floats, random: Random) -> Case:
    """A stitch with a border, which another program has turned."""
    size = photo.shape[0], photo.shape[1]
    inner, outer = stitch_outline(size, random), turned(size, random)
    mounted = one_of({black: 1.0, white: 1}, random)(photo, inner, random)
    return Case(_with_alpha(mounted, outer), outer & ~inner)


def _saved(picture: Floats, random: Random) -> Pixels:
    return saved(picture, None if random.random() < LOSSLESS else int(random.integers(*QUALITIES)))


def _with_alpha(picture: Floats, known: Mask) -> Pixels:
    return saved(
        np.dstack([picture, np.full_like(known, 255, np.float32)]) * known[..., None], None
    )
