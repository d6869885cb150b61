"""What was known on a day."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from netcord.errors import NetcordError
from netcord.matches.names import PlayerFinder
from netcord.matches.period import YEAR, DateLike, as_date
from netcord.matches.table import Matches


@dataclass(frozen=True)
class Known:
    matches: Matches
    day: date | None
    """The last date among the matches. Skills are those of this day: later ones are unknown."""
    notes: tuple[str, ...] = ()

    def finder(self) -> PlayerFinder:
        """Finds players by name, preferring those of the last three years."""
        recent = (pl.lit(self.day, pl.Date) - pl.col("date") < 3 * YEAR).fill_null(True)
        return PlayerFinder(self.matches, self.matches.filter(recent), newcomers=True)

    def describe(self, *conditions: str | None) -> str:
        """The end of a title, as in 'ATP, clay, results to 2023-11-27'."""
        until = f"results to {self.day}" if self.day else None
        return ", ".join(filter(None, [self.matches.label, *conditions, until]))


def known_at(matches: Matches, as_of: DateLike | None) -> Known:
    """The matches dated up to `as_of`, or all of them."""
    if not len(matches):
        raise NetcordError("There are no matches to forecast from.")
    span = matches.span
    if as_of is None:
        return Known(matches, span[1] if span else None)
    day = as_date(as_of)
    if span is None:
        raise NetcordError("These matches have no dates, so they cannot be cut at one.")
    if day < span[0]:
        raise NetcordError(f"No matches up to {day}: the data run from {span[0]} to {span[1]}.")
    cut = matches.up_to(day)
    return Known(cut, known_at(cut, None).day)
