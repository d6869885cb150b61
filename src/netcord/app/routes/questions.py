"""Each question of the catalogue: its page, its files, and its form when that is posted."""

from collections.abc import Iterable
from functools import partial
from typing import Any

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import FormData
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from netcord.app import uploads
from netcord.app.addresses import path_of
from netcord.app.asking import FORM_ONLY, Asked, offered_options
from netcord.app.jobs import Job
from netcord.app.screens import attachment, message_page, render, see
from netcord.app.sources import Source
from netcord.app.waiting import JOB, has_ended
from netcord.app.workspace import import_library, workspace_of
from netcord.catalogue import DOWNLOADS, IN_APP, Entry
from netcord.errors import NetcordError
from netcord.options import typed_name

_MEDIA_TYPES = {
    "csv": "text/csv",
    "json": "application/json",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "html": "text/html",
}


async def _page(entry: Entry, request: Request) -> Response:
    workspace, asked = workspace_of(request), await _asked(entry, request)
    source = asked.source_given(workspace.current)
    if asked.needs_data and source is None:
        return _no_data(request)
    if asked.wants_form_only or asked.is_blank:
        return _show(request, asked)
    from netcord.app.answers import answer_page

    job = workspace.jobs.start(
        (repr(source), asked.address()),
        partial(answer_page, workspace, source, asked),
        asked.entry.title,
        asked.address(),
        asked.address(**{FORM_ONLY: "yes"}),
    )
    return await _outcome(request, asked, job)


async def _file(entry: Entry, ending: str, request: Request) -> Response:
    workspace, asked = workspace_of(request), await _asked(entry, request)
    source = asked.source_given(workspace.current)
    if asked.needs_data and source is None:
        return _no_data(request)
    return await _send_file(request, asked, source, ending)


async def _post(entry: Entry, ending: str, request: Request) -> Response:
    """Keep the form's files, and go to the address that stands for all that it says."""
    asked = await _posted(entry, request)
    if asked.is_blank and not ending:
        needed = next(name for name, option in asked.options.items() if option.required)
        return _show(request, asked, error=asked.missing(needed))
    return see(asked.address(ending))


async def _download_form(entry: Entry, request: Request) -> Response:
    """The question that writes is asked only by a post. Its page then follows that job."""
    query = [pair for pair in request.query_params.multi_items() if pair[0] != JOB]
    asked = await _asked(entry, request, query)
    job = workspace_of(request).jobs.with_id(request.query_params.get(JOB, ""))
    return await _outcome(request, asked, job) if job else _show(request, asked)


async def _download(entry: Entry, ending: str, request: Request) -> Response:
    workspace, asked = workspace_of(request), await _posted(entry, request)
    if ending:
        return await _send_file(request, asked, None, ending)
    from netcord.app.answers import answer_page

    work, form = partial(answer_page, workspace, None, asked), asked.address()
    job = workspace.jobs.start(form, work, entry.title, "", form)
    job.address = asked.address(**{JOB: job.id})
    return see(job.address)


async def _asked(
    entry: Entry, request: Request, query: Iterable[tuple[str, str]] | None = None
) -> Asked:
    await run_in_threadpool(import_library)
    pairs = list(request.query_params.multi_items() if query is None else query)
    # As in a command, an option can choose another question: /cluster?seasons=2020-2023.
    names = {name for name, value in pairs if value}
    for other in IN_APP:
        if other.command == entry.command and typed_name(other.chosen_by) in names:
            entry = other
    if entry.chosen_by not in offered_options(entry):
        pairs = [pair for pair in pairs if pair[0] != entry.chosen_by]
    return Asked(entry, pairs, workspace_of(request).storage)


async def _posted(entry: Entry, request: Request) -> Asked:
    def keep_files(form: FormData) -> list[tuple[str, str]]:
        import_library()
        options = offered_options(entry).values()
        files = {typed_name(each.name): each for each in options if each.kind == "file"}
        texts = [(name, value) for name, value in form.multi_items() if isinstance(value, str)]
        return [pair for pair in texts if pair[0] not in files] + [
            (name, key)
            for name, option in files.items()
            for key in uploads.keys_posted(workspace_of(request).storage, option, form)
        ]

    async with request.form() as form:
        pairs = await run_in_threadpool(keep_files, form)
    return await _asked(entry, request, [*request.query_params.multi_items(), *pairs])


async def _outcome(request: Request, asked: Asked, job: Job[Any]) -> Response:
    if not await has_ended(request, job):
        return _show(request, asked, 202, job=job)
    try:
        answer = workspace_of(request).jobs.collect(job)
    except NetcordError as error:
        return _show(request, asked, error=error)
    return _show(request, asked, answer=answer)


async def _send_file(
    request: Request, asked: Asked, source: Source | None, ending: str
) -> Response:
    from netcord.app.answers import answer_file

    workspace = workspace_of(request)
    job = workspace.jobs.start(
        (repr(source), asked.address(ending), asked.table),
        partial(answer_file, workspace, source, asked, ending[1:]),
        asked.entry.title,
        asked.address(),
        "/",
    )
    await job.wait(None)
    name, content = workspace.jobs.collect(job)
    return attachment(name, content, _MEDIA_TYPES[ending[1:]])


def _show(
    request: Request,
    asked: Asked,
    status: int = 200,
    *,
    error: NetcordError | None = None,
    answer: object = None,
    job: Job[Any] | None = None,
) -> Response:
    return render(
        request,
        "question.html",
        400 if error else status,
        asked=asked,
        action=path_of(asked.entry),
        form=asked.form(error),
        answer=answer,
        job=job,
        downloads=asked.entry.name == DOWNLOADS,
    )


def _no_data(request: Request) -> Response:
    said = "Go to the start, and open a sheet, a tour's results or the demo."
    return message_page(request, 409, "No results are open yet", said)


def _routes(entry: Entry) -> Iterable[Route]:
    path, endings = path_of(entry), [f".{each}" for each in _MEDIA_TYPES]
    writes = entry.writes
    yield Route(path, partial(_download_form if writes else _page, entry))
    for ending in [] if writes else endings:
        yield Route(path + ending, partial(_file, entry, ending))
    for ending in ("", *endings):
        yield Route(
            path + ending, partial(_download if writes else _post, entry, ending), methods=["POST"]
        )


ROUTES = [route for entry in IN_APP for route in _routes(entry)]
