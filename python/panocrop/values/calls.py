"""Running a call: who watches it, and how it is stopped.

Python delivers Ctrl-C only to the main thread. So whoever starts work on another thread gives it
a token, and cancels the token when the work is no longer wanted.
"""

from collections.abc import Callable
from concurrent.futures import CancelledError
from threading import Event
from typing import TypeAlias

Watcher: TypeAlias = Callable[[str, float], object]
"""Called now and then with the name of the running stage and the share of it that is done."""


class Token:
    """Shared between some work, which checks it, and whoever may cancel that work."""

    def __init__(self) -> None:
        self._cancelled = Event()

    def cancel(self) -> None:
        self._cancelled.set()

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def check(self, *_: object) -> None:
        """Raises `CancelledError` once cancelled. Pass it as `progress` to stop any call."""
        if self.cancelled:
            raise CancelledError
