"""What a backend is: a filler, and the quality model trained on that filler."""

from dataclasses import dataclass
from typing import Literal, Protocol, TypeAlias, runtime_checkable

from panocrop.arrays import Mask, Pixels
from panocrop.values.model import Model

Effort: TypeAlias = Literal["fast", "normal", "best"]


@runtime_checkable
class Backend(Protocol):
    """Pass one as `backend=`, or register it under the `panocrop.backends` entry point."""

    @property
    def name(self) -> str:
        """The name that `--backend` takes and that its models carry."""

    @property
    def model(self) -> Model | None:
        """Predicts this filler's quality. Without one the backend can fill, but not crop."""

    def fill(
        self, image: Pixels, known: Mask, *, avoid: Mask | None, effort: Effort, seed: int
    ) -> Pixels:
        """Return an array like `image` with its gaps filled.

        `image` is height x width x 1 or 3, without alpha, and zero where `known` is false. It is
        the backend's own copy. Nothing should be copied from where `avoid` is true. The caller
        restores the known pixels.
        """


@dataclass(frozen=True)
class Abilities:
    """What a backend may declare beyond its contract, in an attribute `abilities`."""

    core_filler: str | None = None
    """The core's filler that does its work. It needs no copies, and fills only the crop."""
    uses_regions: bool = False
    """The paper's restriction regions steer its fill, so a report can show them."""
    as_published: bool = False
    """Its models are trained with the paper's features, boosting and threshold."""


def abilities_of(backend: Backend) -> Abilities:
    return getattr(backend, "abilities", Abilities())
