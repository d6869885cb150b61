"""Players' skills through time: forecasts of past matches, and the state on a day."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from netcord.data.matches import Matches
from netcord.forecast.parameters import Parameters

NEWCOMER = -1
"""The key of a player of whom nothing is known."""
QUALIFIER = -2
"""The key of an unnamed qualifier: a typical one for the data."""


def walk_forward(matches: Matches, parameters: Parameters) -> NDArray[np.float64]:
    """For each row of `matches.table`, the chance that its winner had beforehand."""
    raise NotImplementedError


def skills_at(matches: Matches, parameters: Parameters, as_of: date | None = None) -> "Skills":
    """Skills after every match dated up to `as_of` (default: the last), carried to that day."""
    raise NotImplementedError


@dataclass(frozen=True, eq=False)
class Skills:
    """What is known of every player on one day. Keys broadcast as NumPy arrays do."""

    as_of: date | None

    def win_probability(
        self, a: ArrayLike, b: ArrayLike, surface: str | None = None, best_of: int = 3
    ) -> NDArray[np.float64]:
        """The chance that `a` beats `b`, in the broadcast shape of the keys."""
        raise NotImplementedError

    def reasons(
        self, a: ArrayLike, b: ArrayLike, surface: str | None = None, best_of: int = 3
    ) -> pl.DataFrame:
        """A row a pair: `level`, `surface`, `form` and `layoff`, which add up to the logit."""
        raise NotImplementedError

    def ratings(self, surface: str | None = None) -> pl.DataFrame:
        """Everyone who has played, by key: `key`, `rating`, `sd`, `last_played`, `matches`."""
        raise NotImplementedError

    def history(self, surface: str | None = None) -> pl.DataFrame:
        """Both players after each match, in playing order: `key`, `date`, `rating`, `sd`."""
        raise NotImplementedError
