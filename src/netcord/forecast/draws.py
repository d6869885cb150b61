"""Moved. Kept until its importers follow."""

from netcord.forecast.forecasting import draw as draw
