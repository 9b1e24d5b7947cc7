"""The filled places of a result that are most likely to look wrong."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from panocrop.notes import Kind, Notes
from panocrop.values.crops import Rect

LIKELY = 0.5  # Below this quality a flaw is more likely than not, and a note says so.


@dataclass(frozen=True)
class Doubt(Rect):
    """A place in the result's own pixels."""

    quality: float
    """The chance that it looks good."""

    def scaled(self, before: tuple[int, ...], after: tuple[int, ...]) -> "Doubt":
        """The same place, once a result whose height and width were `before` is resized."""
        (top, bottom), (left, right) = (
            (span.start * new // old, -(-span.stop * new // old))
            for span, old, new in zip(self.slices, before, after, strict=False)
        )
        return Doubt(left, top, right - left, bottom - top, self.quality)

    def where(self, size: tuple[int, int]) -> str:
        """The place in words, in a result of this width and height."""
        across, down = (
            3 * (span.start + span.stop) // (2 * length)
            for span, length in zip(self.slices[::-1], size, strict=True)
        )
        words = ("top", "", "bottom")[down], ("left", "", "right")[across]
        return " ".join(filter(None, words)) or "centre"


def from_core(found: Iterable[dict[str, Any]]) -> tuple[Doubt, ...]:
    return tuple(Doubt(*(*doubt["area"], round(doubt["quality"], 4))) for doubt in found)


def notes(doubts: Sequence[Doubt]) -> Notes:
    """One note if a flaw is likely. The worst of `doubts` comes first."""
    likely = [doubt for doubt in doubts if doubt.quality < LIKELY]
    if not likely:
        return ()
    others = f", and at {len(likely) - 1} more" if likely[1:] else ""
    return (Kind.LIKELY_FLAW(place=",".join(map(str, likely[0])), others=others),)
