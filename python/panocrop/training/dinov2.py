"""DINOv2-small (Oquab et al. 2023) in NumPy, arranged so that the time is in matrix products.

Every scale and shift that can be is folded into a neighbouring matrix when the weights load, and
the rest works in place on blocks of tokens that stay in the cache.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from math import isqrt

import numpy as np

from panocrop.arrays import Floats
from panocrop.training.resample import cubic, resample

TOKEN, WIDTH, HEADS, LAYERS, MIDDLE_LAYER = 14, 384, 6, 12, 9
IMAGENET_MEAN = np.array([0.485, 0.456, 0.406], np.float32)
IMAGENET_STD = np.array([0.229, 0.224, 0.225], np.float32)
BLOCK = 384  # Tokens at a time: fewer stay in the cache, more make better matrix products.
SAFE_SCORE = 40  # Attention scores up to this are exponentiated without a shift.
GELU_LINEAR, GELU_CUBIC = 1.5957691, 0.07135481  # GELU(x) is about x * sigmoid(this polynomial).


@dataclass(frozen=True)
class Linear:
    matrix: Floats
    bias: Floats

    def __call__(self, x: Floats) -> Floats:
        y = x @ self.matrix
        y += self.bias
        return y

    def after(self, scale: Floats, shift: Floats) -> "Linear":
        """This map, taking `x * scale + shift` for `x`."""
        return Linear(self.matrix * scale[:, None], self.bias + shift @ self.matrix)

    def times(self, scale: Floats) -> "Linear":
        return Linear(self.matrix * scale, self.bias * scale)


class Layer:
    """One transformer layer: attention, then a perceptron."""

    def __init__(self, weights: Mapping[str, Floats], name: str) -> None:
        def linear(part: str) -> Linear:
            matrix, bias = _affine(weights, f"{name}.{part}")
            return Linear(np.ascontiguousarray(matrix.T), bias)

        query, key, value = (linear(f"attention.attention.{p}") for p in ("query", "key", "value"))
        parts = [query.times(np.full(WIDTH, (HEADS / WIDTH) ** 0.5, np.float32)), key, value]
        fused = Linear(np.hstack([p.matrix for p in parts]), np.hstack([p.bias for p in parts]))
        scale1, scale2 = (weights[f"{name}.layer_scale{n}.lambda1"] for n in (1, 2))
        self.split = fused.after(*_affine(weights, f"{name}.norm1"))
        self.merge = linear("attention.output.dense").times(scale1)
        self.widen = linear("mlp.fc1").after(*_affine(weights, f"{name}.norm2"))
        self.narrow = linear("mlp.fc2").times(scale2)

    def update(self, x: Floats) -> None:
        heads = self.split(_standardised(x)).reshape(len(x), 3, HEADS, -1).transpose(2, 1, 0, 3)
        x += self.merge(np.hstack([_attend(*head) for head in heads]))
        for block in _blocks(x):
            block += self.narrow(_gelu(self.widen(_standardised(block))))


class Dinov2:
    def __init__(self, weights: Mapping[str, Floats]) -> None:
        matrix, bias = _affine(weights, "embeddings.patch_embeddings.projection")
        mean, std = (np.tile(v, TOKEN * TOKEN) for v in (IMAGENET_MEAN, IMAGENET_STD))
        project = Linear(matrix.transpose(2, 3, 1, 0).reshape(-1, WIDTH), bias)
        self._project = project.after(np.reciprocal(std), -mean / std)
        positions = weights["embeddings.position_embeddings"][0]
        self._class_token = weights["embeddings.cls_token"][0] + positions[:1]
        square = positions[1:].reshape(isqrt(len(positions)), -1, WIDTH).copy()
        self._positions = lru_cache(8)(lambda grid: resample(square, grid, cubic))
        self._layers = [Layer(weights, f"encoder.layer.{n}") for n in range(LAYERS)]
        self._scale, self._shift = _affine(weights, "layernorm")

    def tokens(self, rgb: Floats) -> Floats:
        """Patch tokens of the middle and the last layer: 2 x tokens x WIDTH.

        `rgb` runs from 0 to 1, and its sides are multiples of TOKEN.
        """
        rows, columns = rgb.shape[0] // TOKEN, rgb.shape[1] // TOKEN
        patches = rgb.reshape(rows, TOKEN, columns, -1).swapaxes(1, 2).reshape(rows * columns, -1)
        x = self._project(patches) + self._positions((rows, columns)).reshape(-1, WIDTH)
        x = np.vstack([self._class_token, x])
        for layer in self._layers[:MIDDLE_LAYER]:
            layer.update(x)
        middle = _standardised(x)
        for layer in self._layers[MIDDLE_LAYER:]:
            layer.update(x)
        return np.stack([middle, _standardised(x) * self._scale + self._shift])[:, 1:]


def _affine(weights: Mapping[str, Floats], name: str) -> tuple[Floats, Floats]:
    return weights[f"{name}.weight"], weights[f"{name}.bias"]


def _blocks(x: Floats) -> list[Floats]:
    return np.array_split(x, -(-len(x) // BLOCK))


def _attend(queries: Floats, keys: Floats, values: Floats) -> Floats:
    # Centring the keys leaves the softmax as it is and gives each row of scores a mean of zero,
    # so that few blocks need the usual shift by the largest score.
    keys = keys - keys.mean(axis=0)
    ones = np.ones(len(keys), np.float32)
    attended = []
    for block in _blocks(queries):
        scores = block @ keys.T
        if scores.max() > SAFE_SCORE:
            scores -= scores.max(axis=1, keepdims=True)
            scores.clip(-SAFE_SCORE, 0, out=scores)  # The floor avoids slow subnormals.
        np.exp(scores, out=scores)
        attended.append(scores @ values / (scores @ ones)[:, None])
    return np.vstack(attended)


def _gelu(x: Floats) -> Floats:
    gate = np.square(x)
    gate *= -GELU_CUBIC
    gate -= GELU_LINEAR
    gate *= x
    np.exp(gate.clip(-SAFE_SCORE, SAFE_SCORE, out=gate), out=gate)
    gate += 1
    x /= gate
    return x


def _standardised(x: Floats) -> Floats:
    centred: Floats = x - x.mean(axis=1, keepdims=True)
    centred *= (np.einsum("ij,ij->i", centred, centred)[:, None] / WIDTH + 1e-6) ** -0.5
    return centred
