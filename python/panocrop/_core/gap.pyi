from panocrop._core import Call
from panocrop.arrays import Mask, Pixels

OPAQUE: float

def find(call: Call, pixels: Pixels, border: str) -> tuple[Mask, str | None, bool]: ...
def grow(call: Call, known: Mask, radius: int) -> Mask: ...
