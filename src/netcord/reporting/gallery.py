"""The report's charts for any one result, as Altair charts for a notebook."""

from typing import TYPE_CHECKING

from netcord.clustering.result import Clustering
from netcord.errors import NetcordError
from netcord.forecast.backtesting import Backtest
from netcord.forecast.form import Form
from netcord.rating.season import Ratings
from netcord.reporting.charts import backtests, events, network, player_map, profiles, ratings
from netcord.reporting.charts.figure import Figure, Spec
from netcord.results import Result
from netcord.style.traits import Styles
from netcord.style.words import TRAITS

if TYPE_CHECKING:
    from altair import TopLevelMixin


def charts_of(result: Result) -> "dict[str, TopLevelMixin]":
    """A result's charts by name. Each says in its subtitle what data it shows."""
    figures = filter(None, _figures_of(result))
    return {figure.name: as_altair(figure.standalone(result.title)) for figure in figures}


def as_altair(spec: Spec) -> "TopLevelMixin":
    import altair

    # Checking every row against Vega-Lite's schema would take seconds.
    chart: TopLevelMixin = altair.Chart.from_dict(spec | {"data": {"values": []}})
    chart["data"] = spec["data"]
    return chart


def _figures_of(result: Result) -> list[Figure | None]:
    match result:
        case Ratings():
            return [ratings.leaders(result)]
        case Form():
            return [ratings.form_panels(result.history, result.table["player"])]
        case Styles():
            projection = player_map.project(result.players.select("player", *TRAITS))
            drawn = player_map.plain_map(projection) if projection else None
            return [drawn, events.court_speed(result)]
        case Clustering():
            return [
                _chosen_map(result),
                events.calendar(result),
                network.entry_matrix(result),
                network.densities(result),
                *profiles.profiles(result),
            ]
        case Backtest():
            return [backtests.log_losses(result), backtests.calibration(result)]
    raise NetcordError(
        "This result has no charts. Those of rate, form, styles, cluster, backtest and report do."
    )


def _chosen_map(clustering: Clustering) -> Figure | None:
    fit = clustering.summary["players"].get("fuzzy_pam")
    projection = player_map.project(clustering.player_attributes)
    if not fit or projection is None or clustering.solutions is None:
        return None
    solution = clustering.solutions.filter(side="player", clusters=fit["clusters"])
    basis = clustering.summary["settings"].get("attributes")
    return player_map.cluster_map("player-map", basis, projection, solution)
