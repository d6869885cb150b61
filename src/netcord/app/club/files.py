"""Starting a club's file, adding a sheet to it, and saving copies of it."""

import re
from datetime import date
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.parse import urlencode

from starlette.exceptions import HTTPException
from starlette.responses import Response

from netcord.app.club.membership import add_typed
from netcord.app.club.visits import ScreenForm, Visit
from netcord.app.screens import attachment
from netcord.app.sources import Source, told_apart
from netcord.app.storage import CLUBS, safe_name
from netcord.app.workspace import Workspace, workspace_of
from netcord.club.file import Club, new_file, restore
from netcord.club.importing import Imported
from netcord.club.store import as_name
from netcord.errors import NetcordError
from netcord.messages import as_note, setting
from netcord.rendering.page import Body
from netcord.results import Result

_ENDING, _LONGEST_NAME = ".netcord", 50


def kept_clubs(workspace: Workspace) -> list[Source]:
    """Those that were started in the app, whether or not the first screen still lists them."""
    return [*map(Source.of_club, sorted((workspace.storage.folder / CLUBS).glob(f"*{_ENDING}")))]


def new_form(form: ScreenForm) -> Response:
    workspace = workspace_of(form.request)
    return form.render("new.html", sheets=_sheets(workspace), clubs=kept_clubs(workspace))


def create(form: ScreenForm) -> str:
    workspace, copy = workspace_of(form.request), form.uploads.get("file")
    name = _file_name(as_name("name", form.text("name")))
    path = workspace.storage.folder / CLUBS / f"{name}{_ENDING}"
    workspace.storage.make_folder()
    if copy:
        return _restore(workspace, path, _checked_copy(*copy))
    if path.exists():
        raise NetcordError(setting("name") + f": there is already a club called {name}.")
    with new_file(path) as club:
        if form.lines("names"):
            add_typed(club, form)
        if form.text("sheet"):
            _import(club, form)
    return workspace.open(Source.of_club(path)).home


def _restore(workspace: Workspace, path: Path, backup: bytes) -> str:
    kept = restore(path, backup)
    if kept:
        workspace.open(Source.of_club(kept))
    home = workspace.open(Source.of_club(path)).home
    return f"{home}?{urlencode({'kept_as': kept.stem})}" if kept else home


def files_page(visit: Visit) -> Response:
    return visit.render(
        "files.html",
        sheets=_sheets(workspace_of(visit.request)),
        competitions=visit.club.competitions()["competition"].to_list(),
        body=None,
    )


def import_sheet(visit: Visit) -> Response:
    """The answer is the import's own report. Sent again, the form adds nothing."""
    imported = _import(visit.club, visit)
    asks = [each for each in map(as_note, imported.notes) if each.kind != "explanation"]
    sheet = workspace_of(visit.request).known(visit.text("sheet"))
    return visit.render("files.html", body=Body(imported.description, {}), notes=asks, sheet=sheet)


def _import(club: Club, form: ScreenForm) -> Imported:
    workspace = workspace_of(form.request)
    return club.import_results(
        workspace.load(workspace.known(form.text("sheet"))).matches,
        competition=form.text("competition") or None,
        replace=bool(form.text("replace")),
        round_start=form.text("round_start") or None,
    )


def download(visit: Visit) -> Response:
    """The whole club, or the competition that the address names."""
    club, ending = visit.club, visit.request.path_params["ending"]
    name = Path(f"{_file_name(visit.competition or visit.source.name)} {date.today()}.{ending}")
    if name.suffix == _ENDING:
        content = club.as_bytes()
    elif ending in ("html", "xlsx", "csv"):
        round = visit.in_address("round")
        result: Result = (
            club.show(visit.competition, round=round) if visit.competition else club.export()
        )
        content = result.contents_for(name)[name] or b""
    else:
        raise HTTPException(404)
    return attachment(name.name, content, "application/octet-stream")


def _file_name(name: str) -> str:
    return safe_name(re.sub(r"[/\\]", "-", name)[:_LONGEST_NAME])


def _sheets(workspace: Workspace) -> dict[str, str]:
    """The keys and names of the results that a club can take, with those that are open first."""
    known = {each.key: each for each in (workspace.current, *workspace.recent()) if each}
    sheets = [each for each in known.values() if each.kind in ("sheet", "files", "demo_club")]
    return told_apart(sheets)


def _checked_copy(name: str, content: bytes) -> bytes:
    with TemporaryDirectory() as folder:
        (draft := Path(folder, safe_name(name))).write_bytes(content)
        try:
            return Club(draft).as_bytes()
        except NetcordError as error:
            raise error.at(setting("file")) from None
