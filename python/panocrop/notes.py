"""Notes: what the user should hear about a result. Each is a line of text with a kind and a weight.

All of the package's are worded here. The crate words its own findings, and names no option, so
their remedies are here too.
"""

from collections.abc import Iterable
from enum import Enum, unique
from typing import Any, Literal, Self, TypeAlias

Weight: TypeAlias = Literal["remark", "loss", "warning"]
"""A remark tells what was done. A loss is something of the input's file that the output lacks. A
warning is a reason to look at the picture before it is used."""


class Note(str):
    """It is its own text. Programs go by `kind` and `weight`, since the wording may change."""

    kind: str
    weight: Weight

    def __new__(cls, text: str, kind: str, weight: Weight) -> Self:
        note = super().__new__(cls, text)
        note.kind, note.weight = kind, weight
        return note

    def __reduce__(self) -> tuple[type[Self], tuple[str, str, Weight]]:
        return type(self), (str(self), self.kind, self.weight)


Notes: TypeAlias = tuple[Note, ...]


@unique
class Kind(Enum):
    """Each kind's weight and wording. Calling one with its facts makes a note."""

    LIKELY_FLAW = (
        "warning",
        "the fill is likely to look wrong at {place} of the result{others}; "
        "look there, or crop tighter",
    )
    BELOW_QUALITY = (
        "warning",
        "{cause} forces the crop's quality ({quality:.5f}) below the {threshold:g} asked for; "
        "look at the fill",
    )
    NOT_STRAIGHTENED = (
        "warning",
        "not straightened: no horizon or uprights agree on an angle; give one with --rotate",
    )
    NOT_WARPED = (
        "remark",
        "no warp keeps more; raise the minimum quality, or mark gap that must never be filled",
    )
    NOT_EXTENDED = (
        "remark",
        "the crop took none of the added canvas; it takes what --keep needs, or what a summit "
        "or --aspect needs and --min-quality allows; `fill` fills it all",
    )
    EDGES_RESET = (
        "remark",
        "the edges that were moved by hand were reset, as the options frame the picture anew",
    )
    EDITS_USED = "remark", "used the edits in {name}; --no-edits ignores them"
    EDITS_UNUSABLE = (
        "warning",
        "the edits in {name} are damaged or of other pixels, and were left out; "
        "new edits give that file a number",
    )
    EDITS_SET_ASIDE = "remark", "the edits are now part of the picture; their file became {name}"
    OTHER_FILE = "warning", "the edits were not made with this {flag}; look at the result"
    OTHER_RELEASE = (
        "warning",
        "the edits are from panocrop {release}, whose fill may differ; look at it",
    )

    HORIZON_GUESSED = (
        "warning",
        "the file does not say where the horizon is; if not on row {row:.0f}, give --horizon",
    )
    NOT_TAGGED = (
        "warning",
        "no GPano tags were written, as the panorama is {projection}; stitch it as equirectangular",
    )
    GPANO_MISFIT = "warning", "the GPano tags do not fit the picture, and were left as they were"
    PLACE_IN_TEXT = (
        "warning",
        "a title, a caption or other text still names the place ({names}); --strip leaves out all",
    )
    FALSE_TAGS = "loss", "the {tags} tags would be false now, and were left out"
    DAMAGED_TAGS = "loss", "the {tags} tags are damaged and were left out"
    LEFT_OUT = "loss", "{what} had to be left out"
    NOT_CARRIED = "loss", "left out of the {part}, as it may describe the old picture: {names}"
    NOT_KEPT = "loss", "the {what} could not be kept in {format}{remedy}"
    FIRST_PICTURE = "loss", "only the first of the file's {count} pictures was used"
    STRAY_BYTES = "warning", "the JPEG data has stray bytes, which may mean damage; look at it"
    READ_AS_SRGB = "loss", "lossy JPEG XL with such a profile is read as sRGB, and clipped to it"
    FEWER_BITS = "loss", "{format} keeps {bits} of the 16 bits; PNG and TIFF keep all"
    CLIPPED = "loss", "light brighter than white was clipped in sRGB"
    PROFILE_MISFIT = "loss", "the ICC profile is not one for these channels, and was left out"
    GREY_AS_RGB = "remark", "{format} cannot hold this grey picture, so it was stored as RGB"

    def __init__(self, weight: Weight, wording: str) -> None:
        self.weight, self.wording = weight, wording

    def __call__(self, **facts: object) -> Note:
        return Note(self.wording.format(**facts), self.name.lower(), self.weight)


REMEDIES = {
    "no_border": "; if there is one, name its colour with --border",
    "dirt": "; --border none keeps every opaque pixel",
    "enclosed_patch": "; if it is gap too, add --border '{colour}'",
}
"""For the kinds of the crate's notes."""


def with_gap(notes: Notes) -> Notes:
    """Those that stay true once a whole picture has a gap: by a turn, an extension or a removal."""
    return tuple(note for note in notes if note.kind not in ("nothing_missing", "no_border"))


def from_core(notes: Iterable[dict[str, Any]]) -> Notes:
    def worded(finding: str, kind: str, weight: Weight, **facts: object) -> Note:
        return Note(finding + REMEDIES.get(kind, "").format(**facts), kind, weight)

    return tuple(worded(**note) for note in notes)
