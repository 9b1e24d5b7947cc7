"""`--report`: the page of a run, and the command that the page offers."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

import typer

from panocrop.batch import Failed, Outcome
from panocrop.cli.console import say
from panocrop.errors import OptionError
from panocrop.files.atomic import check_writable, write_atomically
from panocrop.files.naming import check_apart

# The page's slider adds its own --min-quality, and the others do not change the picture.
_LEFT_OUT = ("inputs", "min_quality", "report", "json", "quiet", "overwrite")


def check_page(option: str, page: Path, inputs: Sequence[object], *, overwrite: bool) -> None:
    """Refuses, before the work, a page that could not be written or might replace a picture."""
    if page.suffix.lower() not in (".html", ".htm"):
        raise OptionError(f"{option} is {page}; give a name that ends in .html")
    check_apart([page], inputs)
    check_writable(page, overwrite=overwrite)


def is_report(page: Path) -> bool:
    """Whether `page` is an earlier report, which a resumed batch may replace unasked."""
    with suppress(OSError), page.open("rb") as file:
        return b"<title>panocrop report</title>" in file.read(1024)
    return False


def write_report(
    page: Path,
    outcomes: Sequence[Outcome],
    command: list[str],
    *,
    overwrite: bool,
    quiet: bool,
) -> None:
    from panocrop.pages.report import report_page

    previews = [one.preview for one in outcomes if not isinstance(one, Failed) and one.preview]
    failures = [(one.input.name, one.cause) for one in outcomes if isinstance(one, Failed)]
    if previews or failures:
        text = report_page(previews, command, failures)
        write_atomically(page, text.encode(), overwrite=overwrite)
    if not quiet:
        say(f"report: {page}" if previews or failures else "no report, since no picture was made")


def command_line(context: typer.Context) -> list[str]:
    """The words of a command that redoes this run, and to which options can be added."""
    inputs = [f"./{name}" if name.startswith("-") else name for name in context.params["inputs"]]
    words = ["panocrop", "run", *inputs]
    for option in context.command.params:
        value = context.params.get(option.name or "")
        if option.name in _LEFT_OUT or value in (None, option.default):
            continue
        if isinstance(value, bool):
            words += option.opts if value else option.secondary_opts
        else:
            for each in value if isinstance(value, list | tuple) else [value]:
                words += [option.opts[0], str(each)]
    return [*words, "--overwrite"]
