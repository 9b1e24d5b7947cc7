"""What the tests of edits and of the editor share."""

from contextlib import contextmanager

import numpy as np
from panoramas import load

import panocrop
from panocrop.editor import server
from panocrop.editor.saving import edits_path
from panocrop.editor.session import Session
from panocrop.jobs.file_pair import FileOptions
from panocrop.pipeline.recipes import Options
from panocrop.values.options import CropOptions

GENEROUS = Options(crop=CropOptions(min_quality=0))
"""Keeps the whole frame, so that there is fill to work on whatever the model says."""


def open_session(input, output=None, options=None, edits=None, **files):
    options = options or (Options() if edits else GENEROUS)
    return Session(input, output, options, FileOptions(**files), edits)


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
