"""Backends: each is a filler together with the quality model trained on it."""

from panocrop.backends.protocol import Abilities, Backend, abilities_of
from panocrop.backends.registry import (
    Listing,
    ModelSource,
    choose_model,
    get_backend,
    list_backends,
)
from panocrop.values.options import Effort

__all__ = [
    "Abilities",
    "Backend",
    "Effort",
    "Listing",
    "ModelSource",
    "abilities_of",
    "choose_model",
    "get_backend",
    "list_backends",
]
