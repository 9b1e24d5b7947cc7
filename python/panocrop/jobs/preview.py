"""What the pages show of a result. The editor and the report share its figures, colours and slider.

The report's pictures come from the run itself, and their size has a bound whatever the input's.
"""

import base64
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import Any, TypeAlias

import numpy as np

from panocrop.arrays import Floats, Mask, Pixels, as_picture, has_alpha
from panocrop.backends import abilities_of
from panocrop.errors import InputError, OptionError
from panocrop.features import restriction_regions
from panocrop.files import Metadata, resized
from panocrop.files.display import as_rgb8, picture_url, resized_mask, size_within
from panocrop.pipeline.analysis import Analysis
from panocrop.pipeline.result import Result
from panocrop.values.crops import Crop, Rect
from panocrop.values.doubts import Doubt

# More is sharper on a large screen, and makes a heavier page.
PICTURE_PIXELS = 1_200_000
THUMBNAIL_PIXELS = 120_000
LONGEST_SIDE = 4096
# The slider's stops, in multiples of the loss that the model allows. Each costs one search.
LOSSES = (0, 1 / 8, 1 / 4, 1 / 2, 1, 2, 4, 8, 20, 50)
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


def figures_of(result: Result) -> dict[str, Any]:
    """What a card says of a result. The pages show the riskiest first."""
    shares = {"kept": result.known_kept, "filled": result.filled_share, "risk": result.risk}
    return shares | {"size": result.crop.size, "doubted": bool(result.doubts)}


def thresholds(usual: float) -> list[float]:
    """The slider's stops around the `usual` threshold, from filling nothing to keeping all."""
    others = (round(1 - loss * (1 - usual), 8) for loss in LOSSES if loss != 1)
    return sorted({0, usual, *(max(stop, 0) for stop in others)}, reverse=True)


def make_preview(result: Result, name: str, metadata: Metadata | None = None) -> Preview:
    analysis, scene = result.checked, result.analysis.scene
    show = partial(as_rgb8, exposure=scene.exposure, metadata=metadata)
    written = _shrunk_result(result, show)
    thumbnail = resized(written, size_within(written.shape, THUMBNAIL_PIXELS))
    filled = resized_mask(result.filled_mask, (written.shape[0], written.shape[1]))
    size = _fitting(scene.known.shape, PICTURE_PIXELS)
    known = _wholly(scene.known, size)
    summary = {
        "name": name,
        "notes": result.notes,
        "figures": figures_of(result),
        "thumbnail": picture_url(thumbnail, 70),
    }
    detail = {
        "frame": tuple(analysis.frame),
        "backend": analysis.backend.name,
        "missing": result.missing_share,
        "layers": {
            "input": _shown_where(show(resized(scene.pixels, size, "linear")), known),
            "heat": _shown_where(heat(resized(analysis.coarse_quality, size, "nearest")), ~known),
            "result": picture_url(written),
            "gap": _shown_where(np.broadcast_to(GAP_COLOUR, (*filled.shape, 3)), filled),
        },
        "doubts": [_close_up(result, doubt, show) for doubt in result.doubts],
        "threshold": result.min_quality,
        "usualThreshold": analysis.model.min_quality,
        "crops": _slider_stops(result),
        "conservative": _conservative(result.conservative, result.known),
        "regions": _regions(analysis) if abilities_of(analysis.backend).uses_regions else None,
    }
    return Preview(summary, detail)


def _shrunk_result(result: Result, show: Painter) -> Pixels:
    """It is transparent outside a shape."""
    image = as_picture(result.image)
    small = resized(image, _fitting(image.shape, PICTURE_PIXELS), "linear")
    if result.crop.shape == "rectangle" or not has_alpha(small):
        return show(small)
    return np.dstack([show(small), (small[..., -1] > small[..., -1].max() / 2) * np.uint8(255)])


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
        "quality": doubt.quality,
    }


def _fitting(shape: tuple[int, ...], pixels: int) -> tuple[int, int]:
    shorter, longer = sorted(shape[:2])
    return size_within(shape, min(pixels, LONGEST_SIDE**2 * shorter // longer))


def _wholly(mask: Mask, size: tuple[int, int]) -> Mask:
    """Where `mask`, shrunk to `size`, has no part of a false pixel."""
    return resized(mask * np.uint8(255), size, "linear") >= 254


def heat(quality: Floats) -> Pixels:
    """The colours in which the pages show a quality map, from 0 to 255."""
    return np.dstack([np.interp(quality, RAMP_QUALITIES, ramp) for ramp in np.transpose(RAMP)])


def _shown_where(colours: Pixels, mask: Mask) -> str:
    return picture_url(np.dstack([colours, mask * 255]).astype(np.uint8), 75)


def _slider_stops(result: Result) -> list[dict[str, Any]]:
    crops = {result.min_quality: result.crop}
    stops = thresholds(result.analysis.model.min_quality) if result.options["crop"] is None else ()
    for threshold in set(stops) - set(crops):
        with suppress(InputError, OptionError):  # A ratio or a full circle may allow no such crop.
            crops[threshold] = result.checked.choose_crop(
                result.options | {"min_quality": threshold}
            )
    return [_describe(crops[threshold]) for threshold in sorted(crops, reverse=True)]


def _describe(crop: Crop) -> dict[str, Any]:
    return {
        "threshold": crop.min_quality,
        "outline": np.round(crop.outline, 1).tolist(),
        "size": crop.size,
        "kept": crop.known_kept,
        "filled": crop.filled_share,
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
