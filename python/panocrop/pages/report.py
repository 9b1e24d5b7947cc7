"""The page of `panocrop run --report`: one picture in detail, or a contact sheet of a batch."""

import shlex
from collections.abc import Iterable, Sequence

from panocrop.jobs.preview import RAMP, Preview
from panocrop.pages.page import render

DETAILED = 12  # So many pictures of a batch open in detail. Each adds about a megabyte.


def report_page(
    previews: Iterable[Preview], command: Sequence[str], failures: Iterable[tuple[str, str]] = ()
) -> str:
    """The HTML for these runs, and for the name and the cause of each that failed.

    `command` is the call to which the slider adds --min-quality.
    """
    ranked = sorted(previews, key=_concern, reverse=True)
    options_end = command.index("--") if "--" in command else len(command)
    data = {
        "command": [shlex.join(command[:options_end]), shlex.join(command[options_end:])],
        "ramp": [f"rgb{colour}" for colour in RAMP],
        "pictures": [
            {**preview.summary, "detail": preview.detail if rank < DETAILED else None}
            for rank, preview in enumerate(ranked)
        ],
        "failures": [{"name": name, "error": cause} for name, cause in failures],
    }
    return render("report", "panocrop report", data, uses=["cards"])


def _concern(preview: Preview) -> tuple[float, float]:
    figures = preview.summary["figures"]
    return figures["risk"], 1 - figures["kept"]
