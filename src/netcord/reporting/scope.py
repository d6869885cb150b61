"""The stretch of time that a report covers, and what was known at its end."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date

import polars as pl

from netcord.errors import NetcordError
from netcord.matches.period import Period, select_period
from netcord.matches.sample import select_sample
from netcord.matches.table import Matches
from netcord.wording import count, day

_REGULAR = 10


@dataclass(frozen=True, eq=False)
class Scope:
    window: Period
    known: Matches
    """The window's matches and all earlier ones."""
    notes: tuple[str, ...]

    @property
    def period(self) -> str:
        window = self.window
        return self.days if window.season is None else str(window.season)

    @property
    def days(self) -> str:
        first, last = self.window.start, self.window.end
        if first is None or last is None:
            return "all matches"
        if first == last:
            return day(last)
        return f"{day(first, year=first.year != last.year)} to {day(last)}"

    @property
    def as_of(self) -> date | None:
        """The `--as-of` that selects `known`. None if some of those matches have no date."""
        return None if self.known.table["date"].has_nulls() else self.window.end

    @property
    def within(self) -> pl.Expr:
        """Whether a row of `known` is in the window."""
        if self.window.season is not None:
            return pl.col("season") == self.window.season
        if len(self.window.matches) == len(self.known):
            return pl.lit(True)
        return pl.col("date") >= self.window.start


def choose_scope(matches: Matches, season: int | None) -> Scope:
    """A season; by default a tour's latest that is well under way, or a club's last 52 weeks."""
    if not len(matches):
        raise NetcordError("There are no matches to report on.")
    span, notes = matches.span, []
    if season is None and span is not None and matches.tour != "club":
        season = latest = matches.table.select(pl.max("season")).item()
        with suppress(NetcordError):  # No season has enough regular players.
            sample = select_sample(matches, season=None, end=None, min_matches=_REGULAR)
            season = sample.period.season or latest
        if season != latest:
            begun = count(matches.table.filter(season=latest).height, "match", "matches")
            notes.append(
                f"This is {season}, as {latest} has only {begun} so far. "
                f"--season {latest} reports on those."
            )
    window = select_period(matches, season=season)
    if (window.matches.table["outcome"] == "walkover").all():
        raise NetcordError(f"There is nothing to report: {window.label} has only walkovers.")
    if season is None and (others := len(matches) - len(window.matches)):
        notes.append(
            f"This is the last 52 weeks, which leaves {count(others, 'match', 'matches')} unrated. "
            "--season YEAR chooses a year."
        )
    if span is not None and window.end is not None and window.end < span[1]:
        matches = matches.filter(pl.col("date") <= window.end)
    return Scope(window, matches, tuple(notes))
