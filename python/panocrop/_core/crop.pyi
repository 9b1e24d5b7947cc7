from typing import Any

from panocrop._core import Call
from panocrop.arrays import Floats, Mask
from panocrop.values.options import Bounds, CropOptions

PAPER_MIN_QUALITY: float

def check_ranges(options: CropOptions) -> None: ...
def best_crop(
    known: Mask, quality: Floats, options: CropOptions, wrap: bool, call: Call
) -> dict[str, Any]: ...
def conservative(known: Mask, wrap: bool, call: Call) -> Bounds: ...
