"""What every layout gives the reader of files."""

import os
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Generic, TypeVar

import polars as pl

from netcord.data.dates import DateOrder
from netcord.data.files import saved_reading_of
from netcord.data.ledger import Ledger
from netcord.data.tables.saved import SavedReading, read_readings
from netcord.data.tabs.tab import Tab
from netcord.data.tours import tour_in_name
from netcord.errors import NetcordError
from netcord.messages import Note

Found = TypeVar("Found")


class NotResults(NetcordError):
    """A table that cannot be read as matches, and that may well be something else.

    Most are passed over, so `explain` works out the message only when it is to be shown.
    """

    def __init__(self, explain: Callable[[], Note], *, has_scores: bool) -> None:
        self.explain, self.has_scores = explain, has_scores


@dataclass(frozen=True, kw_only=True)
class Options:
    """What the user has said of the data."""

    tour: str | None = None
    columns: Mapping[str, str] = field(default_factory=dict)
    dates: DateOrder | None = None
    encoding: str | None = None
    aliases: Mapping[str, str] = field(default_factory=dict)
    """As `read_aliases` gives them."""
    file_tour: str | None = None
    """The tour that the name of the file in hand gives."""
    saved: Sequence[SavedReading] = ()
    """The readings that are kept beside the file in hand."""

    def for_file(self, path: Path) -> "Options":
        """With what a file's name says, and what was saved beside it."""
        has_saved = os.path.isfile(saved_reading_of(path))  # noqa: PTH113 (never raises)
        saved, dates = read_readings(saved_reading_of(path)) if has_saved else ((), None)
        return replace(self, file_tour=tour_in_name(path), saved=saved, dates=self.dates or dates)


@dataclass(frozen=True)
class TableRows:
    """One table's matches."""

    rows: Mapping[str, pl.DataFrame]
    """By tour."""
    source: str
    taken_for: Mapping[str, str | None]
    """What each column was taken for. None if it was ignored."""


@dataclass(frozen=True, kw_only=True, eq=False)
class Layout(Generic[Found]):
    recognise: Callable[[Tab, Options], Sequence[Found]]
    """The tab's tables that are in this layout."""
    read: Callable[[Found, str, Options, Ledger], TableRows]
    credits: Mapping[str, str] = field(default_factory=dict)
    """What each of its sources asks to be said of it."""
    finish: Callable[[pl.DataFrame, str, Ledger], pl.DataFrame] = lambda rows, _tour, _ledger: rows
    """Work that is quicker done once, on all of a tour's files together."""
    rest: Callable[[Tab, Sequence[Found]], Tab | None] = lambda _tab, _found: None
    """What it leaves of a tab for the layouts after it."""
    may_summarise: bool = False
    """Whether it may only show again the matches that another tab lists."""
