"""Running libvips aside, so that the caller can report progress and answer Ctrl-C at once.

It runs on a thread, except after a `fork` from a process that had loaded it: there it would wait
for ever on threads that were not inherited, so it runs in a new process.
"""

import os
import pickle
import subprocess
import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, TypeVar

from panocrop.arrays import Watcher

T = TypeVar("T")

WAKE = 0.05
"""Seconds between looks at signals and progress."""

GRACE = 0.3
"""Seconds to wait for cancelled work. Some codecs cannot stop, and are left to finish unseen."""

_inherited_libvips = False


@dataclass
class Status:
    """Shared between the work, which reports and obeys, and the thread that waits for it."""

    done: float = 0.0
    cancelled: bool = False


def run(stage: str, work: Callable[[Status], T], progress: Watcher | None) -> T:
    """The result of `work`, which must pickle. `progress` hears of it under the name `stage`."""
    status = Status()
    outcome: Future[T] = Future()

    def attempt() -> None:
        try:
            outcome.set_result(work(status))
        except BaseException as error:
            outcome.set_exception(error)

    if _inherited_libvips:
        return _in_new_process(work)
    thread = threading.Thread(target=attempt, daemon=True)
    try:
        thread.start()
    except RuntimeError as error:
        raise MemoryError from error
    try:
        while thread.is_alive():
            if progress:
                progress(stage, status.done)
            thread.join(WAKE)
    except BaseException:
        status.cancelled = True
        thread.join(GRACE)
        raise
    return outcome.result()


def _in_new_process(work: Callable[[Status], T]) -> T:
    with subprocess.Popen(
        [sys.executable, "-P", "-c", f"from {__name__} import _serve; _serve()"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
    ) as process:
        assert process.stdin
        assert process.stdout
        try:
            pickle.dump(work, process.stdin, pickle.HIGHEST_PROTOCOL)
            process.stdin.close()
            result: T | Exception = pickle.load(process.stdout)
        except (EOFError, pickle.UnpicklingError) as error:
            raise OSError("the process that codes the file was stopped") from error
        finally:
            process.kill()
    if isinstance(result, Exception):
        raise result
    return result


def _serve() -> None:
    with suppress(KeyboardInterrupt):
        work = pickle.load(sys.stdin.buffer)
        try:
            result: Any = work(Status())
        except Exception as error:
            result = error
        pickle.dump(result, sys.stdout.buffer, pickle.HIGHEST_PROTOCOL)


def _after_fork() -> None:
    global _inherited_libvips
    _inherited_libvips = "pyvips" in sys.modules


if sys.platform != "win32":
    os.register_at_fork(after_in_child=_after_fork)
