"""Stretches of a career: up to the match that brought a count to some number, and runs."""

from collections.abc import Sequence

import polars as pl

from netcord.statistics.statistic import Statistic
from netcord.statistics.terms import FOR_A_TITLE, PLAYED

RUN_COLUMNS = ("date", "round", "event_key", "level")


def up_to(
    rows: pl.DataFrame, statistic: Statistic, keys: Sequence[str], number: int | None
) -> pl.DataFrame:
    """Each group's appearances in playing order, until its count reached `number`.

    With no number, until the count last rose. Groups that never got so far are left out.
    """
    amount = statistic.above[0].cast(pl.Int64).fill_null(0)
    rows = rows.sort("match", maintain_order=True).with_columns(
        before=amount.cum_sum().over(keys) - amount, total=amount.sum().over(keys)
    )
    goal = pl.col("total") if number is None else number
    return rows.filter(pl.col("before") < goal, pl.col("total") >= goal)


def with_runs(rows: pl.DataFrame, statistic: Statistic, keys: Sequence[str]) -> pl.DataFrame:
    """Appearances in playing order, with `in_run` and the number of each `stretch` of it.

    A run is of matches that each add to the count or, for titles and the like, of events.
    """
    adds = (statistic.above[0].cast(pl.Int64) > 0).fill_null(False)
    if statistic.level:
        rows = rows.filter(level=statistic.level)
    if statistic.of == "event":
        rows, in_run = rows.filter(FOR_A_TITLE), adds.any().over(*keys, "event_key")
    else:
        # Matches of one date and round are in no known order, so a run takes all of them or none.
        rows, in_run = rows.filter(PLAYED), adds.all().over(*{*keys, "date", "round"})
    return (
        rows.drop_nulls("date")
        .sort("match", maintain_order=True)
        .with_columns(in_run=in_run)
        .with_columns(stretch=pl.col("in_run").rle_id().over(keys))
    )


def longest_runs(rows: pl.DataFrame, statistic: Statistic, keys: Sequence[str]) -> pl.DataFrame:
    """The appearances in each group's longest run, or the first of its equals, with its length."""
    unit = pl.col("event_key" if statistic.of == "event" else "match")
    runs = with_runs(rows, statistic, keys).filter("in_run")
    runs = runs.with_columns(run=unit.n_unique().over(*keys, "stretch").cast(pl.Int64))
    return runs.filter(
        pl.col("stretch") == pl.col("stretch").get(pl.col("run").arg_max()).over(keys)
    )
