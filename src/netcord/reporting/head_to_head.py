"""Every forecast that the page can show, worked out beforehand and packed as text."""

from dataclasses import dataclass

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcord.forecast.models.base import Skills

_MOST_PLAYERS = 300
# One stray event on carpet does not make it a surface of the tour.
_LEAST_SHARE = 0.02
_FIRST_DIGIT, _BASE = ord("A"), 32


@dataclass(frozen=True)
class Forecasts:
    players: int
    """The page's first so many players can be chosen."""
    surfaces: list[str]
    """The period's usual surfaces, after "any"."""
    formats: list[int]
    chances: dict[str, str]
    """By "surface best_of": the packed chance that a beats b, for a > b, row by row."""


def pairwise_forecasts(skills: Skills, keys: pl.Series, matches: pl.DataFrame) -> Forecasts:
    """Forecasts among the first of `keys`, on the surfaces and in the formats of `matches`."""
    chosen = keys.head(_MOST_PLAYERS).to_numpy()
    a, b = (chosen[side] for side in np.tril_indices(len(chosen), -1))
    shares = matches["surface"].drop_nulls().value_counts(normalize=True)
    surfaces = [None, *shares.filter(pl.col("proportion") >= _LEAST_SHARE)["surface"].sort()]
    formats = [1, 3, 5] if (matches["best_of"] == 1).any() else [3, 5]
    chances = {
        f"{surface or 'any'} {best_of}": pack(skills.win_probability(a, b, surface, best_of))
        for surface in surfaces
        for best_of in formats
    }
    return Forecasts(len(chosen), [surface or "any" for surface in surfaces], formats, chances)


def pack(chances: NDArray[np.float64]) -> str:
    """Thousandths, as two characters each. 0 is under 0.1% and 1000 is over 99.9%."""
    codes = np.select([chances < 0.001, chances > 0.999], [0, 1000], np.rint(chances * 1000))
    digits = np.column_stack(np.divmod(codes, _BASE)) + _FIRST_DIGIT
    return str(digits.astype(np.uint8).tobytes(), "ascii")
