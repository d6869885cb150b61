"""How good the forecasts would have been, beside the usual yardsticks."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from netcord.charting.figure import Figure
from netcord.errors import NetcordError
from netcord.forecast.arguments import files_among
from netcord.forecast.backtest import charts
from netcord.forecast.backtest.baselines import melo_forecasts, rank_forecasts
from netcord.forecast.backtest.elo import elo_forecasts
from netcord.forecast.backtest.metrics import (
    MEASURES,
    bootstrap_interval,
    calibration_slope,
    calibration_table,
    log_loss,
)
from netcord.forecast.backtest.odds import Odds, market_chances, read_odds
from netcord.forecast.models.choice import parameters_for, walk_forward
from netcord.forecast.models.parameters import Parameters
from netcord.forecast.protocol import SCORED
from netcord.matches.seasons import Seasons, as_seasons, name_seasons
from netcord.matches.table import Matches
from netcord.output import PathLike
from netcord.results import Result

_MODEL = "netcord"
_COLUMNS = {
    _MODEL: "p_winner",
    "elo": "p_elo",
    "melo": "p_melo",
    "rank": "p_rank",
    "odds": "p_odds",
}
_DEFAULT_SEASONS = 5
_FEWEST_WEEKS = 20


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Backtest(Result):
    table: pl.DataFrame
    """A row a model: model, matches, log_loss, brier, accuracy, slope; and gap, its log loss less
    netcord's, with gap_low and gap_high (95%)."""
    by_season: pl.DataFrame
    """season, model, matches, log_loss, brier, accuracy."""
    by_surface: pl.DataFrame
    calibration: pl.DataFrame
    """netcord's favourites by band of chance: low, high, matches, forecast, won."""
    against_odds: pl.DataFrame | None
    """As `table`, with the bookmaker, on the matches that have odds."""
    forecasts: pl.DataFrame
    """Every scored match, with the chance that each model gave its winner."""

    @property
    def predictions(self) -> pl.DataFrame:
        """netcord's forecast of every scored match, with ids as in the source."""
        return self.forecasts.select("event_id", "round", "winner_id", "loser_id", "p_winner")

    def figures(self) -> list[Figure | None]:
        return [
            charts.log_losses(self.table),
            charts.calibration(self.calibration),
        ]


def backtest(
    matches: Matches,
    *,
    seasons: Seasons | None = None,
    odds: Odds | None = None,
    parameters: Parameters | PathLike | None = None,
    seed: int = 0,
) -> Backtest:
    """Forecast each match of some seasons from earlier matches alone, and score the forecasts.

    By default the last five seasons are scored, but not the data's first. `odds` are
    tennis-data.co.uk workbooks; matches that carry their own odds need none.
    """
    if seed < 0:
        raise NetcordError("The seed must be 0 or more.")
    years = _chosen_seasons(matches, seasons)
    priced = None if odds is None else read_odds(odds, matches.tour)
    chosen = parameters_for(matches, parameters)
    forecasts = _forecast_all(matches, years, chosen)
    forecasts = forecasts.with_columns(p_odds=market_chances(forecasts, matches, priced))
    with_odds = forecasts.drop_nulls("p_odds")
    if priced is not None and with_odds.is_empty():
        raise NetcordError(
            "No scored match is in the odds files. Are they for this tour and these seasons?"
        )
    notes = list(priced.audit.notices()) if priced is not None else []
    tuned = chosen.seasons_of(matches.label)
    if seen := [year for year in years if year in tuned]:
        notes.append(
            f"The parameters were tuned on {name_seasons(seen)}, which flatters netcord there. "
            "Only later seasons are a fair test."
        )
    if with_odds.height:
        joined = f"{with_odds.height:,} of {forecasts.height:,} scored matches"
        notes.append(f"Found odds for {joined} ({with_odds.height / forecasts.height:.1%}).")

    models = [name for name, column in _COLUMNS.items() if column in forecasts and name != "odds"]
    return Backtest(
        title=f"Backtest: {matches.label}, {name_seasons(years)}, {forecasts.height:,} matches",
        notes=tuple(notes),
        inputs=(*matches.inputs, *(priced.inputs if priced else ()), *files_among(parameters)),
        table=_scores(forecasts, models, seed),
        by_season=_scores_by("season", forecasts, models),
        by_surface=_scores_by("surface", forecasts, models),
        calibration=calibration_table(forecasts["p_winner"]),
        against_odds=_scores(with_odds, [*models, "odds"], seed) if with_odds.height else None,
        forecasts=forecasts.select(
            *("season", "date", "event_id", "event", "surface", "round", "winner_id", "loser_id"),
            pl.selectors.starts_with("p_"),
        ),
    )


