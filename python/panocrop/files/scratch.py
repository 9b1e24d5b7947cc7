"""Scratch files beside a job's output, in which its large arrays can lie in place of memory.

The core's allocator makes them, for its own arrays and for those of `arrays.zeros`. They have no
names, so the system removes them however the process ends.
"""

import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from pathlib import Path

from panocrop import _core


@dataclass(frozen=True)
class Scratch:
    folder: Path
    _opened: ExitStack

    def room(self) -> int:
        """The bytes that its disk has free."""
        try:
            return shutil.disk_usage(self.folder).free
        except OSError:
            return 0

    def take(self, least: int) -> None:
        """For the rest of the job, arrays of so many bytes or more go to files."""
        self._opened.enter_context(closing(_core.memory.Scratch(self.folder, least)))


_current: ContextVar[Scratch | None] = ContextVar("scratch", default=None)


def current() -> Scratch | None:
    """That of the job on this thread. `limits` decides whether it is used."""
    return _current.get()


@contextmanager
def beside(output: Path) -> Iterator[None]:
    """Offers the job in the block the folder of `output`, or the nearest that exists."""
    folders = Path(os.path.realpath(output)).parents
    with ExitStack() as opened:
        scratch = Scratch(next(filter(os.path.isdir, folders), output.parent), opened)
        opened.callback(_current.reset, _current.set(scratch))
        yield
