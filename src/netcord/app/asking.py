"""A question as a request asks it: its form, its address and its arguments."""

import inspect
from collections.abc import Callable, Iterable
from functools import cache
from typing import TYPE_CHECKING, Any
from urllib.parse import urlencode

import netcord
from netcord.app import uploads
from netcord.app.addresses import path_of
from netcord.app.forms import Field, Form, parsed, typed_in
from netcord.app.sources import Source
from netcord.app.storage import Storage
from netcord.catalogue import TOPICS, Entry
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.options import Option, options_of, typed_name, works_without_matches

if TYPE_CHECKING:
    from netcord.results import Result

TABLE, FORM_ONLY = "_table", "_form"
"""In an address: one table's rows in place of the main table's, and the form without an answer."""
_DOUBLES = Option(
    name="doubles", meaning="Use the doubles, not the singles.", kind="flag", default=False
)
_NO_RESULTS = Option(
    name="no_results",
    meaning="Plan from the names alone, and ignore any results that are open.",
    kind="flag",
    default=False,
    usual=True,
)


@cache
def offered_options(entry: Entry) -> dict[str, Option]:
    """What a request may choose. Which data are read, and how, is settled when they are opened."""
    question = getattr(netcord, entry.name)
    takes = inspect.signature(question).parameters
    settled = {"data", *options_of(netcord.load)} if "data" in takes else set()
    options = options_of(question).items()
    offered = {name: each for name, each in options if each.in_app and name not in settled}
    # Styles rest on serve and return, which doubles results do not give for each partner.
    added = [_DOUBLES] if "matches" in takes and entry.topic != TOPICS["style"] else []
    added += [_NO_RESULTS] if works_without_matches(question) else []
    return offered | {each.name: each for each in added}


class Asked:
    """The library must have been imported before one is made."""

    def __init__(self, entry: Entry, query: Iterable[tuple[str, str]], storage: Storage) -> None:
        self.entry, self.storage, self.options = entry, storage, offered_options(entry)
        self.question: Callable[..., Result] = getattr(netcord, entry.name)
        self.typed = typed_in(query, self.options.values())
        self.table = self.typed.pop(TABLE, [None])[-1]
        self.wants_form_only = bool(self.typed.pop(FORM_ONLY, None))

    def takes(self, argument: str) -> bool:
        return argument in inspect.signature(self.question).parameters

    @property
    def needs_data(self) -> bool:
        return self.takes("data") or (self.takes("matches") and not self.can_do_without_data)

    @property
    def can_do_without_data(self) -> bool:
        return _NO_RESULTS.name in self.options

    def source_given(self, open_data: Source | None) -> Source | None:
        """The data that the question is asked of, if any."""
        if self.can_do_without_data:
            is_declined = Field(_NO_RESULTS, self.typed.get(_NO_RESULTS.name, ())).flag
            return None if is_declined else open_data
        return open_data if self.needs_data else None

    @property
    def is_blank(self) -> bool:
        """Whether something is required, and none of it has been given yet."""
        required = [name for name, option in self.options.items() if option.required]
        is_misspelt = bool(self.typed.keys() - self.options)  # That is a mistake to be shown.
        return bool(required) and not is_misspelt and self.typed.keys().isdisjoint(required)

    @property
    def suits_doubles_too(self) -> bool:
        """Not if it is only for singles, or about players who are named one by one or in a file."""
        given = [option for name, option in self.options.items() if name in self.typed]
        names_players = any(option.names == "player" or option.kind == "file" for option in given)
        return _DOUBLES.name in self.options and not names_players

    def address(self, ending: str = "", **more: str) -> str:
        """The page or, with an ending such as ".csv", a file. `more` changes some options."""
        typed = self.typed | {name: [value] if value else [] for name, value in more.items()}
        names = {name: typed_name(name) for name in self.options}
        query = urlencode({names.get(name, name): typed[name] for name in typed}, doseq=True)
        return f"{path_of(self.entry)}{ending}?{query}".rstrip("?")

    def arguments(self) -> dict[str, Any]:
        """The keywords for the library, with `doubles` if it was chosen."""
        for name in self.typed:
            if name not in self.options:
                raise NetcordError(f"This page has no option {name[:40]!r}.", kind="usage")
        for name, option in self.options.items():
            if option.required and name not in self.typed:
                raise self.missing(name)
        return {
            name: uploads.files_for(self.storage, option, self.typed[name])
            if option.kind == "file"
            else parsed(option, self.typed[name])
            for name, option in self.options.items()
            if name in self.typed and option is not _NO_RESULTS
        }

    @staticmethod
    def missing(argument: str) -> NetcordError:
        return NetcordError(setting(argument) + " is needed.", kind="usage")

    def form(self, error: NetcordError | None = None) -> Form:
        fields = (Field(each, self.typed.get(name, ())) for name, each in self.options.items())
        return Form.of([uploads.with_files(self.storage, each) for each in fields], error)
