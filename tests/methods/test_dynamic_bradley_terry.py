import numpy as np
import pytest
from scipy import optimize
from scipy.special import expit, log_expit

from netcord.methods.bradley_terry import Contests
from netcord.methods.dynamic_bradley_terry import Curves, Knots, Prior

ITEMS, TIMES, CONTEXTS = 12, np.array([0.0, 0.5, 2.0]), 2
PRIOR = Prior(start=0.5, drift=0.2, context=0.15)
KNOTS = Knots(np.repeat(np.arange(ITEMS), len(TIMES)), np.tile(TIMES, ITEMS))


@pytest.mark.parametrize("seats", [1, 2])
def test_agrees_with_the_dense_posterior(seats):
    random, meetings, size = np.random.default_rng(seats), 90, len(KNOTS.item)
    items = np.array([random.choice(ITEMS, 2 * seats, replace=False) for _ in range(meetings)]).T
    ends = items * len(TIMES) + random.integers(len(TIMES), size=meetings)
    context = random.integers(-1, CONTEXTS, meetings)
    won, lost = random.integers(0, 13, (2, meetings)).astype(float)
    contests = Contests(ends[:seats].squeeze(), ends[seats:].squeeze(), won, lost, size)
    expected = random.normal(0, 0.1, (ITEMS, CONTEXTS))
    curves = Curves([contests], context, expected, KNOTS, PRIOR, tolerance=1e-9)

    unit = np.eye(size + ITEMS * CONTEXTS)
    seated = unit[ends] + unit[size + items * CONTEXTS + context] * (context >= 0)[:, None]
    design = seated[:seats].mean(axis=0) - seated[seats:].mean(axis=0)
    covariance = PRIOR.context**2 * unit
    walk = PRIOR.start**2 + PRIOR.drift**2 * np.minimum.outer(TIMES, TIMES)
    covariance[:size, :size] = np.kron(np.eye(ITEMS), walk)
    precision = np.linalg.inv(covariance)

    def loss(x):
        off = x - np.append(np.zeros(size), expected)
        return (
            off @ precision @ off / 2 - won @ log_expit(design @ x) - lost @ log_expit(-design @ x)
        )

    mode = optimize.minimize(loss, np.zeros(len(unit)), tol=1e-8).x
    assert np.append(curves.ratings, curves.effects) == pytest.approx(mode, abs=1e-5)

    information = (won + lost) * expit(design @ mode) * expit(-design @ mode)
    posterior = np.linalg.inv(design.T * information @ design + precision)
    blend = unit[:size] + unit[size + KNOTS.item * CONTEXTS]
    mean, variance = curves.blend(np.array([1.0, 0.0]))
    assert mean == pytest.approx(blend @ mode, abs=1e-5)
    # Only the errors about each time's mean matter, and only those are estimated.
    at_each_time = blend.reshape(ITEMS, len(TIMES), -1)
    centred = (at_each_time - at_each_time.mean(axis=0)).reshape(size, -1)
    assert np.sqrt(variance) == pytest.approx(
        np.sqrt(np.diag(centred @ posterior @ centred.T)), rel=0.2
    )
