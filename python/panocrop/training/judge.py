"""How wrong does a fill look, given the photograph that the mask hid?

The judge stands in for the people who rated fills in the paper's section 5. Pixel error would
punish a plausible fill for differing from the truth. So the judge asks whether each piece of the
fill resembles *anything* in the true photograph (its nearest DINOv2 token), and adds the coarse
colour error at that spot.
"""

from hashlib import sha256
from pathlib import Path
from typing import Protocol

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import SafetensorError
from safetensors.numpy import load

from panocrop.arrays import Floats, Pixels
from panocrop.errors import ModelError
from panocrop.training.dinov2 import TOKEN, Dinov2
from panocrop.training.recipes import JUDGE_WEIGHTS
from panocrop.training.resample import area, linear, resample

WEIGHTS_FILE = "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"  # Of the default weights, which BAD suits.
BAD = 0.30  # A window whose mean error exceeds this looks wrong.
WORKING_PIXELS = 300_000  # More would see finer faults, at a cost that grows with the square.


class Judging(Protocol):
    """What training asks of a judge. Pictures are 8-bit RGB, and calls come from many threads."""

    @property
    def name(self) -> str:
        """Goes into the model's provenance, and keeps cached verdicts of different judges apart."""

    def tokens(self, rgb: Pixels) -> Floats:
        """Whatever is worth computing only once for a true picture."""

    def token_errors(self, filled: Pixels, truth: Pixels, truth_tokens: Floats) -> Floats:
        """The error on a grid that is stretched over the frame; above `BAD` looks wrong."""


class Judge:
    """`weights` is a folder that holds DINOv2-small's model.safetensors, or a Hugging Face name.

    The judge's name holds their digest, so that other weights never meet its cached verdicts.
    """

    def __init__(self, weights: str | Path = JUDGE_WEIGHTS) -> None:
        try:
            data = _weights_file(weights).read_bytes()
            self._network = Dinov2(load(data))
        except (OSError, KeyError, ValueError, SafetensorError) as error:
            raise ModelError(
                f"cannot load the judge's weights from {weights} ({type(error).__name__}); "
                f"give --judge a folder that holds the {WEIGHTS_FILE} of {JUDGE_WEIGHTS}"
            ) from error
        self.name = f"dinov2-small (SHA-256 {sha256(data).hexdigest()[:16]})"

    def tokens(self, rgb: Pixels) -> Floats:
        """Unit-length patch tokens of two layers: 2 x tokens x 384."""
        rows, columns = _grid(rgb)
        small = resample(rgb, (rows * TOKEN, columns * TOKEN), area)
        both = self._network.tokens(small / np.float32(255))
        both /= np.linalg.norm(both, axis=2, keepdims=True)
        return both

    def token_errors(self, filled: Pixels, truth: Pixels, truth_tokens: Floats) -> Floats:
        """The perceptual error of each token, as rows x columns."""
        grid = _grid(truth)
        similarity = self.tokens(filled) @ truth_tokens.transpose(0, 2, 1)
        novelty = 1 - similarity.max(axis=2).mean(axis=0).reshape(grid)
        difference = resample(filled.astype(np.int16) - truth, grid, area) / 255
        errors: Floats = novelty + np.sqrt(np.square(difference).mean(axis=2))
        return errors


def error_map(token_errors: Floats, size: tuple[int, int]) -> Floats:
    """The error of every pixel of a picture of `size` (height, width)."""
    return resample(token_errors, size, linear)


def _weights_file(weights: str | Path) -> Path:
    if isinstance(weights, Path) or Path(weights).is_dir():
        return Path(weights, WEIGHTS_FILE)
    revision = REVISION if weights == JUDGE_WEIGHTS else None
    return Path(hf_hub_download(weights, WEIGHTS_FILE, revision=revision))


def _grid(image: Pixels) -> tuple[int, int]:
    height, width = image.shape[:2]
    scale = (WORKING_PIXELS / (height * width)) ** 0.5 / TOKEN
    return max(round(height * scale), 1), max(round(width * scale), 1)
