"""Masks and maps in the form that the core takes."""

import os
from dataclasses import dataclass, field
from typing import Self

import numpy as np
from isal import isal_zlib
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import (
    SAMPLE_TYPES,
    Floats,
    Mask,
    as_array,
    as_pixels,
    full_scale,
    strips,
    zeros,
)
from panocrop.errors import InputError


def as_mask(
    array: ArrayLike | os.PathLike[str],
    size: tuple[int, ...] | None,
    what: str,
    threads: int | None,
) -> Mask:
    """Where `array` is white, as C-contiguous bools. `size` is the height and width it must have.

    It may be bool, 0/1, 0/255, RGB or noisy from JPEG. An array that is such a mask already is not
    copied. `what` names it in errors.
    """
    if isinstance(array, str | os.PathLike):
        raise InputError(f"the {what} is a path; read it with files.read, or use run_file")
    values = as_array(array)
    channels = values.shape[2] if values.ndim == 3 else int(values.ndim == 2)
    if not 1 <= channels <= 4 or values.size == 0 or values.dtype.kind not in "buif":
        raise InputError(
            f"the {what} is {values.dtype} of shape {values.shape}; it must be numbers, "
            "height x width or height x width x 1 to 4 channels"
        )
    if size is not None and values.shape[:2] != size:
        raise InputError(
            f"the {what} is {values.shape[1]}x{values.shape[0]} but the picture is "
            f"{size[1]}x{size[0]}; they must be the same size"
        )
    if values.dtype.kind == "b" and values.ndim == 2:
        return np.ascontiguousarray(values)
    if values.dtype.name not in SAMPLE_TYPES:
        values = values.astype(np.float32)
    if values.dtype.kind == "f" and not np.isfinite(values).all():
        raise InputError(f"the {what} holds NaN or infinity; it must be black and white")
    return _core.gap.marked(as_pixels(values), _core.Call(threads))


def digest(content: Mask | str) -> str:
    """What edits store of a mask or a model's text, to know it again."""
    import hashlib  # It loads OpenSSL, which most runs can do without.

    data = content.encode() if isinstance(content, str) else np.packbits(content).data
    return hashlib.sha256(data).hexdigest()


def as_map(array: ArrayLike, what: str) -> Floats:
    """A number for each part of the frame. In uint8 and uint16, white is 1."""
    values = np.asarray(array)
    if values.ndim != 2 or values.size == 0 or values.dtype.kind not in "buif":
        raise InputError(
            f"the {what} is {values.dtype} of shape {values.shape}; "
            "it must be numbers, height x width"
        )
    if values.dtype.name in ("uint8", "uint16"):
        values = values / np.float32(full_scale(values))
    return np.require(values, np.float32, ["C", "A"])


@dataclass(frozen=True)
class PackedMask:
    """A mask in a few kilobytes, so that a batch can keep one for each file."""

    shape: tuple[int, ...]
    strips: tuple[bytes, ...] = field(repr=False)

    @classmethod
    def of(cls, mask: Mask) -> Self:
        packed = (np.packbits(mask[rows]).data for rows in strips(mask))
        return cls(mask.shape, tuple(isal_zlib.compress(bits, level=2) for bits in packed))

    def unpack(self) -> Mask:
        mask = zeros(self.shape, bool)
        for rows, strip in zip(strips(mask), self.strips, strict=True):
            bits = np.unpackbits(np.frombuffer(isal_zlib.decompress(strip), np.uint8))
            mask[rows] = bits[: mask[rows].size].reshape(mask[rows].shape)
        return mask
