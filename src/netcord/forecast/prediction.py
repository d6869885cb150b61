"""Moved. Kept until its importers follow."""

from netcord.forecast.forecasting import predict as predict
from netcord.forecast.forecasting import predict_fixtures as predict_fixtures
