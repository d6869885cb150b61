"""Choosing a stretch of time: a season, two dates, or the last 52 weeks."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from itertools import pairwise
from typing import cast

import polars as pl

from netcord.data.matches import Matches
from netcord.data.schema import SURFACES
from netcord.data.seasons import name_seasons
from netcord.errors import NetcordError

DateLike = date | str
YEAR = timedelta(weeks=52)
_BREAK = timedelta(weeks=8)
_MOST_STRAY_DAYS = 3


@dataclass(frozen=True)
class Window:
    """The matches chosen, and the days they were chosen from (None if they have no dates)."""

    matches: Matches
    label: str
    season: int | None
    start: date | None
    end: date | None


def as_date(value: DateLike) -> date:
    """A date from a date, a datetime or ISO text."""
    if isinstance(value, datetime):
        return value.date()
    if isinstance(value, date):
        return value
    try:
        return date.fromisoformat(value.strip())
    except ValueError:
        raise NetcordError(f"{value!r} is not a date: write it as 2023-11-19.") from None


def as_surface(value: str) -> str:
    """A surface as the table spells it."""
    surface = value.strip().lower()
    if surface not in SURFACES:
        raise NetcordError(f"{value!r} is not a surface: choose from {', '.join(SURFACES)}.")
    return surface


def date_range(table: pl.DataFrame) -> tuple[date, date] | None:
    """The first and last date in a table of matches, if it has dates."""
    first, last = table["date"].min(), table["date"].max()
    return None if first is None else (cast(date, first), cast(date, last))


def last_regular_day(dates: pl.Series, pause: timedelta) -> date | None:
    """The day after which come only a `pause` and a few stray matches, if there is such a day.

    They have a mistyped year, or are the very first of a new season.
    """
    days: list[date] = dates.drop_nulls().unique().sort().tail(_MOST_STRAY_DAYS + 1).to_list()
    for day, following in pairwise(days):
        if following - day > pause:
            strays, regular = (dates > day).sum(), dates.is_between(day - YEAR, day).sum()
            if 3 * strays <= regular:
                return day
    return None


def select_window(
    matches: Matches,
    *,
    season: int | None = None,
    start: DateLike | None = None,
    end: DateLike | None = None,
) -> Window:
    """The matches of a season, between two dates (both included), or both.

    With neither a season nor a start, the window is the 52 weeks up to `end` or to the data's last
    day; a few stray matches after a long break are added to the 52 weeks before it. Matches
    without dates can only be taken all together.
    """
    span = date_range(matches.table)
    if span is None:
        if (season, start, end) != (None, None, None):
            raise NetcordError("These matches have no dates, so no season or dates can be chosen.")
        return Window(matches, "all matches", None, None, None)

    first = None if start is None else as_date(start)
    last = None if end is None else as_date(end)
    if first and last and first > last:
        raise NetcordError(f"The window starts on {first}, after its end on {last}.")
    if season is not None:
        return _season_window(matches, season, first, last)

    last = min(last or span[1], span[1])
    if first is None:
        anchor = last if end else _last_day_in_play(matches.table) or last
        first = anchor - min(YEAR - timedelta(days=1), anchor - date.min)
    first = max(first, span[0])
    in_window = pl.col("date").is_between(first, last)
    # A sheet that fits in the default window keeps the rows that lack a date.
    whole = (first, last) == span
    chosen = matches if whole else matches.filter(in_window)
    if not len(chosen):
        raise NetcordError(f"No matches in that window: the data run from {span[0]} to {span[1]}.")
    return Window(chosen, f"{first} to {last}", None, first, last)


def _last_day_in_play(table: pl.DataFrame) -> date | None:
    """Neither a mistyped year nor a fixture without a score may push real results out."""
    scored = table["date"].filter(table["winner_games"].is_not_null())
    return last_regular_day(scored, _BREAK) or cast(date | None, scored.max())


def _season_window(matches: Matches, season: int, first: date | None, last: date | None) -> Window:
    seasons = matches.table["season"].drop_nulls().unique().sort().to_list()
    if season not in seasons:
        raise NetcordError(
            f"Season {season} is not in the data, which have {name_seasons(seasons)}."
        )
    chosen, label = matches.filter(pl.col("season") == season), str(season)
    if first:
        chosen, label = chosen.filter(pl.col("date") >= first), f"{label} from {first}"
    if last:
        chosen, label = chosen.filter(pl.col("date") <= last), f"{label} to {last}"
    if not len(chosen):
        raise NetcordError(f"No matches in {label}.")
    return Window(chosen, label, season, *(date_range(chosen.table) or (None, None)))
