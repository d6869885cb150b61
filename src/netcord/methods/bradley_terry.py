"""The Bradley–Terry model, P(i beats j) = rᵢ / (rᵢ + rⱼ), fitted by sparse Newton steps."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from netcord.errors import ConvergenceError
from netcord.methods.graphs import Floats, Indices, Laplacian, reachable

_SCALING_STEPS = 4
_LONGEST_STEP = 2.0
_SAFE_STEP = 0.25  # Within this the curvature barely changes, so a Newton step always gains.


@dataclass(frozen=True)
class Contests:
    """Meetings among `size` items, with the trials that `first` won and lost against `second`."""

    first: Indices
    second: Indices
    won: Floats
    lost: Floats
    size: int

    def totals(self, for_first: Floats, for_second: Floats) -> Floats:
        """Each item's sum over its meetings of the value for its side."""
        as_first: Floats = np.bincount(self.first, for_first, self.size).astype(float, copy=False)
        as_first += np.bincount(self.second, for_second, self.size)
        return as_first

    def gaps(self, log_ratings: Floats) -> Floats:
        """The first side's lead in each meeting."""
        return log_ratings[self.first] - log_ratings[self.second]

    def design(self) -> sparse.csr_array:
        """The matrix that turns log ratings into `gaps`."""
        ends = np.column_stack([self.first, self.second])
        return sparse.csr_array(
            (np.tile([1.0, -1.0], len(ends)), ends.ravel(), np.arange(0, ends.size + 1, 2)),
            (len(ends), self.size),
        )

    def laplacian(self, weights: Floats) -> Laplacian:
        """Dᵀ diag(weights) D, where D is the design."""
        return Laplacian(self.first, self.second, weights, self.size)

    def renumbered(self, place: Indices) -> "Contests":
        return replace(self, first=place[self.first], second=place[self.second])

    def chances(self, log_ratings: Floats) -> Floats:
        """P(first wins a trial) in each meeting."""
        ratings = np.exp(log_ratings)
        own: Floats = ratings[self.first]
        other: Floats = ratings[self.second]
        return own / (own + other)

    def log_likelihood(self, chances: Floats) -> float:
        return float(self.won @ np.log(chances) + self.lost @ np.log1p(-chances))

    def joined(self, others: "Contests") -> "Contests":
        """These meetings followed by `others`."""
        return Contests(
            np.concatenate([self.first, others.first]),
            np.concatenate([self.second, others.second]),
            np.concatenate([self.won, others.won]),
            np.concatenate([self.lost, others.lost]),
            max(self.size, others.size),
        )


def unbounded_items(contests: Contests) -> NDArray[np.bool_]:
    """Items whose best-fitting rating is 0 or infinite beside the busiest item's.

    Ratings are finite just when chains of wins lead both ways between any two items.
    """
    won, lost = contests.won > 0, contests.lost > 0
    winners = np.concatenate([contests.first[won], contests.second[lost]])
    losers = np.concatenate([contests.second[won], contests.first[lost]])
    busiest = int(np.bincount(winners).argmax())
    beaten = reachable(busiest, winners, losers, contests.size)
    return ~(beaten & reachable(busiest, losers, winners, contests.size))


def fit_bradley_terry(contests: Contests, *, tolerance: float = 1e-10, steps: int = 100) -> Floats:
    """Log ratings at which every item's expected wins are within `tolerance` of its actual wins.

    The model fixes only ratios. The scale returned is where the iteration r ← r · wins / expected
    lands from r = 1. No item may be unbounded.
    """
    trials = contests.won + contests.lost
    wins = contests.totals(contests.won, contests.lost)

    def assess(log_ratings: Floats) -> tuple[Floats, Floats]:
        chances = contests.chances(log_ratings)
        surplus = contests.won - trials * chances
        return chances, contests.totals(surplus, -surplus)

    log_ratings: Floats = np.zeros(contests.size)
    chances, gradient = assess(log_ratings)
    for _ in range(_SCALING_STEPS):
        log_ratings = log_ratings + np.log(wins / (wins - gradient))
        chances, gradient = assess(log_ratings)
    # That iteration would go on to raise Σ wins · ln r by half the log-likelihood still to be
    # gained, plus the smaller term here (both from its quadratic expansion).
    weighted_sum = wins @ log_ratings + gradient @ (gradient / wins) / 6
    weighted_sum -= contests.log_likelihood(chances) / 2

    curvature = contests.laplacian(trials)
    for _ in range(steps):
        misfit = float(np.abs(gradient / wins).max())
        if misfit <= tolerance:
            weighted_sum += contests.log_likelihood(chances) / 2
            return log_ratings + float(weighted_sum - wins @ log_ratings) / float(wins.sum())
        curvature.reweigh(trials * chances * (1 - chances))
        step = curvature.solve(gradient, min(0.1, max(misfit, 0.05 * tolerance / misfit)))
        log_ratings = log_ratings + _damped(step, contests, log_ratings, chances)
        chances, gradient = assess(log_ratings)
    raise ConvergenceError(f"The ratings did not converge in {steps} steps.")


def _damped(step: Floats, contests: Contests, log_ratings: Floats, chances: Floats) -> Floats:
    """The step, shortened until it raises the likelihood."""
    if np.ptp(step) <= _SAFE_STEP:
        return step
    widest = float(np.abs(contests.gaps(step)).max())
    share = min(1.0, _LONGEST_STEP / widest)
    before = contests.log_likelihood(chances)
    while (
        share * widest > _SAFE_STEP
        and contests.log_likelihood(contests.chances(log_ratings + share * step)) < before
    ):
        share /= 2
    return share * step
