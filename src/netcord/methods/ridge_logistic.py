"""Binomial regression on crossed factors with a ridge penalty, by truncated Newton steps."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from netcord.errors import ConvergenceError
from netcord.methods.features import Floats
from netcord.methods.graphs import conjugate_gradients

_MOST_NEWTON_STEPS = 50
_MOST_INNER_STEPS = 500
_ONE_STEP_TOLERANCE = 0.03


@dataclass(frozen=True)
class RidgeFit:
    effects: Floats
    information: Floats
    """The diagonal of the likelihood's Hessian, without the penalty."""


def indicator_design(columns: NDArray[np.integer], width: int) -> sparse.csr_array:
    """A matrix whose every row has ones in the columns listed for it."""
    starts = np.arange(0, columns.size + 1, columns.shape[1], dtype=np.int32)
    ones = (np.ones(columns.size), columns.ravel().astype(np.int32), starts)
    return sparse.csr_array(ones, shape=(len(columns), width))


def fit_ridge_logistic(
    design: sparse.csr_array,
    successes: Floats,
    trials: Floats,
    penalty: Floats,
    *,
    offset: float = 0.0,
    start: Floats | None = None,
    tolerance: float = 1e-3,
) -> RidgeFit:
    """Maximise the log-likelihood of log-odds `offset + design @ b`, less Σ penalty b² / 2.

    `design` holds zeros and ones, and counts may be weighted. The fit ends when no effect, moved
    alone, would move by more than `tolerance` of its standard error.
    """
    effects = np.zeros(design.shape[1]) if start is None else start
    transposed = design.T
    for _ in range(_MOST_NEWTON_STEPS):
        chance = 1 / (1 + np.exp(-offset - design @ effects))
        expected = trials * chance
        variance = expected * (1 - chance)
        gradient = transposed @ (successes - expected) - penalty * effects
        information = transposed @ variance
        error = np.sqrt(np.max(gradient**2 / (information + penalty)))
        if error <= tolerance:
            return RidgeFit(effects, information)
        goal = max(error / 30, tolerance / 2)
        step = _newton_step(design, variance, penalty, information + penalty, gradient, goal)
        # Far from the optimum, a full step on a rare outcome overshoots.
        effects = effects + step / max(1, np.abs(step).max())
    raise ConvergenceError(f"The logistic fit did not settle in {_MOST_NEWTON_STEPS} steps.")


class OneStepRefit:
    """The one-step bootstrap: a single Newton step from a fit, towards the fit to reweighted rows.

    All weightings share the fit's Hessian, each scaled to its own diagonal, so that one sparse
    product serves many. Single precision is ample beside the sampling error.
    """

    def __init__(
        self,
        fit: RidgeFit,
        design: sparse.csr_array,
        successes: Floats,
        trials: Floats,
        penalty: Floats,
        offset: float,
    ) -> None:
        chance = 1 / (1 + np.exp(-offset - design @ fit.effects))
        self._effects, self._penalty = fit.effects[:, None], penalty[:, None]
        self._residuals = (design.T * (successes - trials * chance)).tocsr().astype(np.float32)
        self._variances = (design.T * (trials * chance * (1 - chance))).tocsr().astype(np.float32)
        self._hessian = (self._variances @ design + sparse.diags_array(penalty)).astype(np.float32)

    def fits(self, weights: NDArray[np.float32]) -> list[RidgeFit]:
        """A fit for each column of `weights`, which has a row for each row of the design."""
        gradients = self._residuals @ weights - self._penalty * self._effects
        information = (self._variances @ weights).astype(np.float64)
        diagonal = self._hessian.diagonal()[:, None]
        scales = np.sqrt(diagonal / (information + self._penalty))
        right = (scales * gradients).astype(np.float32)
        steps = conjugate_gradients(
            self._hessian.dot, lambda x: x / diagonal, right, _ONE_STEP_TOLERANCE
        )
        return [*map(RidgeFit, (self._effects + scales * steps).T, information.T)]


def _newton_step(
    design: sparse.csr_array,
    variance: Floats,
    penalty: Floats,
    diagonal: Floats,
    gradient: Floats,
    goal: float,
) -> Floats:
    """Conjugate gradients, until the gradient left is within `goal` standard errors."""
    transposed = design.T
    step, left = np.zeros_like(gradient), gradient
    direction = left / diagonal
    size = np.sum(left * direction)
    for _ in range(_MOST_INNER_STEPS):
        image = transposed @ (variance * (design @ direction)) + penalty * direction
        length = size / np.sum(direction * image)
        step, left = step + length * direction, left - length * image
        squares = left**2 / diagonal
        if squares.max() <= goal**2:
            break
        direction, size = left / diagonal + squares.sum() / size * direction, squares.sum()
    return step
