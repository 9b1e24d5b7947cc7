"""Taking a gain map along with its picture, through a crop, a warp and a fill.

It is a likeness of the picture, so where that was made up or removed, none of the old map may stay.
"""

from dataclasses import replace
from math import ceil

import numpy as np

from panocrop import _core
from panocrop.arrays import Floats, Mask, Pixels, strips
from panocrop.files.metadata.gain_map import GainMap
from panocrop.files.scaling import resized, sampled
from panocrop.pipeline.filling import fill_area
from panocrop.values.options import settled
from panocrop.values.scene import Scene

MARGIN = 2
"""How many of the map's pixels around a fill are replaced too, since its edges are blurred."""

BIN = 16
"""Levels of brightness that share a mean gain. With fewer, its noise shows as specks."""

MIDDLE = 128


def following(
    gain_map: GainMap, result: Pixels, mapping: _core.Mapping, known: Mask, threads: int | None
) -> GainMap:
    """The map of `result`, whose input had `gain_map` and needed no fill where it is `known`."""
    old = gain_map.levels.shape[0], gain_map.levels.shape[1]
    places = _places(mapping, old, known.shape)
    levels, size = sampled(gain_map.levels, places), (len(places), len(places[0]))
    # The first covers what lay just beyond the crop, and the second what lay beyond the input.
    stale = sampled(_near(~known, old) * np.uint8(255), places)[..., 0] > 0
    stale |= _near(mapping.filled(result, known), size)
    if stale.any():
        levels = _renewed(levels, resized(result, size, "linear"), stale, threads)
    return replace(gain_map, levels=levels).of(result)


def _places(mapping: _core.Mapping, old: tuple[int, ...], input: tuple[int, ...]) -> Floats:
    """The x and y in a map of the `old` size of each pixel of the new one, which is as fine."""

    def centres(length: int, axis: int) -> Floats:
        count = ceil(length * old[axis] / input[axis])
        return (np.arange(count, dtype=np.float32) + 0.5) * (length / count)

    columns, rows = centres(mapping.size[0], 1), centres(mapping.size[1], 0)
    places = np.empty((len(rows), len(columns), 2), np.float32)
    for strip in strips(places):
        x, y = mapping.to_input(*np.meshgrid(columns, rows[strip]))
        places[strip] = np.dstack([x * old[1] / input[1], y * old[0] / input[0]]) - 0.5
    return places


def _near(mask: Mask, size: tuple[int, int]) -> Mask:
    """At a smaller size, the pixels within the margin of any that is set."""
    for axis, count in enumerate(size):
        starts = np.arange(count) * mask.shape[axis] // count
        mask = np.logical_or.reduceat(mask, starts, axis)
        around = (np.arange(count) + offset for offset in range(-MARGIN, MARGIN + 1))
        mask = np.any([mask.take(places, axis, mode="clip") for places in around], axis=0)
    return mask


def _renewed(levels: Pixels, picture: Pixels, stale: Mask, threads: int | None) -> Pixels:
    """Gives each stale pixel the usual gain of its brightness, and a smooth correction.

    That makes it meet its surroundings, where a phone's gain also depends on the place.
    """
    if stale.all():
        return np.zeros_like(levels)
    if picture.shape[2] != levels.shape[2]:
        picture = np.broadcast_to(picture.max(axis=2, keepdims=True), levels.shape)
    usual = np.empty(levels.shape, np.int16)
    for channel in range(levels.shape[2]):
        brightness, gains = picture[..., channel][~stale], levels[..., channel][~stale]
        counts, *sums = (np.bincount(brightness // BIN, w) for w in (None, brightness, gains))
        known_brightness, known_gain = (total[counts > 0] / counts[counts > 0] for total in sums)
        table = np.interp(np.arange(256), known_brightness, known_gain)
        usual[..., channel] = table.round().astype(np.int16)[picture[..., channel]]
    scene = Scene.masked(
        (levels - usual + MIDDLE).clip(0, 255).astype(np.uint8), ~stale, None, None
    )
    correction = fill_area(scene, scene.frame, settled({"backend": "smooth"}), _core.Call(threads))
    renewed = (usual + correction - MIDDLE).clip(0, 255).astype(np.uint8)
    return np.where(stale[..., None], renewed, levels)
