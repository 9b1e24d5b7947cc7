"""What was done to one picture by hand, and its file: versioned JSON."""

import hashlib
import json
import os
from pathlib import Path
from typing import Self

import msgspec
from msgspec import Struct, structs

from panocrop._core import VERSION
from panocrop.arrays import Pixels
from panocrop.edits.edges import Edges
from panocrop.edits.settings import Settings
from panocrop.edits.strokes import Brush, Stroke
from panocrop.errors import InputError, OptionError
from panocrop.pipeline.recipes import Options

FORMAT, FORMAT_VERSION = "panocrop-edits", 1

MAX_STROKES = 1000
MAX_BYTES = 48 << 20
"""So many strokes, each with as many points as it may have, take less."""


class Fingerprint(Struct, frozen=True, forbid_unknown_fields=True):
    """Tells a picture by its pixels, so that renaming or tagging its file changes nothing."""

    width: int
    height: int
    sha256: str

    @classmethod
    def of(cls, pixels: Pixels) -> Self:
        return cls(pixels.shape[1], pixels.shape[0], hashlib.sha256(pixels.data).hexdigest())


class Edits(Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    """All that is needed to make a hand-finished result again from its input."""

    picture: Fingerprint
    needs: tuple[str, ...] = ()
    """The options that named a mask or a model. Edits hold neither, so they are given again."""
    release: str = VERSION
    """The version of panocrop that made them."""
    settings: Settings = Settings()
    edges: Edges = Edges()
    strokes: tuple[Stroke, ...] = ()
    """In the order in which they were painted."""

    def __post_init__(self) -> None:
        if len(self.strokes) > MAX_STROKES:
            raise OptionError(
                f"edits hold at most {MAX_STROKES} strokes; save, and edit the result"
            )

    @classmethod
    def begin(cls, pixels: Pixels, options: Options) -> Self:
        """The edits that give what `run` gives with these `options`."""
        needs = tuple(_files_in(options))
        return cls(picture=Fingerprint.of(pixels), needs=needs, settings=Settings.of(options))

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> Self:
        """Reads a file that the editor saved. Raises `InputError` if it is absent or broken."""
        try:
            with Path(path).open("rb") as file:
                data = file.read(MAX_BYTES + 1)
            return cls._parse(data)
        except OSError as error:
            raise InputError(f"{path}: cannot read the edits: {error.strerror}") from error
        except (ValueError, RecursionError) as error:
            raise InputError(f"{path}: cannot use the edits: {error}") from None

    @classmethod
    def _parse(cls, data: bytes) -> Self:
        if len(data) > MAX_BYTES:
            raise ValueError(f"the file is larger than the limit of {MAX_BYTES >> 20} MB")
        fields = json.loads(data)
        if not isinstance(fields, dict) or fields.pop("format", None) != FORMAT:
            raise ValueError("`panocrop edit` did not write it; give the file NAME.edits.json")
        if (version := fields.pop("version", None)) != FORMAT_VERSION:
            raise ValueError(f"their format is {version!r}, not {FORMAT_VERSION}; update panocrop")
        edits = msgspec.convert(fields, cls)
        edits.settings.applied(Options())
        return edits

    def to_json(self) -> str:
        fields = {"format": FORMAT, "version": FORMAT_VERSION, **msgspec.to_builtins(self)}
        return json.dumps(fields) + "\n"

    def completing(self, options: Options) -> Options:
        """`options` with the settings of these edits, wherever they are at their defaults."""
        if absent := [name for name in self.needs if name not in _files_in(options)]:
            names = " and ".join(f"--{name.replace('_', '-')}" for name in absent)
            raise OptionError(f"the edits were made with {names}; give the same again")
        if options.crop.shape != "rectangle":
            raise OptionError("the crop of edits is a rectangle; drop the shape")
        return self.settings.overruled_by(options).applied(options)

    def resumed(self, pixels: Pixels, options: Options) -> Self:
        """These edits with the settings of `options`. Refuses any picture but their own."""
        fresh = self.begin(pixels, options)
        if fresh.picture != self.picture:
            raise InputError(
                f"the edits were made for another picture, of {self.picture.width}x"
                f"{self.picture.height} pixels; give the input that was edited, not its result"
            )
        return structs.replace(fresh, edges=self.edges, strokes=self.strokes)

    @property
    def notes(self) -> tuple[str, ...]:
        """What the user should hear when they are replayed."""
        note = f"the edits are from panocrop {self.release}, whose fill may differ; look at it"
        return () if self.release == VERSION else (note,)

    def by_brush(self, brush: Brush) -> list[Stroke]:
        return [stroke for stroke in self.strokes if stroke.brush == brush]

    @property
    def marks(self) -> tuple[Stroke, ...]:
        return tuple(stroke for stroke in self.strokes if not stroke.is_retouch)

    @property
    def retouches(self) -> tuple[Stroke, ...]:
        return tuple(stroke for stroke in self.strokes if stroke.is_retouch)


def _files_in(options: Options) -> list[str]:
    return [*options.scene.masks, *(["model"] if options.model is not None else [])]
