"""Tennis results into answers: who is best, who plays like whom, and who will win."""

from importlib import import_module
from typing import Any

# Names are imported on first use, so that a command pays only for the libraries it needs.
_HOMES = {
    "NetcordError": "errors",
    "Matches": "data.matches",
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
    "form": "forecast.form",
    "predict": "forecast.prediction",
    "predict_fixtures": "forecast.prediction",
    "draw": "forecast.draws",
    "backtest": "forecast.backtesting",
    "tune": "forecast.tuning",
    "report": "reporting.page",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'netcord' has no attribute {name!r}")
    return getattr(import_module(f"netcord.{_HOMES[name]}"), name)
