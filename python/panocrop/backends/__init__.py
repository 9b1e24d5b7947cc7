"""Backends: each is a filler together with the quality model trained on it."""

from panocrop.backends.protocol import Backend, Effort
from panocrop.backends.registry import Listing, get_backend, list_backends

__all__ = ["Backend", "Effort", "Listing", "get_backend", "list_backends"]
