"""The rounds and rules that a club file states. For a sheet they are guessed, or typed."""

import polars as pl

STATED_ROUNDS = pl.Schema(
    {"file": pl.String, "line": pl.UInt32, "competition": pl.Int64}
    | {"round_order": pl.Int64, "points": pl.String, "tiebreaks": pl.String}
    | {"promote": pl.Int64, "size": pl.Int64}
)
"""A row for each result: its round, that round's rules for a table, and its competition's rules
for the next boxes. A rule that its kind of competition does not have is null."""


def stated_for(table: pl.DataFrame, stated: pl.DataFrame) -> pl.DataFrame:
    """The row of `stated` for each row of matches. It is empty for a match from a sheet."""
    places = table.select(pl.col("file").cast(pl.String), "line")
    return places.join(stated, ["file", "line"], "left", maintain_order="left")


def in_stated_rounds(table: pl.DataFrame, stated: pl.DataFrame) -> pl.DataFrame:
    """Rows from `with_editions`, in their stated rounds if all come from one club file."""
    if stated.is_empty():
        return table
    own = stated_for(table, stated)
    if own["competition"].has_nulls() or own["file"].n_unique() > 1:
        return table
    table = table.with_columns(
        league=own["competition"].rank("dense"),
        edition=own["round_order"].rank("dense"),
        doubt=pl.lit(None, pl.Date),
    )
    # A result that was entered late does not make its round the latest.
    ends = table.group_by("league", "edition").agg(pl.max("moment")).sort("edition")
    ends = ends.select("edition", end=pl.col("moment").cum_min(reverse=True).over("league"))
    table = table.join(ends, "edition", maintain_order="left")
    return table.with_columns(moment=pl.min_horizontal("moment", "end")).drop("end")
