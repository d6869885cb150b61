"""The backtest's tables: how well each model called the winner, and netcord the score."""

import polars as pl

from netcord.forecast.backtest.metrics import (
    MEASURES,
    bootstrap_interval,
    calibration_slope,
    log_loss,
    resampling_blocks,
)

CHANCES = {
    "netcord": "p_winner",
    "elo": "p_elo",
    "melo": "p_melo",
    "rank": "p_rank",
    "rating": "p_rating",
    "odds": "p_odds",
}
"""Each model's column of forecasts."""


def compare_models(forecasts: pl.DataFrame, models: list[str], seed: int) -> pl.DataFrame:
    """A row a model, with its gap in log loss to the first."""
    columns = [CHANCES[model] for model in models]
    # Sorted by value, so that the resamples do not depend on the order of names.
    forecasts = forecasts.sort("date", pl.col(columns).round(9))
    losses = forecasts.select(log_loss(pl.col(columns))).to_numpy()
    gaps = losses - losses[:, :1]
    low, high = bootstrap_interval(gaps, resampling_blocks(forecasts["date"]), seed)
    slopes = [calibration_slope(forecasts[column].to_numpy()) for column in columns]
    compared = {"gap": gaps.mean(axis=0), "gap_low": low, "gap_high": high}
    return pl.concat(forecasts.select(_means(model)) for model in models).with_columns(
        pl.Series("slope", slopes, pl.Float64),
        *(pl.Series(name, [None, *values[1:]], pl.Float64) for name, values in compared.items()),
    )


def compare_by(column: str, forecasts: pl.DataFrame, models: list[str]) -> pl.DataFrame:
    each = pl.concat(forecasts.group_by(column).agg(_means(model)) for model in models)
    return each.sort(column, nulls_last=True, maintain_order=True)


def score_accuracy(forecasts: pl.DataFrame) -> pl.DataFrame | None:
    """A row each for set scores, total games and the margin; None if no score is regular."""
    regular = forecasts.drop_nulls("games")
    if regular.is_empty():
        return None
    # The winner's margin is always underrated, as the winner is chosen after the event.
    favourite = (pl.col("p_winner") - 0.5).sign()
    errors = {
        "set score": {"log_loss": log_loss(pl.col("p_set_score"))},
        "total games": {
            "crps": pl.col("games_crps"),
            "bias": pl.col("games_mean") - pl.col("games"),
        },
        "game margin": {
            "crps": pl.col("margin_crps"),
            "bias": favourite * (pl.col("margin_mean") - pl.col("margin")),
        },
    }
    rows = (
        regular.select(
            outcome=pl.lit(name), matches=pl.len(), **{key: e.mean() for key, e in each.items()}
        )
        for name, each in errors.items()
    )
    return pl.concat(rows, how="diagonal")


def _means(model: str) -> list[pl.Expr]:
    chance = pl.col(CHANCES[model])
    return [
        pl.lit(model).alias("model"),
        pl.len().alias("matches"),
        *(measure(chance).mean().alias(name) for name, measure in MEASURES.items()),
    ]
