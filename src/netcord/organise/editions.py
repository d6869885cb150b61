"""Telling a league's rounds apart when its sheet names only the divisions."""

from datetime import date
from itertools import pairwise

import polars as pl

from netcord.matches.table import Matches

# Fewer would be a substitute, or a slip of the pen.
_MATCHES_OF_A_MEMBER, _MOVERS = 2, 2


def edition_numbers(matches: Matches) -> pl.Series:
    """For each match, a number that it shares with the same round of the same league.

    That is its event, cut in two wherever members change division. Where each division is an event
    of its own, the divisions are cut together.
    """
    table = matches.table
    unnamed = pl.col("event").cast(pl.String) == pl.col("division").cast(pl.String)
    league = pl.when(unnamed).then(-1).otherwise(pl.col("event_key").cast(pl.Int64))
    leagues = table.select(league=league)["league"]
    entries = matches.appearances("date", "division", "team").drop_nulls(["date", "division"])
    entries = entries.filter(pl.col("team").is_null())
    parts = pl.zeros(table.height, pl.Int64, eager=True)
    for (own_league,), own in entries.with_columns(league=leagues[entries["match"]]).group_by(
        "league"
    ):
        for first_day in _first_days(own):
            parts += ((leagues == own_league) & (table["date"] >= first_day)).fill_null(False)
    return pl.DataFrame([leagues, parts]).to_struct().rank("dense").alias("edition")


def _first_days(entries: pl.DataFrame) -> list[date]:
    """The first day of each round but the first: the end of the longest pause as members move."""
    spells = (
        entries.sort("key", "date", pl.col("division").cast(pl.String))
        .group_by(
            "key", "division", spell=pl.struct("key", "division").rle_id(), maintain_order=True
        )
        .agg(pl.len(), first=pl.min("date"), last=pl.max("date"))
        .filter(pl.col("len") >= _MATCHES_OF_A_MEMBER)
    )
    moves = (
        spells.with_columns(pl.col("last", "division").shift().over("key").name.prefix("old_"))
        .filter(pl.col("division") != pl.col("old_division"), pl.col("old_last") < pl.col("first"))
        .select("old_last", "first")
    )
    days, found = entries["date"].unique().sort(), []
    while moves.height:
        latest = moves["first"].min()
        together = moves.filter(pl.col("old_last") < latest)
        if together.height >= _MOVERS:
            between = days.filter(days.is_between(together["old_last"].max(), latest))
            found.append(max(pairwise(between), key=lambda pause: pause[1] - pause[0])[1])
        moves = moves.filter(pl.col("old_last") >= latest)
    return found
