"""Fresh processes to work in. Starting one takes long, so it is kept for the next call.

Unlike the standard library's executor, loky's does not run the user's script again.
"""

import multiprocessing
import os
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future
from contextlib import contextmanager
from multiprocessing.util import Finalize
from typing import Any, TypeVar

import loky

T = TypeVar("T")

WATCH_SECONDS = 0.1
"""Between a process's looks at whether its parent lives."""

_idle: dict[int, list[Any]] = {}
"""By their parent, since a `fork` copies this."""


@contextmanager
def running(work: Callable[[], T]) -> Iterator[Future[T]]:
    """The outcome of `work`, which is stopped if the block ends before it does."""
    if (idle := _idle.get(os.getpid())) is None:
        idle = _idle.setdefault(os.getpid(), [])
        # A pool's worker would wait for its children for ever, as it runs no other exit handlers.
        Finalize(None, _stop, [idle], exitpriority=100)
    try:
        executor = idle.pop()
    except IndexError:
        executor = loky.ProcessPoolExecutor(1, initializer=_end_with, initargs=[os.getpid()])
    # A pool's worker is a daemon, and may have no child that could outlive it. Ours does not.
    process, is_sound = multiprocessing.current_process(), False
    daemon, process.daemon = process.daemon, False
    try:
        yield executor.submit(work)
        is_sound = True
    except BrokenExecutor as error:
        raise OSError("the process that codes the file was stopped") from error
    finally:
        process.daemon = daemon
        if is_sound:
            idle.append(executor)
        else:
            executor.shutdown(kill_workers=True)


def _stop(idle: list[Any]) -> None:
    while idle:
        idle.pop().shutdown()


def _end_with(parent: int) -> None:
    def watch() -> None:
        while os.getppid() == parent:
            time.sleep(WATCH_SECONDS)
        os._exit(0)

    threading.Thread(target=watch, daemon=True).start()
