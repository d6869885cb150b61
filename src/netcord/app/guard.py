"""What every request passes through before it reaches a screen."""

import logging
import secrets
from collections.abc import Collection, Mapping
from urllib.parse import quote

from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import ClientDisconnect, Request
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from netcord.app.screens import is_browser, message_page

MOST_POSTED_BYTES = 256 * 2**20
_READING = ("GET", "HEAD")
_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
}
# Over plain HTTP, browsers obey this only from their own computer, and warn of it from any other.
OWN_COMPUTER_HEADERS = {"Cross-Origin-Opener-Policy": "same-origin"}
_POLICY = (
    "default-src 'none'; script-src 'nonce-{}'; style-src 'unsafe-inline'; img-src data:; "
    "connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_log = logging.getLogger("netcord.app")


class Guard:
    """Refuses other host names, other sites' requests and oversized posts.

    Every answer gets the content policy, and a bug gives a plain page with no traceback.
    """

    def __init__(
        self,
        app: ASGIApp,
        hosts: Collection[str],
        most_bytes: int = MOST_POSTED_BYTES,
        headers: Mapping[str, str] | None = None,
    ) -> None:
        self.app, self.hosts, self.most_bytes = app, hosts, most_bytes
        self.headers = {**_HEADERS, **(headers or {})}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, has_begun = Request(scope), False
        request.state.nonce = secrets.token_urlsafe(16)

        async def send_with_policy(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun, headers = True, MutableHeaders(scope=message)
                headers.update(self.headers)
                headers["Content-Security-Policy"] = _POLICY.format(request.state.nonce)
                headers.setdefault("Cache-Control", "no-store")
            await send(message)

        try:
            await (self._refusal(request) or self.app)(scope, receive, send_with_policy)
        except ClientDisconnect:
            pass
        except Exception:
            _log.exception("netcord failed on %r. This is a bug.", scope["path"])
            if not has_begun:
                said = "The fault is in netcord, not in what you did. The other pages still work."
                page = message_page(request, 500, "Something went wrong", said)
                await page(scope, receive, send_with_policy)

    def _refusal(self, request: Request) -> Response | None:
        headers, is_reading = request.headers, request.method in _READING
        # Another site can point a name of its own at this computer.
        if headers.get("host", "").lower().partition(":")[0] not in self.hosts:
            return message_page(request, 403, "Wrong address", "netcord does not go by that name.")
        follows_link = is_reading and headers.get("sec-fetch-dest", "document") == "document"
        if _is_from_another_site(headers) and not follows_link:
            said = "That request came from another site, so nothing was done."
            return message_page(request, 403, "Refused", said)
        if "transfer-encoding" in headers:
            return message_page(request, 411, "Refused", "A request must state its length.")
        if int(headers.get("content-length", 0)) > self.most_bytes:
            said = f"The limit is {self.most_bytes / 2**20:g} MiB."
            return message_page(request, 413, "That is too large to send", said)
        return None


class OwnerOnly:
    """Admits those who have the token: in the address at first, and then in a cookie."""

    def __init__(self, app: ASGIApp, token: str) -> None:
        self.app, self.token = app, token

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        # A browser shares cookies between ports, so two copies of the app need two names.
        cookie = f"netcord-{scope['server'][1]}"

        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                value = f"{cookie}={self.token}; Path=/; HttpOnly; SameSite=Lax"
                MutableHeaders(scope=message).append("Set-Cookie", value)
            await send(message)

        if self._is_token(request.query_params.get("token")):
            app, query = self.app, request.url.remove_query_params("token").query
            if request.method == "GET" and is_browser(request):  # Keep it out of copied addresses.
                path = "/" + quote(scope["path"].lstrip("/"))
                app = RedirectResponse(f"{path}?{query}".rstrip("?"), 303)
            await app({**scope, "query_string": query.encode()}, receive, send_with_cookie)
        elif self._is_token(request.cookies.get(cookie)):
            await self.app(scope, receive, send)
        else:
            await _not_let_in(request, was_in=cookie in request.cookies)(scope, receive, send)

    def _is_token(self, given: str | None) -> bool:
        return secrets.compare_digest((given or "").encode(errors="replace"), self.token.encode())


def _not_let_in(request: Request, *, was_in: bool) -> Response:
    heading = "netcord has restarted" if was_in else "This is not the whole address"
    said = (
        "Open the whole address that netcord printed in its window when it started. That changes "
        "at each start, and keeps other people out."
    )
    if request.method not in _READING:
        said = f"Nothing was saved.\n{said}\nThen reload this tab, to send what you entered again."
    request.state.start = ""  # Every other page would say the same.
    return message_page(request, 403, heading, said)


def _is_from_another_site(headers: Headers) -> bool:
    """Browsers send Sec-Fetch-Site to loopback addresses, and only Origin to others."""
    origin = headers.get("origin")
    if origin is not None and origin != f"http://{headers['host']}":
        return True
    return headers.get("sec-fetch-site", "none") not in ("same-origin", "none")
