"""The requests that the page makes. Each is one call of the session, and none holds a path."""

import json
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any, TypeAlias

import msgspec
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from panocrop import _core
from panocrop.editor import saving, tiles
from panocrop.editor.history import Change
from panocrop.editor.session import Session
from panocrop.errors import PanocropError
from panocrop.jobs.preview import RAMP, THRESHOLDS
from panocrop.jobs.result import FileResult

Reply: TypeAlias = dict[str, Any] | bytes | None
"""JSON, a PNG, or nothing, when what was asked for is out of date."""


class Save(msgspec.Struct, forbid_unknown_fields=True):
    if_taken: saving.IfTaken = "ask"


def routes(session: Session, on_saved: Callable[[FileResult], None]) -> list[BaseRoute]:
    def state() -> Reply:
        history = session.history
        return {
            "settings": history.edits.settings,
            "edges": history.edits.edges,
            "strokes": history.edits.strokes,
            "canUndo": history.can_undo,
            "canRedo": history.can_redo,
            "unsaved": session.unsaved,
        }

    def picture() -> Reply:
        return {
            "name": session.input.source.path.name,
            "size": (session.scene.frame.width, session.scene.frame.height),
            "origin": (session.scene.frame.x, session.scene.frame.y),
            "wraps": session.scene.projection != "flat",
            "thresholds": THRESHOLDS,
            "usualThreshold": session.usual_threshold,
            "ramp": [f"rgb{colour}" for colour in RAMP],
            "tileSide": tiles.SIDE,
            "maxPoints": _core.edits.MAX_POINTS,
        }

    def save(asked: Save) -> Reply:
        if_taken = "replace" if session.overwrite else asked.if_taken
        if if_taken == "ask" and (taken := saving.taken_names(session.output)):
            return {"taken": taken}
        on_saved(report := session.save(if_taken))
        names = [report.output.name, saving.edits_path(report.output).name]
        return {"saved": names, "notes": report.notes}

    return [
        _route("GET", "/picture", picture),
        _route("GET", "/state", state),
        _route("POST", "/change", session.change, Change),
        _route("POST", "/undo", session.undo),
        _route("POST", "/redo", session.redo),
        _route("POST", "/save", save, Save),
        _route("GET", "/preview", lambda: session.preview().to_json()),
        _route("GET", "/exact", lambda: session.exact().checked()),
        _route("GET", "/tiles/{layer}/{name}/{level:int}/{column:int}/{row:int}", session.tile),
        Mount("/shared", StaticFiles(packages=[("panocrop.pages", "templates")])),
        Mount("/", StaticFiles(packages=[("panocrop.editor", "static")], html=True)),
    ]


def _route(method: str, path: str, act: Callable[..., Reply], body: Any = None) -> Route:
    """Calls `act` on a thread, with the path's parameters or with the request's `body`."""

    async def endpoint(request: Request) -> Response:
        try:
            given = [msgspec.json.decode(await request.body(), type=body)] if body else []
            return _response(await run_in_threadpool(act, *given, **request.path_params))
        except CancelledError:
            return _response(None)
        except msgspec.DecodeError as error:
            return _response({"error": str(error)}, 400)
        except PanocropError as error:
            return _response({"error": str(error)}, 422)
        except MemoryError:
            return _response({"error": "out of memory; close other programs"}, 422)

    return Route(path, endpoint, methods=[method])


def _response(reply: Reply, status: int = 200) -> Response:
    if reply is None:
        return Response(status_code=204)
    if isinstance(reply, bytes):
        return Response(reply, media_type="image/png")
    # Unlike starlette's own JSON, this survives a file name that is not UTF-8.
    return Response(json.dumps(reply), status, media_type="application/json")
