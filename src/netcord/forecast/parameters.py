"""Moved. Kept until its importers follow."""

from netcord.forecast.models.choice import parameters_for as parameters_for
from netcord.forecast.models.parameters import Parameters as Parameters
