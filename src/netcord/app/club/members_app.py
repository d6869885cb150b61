"""The app that members' phones reach. It has one club's tables and fixtures, and no other route."""

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from netcord.app.club import scoring, tables
from netcord.app.club.links import Links
from netcord.app.club.visits import ScreenForm, Screens, Visit
from netcord.app.guard import Guard
from netcord.app.screens import message_page
from netcord.app.serving import guarded
from netcord.app.sources import Source
from netcord.club.file import Club
from netcord.errors import NetcordError

_MOST_POSTED_BYTES = 8 * 2**10
_NO_LINK = "This link is incomplete or has been withdrawn. Ask the organiser for the club's link."


def members_app(source: Source, links: Links, host: str) -> Starlette:
    club = Club(source.paths[0])

    def admit(sent: ScreenForm) -> Visit:
        secret = sent.request.path_params["secret"]
        if (right := links.right_of(secret)) is None:
            raise HTTPException(403, _NO_LINK)
        return Visit(**vars(sent), source=source, club=club, base=f"/{secret}", right=right)

    route = Screens(admit).route
    app = guarded(
        [
            Route("/", _no_link),
            route("/{secret}/", tables.today),
            route("/{secret}/competition", tables.competition),
            route("/{secret}/fixtures", tables.fixtures),
            route("/{secret}/score/{fixture:int}", scoring.fixture_form, scoring.enter_result),
        ],
        Middleware(Guard, hosts=[host], most_bytes=_MOST_POSTED_BYTES),
    )
    app.add_exception_handler(NetcordError, _unavailable)
    return app


def _no_link(request: Request) -> Response:
    return message_page(request, 403, "Use the club's link", _NO_LINK)


def _unavailable(request: Request, _: Exception) -> Response:
    """The error's own words could name the organiser's files."""
    said = "The fixtures may have changed. Open the club's link again, or ask the organiser."
    return message_page(request, 400, "That cannot be shown", said)
