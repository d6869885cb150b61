"""Opening a sheet, seeing how it was understood, and correcting that."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from netcord.app.routes.home import first_screen
from netcord.app.screens import render, see
from netcord.app.sources import Source
from netcord.app.storage import SHEETS
from netcord.app.voice import worded
from netcord.app.waiting import has_ended, progress_page
from netcord.app.workspace import Workspace, import_library, workspace_of
from netcord.errors import NetcordError


async def _upload(request: Request) -> Response:
    async with request.form() as form:
        file = form.get("sheet")
        if not isinstance(file, UploadFile) or not file.filename:
            return first_screen(request, 400, "Choose a file first.")
        source = await run_in_threadpool(_open_copy, workspace_of(request), file)
    return see(f"/data/{source.key}")


def _open_copy(workspace: Workspace, file: UploadFile) -> Source:
    import_library()
    from netcord.app.sheet_choices import inherited_choices

    copy = workspace.storage.keep_copy(SHEETS, file.filename or "", file.file.read())
    source = Source(kind="sheet", name=copy.name, paths=(str(copy),))
    return workspace.open(replace(source, choices=inherited_choices(source, workspace.recent())))


async def _show(request: Request, refused_merge: Mapping[str, str] | None = None) -> Response:
    """`refused_merge` has the two names that were typed, and the `error`."""
    workspace, source = workspace_of(request), _source(request)
    work = partial(_understanding, workspace, source)
    address = f"/data/{source.key}"
    job = workspace.jobs.start(
        ("reading", repr(source)), work, f"Reading {source.name}", address, "/"
    )
    if refused_merge:
        await job.wait(None)  # A page of progress would lose what was typed.
    elif not await has_ended(request, job):
        return progress_page(request, job)
    status, sheet = 400 if refused_merge else 200, workspace.jobs.collect(job)
    return render(
        request, "reading.html", status, source=source, sheet=sheet, refused=refused_merge or {}
    )


def _understanding(workspace: Workspace, source: Source) -> object:
    import_library()
    from netcord.app.sheet_view import understanding

    return understanding(source, lambda: workspace.load(source).matches)


async def _change(request: Request) -> Response:
    workspace, source, what = workspace_of(request), _source(request), request.path_params["what"]

    def change(typed: Mapping[str, str]) -> None:
        import_library()
        from netcord.app.sheet_choices import CHANGES
        from netcord.club.merging import require_mergeable

        if what not in CHANGES:
            raise HTTPException(404)
        if what == "merge":
            spelling, name = typed.get("spelling", ""), typed.get("name", "")
            require_mergeable(spelling, name, workspace.load(source).matches)
        choices = {**source.choices, **CHANGES[what](source, typed)}
        workspace.open(
            replace(source, choices={name: each for name, each in choices.items() if each})
        )

    async with request.form() as form:
        typed = {name: value for name, value in form.items() if isinstance(value, str)}
    try:
        await run_in_threadpool(change, typed)
    except NetcordError as error:
        if what != "merge":  # The other forms offer only choices that can be used.
            raise
        return await _show(request, typed | {"error": worded(error.message)})
    return see(f"/data/{source.key}")


def _source(request: Request) -> Source:
    source = workspace_of(request).known(request.path_params["key"])
    if source.is_simulated:
        raise HTTPException(404)
    return source


ROUTES = [
    Route("/sheets", _upload, methods=["POST"]),
    Route("/data/{key}", _show),
    Route("/data/{key}/{what}", _change, methods=["POST"]),
]
