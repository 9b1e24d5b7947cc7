"""What the report shows of one run: small pictures, and the crop at each stop of the slider.

It all comes from the run's own analysis, and its size has a bound whatever the input's.
"""

import base64
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from panocrop import _core
from panocrop.arrays import Floats, Mask, Pixels
from panocrop.backends import abilities_of
from panocrop.errors import InputError, OptionError
from panocrop.features import restriction_regions
from panocrop.files import Metadata, resized
from panocrop.files.display import as_rgb8, picture_url, size_within
from panocrop.pipeline.analysis import Analysis
from panocrop.pipeline.filling import fill_area
from panocrop.pipeline.miniature import shrunk
from panocrop.pipeline.result import Result
from panocrop.values.crops import Crop, Rect
from panocrop.values.doubts import Doubt
from panocrop.values.options import settled
from panocrop.values.scene import Scene

# More is sharper on a large screen, and makes a heavier page.
PICTURE_PIXELS = 1_200_000
THUMBNAIL_PIXELS = 80_000
LONGEST_SIDE = 4096
# The slider's stops. Each costs one search for a crop.
THRESHOLDS = (0, 0.95, 0.98, 0.99, 0.9925, 0.995, 0.997, 0.998, 0.999, 0.9995, 0.9998, 0.9999, 1)
GAP_COLOUR = (52, 57, 66)
RAMP = ((235, 52, 94), (250, 150, 70), (240, 228, 160), (40, 175, 165))
RAMP_QUALITIES = (0.6, 0.85, 0.95, 1.0)  # Most fills are good, so the top of the scale is spread.
# A doubt is shown with surroundings, in a square of between these sides. More makes a heavier page.
CLOSE_UP_SIDES = (320, 800)
REGIONS = 400  # Gap tiles whose region is stored. The page shows the one nearest the pointer.

Painter: TypeAlias = Callable[[Pixels], Pixels]
"""Turns a part of the picture into 8-bit RGB."""


@dataclass(frozen=True)
class Preview:
    """Both parts are plain data, as report.js reads them."""

    summary: dict[str, Any]
    detail: dict[str, Any]
    concern: tuple[float, float]
    """For sorting a contact sheet: the chance that the worst doubt is a flaw, the share lost."""


def make_preview(result: Result, name: str, metadata: Metadata | None = None) -> Preview:
    analysis, (height, width) = result.analysis, result.analysis.scene.known.shape
    show = partial(as_rgb8, exposure=analysis.scene.exposure, metadata=metadata)
    size = _fitting((height, width), PICTURE_PIXELS)
    small = shrunk(analysis.scene, size)
    known, filled = small.known, show(_quick_fill(small, analysis))
    summary = {
        "name": name,
        "width": width,
        "height": height,
        "left": analysis.frame.x,
        "top": analysis.frame.y,
        "notes": result.notes,
        "crop": _describe(result.crop),
        "doubts": [_place(result, doubt) for doubt in result.doubts],
        "thumbnail": picture_url(resized(filled, size_within(size, THUMBNAIL_PIXELS)), 70),
    }
    detail = {
        "backend": analysis.backend.name,
        "missing": result.missing_share,
        "layers": {
            "filled": picture_url(filled),
            "gap": _over_gap(np.broadcast_to(GAP_COLOUR, filled.shape), known),
            "heat": _over_gap(heat(resized(analysis.coarse_quality, size, "nearest")), known),
        },
        "own": _own_layer(result, show),
        "closeUps": [_close_up(result, doubt, show) for doubt in result.doubts],
        "crops": _slider_stops(result),
        "conservative": _conservative(result.conservative, result.known),
        "regions": _regions(analysis) if abilities_of(analysis.backend).uses_regions else None,
    }
    flaw = max((1 - doubt.quality for doubt in result.doubts), default=0)
    return Preview(summary, detail, (flaw, 1 - result.known_kept))


def _place(result: Result, doubt: Doubt) -> dict[str, Any]:
    """A doubt as the outline that it has on the input."""
    x, y, width, height = doubt
    corners = result.mapping.to_input([x, x + width, x + width, x], [y, y, y + height, y + height])
    return {"quality": doubt.quality, "outline": np.transpose(corners).round(1).tolist()}


