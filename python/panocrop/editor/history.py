"""The edits after each change, for undo and redo."""

from dataclasses import dataclass, replace
from typing import Any

from msgspec import Struct, ValidationError

from panocrop.values.edits import STORED, Edits
from panocrop.values.keywords import declared
from panocrop.values.options import SceneOptions

CHANGEABLE = set(STORED) - declared(SceneOptions).keys()
"""The other settings made the scene, which a session opens once."""

SELECTING = "select", "deselect", "source"


class Change(Struct, frozen=True, forbid_unknown_fields=True):
    """What one gesture on the page does to the edits."""

    settings: dict[str, Any] = {}
    edges: dict[str, int | tuple[int, int]] | None = None
    stroke: dict[str, Any] | None = None
    deselect: bool = False
    """Drops the selection that has not been removed yet."""
    gesture: str | None = None
    """A drag sends many changes under one name, and they are undone together."""

    def applied(self, edits: Edits) -> Edits:
        for name in self.settings.keys() - CHANGEABLE:
            raise ValidationError(f"the editor cannot change {name!r}; give it to `panocrop edit`")
        strokes = _without_selection(edits.strokes) if self.deselect else edits.strokes
        stroke = [self.stroke | {"edges": edits.edges}] if self.stroke else []
        edits, _ = edits.overruled_by(self.settings)
        edges = edits.edges if self.edges is None else self.edges
        return edits.changed(edges=edges, strokes=strokes + stroke)


def _without_selection(strokes: list[dict[str, Any]]) -> list[dict[str, Any]]:
    start = max((index for index, stroke in enumerate(strokes) if not stroke["points"]), default=0)
    return strokes[:start] + [one for one in strokes[start:] if one["brush"] not in SELECTING]


@dataclass
class Step:
    edits: Edits
    is_sound: bool = False
    """Whether they were opened, or have given a result."""


class History:
    def __init__(self, opened: Edits) -> None:
        """The strokes of edits that are reopened can be undone too."""
        counts = range(len(opened.strokes) + 1)
        self._steps = [Step(replace(opened, strokes=opened.strokes[:n]), True) for n in counts]
        self._undone: list[Step] = []
        self._gesture: str | None = None

    @property
    def edits(self) -> Edits:
        return self._steps[-1].edits

    @property
    def can_undo(self) -> bool:
        return len(self._steps) > 1

    @property
    def can_redo(self) -> bool:
        return bool(self._undone)

    def record(self, edits: Edits, gesture: str | None = None) -> None:
        if edits == self.edits:
            return
        if gesture is not None and gesture == self._gesture:
            self._steps.pop()
        self._steps.append(Step(edits))
        self._undone, self._gesture = [], gesture

    def undo(self) -> None:
        if self.can_undo:
            self._undone.append(self._steps.pop())
        self._gesture = None

    def redo(self) -> None:
        if self.can_redo:
            self._steps.append(self._undone.pop())

    def confirm(self, edits: Edits) -> None:
        """Notes that `edits` gave a result."""
        self._steps[-1].is_sound |= self.edits is edits

    def withdraw(self, edits: Edits) -> None:
        """Forgets new `edits` that gave no result, unless a newer change has replaced them."""
        if self.edits is edits and not self._steps[-1].is_sound:
            self._steps.pop()
            self._gesture = None
