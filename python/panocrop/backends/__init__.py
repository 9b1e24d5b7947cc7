"""Backends: each is a filler together with the quality model trained on it."""

from panocrop.backends.registry import (
    Listing,
    choose_model,
    get_backend,
    list_backends,
)
from panocrop.values.backend import Abilities, Backend, Effort, abilities_of
from panocrop.values.options import ModelSource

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
