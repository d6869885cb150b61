"""Tennis results into answers: who is best, who plays like whom, and who will win."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from netcord.clustering.season import cluster as cluster
    from netcord.clustering.two_mode import cluster_entries as cluster_entries
    from netcord.data.loading import check as check
    from netcord.data.loading import load as load
    from netcord.download.fetching import fetch as fetch
    from netcord.errors import NetcordError as NetcordError
    from netcord.forecast.backtest.backtesting import backtest as backtest
    from netcord.forecast.forecasting import draw as draw
    from netcord.forecast.forecasting import form as form
    from netcord.forecast.forecasting import predict as predict
    from netcord.forecast.forecasting import predict_fixtures as predict_fixtures
    from netcord.forecast.tuning import tune as tune
    from netcord.matches.table import Matches as Matches
    from netcord.rating.comparison import compare as compare
    from netcord.rating.season import rate as rate
    from netcord.reporting.report import report as report
    from netcord.simulation.tour import demo as demo
    from netcord.style.similarity import similar as similar
    from netcord.style.traits import styles as styles

# Names are imported on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "NetcordError": "errors",
    "Matches": "matches.table",
    "load": "data.loading",
    "check": "data.loading",
    "demo": "simulation.tour",
    "fetch": "download.fetching",
    "rate": "rating.season",
    "compare": "rating.comparison",
    "cluster": "clustering.season",
    "cluster_entries": "clustering.two_mode",
    "styles": "style.traits",
    "similar": "style.similarity",
    "form": "forecast.forecasting",
    "predict": "forecast.forecasting",
    "predict_fixtures": "forecast.forecasting",
    "draw": "forecast.forecasting",
    "backtest": "forecast.backtest.backtesting",
    "tune": "forecast.tuning",
    "Format": "tennis.formats",
    "list_matches": "records.listing",
    "forecaster": "forecast.forecasting",
    "player": "records.profile",
    "h2h": "records.meetings",
    "leaders": "records.leaders",
    "upsets": "records.upsets",
    "runs": "records.runs",
    "against_ranking": "records.official_ranking",
    "curves": "rating.careers",
    "cluster_seasons": "clustering.types",
    "standings": "organise.standings",
    "seed": "organise.seeding",
    "boxes": "organise.boxes",
    "pairings": "organise.pairings",
    "demo_club": "simulation.club",
    "page": "reporting.pages",
    "report": "reporting.report",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module 'netcord' has no attribute {name!r}")
    return getattr(import_module(f"netcord.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_HOMES})
