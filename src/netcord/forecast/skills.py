"""Moved. Kept until its importers follow."""

from netcord.forecast.fitting import Fit
from netcord.forecast.models import choice
from netcord.forecast.models.base import Floats
from netcord.forecast.models.base import Skills as Skills
from netcord.forecast.models.parameters import Parameters
from netcord.matches.table import Matches


def skills_at(matches: Matches, parameters: Parameters) -> Skills:
    return Fit(matches, parameters=parameters).skills


def walk_forward(matches: Matches, parameters: Parameters) -> Floats:
    return choice.walk_forward(matches, parameters)["p_winner"].to_numpy()
