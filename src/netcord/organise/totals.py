"""Adding up a league's results: each competitor's record, points and place."""

from collections.abc import Mapping
from typing import Any

import polars as pl

from netcord.matches.schema import SIDES
from netcord.matches.table import Matches
from netcord.organise.rules.league_table import LeagueMatch, Standing, league_table, table_outcome
from netcord.organise.rules.points import TableRules
from netcord.statistics.definitions import STATISTICS

_SCORES = ("sets_won", "sets_lost", "games_won", "games_lost")
RECORD = ("played", "won", "drawn", "lost", *_SCORES)
TIES = ("ties_won", "ties_drawn", "ties_lost")
_OF_A_MATCH = (
    "edition",
    "event",
    "division",
    "date",
    "moment",
    "round_name",
    "played_by",
    "latest",
)


def results_of(matches: Matches, by: str | None) -> pl.DataFrame:
    """A row for each `competitor` in each match, by `name`."""
    rows = matches.appearances(
        *_OF_A_MATCH,
        *("outcome", "in_teams", "team", "opponent_team"),
        *sorted({name for each in _SCORES for name in STATISTICS[each].columns}),
    )
    own_table = ("edition", "division")
    fixed_pairs = (pl.col("partners").max().over(own_table) == 1) & matches.is_doubles
    usual = pl.when("in_teams").then(pl.lit("team")).when(fixed_pairs).then(pl.lit("pair"))
    winners, losers = (matches.side_names(side)[rows["match"]] for side in SIDES)
    competitor = pl.col("competitor")
    rows = (
        rows.with_columns(partners=pl.col("partner").n_unique().over(*own_table, "key"))
        .with_columns(
            pl.col("event", "division", "team").cast(pl.String),
            competitor=pl.lit(by) if by else usual.otherwise(pl.lit("player")),
        )
        .with_columns(
            name=pl.when(competitor == "team")
            .then("team")
            .when(competitor == "pair")
            .then(pl.when("won").then(winners).otherwise(losers))
            .otherwise(matches.players["player"][rows["key"]])
        )
    )
    return rows.drop_nulls("name").unique(["match", "won", "name"], maintain_order=True)


def ranked(results: pl.DataFrame, rules: Mapping[int, TableRules]) -> pl.DataFrame:
    """Each competitor's totals and place, by the `rules` of each table."""
    won, outcome = pl.col("won"), pl.col("outcome").cast(pl.String)
    matches = results.group_by("table", "match").agg(
        winners=pl.col("name").filter(won),
        losers=pl.col("name").filter(~won),
        sets=_winners_first("sets_won", "sets_lost"),
        games=_winners_first("games_won", "games_lost"),
        outcome=outcome.first(),
        tie=pl.first("moment"),
    )
    rows = [
        (table, *standing)
        for table, own in sorted(matches.drop("match").rows_by_key("table").items())
        for standing in league_table(
            map(_league_match, own), points=rules[table].scheme, tiebreaks=rules[table].tiebreaks
        )
    ]
    schema = dict.fromkeys(("table", *Standing._fields), pl.Int64) | {"name": pl.String}
    whole = all(value.is_integer() for each in rules.values() for value in each.scheme.values())
    kinds = {"table": results["table"].dtype, "points": pl.Int64 if whole else pl.Float64}
    return pl.DataFrame(rows, schema | kinds, orient="row")


def _winners_first(*statistics: str) -> pl.Expr:
    own, other = (STATISTICS[name].above[0].fill_null(0) for name in statistics)
    return (
        pl.when("won")
        .then(pl.concat_list(own, other))
        .otherwise(pl.concat_list(other, own))
        .first()
    )


def _league_match(row: tuple[Any, ...]) -> LeagueMatch:
    winners, losers, sets, games, outcome, tie = row
    return LeagueMatch(
        tuple(winners), tuple(losers), tuple(sets), tuple(games), table_outcome(outcome), tie
    )
