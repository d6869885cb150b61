"""`styles`: a season's players by serve and return traits, and its events by court speed."""

from dataclasses import dataclass, replace

import polars as pl

from netcord.charting.figure import Figure
from netcord.errors import NetcordError
from netcord.matches.period import DateLike
from netcord.matches.sample import MIN_PLAYERS, Sample, require_singles, select_sample
from netcord.matches.table import Matches, appearances
from netcord.output import PathLike, write_table
from netcord.results import Result
from netcord.style.charts import court_speed
from netcord.style.model import StyleFit, fit_styles
from netcord.style.player_map import plain_map, project
from netcord.style.serves import HAS_STATISTICS, require_statistics
from netcord.style.words import TRAITS

_PURPOSE = "Measuring styles"
LEVEL_NOTES = {
    False: "Level is taken out: traits compare a player with others of the same strength.",
    True: "Level is left in: traits reflect strength as well as style.",
}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Styles(Result):
    """The styles of a season's regular players, and the speed of its courts."""

    players: pl.DataFrame
    """key, player, matches, then the traits in standard deviations from these players' mean."""
    events: pl.DataFrame
    """event_key, event, surface, court_speed, ace_rate, service_points_won, date: fastest first."""
    fit: StyleFit
    """For the traits of other players, and for refitting under other weights."""

    def save(self, path: PathLike) -> None:
        """Write `players`, less the `key`, which holds only within one load of the data."""
        write_table(self.players.drop("key"), path, inputs=self.inputs)

    def figures(self) -> list[Figure | None]:
        projection = project(self.players.select("player", *TRAITS))
        return [plain_map(projection) if projection else None, court_speed(self.events)]


def styles(
    matches: Matches,
    *,
    season: int | str | None = None,
    end: DateLike | None = None,
    keep_level: bool = False,
    min_matches: int = 10,
) -> Styles:
    """Measure serve and return traits, adjusted for opponent and event and shrunk where unsure.

    Every match with serve statistics counts, at any level, and those of the three years before
    count for less. Later matches never do.

    Args:
        season: by default the latest with enough matches.
        end: the last day to use.
        keep_level: leave in what a player's overall strength explains of each trait.
        min_matches: the main-draw matches at the data's top level that make a player a regular.
    """
    sample = style_sample(matches, season=season, end=end, min_matches=min_matches)
    fit = fit_styles(sample.period, sample.players["key"])
    players = sample.players.select("key", "player", "matches")
    events = sample.events.select("event_key", "event", "date", "surface")
    events = events.join(fit.courts(events["event_key"]), on="event_key")
    events = events.select(pl.exclude("date"), "date")
    note = f"Traits rest on {len(fit.table):,} matches with serve statistics."
    return Styles(
        title=f"Playing styles, {matches.label}, {sample.period.label}",
        notes=(*sample.notes, note, LEVEL_NOTES[bool(keep_level)]),
        inputs=matches.inputs,
        players=players.hstack(fit.traits(keep_level=keep_level)),
        events=events.sort("court_speed", "event", descending=[True, False]),
        fit=fit,
    )


def style_sample(
    matches: Matches, *, season: int | str | None, end: DateLike | None, min_matches: int
) -> Sample:
    """The players and events that `cluster` takes, less the players short of statistics."""
    require_singles(matches, _PURPOSE)
    require_statistics(matches, "these matches")
    sample = select_sample(
        matches, season=season, end=end, min_matches=min_matches, purpose=_PURPOSE
    )
    require_statistics(sample.period.matches, sample.period.label)
    measured = measured_matches(sample.period.matches).group_by("key").agg(pl.sum("matches"))
    enough = measured.filter(pl.col("matches") >= min_matches / 2)
    players = sample.players.join(enough, on="key", how="semi", maintain_order="left")
    if len(players) < MIN_PLAYERS:
        raise NetcordError(
            f"Styles need serve statistics for {MIN_PLAYERS} players with {min_matches} or "
            f"more matches, and {sample.period.label} has them for {len(players)}."
        )
    notes = sample.notes
    if lacking := len(sample.players) - len(players):
        notes += (f"Left out for want of serve statistics: {lacking} of the regular players.",)
    return replace(sample, players=players, notes=notes)


def measured_matches(matches: Matches) -> pl.DataFrame:
    """How many `matches` with serve statistics each player `key` has in each `season`."""
    measured = matches.table.select("season", "winner_key", "loser_key", measured=HAS_STATISTICS)
    served = appearances(measured.filter("measured"), "season")
    return served.group_by("key", "season").len("matches").sort("key", "season")
