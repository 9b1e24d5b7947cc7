"""Reading the JSON in which models and edits are stored."""

import json
import os
from pathlib import Path


def read_json(path: str | os.PathLike[str], max_bytes: int) -> str | None:
    """The file's JSON as text, in whichever encoding it was saved. None if it is too large."""
    with Path(path).open("rb") as file:
        data = file.read(max_bytes + 1)
    return None if len(data) > max_bytes else json.dumps(json.loads(data))
