"""Bookmakers' odds for scored matches. They are a yardstick, and never an input to a forecast."""

import re
from collections import defaultdict
from collections.abc import Iterable
from itertools import pairwise

import polars as pl

from netcord.data.loading import load
from netcord.data.matches import Matches
from netcord.data.names import name_words
from netcord.data.schema import SIDES
from netcord.errors import NetcordError
from netcord.output import PathLike

Odds = Matches | PathLike | Iterable[PathLike]
# Days from a match's date in the results, often its event's Monday, to the day it was played.
_DAYS_LATER = (-3, 20)
_FACTS = ("date", "round", "outcome", "winner_games", "loser_games", "winner_key", "loser_key")
_SHORT_NAME = re.compile(r"(?P<surname>.+?)\s+(?P<initial>[^\W\d]+)(?:-\w+)*(?:\..*)?")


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
    playing = pl.concat(scored[f"{side}_key"] for side in SIDES).implode()
    names = _possible_players(odds.players, matches.players.filter(pl.col("key").is_in(playing)))
    priced = odds.table.select(_FACTS).with_row_index("odds_row")
    for side in SIDES:
        key = f"{side}_key"
        priced = priced.join(names, left_on=key, right_on="odds_key").drop(key).rename({"key": key})

    def same(column: str) -> pl.Expr:
        return (pl.col(column) == pl.col(f"{column}_right")).fill_null(False)

    days = (pl.col("date_right") - pl.col("date")).dt.total_days()
    same_games = same("winner_games") & same("loser_games")
    # Sources now and then differ on a score. The round and a tighter week must then vouch for it.
    plausible = same_games | (same("round") & same("outcome") & days.is_between(-1, 13))
    pairs = (
        scored.select(_FACTS)
        .with_row_index("row")
        .join(priced, ["winner_key", "loser_key"])
        .filter(days.is_between(*_DAYS_LATER), plausible)
        .sort(~same_games, ~same("round"), (days - 2).abs(), "row", "odds_row")
    )
    rows: list[int | None] = [None] * scored.height
    taken = set()
    for row, odds_row in pairs.select("row", "odds_row").iter_rows():
        if rows[row] is None and odds_row not in taken:
            rows[row] = odds_row
            taken.add(odds_row)
    return pl.Series(rows, dtype=pl.UInt32)


def _possible_players(abbreviated: pl.DataFrame, players: pl.DataFrame) -> pl.DataFrame:
    """Everyone whom each `Surname I.` could mean. Opponent, date and score settle which."""
    by_word = defaultdict(list)
    for key, name in players.select("key", "player").iter_rows():
        words = name_words(name)
        for word in {*words, *map("".join, pairwise(words))}:
            by_word[word].append((key, [other for other in words if other != word] or [word]))
    pairs = set()
    for odds_key, name in abbreviated.select("key", "player").iter_rows():
        short = _SHORT_NAME.fullmatch(name)
        surname = name_words(short["surname"] if short else name)
        initial = "".join(name_words(short["initial"])) if short else ""
        for word in {*surname, "".join(surname)}:
            pairs |= {
                (odds_key, key)
                for key, others in by_word.get(word, ())
                if any(other.startswith(initial) for other in others)
            }
    return pl.DataFrame(sorted(pairs), {"odds_key": pl.UInt32, "key": pl.UInt32}, orient="row")
