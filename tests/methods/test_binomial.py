import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from netcord.methods.binomial import log_upper_tail


@given(st.lists(st.tuples(st.floats(0, 1), st.integers(1, 300), st.floats(0.2, 0.8)), min_size=1))
def test_agrees_with_scipy(cases):
    share, trials, chance = np.array(cases).T
    successes = np.round(share * trials)
    expected = stats.binom.logsf(successes - 1, trials, chance)
    assert log_upper_tail(successes, trials, chance) == pytest.approx(expected, abs=1e-9)


def test_tails_too_small_for_a_float():
    every = np.array([5000.0])
    assert log_upper_tail(every, every, np.array([0.5])) == pytest.approx(5000 * np.log(0.5))
