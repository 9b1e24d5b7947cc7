import numpy as np
from numpy.typing import NDArray

from panocrop._core import Call
from panocrop.arrays import Floats
from panocrop.values.scene import Scene

PAPER_FEATURES: int

class Model:
    def __init__(self, text: str) -> None: ...
    @staticmethod
    def shipped(filler: str) -> Model: ...
    def to_json(self) -> str: ...
    def evaluate(self, rows: Floats, calibrated: bool) -> NDArray[np.float64]: ...

def feature_names() -> list[str]: ...
def features_at(
    scene: Scene, points: list[tuple[int, int]], working_pixels: int, call: Call
) -> Floats: ...
def fill_feature_names() -> list[str]: ...
def fill_features_at(
    scene: Scene,
    frame: tuple[int, int],
    points: list[tuple[int, int]],
    working_pixels: int,
    call: Call,
) -> Floats: ...
def restriction_regions(
    scene: Scene, working_pixels: int, call: Call
) -> tuple[int, int, list[list[int]]]: ...
