"""The crop whose edges were moved by hand."""

from itertools import combinations

from panocrop.edits.canvas import Canvas
from panocrop.edits.document import Edits
from panocrop.edits.edges import Edges
from panocrop.edits.strokes import box_around
from panocrop.values.crops import Rect

SENT_BACK = "an edge that was moved by hand went back, to obey a mark to keep or never to fill"


def hand_crop(canvas: Canvas, edits: Edits) -> tuple[Rect, tuple[str, ...]]:
    """The area of the canvas that is saved, and notes on it.

    Marks outrank edges. The automatic crop obeys them, so as few edges as need be return to it;
    with a ratio, all of them do.
    """
    moved, keep, barred = edits.edges.moved, edits.by_brush("keep"), canvas.scene.leave
    kept = box_around(canvas.under(keep)) if keep and moved else None
    fewest = 1 if edits.settings.aspect is None else max(len(moved), 1)
    for count in range(len(moved), fewest - 1, -1):
        for edges in combinations(moved.items(), count):
            area = Edges(**dict(edges)).applied(canvas.automatic, canvas.frame)
            if (
                min(area.width, area.height) > 0
                and (kept is None or holds(area, kept))
                and (barred is None or not barred[area.slices].any())
            ):
                return area, () if count == len(moved) else (SENT_BACK,)
    return canvas.automatic, (SENT_BACK,) if moved else ()


def holds(outer: Rect, inner: Rect) -> bool:
    sides = zip(outer.slices, inner.slices, strict=True)
    return all(wide.start <= narrow.start and narrow.stop <= wide.stop for wide, narrow in sides)
