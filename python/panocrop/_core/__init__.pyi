from collections.abc import Callable, Iterable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray

from panocrop.arrays import Floats, Mask, Pixels
from panocrop.values.calls import Watcher
from panocrop.values.crops import Rect
from panocrop.values.options import Options
from panocrop.values.parsing import Bounds
from panocrop.values.scene import Scene

from . import crop as crop
from . import edits as edits
from . import extend as extend
from . import gap as gap
from . import memory as memory
from . import quality as quality
from .quality import Model

_Filler: TypeAlias = str | Callable[..., Pixels]
_Fields: TypeAlias = dict[str, Any]

VERSION: str

class Call:
    def __init__(self, threads: int | None = None, progress: Watcher | None = None) -> None: ...
    @property
    def threads(self) -> int | None: ...
    @property
    def seconds(self) -> dict[str, float]: ...

class Mapping:
    def __init__(
        self,
        bounds: Bounds,
        input: tuple[int, int],
        mesh: ArrayLike | None = None,
        size: tuple[int, int] | None = None,
        threads: int | None = None,
        frame: Bounds | None = None,
    ) -> None: ...
    @staticmethod
    def of(crop: Iterable[int]) -> Mapping: ...
    @property
    def bounds(self) -> Rect: ...
    @property
    def size(self) -> tuple[int, int]: ...
    @property
    def mesh(self) -> NDArray[np.float64] | None: ...
    def to_input(
        self, x: ArrayLike, y: ArrayLike
    ) -> tuple[NDArray[np.float64], NDArray[np.float64]]: ...
    def carry(self, mask: ArrayLike) -> Mask: ...
    def filled(self, result: Pixels, known: Mask) -> Mask: ...

def check_options(options: Options) -> None: ...
def run(
    scene: Scene, filler: _Filler, model: Model, options: Options, edits: _Fields | None, call: Call
) -> _Fields: ...
def analyze(scene: Scene, model: Model, call: Call) -> Floats: ...
def best_crop(
    scene: Scene, model: Model, quality: Floats, options: Options, call: Call
) -> _Fields: ...
def doubts(
    scene: Scene, model: Model, quality: Floats, result: Pixels, mapping: Mapping, call: Call
) -> list[_Fields]: ...
def fill(
    scene: Scene,
    mapping: Mapping,
    outline: Sequence[tuple[float, float]] | None,
    filler: _Filler,
    options: Options,
    call: Call,
) -> Pixels: ...
