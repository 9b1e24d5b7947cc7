"""The backends whose fillers and models are in the core."""

from dataclasses import dataclass
from functools import cache

from panocrop import _core
from panocrop.arrays import Mask, Pixels
from panocrop.values.backend import Abilities, Backend, Effort
from panocrop.values.model import Model
from panocrop.values.options import settled
from panocrop.values.scene import Scene


@dataclass(frozen=True)
class Builtin:
    name: str
    """Also the name of its filler in the core."""
    summary: str
    uses_regions: bool = False
    as_published: bool = False

    @property
    def abilities(self) -> Abilities:
        return Abilities(self.name, self.uses_regions, self.as_published)

    @property
    def model(self) -> Model:
        return _shipped(self.name)

    def fill(
        self,
        image: Pixels,
        known: Mask,
        *,
        avoid: Mask | None = None,
        effort: Effort = "normal",
        seed: int = 0,
    ) -> Pixels:
        scene = Scene.masked(image, known, None, avoid)
        options = settled({"effort": effort, "seed": seed})
        filled = _core.fill(
            scene, scene.mapping(scene.frame, None), None, self.name, options, _core.Call()
        )
        return filled.reshape(image.shape)


@cache
def _shipped(name: str) -> Model:
    return Model(_core.quality.Model.shipped(name))


BUILTIN: dict[str, Backend] = {
    backend.name: backend
    for backend in (
        Builtin("patchmatch", "Copies patches; the best and the default", uses_regions=True),
        Builtin(
            "paper",
            "Copies patches as Kopf et al. 2012 published it",
            uses_regions=True,
            as_published=True,
        ),
        Builtin("smooth", "Diffuses the border's colours, so it crops harder"),
    )
}
