"""Rows of `ROW_SCHEMA` as sentences, which show how a sheet was understood."""

from collections.abc import Mapping, Sequence
from typing import Any

import polars as pl

from netcord.data.players.names import folded
from netcord.data.rows import SEATS
from netcord.data.scores import lead, turned
from netcord.wording import day

_SAMPLES = 3
_ROWS_SEARCHED = 2000
_LONGEST_PART = 80


def sample_sentences(
    rows: pl.DataFrame, lines: Sequence[int] = (), aliases: Mapping[str, str] | None = None
) -> dict[int, str]:
    """A few matches by line: first any on `lines`, then the first that lack nothing."""
    is_uneven = pl.col("winner_partner_name").is_null() != pl.col("loser_partner_name").is_null()
    order = (~pl.col("line").is_in(lines), is_uneven, pl.col("score").is_null())
    shown = rows.head(_ROWS_SEARCHED).sort(order, maintain_order=True).head(_SAMPLES)
    if aliases:
        names = (pl.col(f"{seat}_name").cast(pl.String) for seat in SEATS)
        shown = shown.with_columns(
            folded(each).replace_strict(aliases, default=each) for each in names
        )
    return {row["line"]: _sentence(row) for row in shown.iter_rows(named=True)}


def _sentence(row: Mapping[str, Any]) -> str:
    first, second = (
        " / ".join(filter(None, (row[f"{side}_name"], row[f"{side}_partner_name"])))
        for side in ("winner", "loser")
    )
    score, verb = row["score"] or "", "beat"
    if row["flipped"]:
        score = turned(score)
    if row["undecided"] and lead(score) == -1:
        first, second, score = second, first, turned(score)
    elif row["undecided"] and lead(score) is None:
        verb = "played"
    parts = (first, verb, second, score, row["date"] and f"on {day(row['date'])}")
    return " ".join(part[:_LONGEST_PART] for part in parts if part)
