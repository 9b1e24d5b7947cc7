"""Finding faces, so that the crop keeps them and the fill never copies them (paper, section 8).

The detector is OpenCV's, after Viola and Jones. Its weights are part of the OpenCV 4 wheels.
"""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from panocrop import _core
from panocrop.arrays import Exposure, Floats, Mask, Pixels, strips, zeros
from panocrop.errors import OptionError
from panocrop.values.crops import Rect

try:
    import cv2
except ImportError:
    HAVE_DETECTOR = False
else:
    HAVE_DETECTOR = hasattr(cv2, "CascadeClassifier")  # OpenCV 5 dropped them

# Larger pictures are searched at this size. More finds smaller faces, in proportionally more time.
WORKING_PIXELS = 4_000_000
# The ratio between the face sizes that are tried. Finer steps find more faces, more slowly.
SIZE_STEP = 1.15
# Those sizes are tried only where a quick scan has a hit. It has this ratio, from this size on.
# More of either is quicker, and passes over more faces.
SCAN_STEP, SCAN_FROM = 1.3, 26
# Each search: a cascade, the tilt of the picture in degrees, whether it is mirrored (the cascade
# for profiles knows one side), and the overlapping hits that make a face. Fewer hits find more
# faces, and more rocks.
SEARCHES = (
    ("frontalface_alt2", 0, False, 6),
    ("frontalface_alt2", -25, False, 9),
    ("frontalface_alt2", 25, False, 9),
    ("profileface", 0, False, 7),
    ("profileface", 0, True, 7),
)
# The detector frames eyes to mouth. Hair, ears and chin reach this share of that box further.
MARGIN = 0.4

Grey = NDArray[np.uint8]


def find_faces(pixels: Pixels, known: Mask, exposure: Exposure, call: _core.Call) -> list[Rect]:
    """A box around each head whose face shows, from left to right.

    `pixels` is height x width x channels. Only what is `known` is looked at.
    """
    if not HAVE_DETECTOR:
        raise OptionError(
            "finding faces needs OpenCV 4, which has the detector; "
            "install panocrop's `faces` extra, or mark them with --keep and --avoid"
        )
    if not known.any():
        return []
    # Stretching lets the detector see into a dim picture, whose windows it would take for blank.
    levels = _core.gap.levels(_small_grey(pixels, known), exposure, call)
    grey = np.asarray(cv2.normalize(levels, levels, 0, 255, cv2.NORM_MINMAX), np.uint8)
    stretch_y, stretch_x = np.divide(known.shape, grey.shape)
    heads: list[Rect] = []
    for x, y, size in _detections(grey):
        x, y, size = x * stretch_x, y * stretch_y, size * stretch_x
        if any(_holds_middle(head, x, y) for head in heads):
            continue
        if head := _known_part(known, x, y, reach=size * (0.5 + MARGIN)):
            heads.append(head)
    return sorted(heads, key=lambda head: (head.x, head.y))


def _small_grey(pixels: Pixels, known: Mask) -> Floats:
    grey = zeros(known.shape, pixels.dtype)
    for rows in strips(pixels):
        strip = pixels[rows]
        light = cv2.cvtColor(strip, cv2.COLOR_RGB2GRAY) if strip.shape[2] > 2 else strip[..., 0]
        np.copyto(grey[rows], light, where=known[rows])
    shrink = min(1.0, math.sqrt(WORKING_PIXELS / known.size))
    size = [max(1, round(side * shrink)) for side in known.shape[::-1]]
    small = cv2.resize(grey, size, interpolation=cv2.INTER_AREA)
    return small.astype(np.float32)


def _detections(grey: Grey) -> Iterator[tuple[float, float, float]]:
    """The centre and the size of each face, as often as it is seen."""
    for name, tilt, mirrored, hits in SEARCHES:
        view, back = _tilted(grey, tilt, mirrored)
        for x, y, size in _search(_cascade(name), view, hits):
            x, y = back @ (x, y, 1)
            yield x, y, size


def _search(
    cascade: "cv2.CascadeClassifier", view: Grey, hits: int
) -> Iterator[tuple[float, float, float]]:
    for x, y, side in sorted(_scan(cascade, view)):
        left, top, least = max(0, x - side // 2), max(0, y - side // 2), int(side / SCAN_STEP**2)
        around = view[top : y + side * 3 // 2, left : x + side * 3 // 2]
        boxes = cascade.detectMultiScale(around, SIZE_STEP, hits, minSize=(least, least))
        for across, down, size, _ in sorted(map(tuple, boxes)):
            yield left + across + size / 2, top + down + size / 2, size


def _scan(cascade: "cv2.CascadeClassifier", view: Grey) -> Iterator[tuple[int, int, int]]:
    """The corner and the side of each hit.

    The picture is reduced here, since OpenCV would try large sizes at four times as many places.
    """
    window, side = cascade.getOriginalWindowSize(), float(SCAN_FROM)
    while side < min(view.shape):
        scale = window[0] / side
        small = cv2.resize(view, None, fx=scale, fy=scale)
        for x, y, _, _ in cascade.detectMultiScale(small, 2, 0, maxSize=window):
            yield int(x / scale), int(y / scale), int(side)
        side *= SCAN_STEP


def _cascade(name: str) -> "cv2.CascadeClassifier":
    """Its file is read here, since on Windows OpenCV opens no path that has an accent."""
    text = (Path(cv2.__file__).with_name("data") / f"haarcascade_{name}.xml").read_text("utf-8")
    stored = cv2.FileStorage(text, cv2.FILE_STORAGE_READ | cv2.FILE_STORAGE_MEMORY)
    cascade = cv2.CascadeClassifier()
    cascade.read(stored.getFirstTopLevelNode())
    return cascade


def _tilted(grey: Grey, degrees: float, mirrored: bool) -> tuple[NDArray[Any], NDArray[Any]]:
    """`grey` turned on a canvas that holds all of it, and the matrix that leads back."""
    height, width = grey.shape
    turn = cv2.getRotationMatrix2D((0, 0), degrees, 1) * [-1 if mirrored else 1, 1, 1]
    corners = turn @ np.array([[0, width, 0, width], [0, 0, height, height], [1, 1, 1, 1]])
    turn[:, 2] -= corners.min(axis=1)
    canvas = [math.ceil(side) for side in np.ptp(corners, axis=1)]
    return cv2.warpAffine(grey, turn, canvas), cv2.invertAffineTransform(turn)


def _holds_middle(head: Rect, x: float, y: float) -> bool:
    """Whether the point is in the middle half of `head`, and so is the same face again."""
    return (
        abs(x - head.x - head.width / 2) < head.width / 4
        and abs(y - head.y - head.height / 2) < head.height / 4
    )


def _known_part(known: Mask, x: float, y: float, reach: float) -> Rect | None:
    """The square around a point, trimmed to its known pixels, so that no margin forces a fill."""
    left, top = max(0, round(x - reach)), max(0, round(y - reach))
    square = known[top : max(0, round(y + reach)), left : max(0, round(x + reach))]
    if not square.any():
        return None
    x0, x1 = np.flatnonzero(square.any(axis=0))[[0, -1]].tolist()
    y0, y1 = np.flatnonzero(square.any(axis=1))[[0, -1]].tolist()
    return Rect(left + x0, top + y0, x1 - x0 + 1, y1 - y0 + 1)
