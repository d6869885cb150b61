"""Bookmakers' odds for scored matches. They are a yardstick, and never an input to a forecast."""

from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from netcord.data.loading import load
from netcord.data.same_players import Person, namesakes, people
from netcord.errors import NetcordError
from netcord.matches.schema import SIDES
from netcord.matches.table import Matches
from netcord.output import PathLike

Odds = Matches | PathLike | Iterable[PathLike]
# Days from a match's date in the results, often its event's Monday, to the day it was played.
_DAYS_LATER = (-3, 20)
_FACTS = ("date", "round", "outcome", "winner_games", "loser_games", "winner_key", "loser_key")


def read_odds(odds: Odds, tour: str) -> Matches:
    """The matches of some odds files, from this tour's if they hold both."""
    if not isinstance(odds, Matches):
        odds = load(odds, tour=None if tour == "club" else tour)
    if not odds.table["winner_odds"].count():
        raise NetcordError("The odds files hold no odds. Give tennis-data.co.uk workbooks.")
    return odds


def market_chances(scored: pl.DataFrame, matches: Matches, odds: Matches | None) -> pl.Series:
    """For each scored match, its winner's chance by the odds without their margin, or null."""
    winner, loser = (pl.col(f"{side}_odds").cast(pl.Float64) for side in SIDES)
    chance = pl.when((winner > 1) & (loser > 1)).then(loser / (winner + loser))
    if odds is None:
        return scored.select(chance).to_series()
    rows = _paired_rows(scored, matches, odds)
    return odds.table.select(chance).to_series().gather(rows)


def _paired_rows(scored: pl.DataFrame, matches: Matches, odds: Matches) -> pl.Series:
    """Each scored match's row in the odds: the same two players, at the same time, once."""
    names = _possible_players(odds, scored, matches.players)
    priced = odds.table.select(_FACTS).with_row_index("odds_row")
    for side in SIDES:
        key = f"{side}_key"
        priced = priced.join(names, left_on=key, right_on="odds_key").drop(key)
        priced = priced.rename({"key": key, "fits": f"{side}_fits"})

    def same(column: str) -> pl.Expr:
        return (pl.col(column) == pl.col(f"{column}_right")).fill_null(False)

    days = (pl.col("date_right") - pl.col("date")).dt.total_days()
    same_games = same("winner_games") & same("loser_games")
    names_fitting = pl.sum_horizontal("winner_fits", "loser_fits")
    # Sources differ now and then on a first name or on a score, but one must vouch for the other.
    same_stage = same("round") & same("outcome") & days.is_between(-1, 13)
    plausible = (same_games & (names_fitting > 0)) | (same_stage & (names_fitting == 2))
    pairs = (
        scored.select(_FACTS)
        .with_row_index("row")
        .join(priced, ["winner_key", "loser_key"])
        .filter(days.is_between(*_DAYS_LATER), plausible)
        .sort(names_fitting < 2, ~same_games, ~same("round"), (days - 2).abs(), "row", "odds_row")
    )
    rows: list[int | None] = [None] * scored.height
    taken = set()
    for row, odds_row in pairs.select("row", "odds_row").iter_rows():
        if rows[row] is None and odds_row not in taken:
            rows[row] = odds_row
            taken.add(odds_row)
    return pl.Series(rows, dtype=pl.UInt32)


def _possible_players(odds: Matches, scored: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """Everyone whom each `Surname I.` could mean, and whether the whole of it `fits`."""

    def persons(table: pl.DataFrame, players: pl.DataFrame) -> dict[int, Person]:
        name = pl.col("player").str.strip_suffix(" (" + pl.col("id") + ")")
        return people(table, players.select("key", name=name, id=None, source=0, mentions=1))

    short, full = persons(odds.table, odds.players), persons(scored, players)
    by_word = defaultdict(set)
    for key, person in full.items():
        for word in person.words:
            by_word[word].add(key)
    pairs = [
        (odds_key, key, key in fitting)
        for odds_key, fitting in namesakes(short, full).items()
        for key in set(fitting).union(*(by_word[word] for word in short[odds_key].words))
    ]
    schema = pl.Schema({"odds_key": pl.UInt32, "key": pl.UInt32, "fits": pl.Boolean})
    return pl.DataFrame(pairs, schema, orient="row")
