"""The first screen, opening and forgetting data, and the list of questions."""

from datetime import date
from functools import partial

from starlette.background import BackgroundTask
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from netcord.app.addresses import entry_named, path_of
from netcord.app.screens import message_page, render, see
from netcord.app.sources import SIMULATIONS, Source, told_apart
from netcord.app.waiting import has_ended, progress_page
from netcord.app.workspace import Workspace, workspace_of
from netcord.catalogue import DOWNLOADS, IN_APP, TOPICS
from netcord.download.location import downloaded_tours
from netcord.errors import NetcordError

_SUGGESTED = 6


def first_screen(request: Request, status: int = 200, sheet_error: str = "") -> Response:
    workspace = workspace_of(request)
    recent = workspace.recent()
    response = render(
        request,
        "home.html",
        status,
        earlier=[(each, date.fromisoformat(each.opened)) for each in recent],
        names=told_apart(recent),
        downloaded={tour: Source.downloaded(tour) for tour in downloaded_tours()},
        download=path_of(entry_named(DOWNLOADS)),
        simulations=SIMULATIONS,
        jobs=workspace.jobs.running(),
        sheet_error=sheet_error,
    )
    response.background = BackgroundTask(workspace.prepare)
    return response


async def _home(request: Request) -> Response:
    return first_screen(request)


def _open(request: Request) -> Response:
    workspace, key = workspace_of(request), request.path_params["key"]
    offered = {kind: Source.simulated(kind) for kind in SIMULATIONS} | {
        tour: Source.downloaded(tour) for tour in downloaded_tours()
    }
    return see(workspace.reopen(offered.get(key) or workspace.known(key)).home)


def _forget(request: Request) -> Response:
    workspace = workspace_of(request)
    workspace.forget(workspace.known(request.path_params["key"]))
    return see("/")


async def _explore(request: Request) -> Response:
    workspace = workspace_of(request)
    if (source := workspace.current) is None:
        return see("/")
    work = partial(_overview, workspace, source)
    job = workspace.jobs.start(
        ("explore", repr(source)), work, f"Opening {source.name}", "/explore", "/"
    )
    if not await has_ended(request, job):
        return progress_page(request, job)
    try:
        overview = workspace.jobs.collect(job)
    except NetcordError as error:
        from netcord.data.files import NoResultsYet

        if source.kind == "club" and isinstance(error, NoResultsYet):
            request.state.start = source.home
            said = "Ratings and players appear here once the club has its first score."
            return message_page(request, 200, "No results yet", said)
        if source.is_simulated or source.kind == "club" or job.outcome.cancelled():
            raise
        return see(f"/data/{source.key}")  # That page shows the cause, with the ways to mend it.
    topics = {
        topic: [(path_of(entry), entry) for entry in IN_APP if entry.topic == topic]
        for topic in TOPICS.values()
    }
    return render(request, "explore.html", topics=topics, **overview)


def _overview(workspace: Workspace, source: Source) -> dict[str, object]:
    loaded = workspace.load(source)
    best_known = [each.name for each in loaded.search.names[:_SUGGESTED] if each.kind == "player"]
    return {
        "source": source,
        "matches": loaded.matches,
        "notices": [note.text for note in loaded.matches.audit.notices()],
        "players": {name: loaded.player_links[name] for name in best_known},
    }


ROUTES = [
    Route("/", _home),
    Route("/explore", _explore),
    Route("/open/{key}", _open, methods=["POST"]),
    Route("/forget/{key}", _forget, methods=["POST"]),
]
