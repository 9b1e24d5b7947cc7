from panocrop._core import Call
from panocrop.arrays import Mask, Pixels
from panocrop.values.options import SceneOptions
from panocrop.values.scene import Projection

OPAQUE: float

def settle(
    pixels: Pixels, options: SceneOptions, leave_own_gap: bool, call: Call
) -> tuple[Mask, Mask | None, list[str]]: ...
def check_border(text: str) -> None: ...
def marked(mask: Pixels, call: Call) -> Mask: ...
def infer_projection(
    wrap: bool | None, stated: Projection | None, size: tuple[int, int]
) -> Projection: ...
