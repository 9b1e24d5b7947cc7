from typing import Any

from panocrop._core import Call
from panocrop.arrays import Floats, Mask
from panocrop.values.options import Options
from panocrop.values.parsing import Bounds

PAPER_MIN_QUALITY: float

def best_crop(
    known: Mask, quality: Floats, options: Options, wrap: bool, call: Call
) -> dict[str, Any]: ...
def conservative(known: Mask, wrap: bool, call: Call) -> Bounds: ...
