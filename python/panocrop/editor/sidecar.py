"""The file beside an input in which its edits are kept as they are made."""

import os
from pathlib import Path

from panocrop.files import formats, write_atomically
from panocrop.files.naming import edits_beside, edits_of_namesake, free_name, identity
from panocrop.values.edits import Edits


class Sidecar:
    def __init__(self, input: Path) -> None:
        self._input, self.path = input, edits_beside(input)
        self._is_own = False
        """Whether the file holds the edits that were opened, or was written since."""

    def read(self) -> Edits | None:
        return Edits.load(self.path) if os.path.lexists(self.path) else None

    def adopt(self, opened: object) -> None:
        """Takes the file for its own, if that is where the edits were `opened` from."""
        is_path = isinstance(opened, str | os.PathLike)
        self._is_own = is_path and identity(Path(str(opened))) == identity(self.path)

    def write(self, edits: Edits) -> None:
        """A file that is not its own is never lost: it keeps its name, or gets a numbered one."""
        if not self._is_own:
            if self.has_namesake():
                self.path = edits_of_namesake(self._input)
            if self.path.is_file():
                self.path.rename(free_name(self.path))
        write_atomically(self.path, edits.to_json().encode(), overwrite=self._is_own)
        self._is_own = True

    def has_namesake(self) -> bool:
        """Whether a picture in another format has the same name."""
        suffixes = {cased for suffix in formats.SUFFIXES for cased in (suffix, suffix.upper())}
        paths = filter(os.path.exists, map(self._input.with_suffix, suffixes))
        return not all(map(self._input.samefile, paths))
