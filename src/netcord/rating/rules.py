"""Which matches count toward a season rating, and what steadies a short record."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

import polars as pl

from netcord.errors import NetcordError
from netcord.matches.period import YEAR, Period
from netcord.tennis.levels import LEVELS

_CHOICES = {
    **{level.replace("_", "-"): (level,) for level in LEVELS},
    "tour": ("slam", "masters", "finals", "tour", "olympics", "next_gen", "team"),
    "qualifying": (),
    "all": LEVELS,
}
_DEFAULT_LEVELS = ("tour", "team-cup", "challenger", "itf-major", "club")
_EVENTS_A_YEAR = 10
_WHOLE_SEASON = timedelta(weeks=40)
_DUMMY_GAMES = 3.0
_BASELINE_RANK = 75


@dataclass(frozen=True)
class Rules:
    """The choices behind a rating. `None` is settled for each group of players as it is fitted."""

    event_floor: int
    """A player gets one padding loss for each event short of this."""
    padding: tuple[int, int]
    """Games won and lost in a padding loss to the generic qualifier."""
    dummy_games: float | None
    """Games won, and as many lost, against an average dummy; None for only if needed."""
    baseline: int | None
    """The rank of the player whom Melog measures against."""

    def __post_init__(self) -> None:
        if not 0 <= self.event_floor <= 1000:
            raise NetcordError("The event floor must be between 0 and 1000.")
        if len(self.padding) != 2 or not all(1 <= games <= 100 for games in self.padding):
            raise NetcordError("The padding score needs 1 to 100 games a side, as in 7-13.")
        if self.dummy_games and not 0.001 <= self.dummy_games <= 1000:
            raise NetcordError("Dummy games must be 0, or between 0.001 and 1000.")
        if self.baseline is not None and self.baseline < 1:
            raise NetcordError("The baseline is a rank, so it must be 1 or more.")

    def baseline_rank(self, players: int) -> int:
        if self.baseline is not None:
            return min(self.baseline, players)
        return _BASELINE_RANK if players >= 2 * _BASELINE_RANK else (players + 1) // 2


def counted_matches(table: pl.DataFrame, levels: Iterable[str] | str | None) -> pl.DataFrame:
    """The rows at the chosen levels. By default the usual ones or, if there are none, all."""
    if levels is None:
        usual = _at_levels(table, set(_DEFAULT_LEVELS))
        return usual if usual.height else table
    words = levels.split(",") if isinstance(levels, str) else levels
    names = {word.strip().lower().replace("_", "-") for word in words}
    if unknown := sorted(names - set(_CHOICES)):
        raise NetcordError(f"{unknown[0]!r} is not a level: choose from {', '.join(_CHOICES)}.")
    chosen = _at_levels(table, names)
    if not chosen.height:
        present = ", ".join(table["level"].unique().sort().cast(pl.String)).replace("_", "-")
        raise NetcordError(f"No matches at those levels. The period has: {present}.")
    return chosen


def _at_levels(table: pl.DataFrame, names: set[str]) -> pl.DataFrame:
    levels = [level for name in names for level in _CHOICES[name]]
    chosen = pl.col("level").is_in(levels or LEVELS)
    if not names & {"qualifying", "all"}:
        return table.filter(chosen & ~pl.col("qualifying"))
    return table.filter(chosen if levels else pl.col("qualifying"))


def default_event_floor(period: Period, surface_share: float) -> int:
    """Ten events a year, scaled to the period and surface. A club has no qualifying to pad for."""
    if period.matches.tour == "club" or period.start is None or period.end is None:
        return 0
    length = period.end - period.start + timedelta(days=1)
    years = 1.0 if period.season is not None and length >= _WHOLE_SEASON else length / YEAR
    # Careers do not grow with the period, so a period of many years asks no more than one does.
    return round(_EVENTS_A_YEAR * min(years, 1.0) * surface_share)


def default_dummy_games(default_floor: int, event_floor: int) -> float | None:
    """The dummy steadies data that do not suit padding: a club, a few weeks, a rare surface."""
    return _DUMMY_GAMES if max(default_floor, event_floor) < 2 else None
