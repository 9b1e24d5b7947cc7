"""Serving one window on this computer alone."""

import errno
import mimetypes
import secrets
import socket
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Thread

import uvicorn
from starlette.applications import Starlette
from starlette.routing import Mount

from panocrop.editor.guard import Guard
from panocrop.editor.routes import routes
from panocrop.editor.window import Window
from panocrop.errors import OptionError

MAX_REQUEST_BYTES = 100_000
"""The longest stroke takes less than half of this. Only a dropped file may be larger."""

STOP_SECONDS = 0.5
"""The wait for the server's thread, which is then left to end with the program."""


def listen(port: int = 0) -> socket.socket:
    """A socket on 127.0.0.1. Port 0 is any that is free."""
    try:
        listener = socket.create_server(("127.0.0.1", port))
    except OSError as error:
        reason = str(error.strerror).partition(" (while ")[0]
        cause = "another program has it" if error.errno == errno.EADDRINUSE else reason
        raise OptionError(f"cannot listen on port {port}: {cause}; choose another") from error
    # Without this, each small answer waits 40 ms for an acknowledgement.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


@contextmanager
def serving(window: Window, listener: socket.socket) -> Iterator[str]:
    """Serves on another thread, and yields the page's address. At the end, stops all work."""
    mimetypes.add_type("text/javascript", ".js")  # Windows may say otherwise, and no module loads.
    token, (host, port) = secrets.token_urlsafe(24), listener.getsockname()
    page = Mount(f"/{token}", routes=routes(window))
    app = Guard(
        Starlette(routes=[page], max_body_size=MAX_REQUEST_BYTES), port, token, window.notice
    )
    config = uvicorn.Config(app, ws="none", lifespan="off", log_config=None, access_log=False)
    server = uvicorn.Server(config)
    thread = Thread(target=server.run, args=([listener],), daemon=True)
    thread.start()
    window.background.start()
    try:
        yield f"http://{host}:{port}/{token}/"
    finally:
        server.should_exit = True
        window.folder.stop()
        window.background.join()
        thread.join(STOP_SECONDS)
