"""Counting each match once within a source."""

import polars as pl

from netcord.data.ledger import Ledger

_PAIR = ("source", pl.col("^(winner|loser)(_partner)?_key$"))
_KEPT_FIRST = (
    pl.col("outcome") == "unknown",
    pl.col("outcome") == "unfinished",
    pl.col("winner_serve_points").is_null(),
    pl.col("winner_rank").is_null(),
    pl.col("surface").is_null(),
    pl.col("winner_odds").is_null(),
    "date",
    "event_key",
    "outcome",
    "score_key",
    "score",
    "surface",
    "winner_serve_points",
    "winner_rank",
    "winner_odds",
    "file",
    "line",
)


def repeats(rows: pl.DataFrame, ledger: Ledger) -> pl.Series:
    """The `row` of each match that repeats another of its source. The fullest is the one kept."""
    # Only those who meet twice in a round of a season need a closer look.
    meeting = pl.col("winner_key").cast(pl.UInt64) * 2**32 + pl.col("loser_key")
    when = pl.col("season").cast(pl.UInt64) * 2**8
    when = when.fill_null(0) + pl.col("round").to_physical().fill_null(255)
    twice = rows.select((meeting.hash() ^ when).is_duplicated()).to_series()
    left = suspects = rows[twice.arg_true()].sort(_KEPT_FIRST, nulls_last=True)
    if left.is_empty():
        return left["row"]

    # A knock-out round is played once; in a group or a league, two players may meet again.
    may_meet_again = pl.col("round").is_null() | (pl.col("round") == "RR") | _is_sheet()
    day = pl.when(_is_sheet()).then("date")
    occasion = (day, "occasion", pl.when(may_meet_again).then("score_key"))
    left = _drop(left, pl.struct(*_PAIR, "event_key", "round", "stage", *occasion), ledger)

    # A file of events in play may give one another name and other dates than the season's file.
    left = _drop(left, pl.struct(*_PAIR, "event_id", "round", "stage", *occasion), ledger)

    same_day = pl.struct(*_PAIR, "date", "round", "stage", "occasion", "score_key")
    left = left.with_columns(original=pl.col("event_key").first().over(same_day))
    # The legs of a satellite share a date, so one like result there may be a real rematch.
    lone = (pl.len().over("event_key", "original") == 1) & (pl.col("level") == "itf")
    apart = pl.when(lone | pl.col("date").is_null()).then("row").alias("apart")
    left = left.with_columns(apart)
    left = _drop(left, pl.struct(same_day, "apart"), ledger, "repeat under another event")
    return suspects.join(left, on="row", how="anti")["row"]


def _is_sheet() -> pl.Expr:
    return pl.col("source") == "sheet"


def _drop(
    rows: pl.DataFrame, identity: pl.Expr, ledger: Ledger, reason: str = "repeated match"
) -> pl.DataFrame:
    rows = rows.with_columns(identity=identity).with_columns(
        kept_file=pl.col("file").first().over("identity"),
        kept_line=pl.col("line").first().over("identity"),
    )
    kept = pl.format("same as {}, line {}", "kept_file", "kept_line")
    return ledger.leave_out(rows, ~pl.col("identity").is_first_distinct(), reason, kept)
