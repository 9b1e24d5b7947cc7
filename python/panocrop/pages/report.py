"""The page of `panocrop run --report`: one picture in detail, or a contact sheet of a batch."""

import shlex
from collections.abc import Iterable, Sequence

from panocrop.jobs.preview import RAMP, Preview
from panocrop.pages.page import render

DETAILED = 12  # So many pictures of a batch open in detail. Each adds about a megabyte.


def report_page(previews: Iterable[Preview], command: Sequence[str]) -> str:
    """The HTML for these runs. `command` is the call to which the slider adds --min-quality."""
    ranked = sorted(previews, key=lambda preview: preview.concern, reverse=True)
    options_end = command.index("--") if "--" in command else len(command)
    data = {
        "command": [shlex.join(command[:options_end]), shlex.join(command[options_end:])],
        "ramp": [f"rgb{colour}" for colour in RAMP],
        "pictures": [
            {**preview.summary, "detail": preview.detail if rank < DETAILED else None}
            for rank, preview in enumerate(ranked)
        ],
    }
    return render("report", "panocrop report", data)
