"""What the tests of training and of the pages share."""

import numpy as np
from typer.testing import CliRunner

import panocrop
from panocrop import files
from panocrop.cli.app import app
from panocrop.files import resized
from panocrop.files.display import as_rgb8, size_within
from panocrop.sample import PANORAMA
from panocrop.training.outlines import stitch_outline


def _landscape():
    pixels = files.read(PANORAMA).pixels
    whole = as_rgb8(pixels[panocrop.conservative_crop(pixels[..., 3] == 255).slices])
    return resized(whole, size_within(whole.shape, 120_000))


LANDSCAPE = _landscape()
"""A small whole photograph."""


def outline(seed):
    return stitch_outline(LANDSCAPE.shape[:2], np.random.default_rng(seed))


def command(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)))
