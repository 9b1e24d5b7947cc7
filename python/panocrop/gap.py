"""Which pixels are missing: by a mask, else by alpha, else by the colour of the border."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Literal, TypeAlias, get_args

import numpy as np
from numpy.typing import ArrayLike

from panocrop import _core
from panocrop.arrays import Mask, Pixels, has_alpha
from panocrop.errors import InputError, OptionError

Border: TypeAlias = Literal["auto", "black", "white", "none"]

OPAQUE = _core.gap.OPAQUE
"""The share of full alpha from which a pixel is opaque."""

PAINTED = 1 / 3
"""A mask with a larger share of middle tones is a photograph on which white was painted."""

SAMPLES = 256
"""About how many rows and columns of a mask are looked at to tell that."""


@dataclass(frozen=True)
class Gap:
    """What is known of a picture."""

    known: Mask
    untouched: Mask | None = None
    """Pixels that are not known but must come back as they were: transparency beside a mask."""
    notes: tuple[str, ...] = ()


def find_gap(
    pixels: Pixels,
    *,
    known: ArrayLike | None = None,
    missing: ArrayLike | None = None,
    border: Border = "auto",
    grow: int = 0,
    call: _core.Call,
) -> Gap:
    """The gap of `pixels`, which come from `as_pixels`, made wider by `grow` pixels."""
    check_gap_options(known=known, missing=missing, border=border, grow=grow)
    size = pixels.shape[0], pixels.shape[1]

    def grown(mask: Mask) -> Mask:
        return _core.gap.grow(call, mask, min(int(grow), sum(size))) if grow else mask

    if known is not None:
        gap = _by_mask(pixels, as_mask(known, size, "known mask"), border, grown, call)
    elif missing is not None:
        gap = _by_mask(pixels, ~as_mask(missing, size, "missing mask"), border, grown, call)
    else:
        gap = _by_content(pixels, border, call)
        gap = replace(gap, known=grown(gap.known))
    if not gap.known.any():
        raise InputError(
            "no known pixels: the whole picture is transparent or marked as missing; "
            "check its alpha, its mask and --grow"
        )
    if gap.untouched is None and gap.known.all():
        return replace(gap, notes=("nothing was missing",))
    return gap


def _by_content(pixels: Pixels, border: Border, call: _core.Call) -> Gap:
    known, colour, doubtful = _core.gap.find(call, pixels, border)
    doubt = (
        f"the scene is nearly {colour} where it meets the {colour} border, so some of it may have "
        "been taken for border; alpha or a --known mask would settle that"
    )
    return Gap(known, notes=(doubt,) if doubtful else ())


def _by_mask(
    pixels: Pixels, kept: Mask, border: Border, grown: Callable[[Mask], Mask], call: _core.Call
) -> Gap:
    """The gap outside `kept`. A border adds to it only if its colour is given."""
    present = _by_content(pixels, "none", call).known
    if pixels.dtype.kind == "f" and not present.all():
        kept, absent = kept.copy(), ~present
        kept[absent] &= np.isfinite(pixels[absent]).all(axis=1)
    notes: tuple[str, ...] = ()
    if border in ("black", "white"):
        coloured = _by_content(pixels, border, call)
        kept, notes = kept & (coloured.known | ~present), coloured.notes
    kept = grown(kept)
    transparent = kept & ~present
    return Gap(kept & present, transparent if transparent.any() else None, notes)


def check_gap_options(*, known: object, missing: object, border: str, grow: int) -> None:
    """Refuses the options that no picture could meet."""
    if known is not None and missing is not None:
        raise OptionError("both a known and a missing mask were given; give one of them")
    if border not in get_args(Border):
        raise OptionError(f"border is {border!r}; it must be one of {', '.join(get_args(Border))}")
    if not isinstance(grow, Integral) or grow < 0:
        raise OptionError(f"grow is {grow!r}; it must be a whole number of pixels, 0 or more")


def as_mask(array: ArrayLike, size: tuple[int, int], what: str) -> Mask:
    """Where `array` is white, as C-contiguous bools of `size` (height, width).

    It may be bool, 0/1, 0/255, RGB or noisy from JPEG: white is above half of its brightest value.
    An array that is such a mask already is not copied. `what` names it in errors.
    """
    values = np.asarray(array)
    pixels = values[..., None] if values.ndim == 2 else values
    if pixels.ndim != 3 or not 1 <= pixels.shape[2] <= 4 or pixels.dtype.kind not in "buif":
        raise InputError(
            f"the {what} is {values.dtype} of shape {values.shape}; it must be numbers, "
            "height x width or height x width x 1 to 4 channels"
        )
    if pixels.shape[:2] != tuple(size):
        raise InputError(
            f"the {what} is {pixels.shape[1]}x{pixels.shape[0]} but the picture is "
            f"{size[1]}x{size[0]}; they must be the same size"
        )
    if pixels.dtype.kind == "f" and not np.isfinite(pixels).all():
        raise InputError(f"the {what} holds NaN or infinity; it must be black and white")
    return np.ascontiguousarray(_white(pixels))


def _white(pixels: Pixels) -> Mask:
    colours = [pixels[..., channel] for channel in range(1 if pixels.shape[2] < 3 else 3)]
    tones = colours[0] if len(colours) == 1 else np.maximum(np.maximum(*colours[:2]), colours[2])
    if tones.dtype.kind == "b":
        return tones
    top = max(tones.max(), 0)
    sample = tones[tuple(slice(None, None, max(1, side // SAMPLES)) for side in tones.shape)]
    painted = ((sample > top / 8) & (sample < top / 8 * 7)).mean() > PAINTED
    white: Mask = np.minimum.reduce(colours) == top if painted else tones > top / 2
    if not has_alpha(pixels):
        return white
    drawn: Mask = pixels[..., -1] > pixels[..., -1].max() / 2
    if drawn.all() or not drawn.any():
        return white
    # Strokes of any colour on a transparent layer, or a cut-out: what shows is what is meant.
    white &= drawn
    return drawn if painted or not white.any() else white
