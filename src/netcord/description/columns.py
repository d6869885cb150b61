"""A column as people read it: a heading, and how its cells are written."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, replace
from functools import cache, cached_property, partial
from string import Formatter
from typing import Any, Literal

import polars as pl

from netcord.tennis.levels import LEVEL_WORDS
from netcord.tennis.rounds import ROUND_WORDS
from netcord.wording import EVENT_START, capital, formatted, in_words, match_date

Kind = Literal[
    "number", "place", "share", "text", "player", "event", "brief", "score", "blank", "square"
]
PRINTED_KINDS = ("blank", "square")
NUMERIC_KINDS = ("number", "place", "share")
_FORMATS: dict[str, Callable[[Any], str]] = {
    "reach": lambda value: "–" if value == 0 else "✓" if value == 1 else formatted(value, "chance"),
    "day": lambda value: f"{value.day}\u00a0{value:%b}",
    "date": lambda value: f"{value.day}\u00a0{value:%b}\u00a0{value.year}",
    "round": lambda value: capital(ROUND_WORDS.get(value, value)),
    "move": lambda value: f"{'▲' if value > 0 else '▼'}{abs(value)}" if value else "–",
    "level": lambda value: LEVEL_WORDS[value],
    "words": in_words,
    "star": lambda value: "*" if value else "\u2007",
    "text": str,
}


@dataclass(frozen=True)
class Column:
    heading: str
    template: str
    """A format string over the frame's columns, as in "{won}–{lost}". The first that it names sorts
    it. Beside Python's formats there are chance, reach (a chance, with ✓ and – once it is settled),
    day, date, round, level, move, words, star (for a flag) and text (which a spreadsheet must not
    take for a date)."""
    kind: Kind = "number"
    """How cells are set. A "place" is a rank, so the lowest sorts first; a "share" is shaded by its
    size; "brief" text is never wrapped; and a "blank", or a grid's "square", is an empty cell to
    fill in on paper."""
    _: KW_ONLY
    detail: bool = False
    """Whether the column is left out where there is little room."""
    strong: bool = False
    unless_zero: bool = False
    """Whether the column is left out if it holds nothing but zeros."""
    field: str = ""
    """What a bare "{}" stands for. A user's own header may not fit in a format string."""
    marks_dates: bool = True
    """Whether a cell says that its date is only an event's first day, as its `_is` column does."""

    @cached_property
    def parts(self) -> list[tuple[str, str | None, str]]:
        """The template as (text, the field that follows it, that field's format)."""
        return [
            (before, self.field if field == "" else field, form or "")
            for before, field, form, _ in Formatter().parse(self.template)
        ]

    @property
    def fields(self) -> list[str]:
        return [field for _, field, _ in self.parts if field is not None]

    def fills(self, frame: pl.DataFrame) -> bool:
        """Whether the frame has this column's fields, with something in them."""
        if not all(field in frame.columns and frame[field].count() for field in self.fields):
            return False
        return not self.unless_zero or any((frame[field] != 0).any() for field in self.fields)

    def for_dates_in(self, frame: pl.DataFrame) -> "Column":
        """The column, under a heading that says so if all its dates are events' first days."""
        kinds = {kind for each in self._date_kinds(frame).values() for kind in each.drop_nulls()}
        if EVENT_START not in kinds:
            return self
        if self.fields == ["date"] and len(kinds) == 1:
            return replace(self, heading=capital(EVENT_START), marks_dates=False)
        return replace(self, kind="text")  # Marked dates are long, and may wrap.

    def cells(self, frame: pl.DataFrame) -> list[str]:
        """Each row's text, which is empty if any of its fields is."""
        if not self.fields:
            return [""] * frame.height
        kinds = self._date_kinds(frame) if self.marks_dates else {}
        pieces: list[list[str | None]] = []
        for before, field, form in self.parts:
            if before:
                pieces.append([before] * frame.height)
            if field is not None:
                pieces.append(_all_written(frame[field], form, kinds.get(field)))
        if len(pieces) == 1:
            return [each or "" for each in pieces[0]]
        return ["" if None in row else "".join(row) for row in zip(*pieces, strict=True)]

    def orders(self, frame: pl.DataFrame) -> list[float | None]:
        """What sorts each cell, if not its text."""
        values = frame[self.fields[0]] if self.fields else pl.Series([None] * frame.height)
        if values.dtype.is_numeric() or values.dtype in (pl.Boolean, pl.Date):
            return values.to_physical().cast(pl.Float64).to_list()
        return [None] * frame.height

    def _date_kinds(self, frame: pl.DataFrame) -> dict[str, pl.Series]:
        return {each: frame[f"{each}_is"] for each in self.fields if f"{each}_is" in frame.columns}


def written(value: Any, form: str) -> str:
    """A value in a format, with a true minus sign, and no sign on a zero."""
    if form in _FORMATS:
        return _FORMATS[form](value)
    shown = formatted(value, form)
    if not isinstance(value, int | float):
        return shown
    return shown.replace("-", "−") if shown.strip("+-0.%") else shown.lstrip("+-")


def player(heading: str = "Player", field: str = "player") -> Column:
    return Column(heading, "{}", "player", field=field)


def text(heading: str, field: str, kind: Kind = "text", *, detail: bool = False) -> Column:
    return Column(heading, "{}", kind, detail=detail, field=field)


def won_lost(frame: pl.DataFrame, prefix: str = "", **look: Any) -> Column:
    """A record from the columns won and lost, after a `prefix`; with drawn, if anyone has drawn."""
    drawn = f"{prefix}drawn" in frame.columns and frame[f"{prefix}drawn"].sum()
    results = ("won", "drawn", "lost") if drawn else ("won", "lost")
    template = "–".join(f"{{{prefix}{result}}}" for result in results)
    return Column(capital("–".join(results)), template, **look)


def interval(heading: str, prefix: str, form: str = "", kind: Kind = "number") -> Column:
    """The columns low and high, after a `prefix`, as one."""
    return Column(heading, f"{{{prefix}low:{form}}} to {{{prefix}high:{form}}}", kind, detail=True)


def columns_of(frame: pl.DataFrame) -> list[Column]:
    """A plain column for each of a frame's."""
    marks = {f"{name}_is" for name in frame.columns}
    return [_plain(each) for each in frame if not each.dtype.is_nested() and each.name not in marks]


def _plain(values: pl.Series) -> Column:
    name, heading = values.name, in_words(values.name)
    if values.dtype == pl.Date:
        return Column(heading, "{:date}", "brief", field=name)
    if values.dtype.is_float():
        return Column(heading, "{:.0f}" if (values.abs() >= 1000).any() else "{:.2f}", field=name)
    kind: Kind = "number" if values.dtype.is_numeric() else "player" if name == "player" else "text"
    return text(heading, name, kind)


def _all_written(values: pl.Series, form: str, date_kinds: pl.Series | None) -> list[str | None]:
    """Each value in a format. One that is repeated is written once."""
    is_plain = values.dtype.is_numeric() and form not in (*_FORMATS, "chance") and "+" not in form
    if is_plain and (values > 0).all():  # Most columns have no sign to put right.
        return [None if each is None else format(each, form) for each in values.to_list()]
    write: Callable[[Any], str] = partial(written, form=form)
    write = write if values.dtype.is_nested() or values.dtype.is_float() else cache(write)
    if date_kinds is None:
        return [None if each is None else write(each) for each in values.to_list()]
    dated = zip(values.to_list(), date_kinds.to_list(), strict=True)
    return [None if each is None else match_date(each, kind, write) for each, kind in dated]
