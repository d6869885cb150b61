"""Waiting for a job within a request, and showing its progress if it takes long."""

from collections.abc import Callable, Hashable
from typing import Any

from starlette.datastructures import URL
from starlette.requests import Request
from starlette.responses import Response

from netcord.app.jobs import Job
from netcord.app.screens import is_browser, render, see
from netcord.app.workspace import workspace_of

JOB = "_job"
"""In an address: the job whose outcome the page is waiting for."""
_SECONDS_BEFORE_PROGRESS = 1.0


async def has_ended(request: Request, job: Job[Any]) -> bool:
    """Wait for a job: briefly for a person, who is then shown progress, and fully for a program."""
    return await job.wait(_SECONDS_BEFORE_PROGRESS if is_browser(request) else None)


def progress_page(request: Request, job: Job[Any]) -> Response:
    """It reloads itself when the job ends."""
    return render(request, "waiting.html", 202, job=job)


async def answered_in_a_job(
    request: Request, key: Hashable, answer: Callable[[], Response], title: str, if_cancelled: str
) -> Response:
    """A screen that may be slow. If it is, its own address shows progress and then the answer."""
    jobs = workspace_of(request).jobs
    job: Job[tuple[Response, str]] | None
    job = jobs.with_id(request.query_params.get(JOB, "")) if request.method == "GET" else None
    if job is None:
        job = jobs.start(key, lambda: (answer(), request.state.nonce), title, "", if_cancelled)
        here = URL(request.url.path).replace(query=request.url.query)
        job.address = str(here.include_query_params(**{JOB: job.id}))
        if not await has_ended(request, job):
            return see(job.address)
    elif not job.outcome.done():
        return progress_page(request, job)
    # The page's scripts are marked with the nonce of the request that it was made for.
    response, request.state.nonce = jobs.collect(job)
    return response
