"""What was known on a day."""

from dataclasses import dataclass
from datetime import date, timedelta

import polars as pl

from netcord.data.matches import Matches
from netcord.data.window import DateLike, as_date, date_range
from netcord.errors import NetcordError

_LONGEST_EVENT = timedelta(days=13)


@dataclass(frozen=True)
class Known:
    matches: Matches
    day: date | None
    """The last date among the matches. Skills are those of this day: later ones are unknown."""
    notes: tuple[str, ...] = ()

    def describe(self, *conditions: str | None) -> str:
        """The end of a title, as in 'ATP, clay, results to 2023-11-27'."""
        until = f"results to {self.day}" if self.day else None
        return ", ".join(filter(None, [self.matches.label, *conditions, until]))


def known_at(matches: Matches, as_of: DateLike | None) -> Known:
    """The matches dated up to `as_of`, or all of them."""
    if not len(matches):
        raise NetcordError("There are no matches to forecast from.")
    span = date_range(matches.table)
    if as_of is None:
        return Known(matches, span[1] if span else None)
    day = as_date(as_of)
    if span is None:
        raise NetcordError("These matches have no dates, so they cannot be cut at one.")
    if day < span[0]:
        raise NetcordError(f"No matches up to {day}: the data run from {span[0]} to {span[1]}.")
    cut = matches.filter(pl.col("date") <= day)
    return Known(cut, known_at(cut, None).day, _under_way(cut.table, day))


def _under_way(table: pl.DataFrame, day: date) -> tuple[str, ...]:
    """A warning about events whose later rounds bear the first day's date."""
    length = pl.when(pl.col("level").is_in(["slam", "masters"])).then(_LONGEST_EVENT)
    events = (
        table.filter(day - pl.col("date") < length.otherwise(timedelta(days=6)))
        .group_by("event_key", "date")
        .agg(pl.col("event").first().cast(pl.String), pl.col("level").min(), pl.col("round"))
        .filter(pl.col("round").list.n_unique() > 2)
        .sort("level", "event")
    )
    if events.is_empty():
        return ()
    return (
        f"Events under way on {day}, such as {events['event'][0]}, count in full: these files "
        "date every match by its event's first day.",
    )
