"""The requests that the page makes. Each is one call of the window."""

import asyncio
import json
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import CancelledError
from typing import Any, TypeAlias

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response, StreamingResponse
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from panocrop.editor import dropping, presets
from panocrop.editor.dialogs import Question
from panocrop.editor.entry import Entry
from panocrop.editor.history import Change
from panocrop.editor.window import Export, Look, Save, Window
from panocrop.errors import PanocropError
from panocrop.values.edits import Flag

Reply: TypeAlias = dict[str, Any] | bytes | None
"""JSON, a picture, or nothing, when what was asked for is out of date."""

NEWS_SECONDS = 0.05  # Between two looks for news. Less tells them sooner, and more often.


def routes(window: Window) -> list[BaseRoute]:
    folder = window.folder

    def of_picture(method: str, path: str, act: Callable[..., Reply], body: Any = None) -> Route:
        def on_entry(*given: Any, number: int, **parameters: Any) -> Reply:
            return act(folder.entry(number), *given, **parameters)

        return _route(method, "/pictures/{number:int}" + path, on_entry, body)

    async def news() -> AsyncIterator[str]:
        """The page listens for as long as it is open, which is how its closing is seen."""
        revision = told = None
        with window.watched():
            while not folder.until_closed.cancelled:
                if revision != (revision := folder.revision):
                    text = json.dumps(window.news())
                    if told != (told := text):
                        yield f"retry: 500\ndata: {text}\n\n"
                await asyncio.sleep(NEWS_SECONDS)

    async def listen(request: Request) -> Response:
        return StreamingResponse(news(), media_type="text/event-stream")

    async def drop(request: Request) -> Reply:
        folder.check_may_add()
        path = await dropping.receive(request.query_params.get("name", ""), request.stream())
        return {"pictures": await run_in_threadpool(folder.add, [path])}

    return [
        _route("GET", "/setup", window.setup),
        Route("/news", listen),
        _route("POST", "/choose", window.choose, Question),
        Route("/drop", _endpoint(drop), methods=["POST"], max_body_size=dropping.MAX_BYTES),
        _route("GET", "/presets", window.presets),
        _route("POST", "/presets/keep", presets.keep, presets.Preset),
        _route("POST", "/presets/forget", presets.forget, str),
        _route("POST", "/export", window.export, Export),
        _route("POST", "/export/cancel", window.cancel_export),
        of_picture("POST", "/look", window.look, Look),
        of_picture("GET", "/state", window.state),
        of_picture("POST", "/change", Entry.change, Change),
        of_picture("POST", "/undo", Entry.undo),
        of_picture("POST", "/redo", Entry.redo),
        of_picture("POST", "/flag", Entry.set_flag, Flag | None),
        of_picture("POST", "/retry", Entry.retry),
        of_picture("POST", "/border", Entry.settle_border, bool),
        of_picture("POST", "/save", window.save, Save),
        of_picture("GET", "/preview", window.preview),
        of_picture("GET", "/exact", window.exact),
        of_picture("GET", "/stills/{name}", window.still),
        of_picture("GET", "/tiles/{layer}/{name}/{level:int}/{column:int}/{row:int}", window.tile),
        Mount("/shared", StaticFiles(packages=[("panocrop.pages", "templates")])),
        Mount("/", StaticFiles(packages=[("panocrop.editor", "static")], html=True)),
    ]


def _route(method: str, path: str, act: Callable[..., Reply], body: Any = None) -> Route:
    """Calls `act` on a thread, with the request's `body` and the path's parameters."""

    async def reply(request: Request) -> Reply:
        given = [msgspec.json.decode(await request.body(), type=body)] if body else []
        return await run_in_threadpool(act, *given, **request.path_params)

    return Route(path, _endpoint(reply), methods=[method])


def _endpoint(
    reply: Callable[[Request], Awaitable[Reply]],
) -> Callable[[Request], Awaitable[Response]]:
    async def endpoint(request: Request) -> Response:
        try:
            return _response(await reply(request))
        except (CancelledError, ClientDisconnect):
            return _response(None)
        except msgspec.DecodeError as error:
            return _response({"error": str(error)}, 400)
        except PanocropError as error:
            return _response({"error": str(error)}, 422)
        except MemoryError:
            return _response({"error": "out of memory; close other programs"}, 422)

    return endpoint


def _response(reply: Reply, status: int = 200) -> Response:
    if reply is None:
        return Response(status_code=204)
    if isinstance(reply, bytes):
        is_png = reply.startswith(b"\x89PNG")
        return Response(reply, media_type="image/png" if is_png else "image/jpeg")
    # Unlike starlette's own JSON, this survives a file name that is not UTF-8.
    return Response(json.dumps(reply), status, media_type="application/json")
