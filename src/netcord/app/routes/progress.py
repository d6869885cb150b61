"""A job: how far it has got, and cancelling it."""

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route

from netcord.app.screens import see
from netcord.app.workspace import workspace_of

_SECONDS_BETWEEN_REPORTS = 0.4


async def _report(request: Request) -> Response:
    job = workspace_of(request).jobs.with_id(request.path_params["id"])
    if job is None or await job.wait(_SECONDS_BETWEEN_REPORTS):
        is_cancelled = job is not None and job.outcome.cancelled()
        return JSONResponse(
            {"ended": True, "next": job.if_cancelled if job and is_cancelled else ""}
        )
    return JSONResponse({"ended": False, "doing": job.doing, "done": job.done, "total": job.total})


async def _cancel(request: Request) -> Response:
    job = workspace_of(request).jobs.with_id(request.path_params["id"])
    if job is None:
        return see("/")
    job.cancel()
    return see(job.if_cancelled)


ROUTES = [Route("/work/{id}", _report), Route("/work/{id}/cancel", _cancel, methods=["POST"])]
