"""Finding players and events by name: as a page, and as suggestions while a name is typed."""

from typing import TYPE_CHECKING, Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from netcord.app.addresses import address_of_name
from netcord.app.screens import render, see
from netcord.app.workspace import import_library, workspace_of

if TYPE_CHECKING:
    from netcord.matches.search import NameSearch

_KINDS = ("player", "event")
_MOST_LISTED, _MOST_SUGGESTED, _LONGEST = 40, 7, 200


def _page(request: Request) -> Response:
    search = _search(request)
    if meant := search and search.meant(_typed(request)):
        return see(address_of_name(meant.kind, meant.name))
    found = _found(request, _MOST_LISTED)
    return render(request, "search.html", typed=_typed(request), found=found)


def _suggestions(request: Request) -> Response:
    if request.query_params.get("kind") == "statistic":
        import_library()
        from netcord.statistics.definitions import statistics_like

        found = statistics_like(_typed(request))
        return JSONResponse([{"name": each.name, "meaning": each.meaning} for each in found])
    return JSONResponse(_found(request, _MOST_SUGGESTED))


def _found(request: Request, most: int) -> list[dict[str, Any]]:
    search = _search(request)
    kinds = [kind for kind in _KINDS if request.query_params.get("kind", kind) == kind]
    found = search.find(_typed(request), kinds, most) if search else []
    return [each._asdict() | {"address": address_of_name(each.kind, each.name)} for each in found]


def _typed(request: Request) -> str:
    return request.query_params.get("q", "")[:_LONGEST]


def _search(request: Request) -> "NameSearch | None":
    workspace = workspace_of(request)
    if workspace.current is None:
        return None
    import_library()
    from netcord.data.files import NoResultsYet

    try:
        return workspace.load(workspace.current).search
    except NoResultsYet:
        return None


ROUTES = [Route("/search", _page), Route("/search.json", _suggestions)]
