"""The edges of the crop that were moved by hand."""

from typing import Annotated, TypeAlias

from msgspec import Meta, Struct, structs

from panocrop.values.crops import Rect

MAX_COORDINATE = 10_000_000

Coordinate: TypeAlias = Annotated[int, Meta(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]


class Edges(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Where each lies on the canvas. None leaves an edge where the automatic crop has it."""

    left: Coordinate | None = None
    top: Coordinate | None = None
    right: Coordinate | None = None
    bottom: Coordinate | None = None

    @property
    def moved(self) -> dict[str, int]:
        return {side: at for side, at in structs.asdict(self).items() if at is not None}

    def applied(self, automatic: Rect, frame: Rect) -> Rect:
        """The crop inside `frame`. It is empty if two edges have crossed."""
        (x, y, width, height), moved = automatic, self.moved
        left, top = max(moved.get("left", x), 0), max(moved.get("top", y), 0)
        right = min(moved.get("right", x + width), frame.width)
        bottom = min(moved.get("bottom", y + height), frame.height)
        return Rect(left, top, max(right - left, 0), max(bottom - top, 0))
