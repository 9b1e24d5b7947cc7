"""Photo Sphere (GPano) tags: where a picture lies on the whole panorama."""

import math
import re
from dataclasses import dataclass, replace

from panocrop.errors import OptionError
from panocrop.files.metadata import xmp

NAMESPACE, EQUIRECTANGULAR = xmp.GPANO, "equirectangular"

TAGS = {
    "left": "CroppedAreaLeftPixels",
    "top": "CroppedAreaTopPixels",
    "width": "CroppedAreaImageWidthPixels",
    "height": "CroppedAreaImageHeightPixels",
    "full_width": "FullPanoWidthPixels",
    "full_height": "FullPanoHeightPixels",
}
INTERIOR = [f"LargestValidInteriorRect{side}" for side in ("Left", "Top", "Width", "Height")]

ROUNDING = 2
"""By how many pixels sizes may differ and still be the same, after a stitcher or a resize."""


@dataclass(frozen=True)
class StitcherCanvas:
    """Where a picture lies on its stitcher's canvas, whose middle row is the horizon."""

    top: int
    height: int | None
    """Of the canvas, if the file gives it."""


@dataclass(frozen=True)
class Placement:
    """A picture's rectangle on the whole panorama, in the picture's own pixels."""

    left: int
    top: int
    width: int
    height: int
    full_width: int
    full_height: int
    equirectangular: bool = True

    @property
    def wraps(self) -> bool:
        """Whether the picture goes all the way round."""
        return abs(self.full_width - self.width) <= ROUNDING

    @property
    def is_sphere(self) -> bool:
        """Whether it also reaches both poles."""
        poles = abs(self.full_height - self.height) <= ROUNDING
        whole = abs(self.full_width - 2 * self.full_height) <= ROUNDING
        return self.equirectangular and self.wraps and poles and whole

    def cropped(self, x: int, y: int, width: int, height: int) -> "Placement":
        """That of an area of the picture, which may reach beyond it, and so around the circle."""
        left = (self.left + x) % self.full_width if x < 0 else self.left + x
        return replace(self, left=left, top=self.top + y, width=width, height=height)

    def check_room(self, x: int, y: int, width: int, height: int) -> None:
        """Refuses a frame around the picture that adds more than the panorama has room for."""
        below = self.full_height - self.top - self.height
        for where, added, room, length in (
            ("at the top", -y, self.top, self.height),
            ("at the bottom", y + height - self.height, below, self.height),
            ("at the sides", width - self.width, self.full_width - self.width, self.width),
        ):
            if added > max(room, 0):
                most = math.floor(max(room, 0) / length * 1000) / 10
                raise OptionError(
                    f"the picture has room for {most:g}% {where} of its sphere; extend it less"
                    + ", or give --extend sphere" * self.wraps
                )

    def resized(self, width: int, height: int) -> "Placement":
        """That of the picture scaled evenly to this size."""
        scale = width / self.width
        names = "left", "top", "full_width", "full_height"
        scaled = {name: round(getattr(self, name) * scale) for name in names}
        scaled["top"] = min(scaled["top"], max(scaled["full_height"] - height, 0))
        return Placement(**scaled, width=width, height=height, equirectangular=self.equirectangular)


def has_tags(packet: bytes | None) -> bool:
    return packet is not None and xmp.get(packet, NAMESPACE, TAGS["width"]) is not None


def read(packet: bytes | None, width: int, height: int) -> Placement | None:
    """The placement of a picture of this size, if `packet` has one that fits it.

    Tags that are left over from before a resize are scaled.
    """
    if packet is None:
        return None
    texts = {field: xmp.get(packet, NAMESPACE, tag) for field, tag in TAGS.items()}
    stated = projection(packet)
    # Programs leave out what they take for granted: no offset, a sphere twice as wide as high,
    # and that a picture of those proportions is all of it.
    try:
        values = {field: float(text or 0) for field, text in texts.items()}
        if not values["width"] and (stated or values["full_width"]):
            values["width"] = values["full_width"] = values["full_width"] or width
            values["height"] = values["full_height"] or values["width"] / 2
        values["full_height"] = values["full_height"] or values["full_width"] / 2
        scale = width / values["width"]
        scaled = {field: round(value * scale) for field, value in values.items()}
    except (ValueError, ArithmeticError):
        return None
    if min(scale, scaled["full_width"]) <= 0:
        return None
    if abs(scaled["height"] - height) > ROUNDING * math.ceil(scale):
        return None
    is_equirectangular = stated in (None, EQUIRECTANGULAR)
    return Placement(**scaled | {"height": height}, equirectangular=is_equirectangular)


def projection(packet: bytes | None) -> str | None:
    return (xmp.get(packet or xmp.EMPTY, NAMESPACE, "ProjectionType") or "").lower() or None


def hugin_projection(comment: bytes) -> str | None:
    found = re.search(rb"Projection: ([A-Za-z. -]{1,40}) \(\d+\)", comment)
    return found[1].decode().lower() if found else None


def canvas_height(comment: bytes, width: int) -> float | None:
    """That of a full circle's canvas, from the comment in which Hugin gives its angles."""
    found = re.search(rb"Equirectangular \(2\)\s+FOV: 360 x (\d+)", comment)
    return int(found[1]) * width / 360 if found else None


def written(packet: bytes | None, placement: Placement) -> bytes:
    """`packet` with the tags of `placement`, which are added where it has none."""
    values: dict[str, int] = {tag: getattr(placement, field) for field, tag in TAGS.items()}
    packet = xmp.changed(packet or xmp.EMPTY, NAMESPACE, values | dict.fromkeys(INTERIOR))
    viewer = {"ProjectionType": EQUIRECTANGULAR, "UsePanoramaViewer": "True"}
    wanted = values if has_tags(packet) else viewer | values
    absent = {tag: wanted[tag] for tag in wanted if xmp.get(packet, NAMESPACE, tag) is None}
    return xmp.extended(packet, "GPano", NAMESPACE, absent) if absent else packet
