"""Moved. Kept until its importers follow."""

from netcord.forecast.backtest.backtesting import backtest as backtest
