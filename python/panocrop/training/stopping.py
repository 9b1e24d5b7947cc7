"""Letting a worker thread notice Ctrl-C, which Python delivers only to the main one."""

from concurrent.futures import CancelledError
from contextvars import ContextVar
from threading import Event

STOP: ContextVar[Event] = ContextVar("STOP")
"""Set on a worker thread to the event that tells it to give up."""


def stop_if_asked(*_: object) -> None:
    """Call this between slow steps. It also serves as a `progress` function."""
    if (stop := STOP.get(None)) and stop.is_set():
        raise CancelledError
