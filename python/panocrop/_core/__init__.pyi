from collections.abc import Callable
from typing import ClassVar

from panocrop.arrays import Pixels
from panocrop.scene import Scene

from . import crop as crop
from . import gap as gap
from . import quality as quality

VERSION: str

class Call:
    def __init__(
        self, threads: int | None = None, progress: Callable[[str, float], object] | None = None
    ) -> None: ...
    @property
    def seconds(self) -> dict[str, float]: ...

class Engine:
    PatchMatch: ClassVar[Engine]
    Paper: ClassVar[Engine]
    UnrestrictedPaper: ClassVar[Engine]
    Smooth: ClassVar[Engine]

def fill(
    scene: Scene,
    area: tuple[int, int, int, int],
    filler: Engine | Callable[..., Pixels],
    effort: str,
    seed: int,
    call: Call,
) -> Pixels: ...
