"""The chance of each set score, given the chance of winning the match."""

from math import comb

import numpy as np
from numpy.typing import NDArray
from scipy.special import expit

DAY_SPREAD = {"atp": {3: 1.02, 5: 0.96}, "wta": {3: 1.29, 5: 1.29}, "club": {3: 1.0, 5: 1.0}}
"""How far the logit of winning a set varies from match to match: a standard deviation, by tour
and by the most sets that can be played."""
_NODES, _WEIGHTS = np.polynomial.hermite_e.hermegauss(21)


def score_names(best_of: int) -> list[tuple[int, int]]:
    """Sets won and lost, from the clearest win to the clearest defeat."""
    need = best_of // 2 + 1
    return [(need, lost) for lost in range(need)] + [(won, need) for won in reversed(range(need))]


def score_chances(win: NDArray[np.float64], best_of: int, spread: float) -> NDArray[np.float64]:
    """A row for each chance of winning, and a column for each of `score_names(best_of)`.

    Sets are independent only given the day's form, which is unknown. That makes straight sets as
    common as they really are. The mean set logit is whichever gives the match chance.
    """
    need = best_of // 2 + 1
    # Solving for the outsider keeps precision when the favourite's chance is nearly 1.
    outsider = np.minimum(win, 1 - win)
    low, high = np.full(len(win), -30.0), np.zeros(len(win))
    for _ in range(48):
        middle = (low + high) / 2
        short = _winning_scores(middle, need, spread).sum(axis=1) < outsider
        low, high = np.where(short, middle, low), np.where(short, high, middle)
    mean = np.where(win > 0.5, -low, low)
    wins, defeats = _winning_scores(mean, need, spread), _winning_scores(-mean, need, spread)
    return np.hstack([wins, defeats[:, ::-1]])


def _winning_scores(mean: NDArray[np.float64], need: int, spread: float) -> NDArray[np.float64]:
    """The chances of winning with 0, 1, ... sets lost."""
    one_set = expit(mean[:, None] + spread * _NODES)
    ways = [comb(need - 1 + lost, lost) * (1 - one_set) ** lost for lost in range(need)]
    return np.column_stack([(one_set**need * way) @ _WEIGHTS / _WEIGHTS.sum() for way in ways])
