"""What was done to one picture by hand. The core defines the format, and replays it."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, Self, TypeAlias

from panocrop import _core
from panocrop.errors import InputError, OptionError
from panocrop.notes import Kind, Notes
from panocrop.values.backend import Backend
from panocrop.values.keywords import flag_of
from panocrop.values.masks import digest
from panocrop.values.model import Model
from panocrop.values.options import OPTIONS, Options, masks_in, settled
from panocrop.values.scene import Scene
from panocrop.values.stored import read_json

MAX_BYTES = 48 << 20
"""The most strokes, each with the most points, take less."""

Flag: TypeAlias = Literal["picked", "rejected"]

STORED = [name for name, option in OPTIONS.items() if option.stored]

IF_ABSENT = {"subjects": False}
"""Edits without this setting were made when all known pixels counted alike, and keep that frame."""


@dataclass(frozen=True, kw_only=True)
class Edits:
    """All that is needed to make a hand-finished result again. The fields are its file's keys."""

    picture: dict[str, Any]
    needs: list[str]
    release: str
    settings: dict[str, Any]
    edges: dict[str, Any]
    strokes: list[dict[str, Any]]
    digests: dict[str, str] = field(default_factory=dict)
    flag: Flag | None = None

    @classmethod
    def begin(cls, scene: Scene, options: Options, earlier: Self | None = None) -> Self:
        """The edits that give what `run` gives with `options`, or the `earlier` ones beside them.

        Those are refused if they are of another picture.
        """
        call, digests = _core.Call(options["threads"]), _digests(scene, options)
        edits = cls(**_core.edits.begin(scene, vars(earlier) if earlier else None, call))
        settings, release = _settings(options), _core.VERSION
        return replace(edits, needs=[*digests], digests=digests, release=release, settings=settings)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a file that the editor saved. Raises `InputError` if it is absent or broken."""
        try:
            if (text := read_json(path, MAX_BYTES)) is None:
                raise ValueError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
            edits = cls(**_core.edits.from_json(text))
            for name in edits.settings.keys() - STORED:
                raise ValueError(f"unknown field `{name}` in the settings")
            settled(edits.settings)
        except OSError as error:
            raise InputError(f"{path}: cannot read the edits: {error.strerror}") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: cannot use the edits: {error}") from None
        return edits

    def to_json(self) -> str:
        return _core.edits.to_json(vars(self))

    def changed(self, **fields: Any) -> Self:
        """The same with other `fields`, which the core checks."""
        return type(self)(**_core.edits.checked(vars(self) | fields))

    def overruled_by(self, given: Mapping[str, object]) -> tuple[Self, Options]:
        """These edits with the options that are `given` in place of theirs, and all the options."""
        chosen = (name for name, value in given.items() if value is not None and value is not False)
        dropped = {other for name in chosen for other in OPTIONS[name].replaces}
        settings = IF_ABSENT | self.settings
        kept = {name: value for name, value in settings.items() if name not in dropped}
        before, after = settled(settings), settled(kept | dict(given))
        edges = self.edges if self._edges_outlast(before, after) else {}
        return replace(self, settings=_settings(after), edges=edges), after

    def _edges_outlast(self, before: Options, after: Options) -> bool:
        old = dict(before)
        changed = {name for name, new in after.items() if OPTIONS[name].frames and new != old[name]}
        if changed != {"min_quality"}:
            return not changed
        # A threshold remakes a mesh, on which edges lie. And it would move nothing beside four.
        has_mesh = after["warp"] or after["rotate"] or after["straighten"]
        return not has_mesh and len(self.edges) < 4

    def check_needs(self, options: Options) -> None:
        """Refuses `options` that lack a mask or a model that the edits were made with."""
        given = {*masks_in(options), *["model"] * (options["model"] is not None)}
        if absent := [flag_of(name) for name in self.needs if name not in given]:
            raise OptionError(
                f"the edits were made with {' and '.join(absent)}; give the same again"
            )

    def notes(self, scene: Scene, options: Options) -> Notes:
        """What differs from when they were made. Edits of release 0.2.0 have no digests."""
        others = [
            Kind.OTHER_FILE(flag=flag_of(name))
            for name, now in _digests(scene, options).items()
            if name not in self.needs or self.digests.get(name, now) != now
        ]
        is_old = self.release != _core.VERSION
        return (*[Kind.OTHER_RELEASE(release=self.release)] * is_old, *others)


def _settings(options: Options) -> dict[str, Any]:
    backend = options["backend"]
    stored = {name: value for name, value in options.items() if name in STORED}
    return stored | {"backend": backend.name if isinstance(backend, Backend) else backend}


def _digests(scene: Scene, options: Options) -> dict[str, str]:
    if (model := options["model"]) is None:
        return scene.digests
    text = (model if isinstance(model, Model) else Model.load(model)).to_json()
    return scene.digests | {"model": digest(text)}
