"""What every command shares: one-line messages, a progress bar, and exit codes.

Messages and progress go to standard error, so that standard output holds only results.
"""

import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import typer

from panocrop.errors import OptionError, PanocropError
from panocrop.values.calls import Watcher

FAILED = 1
WRONG_CALL = 2
INTERRUPTED = 130

# Characters that steer a terminal, break a line or reorder it, and bytes that are not text.
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """`text` on one line, with whatever a terminal would act on spelled out."""
    return _UNPRINTABLE.sub(lambda match: ascii(match[0])[1:-1], text)


def say(message: str) -> None:
    """Print one line of plain text. It is safe for file names, and above a progress bar."""
    print(printable(message), file=sys.stderr)


def print_table(rows: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        print(printable("  ".join(map(str.ljust, row, widths)).rstrip()))


def complain(problem: object) -> None:
    say(f"error: {problem}")


@contextmanager
def exit_on_error() -> Iterator[None]:
    """Turn an expected failure into one line and an exit code. Every command runs inside this."""
    try:
        yield
    except PanocropError as error:
        complain(error)
        raise typer.Exit(WRONG_CALL if isinstance(error, OptionError) else FAILED) from None
    except MemoryError:
        complain("out of memory; close other programs or use a smaller picture")
        raise typer.Exit(FAILED) from None
    except KeyboardInterrupt:
        say("interrupted")
        raise typer.Exit(INTERRUPTED) from None


@contextmanager
def progress_bar(*, quiet: bool = False) -> Iterator[Watcher]:
    """Yield a function of a label and the share done. It draws a bar, on a terminal only."""
    if quiet or not sys.stderr.isatty():
        yield lambda label, done: None
        return

    from rich import console, progress  # slow to import, and pipelines do not need it

    with progress.Progress(
        progress.SpinnerColumn(),
        progress.BarColumn(),
        progress.TaskProgressColumn(),
        progress.TimeElapsedColumn(),
        progress.TextColumn("{task.description}", markup=False),
        console=console.Console(stderr=True, markup=False, emoji=False, soft_wrap=True),
        transient=True,
        redirect_stdout=sys.stdout.isatty(),
    ) as bar:
        # Each stage runs from 0 to 1, and a task that once reached its total would stop its clock.
        task = bar.add_task("", total=1.001)
        yield lambda label, done: bar.update(task, description=printable(label), completed=done)
