from panocrop._core import Call
from panocrop.arrays import Mask, Pixels

OPAQUE: float

def opaque(call: Call, pixels: Pixels) -> Mask: ...
def grow(call: Call, known: Mask, radius: int) -> Mask: ...
