"""The organiser's routes, which are part of the owner's app, with the log and the links."""

import segno
from starlette.exceptions import HTTPException
from starlette.responses import Response
from starlette.routing import Router

from netcord.app.club import competitions, files, membership, scoring, tables
from netcord.app.club.links import RIGHTS, Links
from netcord.app.club.sharing import WARNING, Sharing
from netcord.app.club.visits import ScreenForm, Screens, Visit
from netcord.app.workspace import workspace_of
from netcord.club.file import Club

_LOG_LINES = 200


def _admit(sent: ScreenForm) -> ScreenForm:
    if (key := sent.request.path_params.get("key")) is None:
        return sent
    workspace = workspace_of(sent.request)
    kept = (each for each in files.kept_clubs(workspace) if each.key == key)
    source = next(kept, None) or workspace.known(key)
    if source.kind != "club":
        raise HTTPException(404)
    club = Club(source.paths[0])
    latest = next(iter(workspace.recent()), None)
    if not all(each and each.key == key for each in (workspace.current, latest)):
        workspace.reopen(source)  # So that the questions are asked of this club.
    base = source.home.rstrip("/")
    return Visit(**vars(sent), source=source, club=club, base=base, right="organise")


def _log(visit: Visit) -> Response:
    return visit.render("log.html", changes=visit.club.changes(_LOG_LINES))


def _undo(visit: Visit) -> str:
    return visit.after(visit.club.undo(visit.whole("change") or 0))


def _share_page(visit: Visit) -> Response:
    sharing: Sharing = visit.request.app.state.sharing
    links = sharing.links_to(visit.source)
    codes = {
        right: segno.make_qr(link, error="m").svg_data_uri(light="#fff", scale=5)
        for right, link in links.items()
        if link
    }
    return visit.render(
        "share.html",
        links=links,
        codes=codes,
        addresses=sharing.addresses(),
        shared=sharing.shared,
        warning=WARNING,
    )


def _share(visit: Visit) -> str:
    sharing: Sharing = visit.request.app.state.sharing
    links = Links(sharing.storage, visit.source)
    if visit.text("do") == "start":
        sharing.start(visit.source, visit.text("address"))
    elif visit.text("do") == "stop":
        sharing.stop()
    for right in RIGHTS:
        if visit.text("withdraw") == right:
            links.withdraw(right)
        elif visit.text("make") == right:
            links.make(right)
    return visit.address_of("share")


def organiser_routes() -> Router:
    route = Screens(_admit).route
    return Router(
        [
            route("/new", files.new_form, files.create, slow="Starting the club"),
            route("/{key}/", tables.today),
            route("/{key}/competition", tables.competition, competitions.close),
            route("/{key}/fixtures", tables.fixtures),
            route("/{key}/score/{fixture:int}", scoring.fixture_form, scoring.enter_result),
            route("/{key}/match", scoring.match_form, scoring.enter_match),
            route("/{key}/new", competitions.new_form, competitions.add),
            route("/{key}/rules", competitions.rules_form, competitions.change_rules),
            route(
                "/{key}/start",
                competitions.start_form,
                competitions.start,
                slow="Planning the round",
            ),
            route(
                "/{key}/replan",
                competitions.replan_form,
                competitions.replan,
                slow="Planning the evening",
            ),
            route("/{key}/entrants", competitions.entrants_form, competitions.change_entrants),
            route("/{key}/members", membership.members, membership.add),
            route("/{key}/member", membership.member, membership.change),
            route("/{key}/log", _log, _undo),
            route("/{key}/share", _share_page, _share),
            route("/{key}/files", files.files_page, files.import_sheet, slow="Adding the results"),
            route("/{key}/save.{ending}", files.download),
        ]
    )
