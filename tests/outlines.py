"""The bundled photograph, cut in the ways that stitchers and editors cut one."""

import numpy as np
from panoramas import photograph
from scipy import ndimage

from panocrop._core import Call
from panocrop.pipeline.gap import scene_of
from panocrop.values.options import settled

PHOTOGRAPH = photograph(2)[:, 200:760]
HEIGHT, WIDTH = PHOTOGRAPH.shape[:2]
Y, X = np.mgrid[:HEIGHT, :WIDTH]

_sag = 32 - abs(X - 330) // 11
OUTLINE = (_sag < Y) & (HEIGHT - 8 - X // 40 > Y) & (4 + Y // 15 < X) & (WIDTH - 5 - Y // 20 > X)
DEPTH = ndimage.distance_transform_edt(OUTLINE)
"""How far each pixel lies inside the outline."""


def turned(degrees):
    """What a frame covers once it is turned about its centre."""
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    x, y = X + 0.5 - WIDTH / 2, Y + 0.5 - HEIGHT / 2
    return (abs(x * cos + y * sin) < WIDTH / 2) & (abs(y * cos - x * sin) < HEIGHT / 2)


def bordered(colour, image=PHOTOGRAPH, known=OUTLINE):
    return np.where(known[..., None], image, np.uint8(colour))


def transparent(image, known=OUTLINE):
    return np.dstack([bordered(0, image, known), known * np.uint8(255)])


def find_gap(image, **options):
    return scene_of(image, settled(options), Call(), leave_own_gap=False)
