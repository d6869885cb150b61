"""Telling events apart, where one id may cover two and two spellings of an id only one."""

import polars as pl

from netcord.data.audit import Ledger
from netcord.data.frames import per_distinct

_LONGEST_PAUSE_DAYS = 28
_FACTS = ("source", "event_id", "event", "qualifying", "season", "date")


def identify_events(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Add `event_key`, which numbers events in an order that depends on the matches alone."""
    rows = per_distinct(rows, _FACTS, _numbered)
    ledger.repair(rows, pl.col("shares_id"), "two events under one id: kept apart", pl.col("event"))
    return rows


def _numbered(facts: pl.DataFrame) -> pl.DataFrame:
    name, date = pl.col("name"), pl.col("date")
    has_ids = pl.col("source").is_in(["Sackmann", "TennisMyLife"])
    # Sources may name an event differently, as may its qualifying; one draw has one name.
    two_names = (name.n_unique().over("id", "source", "qualifying") > 1).any().over("id")
    pause = (date.diff().dt.total_days() > _LONGEST_PAUSE_DAYS).fill_null(False) & has_ids
    return (
        facts.with_row_index("at")
        .with_columns(
            # Sackmann has 2023-0352 where TennisMyLife has 2023-352.
            id=pl.col("event_id").cast(pl.String).str.replace(r"^(\d{4})-0+", "$1-"),
            name=pl.col("event").cast(pl.String).str.to_lowercase(),
        )
        .with_columns(name=pl.when(two_names).then(name).otherwise(pl.lit("")))
        .sort("season", "id", "name", "date")
        .with_columns(
            event_key=(pl.struct("season", "id", "name").is_first_distinct() | pause)
            .cum_sum()
            .cast(pl.UInt32)
        )
        .with_columns(shares_id=has_ids & (pl.col("event_key").n_unique().over("id") > 1))
        .sort("at")
        .select("event_key", "shares_id")
    )
