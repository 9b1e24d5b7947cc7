"""How large a pixel is, or only what shape it has."""

from enum import IntEnum
from typing import NamedTuple

MAX_DENSITY = 1e6
"""A higher one does not fit every format's fields, and is taken for damage."""

CM_PER_INCH = 2.54


class Unit(IntEnum):
    """Numbered as in TIFF and EXIF."""

    NONE = 1
    INCH = 2
    CENTIMETRE = 3


class Resolution(NamedTuple):
    """Pixels to a unit, across and down. Without a unit, only their ratio counts."""

    across: float
    down: float
    unit: Unit = Unit.INCH

    @classmethod
    def of(cls, across: float, down: float, unit: int) -> "Resolution | None":
        """None if a file's numbers say nothing, or make no sense."""
        if unit not in tuple(Unit) or not all(1e-3 <= n < MAX_DENSITY for n in (across, down)):
            return None
        return None if unit == Unit.NONE and across == down else cls(across, down, Unit(unit))

    def turned(self) -> "Resolution":
        return Resolution(self.down, self.across, self.unit)

    def to(self, unit: Unit) -> "Resolution":
        """The same in another unit. A mere ratio is scaled so that rounding does it no harm."""
        if self.unit == Unit.NONE:
            whole = self.across % 1 == self.down % 1 == 0
            factor = 1 if whole else 10_000 / max(self.across, self.down)
            return Resolution(self.across * factor, self.down * factor, Unit.NONE)
        factor = CM_PER_INCH ** (self.unit - unit)
        return Resolution(self.across * factor, self.down * factor, unit)


SQUARE = Resolution(1, 1, Unit.NONE)
"""What a format says that has to say something."""
