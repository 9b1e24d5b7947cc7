"""The options of `run` that edits carry with them."""

from typing import Any, Self

from attrs import AttrsInstance, evolve, fields_dict
from msgspec import Struct, structs

from panocrop.backends import get_backend
from panocrop.pipeline.recipes import Options
from panocrop.values.options import Effort

STAGES = ("scene", "crop", "fill")
"""The parts of `Options` in which the settings are found, under the same names."""


class Settings(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """Every plain option that decides the editor's pixels. `panocrop.run` describes them."""

    border: str = "auto"
    grow: int = 0
    faces: bool = False
    wrap: bool | None = None
    min_quality: float | None = None
    aspect: float | None = None
    warp: float = 0.0
    rotate: float = 0.0
    straighten: bool = False
    effort: Effort = "normal"
    seed: int = 0
    backend: str = "patchmatch"

    @classmethod
    def of(cls, options: Options) -> Self:
        stages = [getattr(options, stage) for stage in STAGES]
        values = {name: getattr(stage, name) for stage in stages for name in _names_in(stage)}
        return cls(**values, backend=get_backend(options.backend).name)

    def applied(self, options: Options) -> Options:
        """`options` with these settings. Raises `OptionError` if one is out of range."""
        stages = {name: self._set(getattr(options, name)) for name in STAGES}
        is_same = get_backend(options.backend).name == self.backend
        return evolve(options, **stages, backend=options.backend if is_same else self.backend)

    def overruled_by(self, options: Options) -> Self:
        """These settings, except where `options` differ from the defaults."""
        given, defaults = structs.asdict(Settings.of(options)), structs.asdict(Settings())
        changed = {name: value for name, value in given.items() if value != defaults[name]}
        return structs.replace(self, **changed)

    def _set(self, stage: Any) -> Any:
        return evolve(stage, **{name: getattr(self, name) for name in _names_in(stage)})


def _names_in(stage: AttrsInstance) -> set[str]:
    return fields_dict(type(stage)).keys() & Settings.__struct_fields__
