"""`compare`: which of two players really had the higher rating."""

from dataclasses import dataclass
from typing import Any

import polars as pl

from netcord.errors import NetcordError
from netcord.matches.names import PlayerFinder
from netcord.matches.period import select_period
from netcord.matches.schema import DECIDED
from netcord.matches.table import Matches
from netcord.methods.normal import chance_positive
from netcord.rating.season import Ratings, rate
from netcord.results import Result


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Comparison(Result):
    table: pl.DataFrame
    """A row a player: p_higher, the ratings with intervals, draw_strength, head-to-head wins."""
    meetings: pl.DataFrame
    """Their matches among those that counted."""
    probability: float
    """The probability that the first player's true Melo is the higher."""


def compare(matches: Matches, a: str, b: str, **options: Any) -> Comparison:
    """Compare two players' Melo, with their head-to-head and the strength of each one's draw.

    `options` are those of `rate`: the season, the surface and so on.
    """
    ratings = rate(matches, **options)
    matches = select_period(matches, end=options.get("end"), whole=True).known
    finder = PlayerFinder(matches, ratings.matches)
    keys = [_rated_player(name, finder, ratings) for name in (a, b)]
    if keys[0] == keys[1]:
        raise NetcordError(f"{a!r} and {b!r} are the same player.")
    names = matches.players["player"].gather(keys)
    group = next(group for group in ratings.groups if keys[0] in group.keys)
    if keys[1] not in group.keys:
        raise NetcordError(f"No chain of results links {names[0]} and {names[1]}.")
    contrast = (group.keys == keys[0]) - 1.0 * (group.keys == keys[1])
    probability = chance_positive(contrast @ group.log_melo, group.errors.variance(contrast))

    between = (pl.col("winner_key").is_in(keys), pl.col("loser_key").is_in(keys))
    meetings = ratings.matches.table.filter(*between)
    rows = [ratings.details["key"].index_of(key) or 0 for key in keys]
    table = ratings.table[rows].select(
        "player",
        pl.Series("p_higher", [probability, 1 - probability]),
        pl.exclude("player", "group"),
        ratings.details["draw_strength"].gather(rows),
        pl.Series("head_to_head", _wins(meetings, keys)),
        pl.Series("head_to_head_ever", _wins(matches.table.filter(*between), keys)),
    )
    return Comparison(
        title=f"{names[0]} and {names[1]}{ratings.title.removeprefix('Ratings')}",
        notes=(*finder.notes, *ratings.notes),
        inputs=matches.inputs,
        table=table,
        meetings=meetings.select(
            *("date", "event", "round", "surface"),
            matches.players["player"].gather(meetings["winner_key"]).alias("winner"),
            "score",
        ),
        probability=probability,
    )


def _wins(meetings: pl.DataFrame, keys: list[int]) -> list[int]:
    winners = meetings.filter(DECIDED)["winner_key"]
    return [int((winners == key).sum()) for key in keys]


def _rated_player(name: str, finder: PlayerFinder, ratings: Ratings) -> int:
    player = finder.find(name)
    if player.key not in ratings.details["key"]:
        raise NetcordError(f"{player.name} has no counted games here ({ratings.title}).")
    return player.key