def _close_up(result: Result, doubt: Doubt, show: Painter) -> dict[str, Any]:
    """A doubt in its surroundings, pixel for pixel."""
    side = int(np.clip(2 * max(doubt.width, doubt.height), *CLOSE_UP_SIDES))
    top, left = (
        max(min((span.start + span.stop - side) // 2, length - side), 0)
        for span, length in zip(doubt.slices, result.image.shape, strict=False)
    )
    pixels = show(result.image[top : top + side, left : left + side])
    return {
        "href": picture_url(pixels, 88),
        "view": (left, top, pixels.shape[1], pixels.shape[0]),
        "box": tuple(doubt),
    }


def _fitting(shape: tuple[int, ...], pixels: int) -> tuple[int, int]:
    shorter, longer = sorted(shape[:2])
    return size_within(shape, min(pixels, LONGEST_SIDE**2 * shorter // longer))


def _wholly(mask: Mask, size: tuple[int, int]) -> Mask:
    """Where `mask`, shrunk to `size`, has no part of a false pixel."""
    return resized(mask * np.uint8(255), size, "linear") >= 254


def _quick_fill(small: Scene, analysis: Analysis) -> Pixels:
    """The whole frame, for what lies beyond the run's own crop."""
    options = settled({"backend": analysis.backend, "effort": "fast"})
    try:
        return fill_area(
            replace(small, leave=None), small.frame, options, _core.Call(analysis.threads)
        )
    except InputError:  # A thin strip may shrink to less than a patch.
        return small.pixels


def _own_layer(result: Result, show: Painter) -> dict[str, Any]:
    """The run's own fill, to lay over the frame. A warped or turned result is shown whole."""
    size = _fitting(result.image.shape, PICTURE_PIXELS)
    colours = show(resized(result.image, size, "linear"))
    if result.mapping.mesh is not None:
        return {"href": picture_url(colours), "box": None}
    known = _wholly(~result.filled_mask, size)
    return {"href": _over_gap(colours, known, 82), "box": tuple(result.crop)}


def heat(quality: Floats) -> Pixels:
    """The colours in which the pages show a quality map, from 0 to 255."""
    return np.dstack([np.interp(quality, RAMP_QUALITIES, ramp) for ramp in np.transpose(RAMP)])


def _over_gap(colours: Pixels, known: Mask, quality: int = 75) -> str:
    return picture_url(np.dstack([colours, ~known * 255]).astype(np.uint8), quality)


def _slider_stops(result: Result) -> list[dict[str, Any]]:
    crops = {result.min_quality: result.crop}
    for threshold in set(THRESHOLDS if result.options["crop"] is None else ()) - set(crops):
        with suppress(InputError, OptionError):  # A ratio or a full circle may allow no such crop.
            crops[threshold] = result.analysis.choose_crop(
                result.options | {"min_quality": threshold}
            )
    return [_describe(crops[threshold]) for threshold in sorted(crops)]


def _describe(crop: Crop) -> dict[str, Any]:
    return {
        "threshold": crop.min_quality,
        "outline": np.round(crop.outline, 1).tolist(),
        "size": crop.size,
        "kept": crop.known_kept,
        "filled": crop.filled_share,
        "quality": crop.mean_quality,
        "meets": crop.meets_quality,
    }


def _conservative(rect: Rect, known: Mask) -> dict[str, Any]:
    right, bottom = rect.x + rect.width, rect.y + rect.height
    return {
        "outline": [(rect.x, rect.y), (right, rect.y), (right, bottom), (rect.x, bottom)],
        "kept": rect.width * rect.height / np.count_nonzero(known),
    }


def _regions(analysis: Analysis) -> dict[str, Any] | None:
    columns, rows, sources = restriction_regions(
        analysis.scene.pixels,
        analysis.scene.known,
        working_pixels=analysis.model.working_pixels,
        threads=analysis.threads,
    )
    missing = ~_wholly(analysis.scene.known, (rows, columns)).ravel()
    tiles = [tile for tile in sorted(sources) if missing[tile]]
    gaps = []
    for tile in tiles[:: len(tiles) // REGIONS + 1]:
        is_source = np.zeros(columns * rows, bool)
        is_source[sources[tile]] = True
        bits = base64.b64encode(np.packbits(is_source).tobytes()).decode()
        gaps.append({"x": tile % columns, "y": tile // columns, "sources": bits})
    return {"columns": columns, "rows": rows, "gaps": gaps} if gaps else None
