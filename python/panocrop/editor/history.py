"""The edits after each change, for undo and redo."""

from dataclasses import replace
from typing import Any

from msgspec import Struct, ValidationError

from panocrop.values.edits import STORED, Edits
from panocrop.values.keywords import declared
from panocrop.values.options import SceneOptions

CHANGEABLE = set(STORED) - declared(SceneOptions).keys()
"""The other settings made the scene, which a session opens once."""


class Change(Struct, frozen=True, forbid_unknown_fields=True):
    """What one gesture on the page does to the edits."""

    settings: dict[str, Any] = {}
    edges: dict[str, int] | None = None
    stroke: dict[str, Any] | None = None
    gesture: str | None = None
    """A drag sends many changes under one name, and they are undone together."""

    def applied(self, edits: Edits) -> Edits:
        for name in self.settings.keys() - CHANGEABLE:
            raise ValidationError(f"the editor cannot change {name!r}; give it to `panocrop edit`")
        stroke = [self.stroke | {"edges": edits.edges}] if self.stroke else []
        edits, _ = edits.overruled_by(self.settings)
        edges = edits.edges if self.edges is None else self.edges
        return edits.changed(edges=edges, strokes=edits.strokes + stroke)


class History:
    def __init__(self, opened: Edits) -> None:
        """The strokes of edits that are reopened can be undone too."""
        counts = range(len(opened.strokes) + 1)
        self._steps = [replace(opened, strokes=opened.strokes[:count]) for count in counts]
        self._undone: list[Edits] = []
        self._gesture: str | None = None

    @property
    def edits(self) -> Edits:
        return self._steps[-1]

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
        self._steps.append(edits)
        self._undone, self._gesture = [], gesture

    def undo(self) -> None:
        if self.can_undo:
            self._undone.append(self._steps.pop())
        self._gesture = None

    def redo(self) -> None:
        if self.can_redo:
            self._steps.append(self._undone.pop())

    def withdraw(self, edits: Edits) -> None:
        """Forgets `edits`, which gave no result, unless a newer change has replaced them."""
        if self.edits is edits and self.can_undo:
            self._steps.pop()
            self._gesture = None
