import numpy as np
import polars as pl
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression

from netcord.forecast.backtest import metrics


def winners_edges(slope, size=20_000):
    random = np.random.default_rng(0)
    edges = random.normal(size=size)
    return np.where(random.uniform(size=size) < expit(slope * edges), edges, -edges)


def test_measures_of_known_forecasts():
    means = pl.DataFrame({"p": [0.8, 0.5, 0.25]}).select(
        measure(pl.col("p")).mean().alias(name) for name, measure in metrics.MEASURES.items()
    )
    assert means.row(0) == pytest.approx((np.log(10) / 3, (0.04 + 0.25 + 0.5625) / 3, 0.5))


def test_slope_is_that_of_a_logistic_regression():
    edges = winners_edges(0.7)
    both_ways = np.concatenate([edges, -edges])[:, None], np.repeat([1, 0], len(edges))
    peer = LogisticRegression(C=1e12, fit_intercept=False, tol=1e-10).fit(*both_ways)
    assert metrics.calibration_slope(expit(edges)) == pytest.approx(peer.coef_.item(), abs=1e-5)
    assert metrics.calibration_slope(np.array([0.6, 0.9])) is None
    assert metrics.fit_slope(np.array([]), 0.7, 25.0) == pytest.approx(0.7)


def test_calibration_bands_hold_favourites():
    table = metrics.calibration_table(pl.Series([0.72, 0.28, 0.74, 0.71, 1.0]))
    assert table.to_numpy() == pytest.approx(
        np.array([[0.7, 0.75, 4, 0.7225, 0.75], [0.95, 1.0, 1, 1.0, 1.0]])
    )


def test_bootstrap_is_seeded_and_counts_a_block_once():
    values = np.random.default_rng(1).normal(size=(400, 1))
    limits = metrics.bootstrap_interval(values, np.arange(400), 0)
    assert np.ptp(limits) == pytest.approx(2 * 1.96 * values.std() / 20, rel=0.08)
    repeated = metrics.bootstrap_interval(values.repeat(9, axis=0), np.arange(400).repeat(9), 0)
    assert repeated == pytest.approx(limits)
    assert metrics.bootstrap_interval(values, np.arange(400), 1)[0] != limits[0]
