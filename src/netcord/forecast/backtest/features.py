"""Past forecasts, and the skills behind them, as input for the user's own model."""

import polars as pl

from netcord.forecast.models.base import REASONS
from netcord.matches.schema import SIDES

_SKILLS = ("skill", *(f"skill_{part}" for part in REASONS), "skill_sd")
PREDICTION_COLUMNS = (
    *("event_id", "round", "winner_id", "loser_id", "p_winner"),
    *("date", "winner", "loser", "games_mean"),
    *(f"{side}_{name}" for side in SIDES for name in _SKILLS),
)


def without_the_result(forecasts: pl.DataFrame) -> pl.DataFrame:
    """The predictions with the sides in alphabetical order. Only `a_won` says who won.

    The rows are sorted again, since a day's matches otherwise stand in their winners' order.
    """
    a_won = pl.col("winner") < pl.col("loser")

    def of(first: bool, suffix: str) -> pl.Expr:
        return pl.when(a_won == first).then(f"winner{suffix}").otherwise(f"loser{suffix}")

    return forecasts.select(
        *("event_id", "round", "date", "surface"),
        player_a=of(True, ""),
        player_b=of(False, ""),
        p_a=pl.when(a_won).then("p_winner").otherwise(1 - pl.col("p_winner")),
        games_mean="games_mean",
        **{f"{s}_{name}": of(s == "a", f"_{name}") for s in "ab" for name in ("id", *_SKILLS)},
        a_won=a_won,
    ).sort("date", "round", "player_a", "player_b", pl.col("event_id").cast(pl.String))
