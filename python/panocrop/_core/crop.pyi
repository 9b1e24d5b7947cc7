from collections.abc import Sequence
from typing import Any, TypeAlias

from panocrop.arrays import Floats, Mask, Pixels

from . import Call

_Bounds: TypeAlias = tuple[int, int, int, int]

PAPER_MIN_QUALITY: float

class Request:
    def __init__(
        self,
        size: tuple[int, int],
        min_quality: float | None,
        veto: float | None,
        aspect: float | None,
        shape: tuple[str, int],
        keep: Sequence[_Bounds],
        wrap: bool,
    ) -> None: ...
    def best_crop(
        self, known: Mask, quality: Floats, importance: Floats | None, call: Call
    ) -> dict[str, Any]: ...

def conservative(known: Mask, wrap: bool, call: Call) -> _Bounds: ...
def cut(pixels: Pixels, corners: Sequence[tuple[float, float]], call: Call) -> Pixels: ...
