from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

from panocrop.arrays import Floats, Mask, Pixels
from panocrop.pipeline.recipes import Options
from panocrop.values.calls import Watcher
from panocrop.values.mapping import Mapping
from panocrop.values.options import CropOptions, FillOptions
from panocrop.values.scene import Scene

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
