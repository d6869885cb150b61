"""Choosing a stretch of time: a season, two dates, the last 52 weeks, or everything up to a day."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise
from typing import cast

import polars as pl

from netcord.errors import NetcordError
from netcord.matches.seasons import DateLike, as_date, as_season, name_seasons
from netcord.matches.table import Matches, require_matches
from netcord.wording import count, day

YEAR = timedelta(weeks=52)
_BREAK = timedelta(weeks=8)
_MOST_STRAY_DAYS = 3


@dataclass(frozen=True, eq=False)
class Period:
    """The matches of a stretch of time. Its days are None if they have no dates."""

    matches: Matches
    known: Matches
    """Everything played by the cut-off, if one was given, and earlier seasons too."""
    label: str
    season: int | None
    start: date | None
    end: date | None

    @property
    def earlier(self) -> Matches:
        """The matches that came before the period's."""
        start = pl.lit(self.start, pl.Date)
        outside = pl.col("played_by") < start
        if self.season is not None:
            outside |= pl.col("season") != self.season
        return self.known.filter(pl.col("date") < start, outside)

    @property
    def history(self) -> Matches:
        """The period's matches and all earlier ones."""
        span = self.known.span
        if span is None or self.end is None or self.end >= span[1]:
            return self.known
        if self.season is None:
            return self.known.filter(pl.col("date") <= self.end)
        return self.known.filter(pl.col("date") <= self.end, pl.col("season") <= self.season)


def last_regular_day(dates: pl.Series, pause: timedelta) -> date | None:
    """The last day before a `pause`, if only a few stray matches follow it.

    Those have a mistyped year, or are the very first of a new season.
    """
    # In playing order, nearly every date repeats the one before, and runs are quick to drop.
    distinct = dates.filter(dates.ne_missing(dates.shift())).drop_nulls().unique()
    days: list[date] = distinct.sort().tail(_MOST_STRAY_DAYS + 1).to_list()
    for last, following in pairwise(days):
        if following - last > pause:
            strays, regular = (dates > last).sum(), dates.is_between(last - YEAR, last).sum()
            if 3 * strays <= regular:
                return last
    return None


def select_period(
    matches: Matches,
    *,
    season: int | str | None = None,
    start: DateLike | None = None,
    end: DateLike | None = None,
    whole: bool = False,
) -> Period:
    """The matches of a season, between two dates (both included), or both.

    Both dates are compared with `played_by`, so `end=D` and `start=D+1` split the matches exactly.
    A match without a date is never known to precede a cut-off, so it falls on the later side.
    With neither a season nor a start, the period is the `whole` of the data, or else the 52 weeks
    up to `end` or to the data's last day; a few stray matches after a long break are added to the
    52 weeks before it. Matches without dates can only be taken all together.
    """
    require_matches(matches)
    span = matches.span
    if span is None:
        if any(each is not None for each in (season, start, end)):
            raise NetcordError("These matches have no dates, so no season or dates can be chosen.")
        return Period(matches, matches, "all matches", None, None, None)

    first = None if start is None else as_date(start)
    cutoff = None if end is None else as_date(end)
    if first and cutoff and first > cutoff:
        raise NetcordError(f"The period starts on {day(first)}, after its end on {day(cutoff)}.")
    known = matches if cutoff is None else matches.up_to(cutoff)
    extent = f"the data run from {day(span[0])} to {day(matches.last_day or span[1])}"
    if cutoff and not len(known):
        raise NetcordError(f"No matches up to {day(cutoff)}: {extent}.")
    if season is not None:
        return _season(known, as_season(season), first, cutoff)

    # Whether the data go on after the cut-off must make no difference.
    latest = known.last_day or span[1]
    last = cutoff if cutoff and cutoff - latest < _BREAK else latest
    if first is None and not whole:
        anchor = last if cutoff else _last_day_in_play(matches.table) or last
        first = anchor - min(YEAR - timedelta(days=1), anchor - date.min)
    first = max(first or span[0], span[0])
    chosen = known if first == span[0] else _from(known, first, with_undated=start is not None)
    if not len(chosen):
        raise NetcordError(f"No matches in that period: {extent}.")
    label = f"{day(first)} to {day(last)}" + _undated(chosen) * (first > span[0])
    return Period(*_without_needless_ids(chosen, known), label, None, first, last)


def _from(matches: Matches, first: date, *, with_undated: bool) -> Matches:
    """The matches that a cut-off on the day before `first` leaves out."""
    return matches.filter((pl.col("played_by") >= first).fill_null(with_undated))


def _undated(matches: Matches) -> str:
    undated = matches.table["date"].null_count()
    return f", and {count(undated, 'match', 'matches')} without a date" if undated else ""


def _last_day_in_play(table: pl.DataFrame) -> date | None:
    """The last day of play, ignoring mistyped years and fixtures without a score."""
    scored = table["played_by"].filter(table["winner_games"].is_not_null())
    return last_regular_day(scored, _BREAK) or cast(date | None, scored.max())


def _season(known: Matches, season: int, first: date | None, cutoff: date | None) -> Period:
    chosen, label = known.filter(pl.col("season") == season), str(season)
    if not len(chosen):
        seasons = name_seasons(known.table["season"].drop_nulls().unique().sort().to_list())
        data = f"the data up to {day(cutoff)}" if cutoff else "the data"
        raise NetcordError(f"Season {season} is not in {data}, which have {seasons}.")
    if first:
        chosen = _from(chosen, first, with_undated=True)
        label = f"{label} from {day(first)}{_undated(chosen)}"
    if cutoff:
        label = f"{label} to {day(cutoff)}"
    if not len(chosen):
        raise NetcordError(f"No matches in {label}.")
    start, end = chosen.span or (None, None)
    if first and start and end:  # An event may have begun before the period did.
        start, end = max(first, start), max(first, end)
    return Period(*_without_needless_ids(chosen, known), label, season, start, end)


def _without_needless_ids(chosen: Matches, known: Matches) -> tuple[Matches, Matches]:
    """Drop the id from the name of a player whose namesakes did not play in the period."""
    if not known.namesakes:
        return chosen, known
    marked = [key for keys in known.namesakes.values() for key in keys]
    playing = set(chosen.player_keys.filter(chosen.player_keys.is_in(marked)))
    present = {name: playing.intersection(keys) for name, keys in known.namesakes.items()}
    if not (alone := {keys.pop(): name for name, keys in present.items() if len(keys) == 1}):
        return chosen, known  # The same objects keep what has been worked out about them.
    keys = sorted(alone)
    names = known.players["player"].clone().scatter(keys, [alone[key] for key in keys])
    return chosen.with_names(names), known.with_names(names)
