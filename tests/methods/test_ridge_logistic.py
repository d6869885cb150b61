import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import minimize
from scipy.special import expit

from netcord.errors import ConvergenceError
from netcord.methods.ridge_logistic import fit_ridge_logistic, indicator_design


def problem(seed, rows=60, offset=0.0):
    rng = np.random.default_rng(seed)
    design = indicator_design(rng.integers(5, size=(rows, 2)) + np.array([0, 5]), 11)
    trials = rng.integers(0, 80, rows)
    successes = rng.binomial(trials, expit(offset + design @ rng.normal(0, 1.5, 11)))
    return design, successes.astype(float), trials.astype(float), rng.uniform(0.5, 20, 11)


@given(st.integers(0, 10_000), st.integers(1, 80), st.floats(-5, 5))
def test_agrees_with_a_general_optimiser(seed, rows, offset):
    design, successes, trials, penalty = problem(seed, rows, offset)
    dense = design.toarray()

    def loss(effects):
        odds = offset + dense @ effects
        value = trials @ np.logaddexp(0, odds) - successes @ odds + penalty @ effects**2 / 2
        return value, dense.T @ (trials * expit(odds) - successes) + penalty * effects

    best = minimize(loss, np.zeros(11), jac=True, tol=1e-9).x
    fit = fit_ridge_logistic(design, successes, trials, penalty, offset=offset, tolerance=1e-7)
    assert fit.effects == pytest.approx(best, abs=1e-4)
    chance = expit(offset + dense @ best)
    assert fit.information == pytest.approx(dense.T @ (trials * chance * (1 - chance)), rel=1e-3)


def test_the_start_does_not_matter():
    cold = fit_ridge_logistic(*problem(0), tolerance=1e-7)
    warm = fit_ridge_logistic(*problem(0), start=np.full(11, 4.0), tolerance=1e-7)
    assert warm.effects == pytest.approx(cold.effects, abs=1e-5)


def test_failing_to_settle_is_an_error():
    with pytest.raises(ConvergenceError):
        fit_ridge_logistic(*problem(0), start=np.full(11, 200.0))
