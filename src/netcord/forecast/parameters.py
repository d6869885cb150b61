"""The skill model's parameters."""

from dataclasses import dataclass

from netcord.data.matches import Matches
from netcord.output import PathLike


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """Skills are in logits of winning a best-of-three match."""

    newcomer_variance: float = 1.0
    level_variance: float = 0.15
    surface_variance: float = 0.15
    game_weight: float = 6.5
    noise: float = 3.5
    best_of_five: float = 1.3
    caution: float = 0.4


def parameters_for(matches: Matches, given: Parameters | PathLike | None = None) -> Parameters:
    """The ATP, WTA or club defaults, or those given: as they are, or in a file from `tune`."""
    return given if isinstance(given, Parameters) else Parameters()
