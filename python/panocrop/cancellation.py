"""The one way to stop work that runs on another thread.

Python delivers Ctrl-C only to the main thread. So whoever starts work on another thread gives it
a token, and cancels the token when the work is no longer wanted.
"""

from concurrent.futures import CancelledError
from threading import Event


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
