"""Keeps everyone but the editor's own page away from its server.

Other users of the computer lack the token. Another site's page, open in the same browser, has its
own Origin, and if it points its own name at 127.0.0.1, then also its own Host.
"""

import secrets
from collections.abc import Callable
from dataclasses import dataclass

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HEADERS = {
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; frame-ancestors 'none'",
    "Cache-Control": "no-store",  # No part of the picture stays behind in the browser's cache.
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


@dataclass(frozen=True)
class Guard:
    app: ASGIApp
    port: int
    token: str
    on_admitted: Callable[[], object]

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(HEADERS)
            await send(message)

        refusal = PlainTextResponse("Open the full address that `panocrop edit` printed.", 403)
        if admitted := self._admits(scope):
            self.on_admitted()
        await (self.app if admitted else refusal)(scope, receive, send_with_headers)

    def _admits(self, scope: Scope) -> bool:
        headers = Headers(scope=scope)
        host, token = headers.get("host"), scope["path"].removeprefix("/").partition("/")[0]
        port = "" if self.port == 80 else f":{self.port}"
        return (
            host in (f"127.0.0.1{port}", f"localhost{port}")
            and headers.get("origin") in (None, f"http://{host}")
            and secrets.compare_digest(token.encode(), self.token.encode())
        )
