"""The one way into the codecs, and so into libvips and OpenImageIO.

Work runs aside, so that the caller can report progress and answer Ctrl-C at once. That is on a
thread, except after a `fork` from a process that had loaded libvips or OpenImageIO. There they
would wait for ever on threads that were not inherited, so the work goes to another process.
"""

import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial
from typing import TypeVar

from panocrop.files import machine
from panocrop.values.calls import Token, Watcher

T = TypeVar("T")

POLL_SECONDS = 0.05
"""Between looks at signals and progress."""

GRACE_SECONDS = 0.3
"""The wait for cancelled work. Some codecs cannot stop, and are left to finish unseen."""

THREAD_NAME = "panocrop-codec"

_inherited_threads = False


@dataclass
class Call:
    """Shared between the work and the thread that waits for it."""

    threads: int
    done: float = 0.0
    token: Token = field(default_factory=Token)

    def report(self, done: float) -> None:
        """Records the share that is done, or raises if the work is no longer wanted."""
        self.done = done
        self.token.check()


def run(
    work: Callable[[Call], T],
    stage: str = "",
    progress: Watcher | None = None,
    threads: int | None = None,
) -> T:
    """The result of `work`, which must pickle. `progress` hears of it under the name `stage`."""
    call = Call(threads or machine.cores())
    with _in_process(work, call) if _inherited_threads else _on_thread(work, call) as outcome:
        while True:
            if progress:
                progress(stage, call.done)
            if wait([outcome], POLL_SECONDS).done:
                return outcome.result()


def is_busy() -> bool:
    """Whether a codec is at work. Python waits for it at exit, or else the codec might crash."""
    return any(thread.name == THREAD_NAME for thread in threading.enumerate())


@contextmanager
def _on_thread(work: Callable[[Call], T], call: Call) -> Iterator[Future[T]]:
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work(call))
        except BaseException as error:
            outcome.set_exception(error)

    try:
        threading.Thread(target=attempt, name=THREAD_NAME, daemon=False).start()
    except RuntimeError as error:
        raise MemoryError from error
    try:
        yield outcome
    finally:
        call.token.cancel()
        wait([outcome], GRACE_SECONDS)


@contextmanager
def _in_process(work: Callable[[Call], T], call: Call) -> Iterator[Future[T]]:
    from panocrop.files import processes  # Slow to import, and few programs fork.

    with processes.running(partial(_unwatched, work, call.threads)) as outcome:
        yield outcome


def _unwatched(work: Callable[[Call], T], threads: int) -> T:
    return work(Call(threads))


def _after_fork() -> None:
    global _inherited_threads
    _inherited_threads = not sys.modules.keys().isdisjoint(("pyvips", "OpenImageIO"))


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
