"""Moved. Kept until its importers follow."""

from netcord.forecast.current_form import Form as Form
from netcord.forecast.forecasting import form as form
