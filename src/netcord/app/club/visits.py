"""A request for one of a club's screens, and how a form is acted on once."""

import secrets
import threading
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal, cast
from urllib.parse import urlencode

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from netcord.app.club.words import LABELS
from netcord.app.forms import Form, Upload
from netcord.app.screens import render, see
from netcord.app.sources import Source
from netcord.app.storage import key_of
from netcord.app.waiting import answered_in_a_job
from netcord.club.file import Club
from netcord.club.log import Change
from netcord.club.rules import Kind
from netcord.errors import NetcordError

_MOST_FIELDS, _FORMS_REMEMBERED, _RECENT_CHANGES = 5000, 2000, 50


@dataclass(kw_only=True)
class ScreenForm(Form):
    """A request's form, and the screen that shows it."""

    request: Request

    def in_address(self, name: str) -> str | None:
        return self.request.query_params.get(name) or None

    def render(self, template: str, /, **context: Any) -> Response:
        status, once = 400 if self.error else 200, secrets.token_hex(8)
        return render(
            self.request, f"club/{template}", status, form=self, once=once, labels=LABELS, **context
        )

    @property
    def key(self) -> str:
        """The same for a form that is sent again."""
        files = {name: each.name for name, each in self.uploads.items()}
        return key_of(ascii((str(self.request.url), self.typed, files)).encode())


@dataclass(kw_only=True)
class Visit(ScreenForm):
    """A page of one club."""

    source: Source
    club: Club
    base: str
    """What the addresses of this visitor's screens start with."""
    right: Literal["view", "score", "organise"]

    @property
    def organises(self) -> bool:
        return self.right == "organise"

    @property
    def competition(self) -> str:
        """The one that the address names."""
        return self.in_address("of") or ""

    @property
    def kind(self) -> Kind:
        found = self.club.competitions().filter(competition=self.competition)
        if found.is_empty():
            raise HTTPException(404)
        return cast(Kind, found["kind"][0])

    def address_of(self, screen: str = "", **query: object) -> str:
        given = {name: value for name, value in query.items() if value}
        return f"{self.base}/{screen}?{urlencode(given, doseq=True)}".rstrip("?")

    def after(self, change: Change | None, screen: str = "", **query: object) -> str:
        """The address of a screen that starts by saying what was done, and offers to undo it."""
        return self.address_of(screen, **query, done=change and change.id)

    def done(self) -> Change | None:
        """The change that led here. Only the organiser sees the log."""
        if not (self.organises and (asked := self.in_address("done"))):
            return None
        return next((e for e in self.club.changes(_RECENT_CHANGES) if str(e.id) == asked), None)


Show = Callable[[Any], Response]
Act = Callable[[Any], str | Response]
"""Takes a posted form, and gives the next address or, if it has more to say, a page."""


class _Sent:
    """Where each recent form led, so that a double tap or a resent form only leads there again."""

    def __init__(self) -> None:
        self._led_to: dict[str, str] = {}
        self._lock = threading.Lock()

    def act_once(self, form: ScreenForm, act: Act) -> Response:
        with self._lock:
            outcome = self._led_to.get(form.key) or act(form)
            if not isinstance(outcome, str):
                return outcome
            if form.text("once"):
                self._led_to[form.key] = outcome
            if len(self._led_to) > _FORMS_REMEMBERED:
                del self._led_to[next(iter(self._led_to))]
            return see(outcome)


class Screens:
    """Makes routes for visitors whom `admit` lets in, by giving their `Visit` or raising."""

    def __init__(self, admit: Callable[[ScreenForm], ScreenForm]) -> None:
        # Slow forms take turns among themselves, so that a score need not wait for a plan.
        self._admit, self._quick, self._slow = admit, _Sent(), _Sent()

    def route(self, path: str, show: Show, act: Act | None = None, *, slow: str = "") -> Route:
        """If `act` raises, `show` says why. An organiser's screen that can be `slow` gives a
        heading for its progress, and can then be cancelled."""

        def answer(sent: ScreenForm) -> Response:
            form, request = self._admit(sent), sent.request
            if isinstance(form, Visit):
                request.state.start = form.address_of()
            if act and request.method == "POST":
                try:
                    return (self._slow if slow else self._quick).act_once(form, act)
                except NetcordError as error:
                    form.error = error
            return show(form)

        async def endpoint(request: Request) -> Response:
            sent = await _form_of(request)
            if not slow:
                return await run_in_threadpool(answer, sent)
            key = sent.key if sent.text("once") else object()
            club = request.url.path.rpartition("/")[0] + "/" if request.path_params else "/"
            return await answered_in_a_job(request, key, partial(answer, sent), slow, club)

        return Route(path, endpoint, methods=["GET", "POST"] if act else ["GET"])


async def _form_of(request: Request) -> ScreenForm:
    typed: dict[str, list[str]] = {}
    uploads: dict[str, Upload] = {}
    async with request.form(max_files=1, max_fields=_MOST_FIELDS) as posted:
        given = posted if request.method == "POST" else request.query_params
        for name, value in given.multi_items():
            if isinstance(value, str):
                typed.setdefault(name, []).append(value)
            elif value.filename:
                uploads[name] = Upload(value.filename, await value.read())
    return ScreenForm(request=request, typed=typed, labels=LABELS, uploads=uploads)
