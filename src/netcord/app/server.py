"""Putting the app together, and running it on this computer's loopback address."""

import gc
import secrets
import threading
import webbrowser
from collections.abc import Callable, Mapping

from starlette.applications import Starlette
from starlette.middleware import Middleware

from netcord.app.club import network
from netcord.app.club.links import Right
from netcord.app.club.sharing import Sharing
from netcord.app.guard import OWN_COMPUTER_HEADERS, Guard, OwnerOnly
from netcord.app.routes import clubs, home, progress, questions, reading, search
from netcord.app.serving import LOOPBACK, guarded, listen, server_for
from netcord.app.sources import Source
from netcord.app.storage import Storage, app_folder
from netcord.app.workspace import Workspace
from netcord.errors import NetcordError
from netcord.messages import setting

_OWN_NAMES = (LOOPBACK, "localhost")
_GARBAGE_THRESHOLD = 20_000


def owner_app(workspace: Workspace, token: str, sharing: Sharing | None = None) -> Starlette:
    """Every screen, for whoever has the token. Without `sharing`, clubs are shared on loopback."""
    parts = (home, clubs, reading, search, progress, questions)
    app = guarded(
        [route for part in parts for route in part.ROUTES],
        Middleware(Guard, hosts=_OWN_NAMES, headers=OWN_COMPUTER_HEADERS),
        Middleware(OwnerOnly, token=token),
    )
    app.state.workspace = workspace
    app.state.sharing = sharing or Sharing(workspace.storage, lambda: [LOOPBACK])
    return app


def run(
    source: Source | None,
    port: int | None,
    started: Callable[[str], None],
    *,
    open_browser: bool,
    shared: Callable[[Mapping[Right, str | None]], None] | None = None,
) -> None:
    """Serve until interrupted. `started` is given the address, once it can be visited.

    With `shared`, the club is shared from the start, and that is given its links.
    """
    workspace, token = Workspace(Storage(app_folder()), source), secrets.token_urlsafe(24)
    sharing, club = Sharing(workspace.storage, network.local_addresses), workspace.current
    if shared:
        if club is None or club.kind != "club":
            remedy = "Name a club file, or start a club in the app first."
            raise NetcordError(setting("share") + " needs a club.", remedy, kind="usage")
        sharing.start(club)
    server = server_for(owner_app(workspace, token, sharing))
    gc.set_threshold(_GARBAGE_THRESHOLD)  # A command hardly collects garbage, and a server must.
    with listen(port) as listener:
        site = f"http://{LOOPBACK}:{listener.getsockname()[1]}"
        started(f"{site}/?token={token}")
        if shared and club:
            shared(sharing.links_to(club))
        if open_browser:
            first = f"{site}{source.home if source else '/'}?token={token}"
            # Some browsers do not return until they are closed.
            threading.Thread(target=webbrowser.open, args=[first], daemon=True).start()
        try:
            server.run([listener])
        finally:
            sharing.stop()
