"""The process of the `panocrop` command: its signals, its arguments and its last words.

It imports the rest only once Ctrl-C is taken care of, because that takes a noticeable time.
"""

import gc
import glob
import os
import signal
import sys
from collections.abc import Callable

COLLECT_AFTER = 100_000
"""New objects between garbage collections. Start-up makes fewer."""


def main(*command: str) -> None:
    """Runs the process's arguments, after the words of `command`."""
    on_interrupt = signal.getsignal(signal.SIGINT)
    _handle("SIGINT", lambda number, frame: os._exit(128 + number))
    # Or NumPy's threads would spin, on the cores that the work needs.
    os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "16")
    # Imports make many objects and little garbage, which the collector would look for in vain.
    gc.set_threshold(COLLECT_AFTER)
    from panocrop.cli.app import app, module_of
    from panocrop.cli.console import FAILED, INTERRUPTED, complain

    words = [*command, *(expanded(sys.argv[1:]) if sys.platform == "win32" else sys.argv[1:])]
    module_of(words[0] if words else "")
    signal.signal(signal.SIGINT, on_interrupt)
    # Unwinding, where the default would stop dead, removes a file that is half written.
    for name in ("SIGTERM", "SIGHUP"):
        _handle(name, lambda number, frame: sys.exit(128 + number))

    try:
        try:
            app(words, prog_name="panocrop")
        finally:
            print(end="", flush=True)
    except KeyboardInterrupt:
        _leave(INTERRUPTED)
    except SystemExit as leaving:
        _leave(leaving.code)
    except OSError as error:  # Every file has been dealt with by now, but not standard output.
        complain(f"{error.filename or 'standard output'}: {error.strerror or error}")
        os._exit(FAILED)  # An ordinary exit would try to write it once more.


def launcher() -> None:
    """`panocrop-edit`, for programs that start an editor with a path and expect it replaced."""
    main("edit", "--in-place")


def expanded(words: list[str]) -> list[str]:
    """`words` with `*` and `?` matched against files, which Windows leaves to each program.

    Brackets are ordinary characters in its names.
    """
    patterns = [word.replace("[", "[[]") if {"*", "?"} & set(word) else "" for word in words]
    matches = [sorted(glob.glob(pattern)) for pattern in patterns]  # noqa: PTH207
    return [name for word, found in zip(words, matches, strict=True) for name in found or [word]]


def _leave(code: int | str | None) -> None:
    """Exits without waiting for a cancelled codec that cannot stop."""
    from panocrop.files import gateway

    if isinstance(code, int) and gateway.is_busy():
        os._exit(code)
    gc.freeze()  # The last collection would only free what the system is about to.
    sys.exit(code)


def _handle(name: str, handler: Callable[[int, object], object]) -> None:
    """Sets a handler, unless the system lacks the signal or it is ignored, as under nohup."""
    number = getattr(signal, name, None)
    if number is not None and signal.getsignal(number) != signal.SIG_IGN:
        signal.signal(number, handler)


if __name__ == "__main__":
    main()
