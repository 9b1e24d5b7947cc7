"""Finding a backend by name: built in, or a plug-in under the `panocrop.backends` entry point.

A plug-in is imported only when it is named or listed, so a broken one breaks nothing else.
"""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from panocrop.backends.builtin import BUILTIN
from panocrop.errors import BackendError, ModelError, OptionError, describe
from panocrop.values.backend import Backend
from panocrop.values.model import Model
from panocrop.values.options import ModelSource

if TYPE_CHECKING:
    from importlib.metadata import EntryPoint

GROUP = "panocrop.backends"
_CONTRACT = "a backend needs a `name`, a `model` (which may be None) and a `fill` method"


class UnknownBackendError(BackendError, OptionError):
    """No backend has this name."""


@dataclass(frozen=True)
class Listing:
    """One line of `panocrop backends`."""

    name: str
    origin: str
    """The package that provides the backend."""
    summary: str = ""
    has_model: bool = False
    problem: str | None = None
    """Why the backend cannot be used, if it cannot."""


def get_backend(backend: str | Backend) -> Backend:
    """The backend of this name. A backend object is checked and passed through."""
    if not isinstance(backend, str):
        if not _is_backend(backend):
            raise BackendError(f"{backend!r} is neither a name nor a backend; {_CONTRACT}")
        return backend
    if backend in BUILTIN:
        return BUILTIN[backend]
    plugins = _plugins()
    matches = [plugin for plugin in plugins if plugin.name == backend]
    if not matches:
        names = ", ".join(dict.fromkeys([*BUILTIN, *(plugin.name for plugin in plugins)]))
        raise UnknownBackendError(f"there is no backend {backend!r}; choose one of {names}")
    if len(matches) > 1:
        packages = " and ".join(map(_package, matches))
        raise BackendError(f"{packages} each provide a backend {backend!r}; keep only one of them")
    return _load(matches[0])


def choose_model(backend: str | Backend, model: ModelSource) -> tuple[Backend, Model]:
    """The backend, and the model to use with it: the one given, or else its own."""
    backend = get_backend(backend)
    model = backend.model if model is None else model
    if model is None:
        raise BackendError(
            f"the backend {backend.name!r} has no quality model, so it can fill but not crop; "
            f"make one with `panocrop train --backend {backend.name}` and pass it as --model"
        )
    model = model if isinstance(model, Model) else Model.load(model)
    if model.backend != backend.name:
        raise ModelError(
            f"the model was trained for the backend {model.backend!r}, not {backend.name!r}; "
            f"choose that backend, or train one with `panocrop train --backend {backend.name}`"
        )
    return backend, model


def list_backends() -> list[Listing]:
    """The built-in backends, then every plug-in, whether it works or not."""
    listings = [_describe(backend, "panocrop") for backend in BUILTIN.values()]
    for plugin in _plugins():
        try:
            if plugin.name in BUILTIN:
                raise BackendError("a built-in backend has this name; the plug-in needs another")
            listings.append(_describe(get_backend(plugin.name), _package(plugin)))
        except BackendError as error:
            listings.append(Listing(plugin.name, _package(plugin), problem=str(error)))
    return listings


def _plugins() -> list["EntryPoint"]:
    from importlib.metadata import entry_points  # slow to import, and built-ins do not need it

    return sorted(entry_points(group=GROUP), key=lambda plugin: (plugin.name, _package(plugin)))


def _package(plugin: "EntryPoint") -> str:
    return plugin.dist.name if plugin.dist else plugin.module


def _load(plugin: "EntryPoint") -> Backend:
    """What the entry point names: a backend, or a class that makes one without arguments."""
    try:
        loaded = plugin.load()
        backend: Backend = loaded() if isinstance(loaded, type) else loaded
        if not _is_backend(backend):
            raise TypeError(_CONTRACT)
        if backend.name != plugin.name:
            raise ValueError(f"it calls itself {backend.name!r}")
        _ = backend.model  # often read from a file, so this is where a broken one shows
    except (Exception, SystemExit) as error:
        raise BackendError(
            f"the backend {plugin.name!r} cannot be loaded ({describe(error)}); "
            f"repair or uninstall {_package(plugin)}"
        ) from error
    return backend


def _is_backend(candidate: object) -> bool:
    return isinstance(candidate, Backend) and not isinstance(candidate, type)


def _describe(backend: Backend, origin: str) -> Listing:
    summary = str(getattr(backend, "summary", ""))
    return Listing(backend.name, origin, summary, has_model=backend.model is not None)
