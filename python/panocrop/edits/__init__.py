"""Finishing a result by hand: the edits as data, and their replay on arrays.

The editor and `run --edits` both go through `Replayer`, and so make the same bytes.
"""

from panocrop.edits.document import Edits
from panocrop.edits.edges import Edges
from panocrop.edits.replayer import Replayer, replay
from panocrop.edits.settings import Settings
from panocrop.edits.strokes import Stroke

__all__ = ["Edges", "Edits", "Replayer", "Settings", "Stroke", "replay"]
