"""Which matches a model learns from, and which count when models are compared."""

import polars as pl

from netcord.tennis.levels import INDIVIDUAL_TOUR

FINISHED = pl.col("outcome").is_in(["completed", "unknown"])
"""Not marked as retired, defaulted, walked over, unfinished or drawn. The score may be missing."""

INFORMATIVE = FINISHED | (pl.col("winner_games") + pl.col("loser_games") > 0).fill_null(False)
"""Matches that say something of skill: not walkovers, nor those given up before a game."""

MAIN_DRAW = (pl.col("level").is_in(INDIVIDUAL_TOUR) & ~pl.col("qualifying")) | (
    pl.col("level") == "club"
)
"""Main-draw matches of individual tour events; for a club, all matches."""

SCORED = FINISHED & MAIN_DRAW
