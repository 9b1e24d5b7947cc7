"""Named ways to export. The user's own are kept in their configuration folder."""

import re
from pathlib import Path
from typing import Any

import msgspec
from platformdirs import user_config_path

from panocrop.errors import InputError, OptionError
from panocrop.files import Export, formats, write_atomically

NAME = re.compile(r"\w([\w +-]{0,38}\w)?")
"""It becomes the name of a folder."""


class Preset(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A name, and the options of `run` for exporting."""

    name: str
    format: str | None = None
    max_side: int | None = None
    save_quality: int | None = None
    srgb: bool = False
    strip_location: bool = False
    strip: bool = False

    @property
    def options(self) -> dict[str, Any]:
        return {key: value for key, value in msgspec.structs.asdict(self).items() if key != "name"}

    def check(self) -> None:
        if not NAME.fullmatch(self.name):
            raise OptionError("name the preset with up to 40 letters, digits, spaces and hyphens")
        export = Export(**self.options)
        if export.suffix:
            export.check(formats.by_suffix(Path(f"picture{export.suffix}")))


BUILT_IN = (
    Preset("Web", "jpg", max_side=3840, save_quality=88, srgb=True, strip_location=True),
    Preset("Print", "tif"),
)


def own_presets() -> list[Preset]:
    try:
        presets = msgspec.json.decode(_path().read_bytes(), type=list[Preset])
        for preset in presets:
            preset.check()
    except FileNotFoundError:
        return []
    except (OSError, msgspec.DecodeError, OptionError) as error:
        raise InputError(f"{_path()}: cannot use the presets: {error}; mend the file") from None
    return presets


def preset_named(name: str) -> Preset:
    for preset in BUILT_IN:
        if preset.name == name:
            return preset
    for preset in own_presets():
        if preset.name == name:
            return preset
    raise OptionError(f"there is no preset {name!r}")


def keep(preset: Preset) -> None:
    preset.check()
    own = own_presets()
    if preset.name.casefold() in (other.name.casefold() for other in (*BUILT_IN, *own)):
        raise OptionError(f"there is a preset {preset.name!r} already; choose another name")
    _write([*own, preset])


def forget(name: str) -> None:
    _write([preset for preset in own_presets() if preset.name != name])


def _write(presets: list[Preset]) -> None:
    write_atomically(_path(), msgspec.json.format(msgspec.json.encode(presets)), overwrite=True)


def _path() -> Path:
    return user_config_path("panocrop", appauthor=False) / "presets.json"
