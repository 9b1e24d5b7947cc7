from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from panocrop.arrays import Floats, Mask, Pixels, Watcher
from panocrop.mapping import Mapping
from panocrop.options import CropOptions, FillOptions
from panocrop.pipeline import Options
from panocrop.scene import Scene

from . import crop as crop
from . import gap as gap
from . import quality as quality
from .quality import Model

_Filler: TypeAlias = str | Callable[..., Pixels]

VERSION: str

class Call:
    def __init__(self, threads: int | None = None, progress: Watcher | None = None) -> None: ...
    @property
    def seconds(self) -> dict[str, float]: ...

def run(
    scene: Scene, filler: _Filler, model: Model, options: Options, call: Call
) -> dict[str, Any]: ...
def analyze(scene: Scene, model: Model, call: Call) -> Floats: ...
def best_crop(
    scene: Scene, model: Model, quality: Floats, options: CropOptions, call: Call
) -> dict[str, Any]: ...
def carry(mapping: Mapping, mask: Mask, call: Call) -> Mask: ...
def doubts(
    scene: Scene, model: Model, quality: Floats, result: Pixels, mapping: Mapping, call: Call
) -> list[tuple[tuple[int, int, int, int], float]]: ...
def fill(
    scene: Scene,
    mapping: Mapping,
    outline: Sequence[tuple[float, float]] | None,
    filler: _Filler,
    options: FillOptions,
    call: Call,
) -> Pixels: ...
