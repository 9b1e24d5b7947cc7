"""The one way into the codecs, and so into libvips and OpenImageIO.

Work runs aside, so that the caller can report progress and answer Ctrl-C at once. That is on a
thread, except after a `fork` from a process that had loaded libvips or OpenImageIO. There they
would wait for ever on threads that were not inherited, so the work goes to a fresh process.
"""

import multiprocessing
import os
import sys
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, Future, wait
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TypeVar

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
    call = Call(threads or _cores())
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
    """Unlike the standard library's executor, loky's does not run the user's script again."""
    import loky

    # A pool's worker is a daemon, and may have no child that could outlive it. Ours does not.
    process, executor = multiprocessing.current_process(), loky.ProcessPoolExecutor(1)
    daemon, process.daemon = process.daemon, False
    try:
        yield executor.submit(_unwatched, work, call.threads)
    except BrokenExecutor as error:
        raise OSError("the process that codes the file was stopped") from error
    finally:
        process.daemon = daemon
        executor.shutdown(kill_workers=sys.exception() is not None)


def _unwatched(work: Callable[[Call], T], threads: int) -> T:
    return work(Call(threads))


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def _after_fork() -> None:
    global _inherited_threads
    _inherited_threads = not sys.modules.keys().isdisjoint(("pyvips", "OpenImageIO"))


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
