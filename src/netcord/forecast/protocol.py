"""Which forecasts count when models are compared."""

import polars as pl

_SCORED_LEVELS = ("slam", "masters", "finals", "tour", "olympics")

FINISHED = pl.col("outcome").is_in(["completed", "unknown"])
"""Not marked as retired, defaulted, walked over or unfinished. The score may be missing."""

SCORED = FINISHED & (
    (pl.col("level").is_in(_SCORED_LEVELS) & ~pl.col("qualifying")) | (pl.col("level") == "club")
)
"""Finished main-draw matches of individual tour events; for a club, all finished matches."""
