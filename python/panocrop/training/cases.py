"""Cases: a view of a whole photograph, and an outline that hides part of it.

A case is a recipe, small and picklable. It depends only on the photograph's name, its own number
and the seed, so asking for more cases or adding photographs leaves the others as they were.
"""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from zlib import crc32

import numpy as np

from panocrop import files
from panocrop.arrays import Mask, Pixels, full_scale, has_alpha
from panocrop.errors import InputError
from panocrop.files import resized
from panocrop.files.display import as_rgb8, resized_mask, size_within
from panocrop.files.formats import SUFFIXES
from panocrop.training.outlines import read_outline, stitch_outline, with_holes

VIEWS = 2  # Of each photograph. More give more variety, and each costs a call of the judge.
VIEW_PIXELS = 2_000_000  # Larger photographs are shrunk to this: they would only fill more slowly.
SMALLEST_SIDE = 64
HOLE_CHANCE = 0.2  # That a case has interior holes besides its outline.
OWN_OUTLINE_CHANCE = 0.5  # That a case takes one of the user's outlines, if there are any.


@dataclass(frozen=True)
class View:
    """View 0 is the whole photograph. Any other is a closer, wider part of it, mirrored."""

    photograph: Path
    number: int
    seed: int

    def picture(self) -> Pixels:
        """The truth, in 8-bit RGB."""
        whole = read_photograph(self.photograph)
        if self.number == 0:
            return whole
        random = self.random()
        width = round(whole.shape[1] * random.uniform(0.7, 1))
        height = round(whole.shape[0] * random.uniform(0.55, 0.8))
        top, left = random.integers(np.subtract(whole.shape[:2], (height, width)), endpoint=True)
        return np.ascontiguousarray(whole[top : top + height, left : left + width][:, ::-1])

    def random(self, *key: int) -> np.random.Generator:
        name = crc32(os.fsencode(self.photograph.name))
        return np.random.default_rng([self.seed, name, self.number, len(key), *key])


@dataclass(frozen=True)
class Case:
    view: View
    number: int
    outlines: tuple[Path, ...] = ()

    @property
    def name(self) -> str:
        return f"{self.view.photograph.stem}-{self.number}"

    def known(self, size: tuple[int, ...]) -> Mask:
        """The mask for the view's picture, whose shape is `size`."""
        random, size = self.view.random(self.number), (size[0], size[1])
        if random.random() < OWN_OUTLINE_CHANCE and self.outlines:
            outline = read_outline(self.outlines[random.integers(len(self.outlines))])
            known = resized_mask(outline[:, :: random.choice([1, -1])], size)
        else:
            known = stitch_outline(size, random)
        return with_holes(known, random) if random.random() < HOLE_CHANCE else known


def list_cases(photos: Path, *, count: int, seed: int, outlines: Path | None = None) -> list[Case]:
    """`count` cases for each photograph in the folder `photos`, taking its views in turn."""
    own = tuple(pictures_in(outlines)) if outlines else ()
    for path in own:
        read_outline(path)
    return [
        Case(View(path, number % VIEWS, seed), number, own)
        for path in pictures_in(photos)
        for number in range(count)
    ]


def read_photograph(path: Path) -> Pixels:
    pixels = files.read(path).pixels
    if has_alpha(pixels) and pixels[..., -1].min() < full_scale(pixels) / 2:
        raise InputError(f"{path} has transparent parts; training needs whole photographs")
    if min(pixels.shape[:2]) < SMALLEST_SIDE:
        raise InputError(f"{path} is too small to train on; each side needs {SMALLEST_SIDE} pixels")
    return as_rgb8(resized(pixels, size_within(pixels.shape, VIEW_PIXELS)))


def pictures_in(folder: Path) -> Sequence[Path]:
    try:
        paths = sorted(folder.iterdir())
    except OSError as error:
        raise InputError(f"{folder}: {error.strerror}; give a folder of pictures") from error
    pictures = [p for p in paths if p.suffix.lower() in SUFFIXES and not p.name.startswith(".")]
    if not pictures:
        raise InputError(f"{folder} holds no pictures; give a folder of JPEG, PNG or TIFF files")
    return pictures
