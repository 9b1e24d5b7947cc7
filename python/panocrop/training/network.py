"""Makes the crate's `network.bin`: the first 16 blocks of MobileNetV2 (Sandler et al. 2018).

Run it as `python -m panocrop.training.network FILE`. Stored models refer to the features that these
weights give, so a block never changes.

Each block has three layers, and each layer is its biases and then its weights, as little-endian
bfloat16. Channels are padded with zeros to a multiple of 16. Weights are ordered by group of 16
outputs, then by input or tap, then by output.
"""

import sys
from collections.abc import Iterator, Mapping
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file

from panocrop.arrays import Floats

SOURCE, REVISION = "timm/mobilenetv2_100.ra_in1k", "5afa12513b048c79b9147a5d210e9bdc50035481"
BLOCKS_BY_STAGE = 1, 2, 3, 4, 3, 3
LANES = 16
EPSILON = 1e-5  # Of the batch normalisation.


def layers(weights: Mapping[str, Floats]) -> Iterator[tuple[Floats, Floats]]:
    """Each convolution's kernel and biases, with its normalisation folded in."""
    names = [("conv_stem", "bn1")]
    for stage, count in enumerate(BLOCKS_BY_STAGE):
        parts = ("conv_pw", "conv_dw", "conv_pwl") if stage else ("conv_dw", "conv_pw")
        for block in (f"blocks.{stage}.{number}" for number in range(count)):
            names += [(f"{block}.{part}", f"{block}.bn{n}") for n, part in enumerate(parts, 1)]
    for convolution, norm in names:
        scale = weights[f"{norm}.weight"] / np.sqrt(weights[f"{norm}.running_var"] + EPSILON)
        biases = weights[f"{norm}.bias"] - weights[f"{norm}.running_mean"] * scale
        yield weights[f"{convolution}.weight"] * scale[:, None, None, None], biases


def packed(kernel: Floats, biases: Floats) -> bytes:
    is_depthwise, matrix = kernel.shape[1] == 1, kernel.reshape(len(kernel), -1)
    more_outputs, more_inputs = (-length % LANES for length in matrix.shape)
    matrix = np.pad(matrix, ((0, more_outputs), (0, 0 if is_depthwise else more_inputs)))
    groups = matrix.reshape(-1, LANES, matrix.shape[1]).transpose(0, 2, 1)
    values = np.concatenate([np.pad(biases, (0, more_outputs)), groups.ravel()], dtype=np.float32)
    return ((values.view(np.uint32) + 0x8000) >> 16).astype("<u2").tobytes()


def published() -> dict[str, Floats]:
    return load_file(hf_hub_download(SOURCE, "model.safetensors", revision=REVISION))


if __name__ == "__main__":
    Path(sys.argv[1]).write_bytes(b"".join(packed(*layer) for layer in layers(published())))
