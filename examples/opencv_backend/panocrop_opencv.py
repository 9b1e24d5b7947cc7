"""OpenCV's inpainting (Telea 2004) as a panocrop backend."""

import cv2
import numpy as np

from panocrop import Model
from panocrop.arrays import Mask, Pixels
from panocrop.backends import Effort

RADIUS = {"fast": 2, "normal": 3, "best": 6}


class Telea:
    name = "telea"
    summary = "OpenCV's fast-marching inpainting"
    # To crop without --model, ship the file that `panocrop train` writes and Model.load it here.
    model: Model | None = None

    def fill(
        self, image: Pixels, known: Mask, *, avoid: Mask | None, effort: Effort, seed: int
    ) -> Pixels:
        # Inpainting what must be avoided keeps it from spreading. panocrop puts it back.
        gap = (~known if avoid is None else ~known | avoid).astype(np.uint8)
        # OpenCV takes more than 8 bits one channel at a time, and only in whole steps.
        step = 1.0
        if image.dtype == np.float32:
            step = float(np.abs(image).max()) / 65535 or 1.0
        planes = [
            cv2.inpaint(plane.astype(np.float32) / step, gap, RADIUS[effort], cv2.INPAINT_TELEA)
            for plane in np.moveaxis(image, 2, 0)
        ]
        return (np.dstack(planes) * step).clip(image.min(), image.max()).astype(image.dtype)
