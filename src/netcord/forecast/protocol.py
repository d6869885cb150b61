"""Which forecasts count when models are compared."""

import polars as pl

_SCORED_LEVELS = ("slam", "masters", "finals", "tour", "olympics")

SCORED = (pl.col("outcome") == "completed") & (
    (pl.col("level").is_in(_SCORED_LEVELS) & ~pl.col("qualifying")) | (pl.col("level") == "club")
)
"""Completed main-draw matches of individual tour events; for a club, all completed matches."""
