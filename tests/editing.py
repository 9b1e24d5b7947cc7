"""What the tests of edits and of the editor share."""

from contextlib import contextmanager

import numpy as np
from panoramas import load

import panocrop
from panocrop.editor import server
from panocrop.editor.saving import edits_path
from panocrop.editor.session import Session

GENEROUS = {"min_quality": 0}
"""Keeps the whole frame, so that there is fill to work on whatever the model says."""


def stroke(brush, radius, *points):
    return {"brush": brush, "radius": radius, "points": points}


def open_session(input, output=None, **given):
    return Session(input, output, given if "edits" in given else GENEROUS | given)


@contextmanager
def served(session):
    """Yields the address of the session's page."""
    with server.listen() as listener, server.serving(session, listener) as address:
        yield address


def assert_replays(input, output):
    """The edits beside `output` must give its very bytes. Returns the replay's report."""
    again = output.with_stem("again")
    report = panocrop.run_file(input, again, edits=edits_path(output), overwrite=True)
    assert np.array_equal(load(again), load(output))
    assert again.read_bytes() == output.read_bytes()
    return report