def _chosen_seasons(matches: Matches, seasons: Seasons | None) -> list[int]:
    scored = matches.table.filter(SCORED)
    if scored.is_empty():
        raise NetcordError("There is nothing to score: no completed tour-level or club match.")
    present: list[int] = scored.drop_nulls(["date", "season"])["season"].unique().sort().to_list()
    if not present:
        raise NetcordError("A backtest needs dates, to know which matches came first.")
    if seasons is not None:
        years = as_seasons(seasons)
        if missing := sorted(set(years) - set(present)):
            raise NetcordError(
                f"No matches to score in {name_seasons(missing)}: "
                f"the data have {name_seasons(present)}."
            )
        return years
    last = [year for year in present if year > present[-1] - _DEFAULT_SEASONS]
    # A season with none before it shows how a model starts, not how it forecasts.
    return [year for year in last if year - 1 in present] or last


def _forecast_all(matches: Matches, years: list[int], parameters: Parameters) -> pl.DataFrame:
    """The scored matches of those years, with a column for each model."""
    table = matches.table.with_columns(
        p_winner=walk_forward(matches, parameters)["p_winner"], p_elo=elo_forecasts(matches)
    )
    # The season before the first is forecast too, for the baselines to fit their slopes to.
    needed = pl.col("season").is_in([years[0] - 1, *years]) & pl.col("date").is_not_null()
    scored = table.filter(SCORED, needed)
    scored = scored.with_columns(p_melo=melo_forecasts(matches, scored))
    if scored["winner_rank"].count():
        scored = scored.with_columns(p_rank=rank_forecasts(scored))
    return scored.filter(pl.col("season").is_in(years))


def _means(model: str) -> list[pl.Expr]:
    chance = pl.col(_COLUMNS[model])
    return [
        pl.lit(model).alias("model"),
        pl.len().alias("matches"),
        *(measure(chance).mean().alias(name) for name, measure in MEASURES.items()),
    ]


def _scores(forecasts: pl.DataFrame, models: list[str], seed: int) -> pl.DataFrame:
    columns = [_COLUMNS[model] for model in models]
    losses = forecasts.select(log_loss(pl.col(columns))).to_numpy()
    gaps = losses - losses[:, :1]
    # Matches of one week share players and conditions, so they are resampled together.
    weeks = forecasts["date"].dt.truncate("1w").to_physical()
    blocks = weeks.to_numpy() if weeks.n_unique() >= _FEWEST_WEEKS else np.arange(len(weeks))
    low, high = bootstrap_interval(gaps, blocks, seed)
    slopes = [calibration_slope(forecasts[column].to_numpy()) for column in columns]
    return (
        pl.concat(forecasts.select(_means(model)) for model in models)
        .with_columns(
            slope=pl.Series(slopes, dtype=pl.Float64),
            gap=gaps.mean(axis=0),
            gap_low=low,
            gap_high=high,
        )
        .with_columns(pl.when(pl.col("model") != _MODEL).then(pl.selectors.starts_with("gap")))
    )


def _scores_by(column: str, forecasts: pl.DataFrame, models: list[str]) -> pl.DataFrame:
    each = pl.concat(forecasts.group_by(column).agg(_means(model)) for model in models)
    return each.sort(column, nulls_last=True, maintain_order=True)
