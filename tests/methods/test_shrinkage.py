import numpy as np
import pytest

from netcord.methods.shrinkage import Population, fit_population

COVARIANCE = np.array([[1.0, 0.8], [0.8, 1.0]])


def test_a_measurement_is_weighed_against_the_population_and_informs_its_neighbour():
    population = Population(np.array([10.0, 20.0]), COVARIANCE)
    measured = np.array([[12.0, -99.0], [12.0, 23.0], [12.0, 23.0]])
    precision = np.array([[1.0, 0.0], [0.0, 0.0], [1e9, 1e9]])
    expected = [[11, 20.8], [10, 20], [12, 23]]
    assert population.shrink(measured, precision) == pytest.approx(np.array(expected))


def test_the_population_is_recovered_through_the_noise():
    rng = np.random.default_rng(0)
    truth = rng.multivariate_normal([1, -2], COVARIANCE, 4000)
    precision = rng.uniform(0.5, 4, truth.shape)
    measured = rng.normal(truth, precision**-0.5)
    population = fit_population(measured, precision, np.array([2.0, 2.0]), 5)
    assert population.mean == pytest.approx([1, -2], abs=0.06)
    assert population.covariance == pytest.approx(COVARIANCE, abs=0.08)
