"""What the tests of edits and of the editor share."""

import json
import time
from contextlib import contextmanager
from http.client import HTTPConnection
from urllib.parse import urlsplit

import numpy as np
from panoramas import load

import panocrop
from panocrop.editor import saving, server
from panocrop.editor.folder import Folder
from panocrop.editor.saving import edits_path
from panocrop.editor.window import Window

GENEROUS = {"min_quality": 0}
"""Keeps the whole frame, so that there is fill to work on whatever the model says."""


def stroke(brush, radius, *points):
    return {"brush": brush, "radius": radius, "points": points}


class OnePicture:
    """A folder of one picture. It has the attributes of that picture's session and entry."""

    def __init__(self, input, output, given):
        self.folder = Folder([input], output and str(output), given)
        self.window, (entry,) = Window(self.folder), self.folder.entries
        with self.folder.working_on(entry) as self.session:
            self.folder.check_output(self.session)
        self.output = self.folder.output_for(entry)

    def __getattr__(self, name):
        return getattr(self.session if hasattr(self.session, name) else self.session.entry, name)

    def save(self, if_taken):
        return saving.save(self.folder, self.entry, if_taken)


def open_session(input, output=None, **given):
    """Unwarped, so that places on its canvas are the input's."""
    return OnePicture(input, output, given if "edits" in given else GENEROUS | {"warp": 0} | given)


@contextmanager
def served(window):
    """Yields the address of the window's page."""
    with server.listen() as listener, server.serving(window, listener) as address:
        yield address


def ask(address, path, body=..., **headers):
    """The status and the content of the answer. `path` is relative to the address."""
    parts = urlsplit(address)
    connection = HTTPConnection(parts.netloc)
    content = None if body is ... else body if isinstance(body, bytes) else json.dumps(body)
    target = path if path.startswith("/") else parts.path + path
    connection.request("GET" if body is ... else "POST", target, content, headers)
    answer = connection.getresponse()
    return answer.status, answer.read()


def wait_until(condition):
    for _ in range(3000):
        if condition():
            return
        time.sleep(0.02)
    raise AssertionError("it never came about")


def assert_replays(input, output):
    """The edits beside `output` must give its very bytes. Returns the replay's report."""
    again = output.with_stem("again")
    report = panocrop.run_file(input, again, edits=edits_path(output), overwrite=True)
    assert np.array_equal(load(again), load(output))
    assert again.read_bytes() == output.read_bytes()
    return report
