"""The backends whose fillers and models are in the core."""

from dataclasses import dataclass
from functools import cache

from panocrop import _core
from panocrop.arrays import Mask, Pixels, new_call
from panocrop.backends.protocol import Backend, Effort
from panocrop.model import Model
from panocrop.scene import Scene


@dataclass(frozen=True)
class Builtin:
    name: str
    summary: str
    engine_name: str

    @property
    def engine(self) -> _core.Engine:
        """Lets the pipeline stay in the core, where it needs no copies and fills only the crop."""
        engine: _core.Engine = getattr(_core.Engine, self.engine_name)
        return engine

    @property
    def model(self) -> Model:
        return _shipped(self)

    def fill(
        self,
        image: Pixels,
        known: Mask,
        *,
        avoid: Mask | None = None,
        effort: Effort = "normal",
        seed: int = 0,
    ) -> Pixels:
        scene = Scene.masked(image, known, avoid)
        height, width = scene.size
        filled = _core.fill(scene, (0, 0, width, height), self.engine, effort, seed, new_call())
        return filled.reshape(image.shape)


@cache
def _shipped(backend: Builtin) -> Model:
    return Model(_core.quality.Model.shipped(backend.engine))


BUILTIN: dict[str, Backend] = {
    backend.name: backend
    for backend in (
        Builtin("patchmatch", "Copies patches; the best and the default", "PatchMatch"),
        Builtin("paper", "Copies patches as Kopf et al. 2012 published it", "Paper"),
        Builtin("smooth", "Diffuses the border's colours, so it crops harder", "Smooth"),
    )
}
