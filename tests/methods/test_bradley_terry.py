import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from netcord.errors import ConvergenceError
from netcord.methods.bradley_terry import Contests, fit_bradley_terry, unbounded_items


def contests_of(rows, size):
    first, second, won, lost = np.array(rows).T
    return Contests(first.astype(int), second.astype(int), 1.0 * won, 1.0 * lost, size)


def random_contests(seed, size, meetings, spread=0.4):
    random = np.random.default_rng(seed)
    skill = random.normal(0, spread, size)
    first = np.append(np.arange(size), random.integers(size, size=meetings))
    second = (first + np.append(np.ones(size, int), random.integers(1, size, meetings))) % size
    won = random.binomial(20, 1 / (1 + np.exp(skill[second] - skill[first])))
    return Contests(first, second, won + 1.0, 21.0 - won, size)


def the_posts_iteration(contests):
    wins = np.zeros((contests.size, contests.size))
    np.add.at(wins, (contests.first, contests.second), contests.won)
    np.add.at(wins, (contests.second, contests.first), contests.lost)
    ratings = np.ones(contests.size)
    while True:
        expected = ((wins + wins.T) * ratings[:, None] / (ratings[:, None] + ratings)).sum(1)
        ratings = ratings * wins.sum(1) / expected
        if np.abs(wins.sum(1) / expected - 1).max() < 1e-13:
            return np.log(ratings)


@given(st.integers(0, 10**6), st.integers(2, 25), st.integers(0, 100), st.floats(0, 0.8))
def test_lands_where_the_posts_iteration_does(seed, size, meetings, spread):
    contests = random_contests(seed, size, meetings, spread)
    gap = fit_bradley_terry(contests) - the_posts_iteration(contests)
    assert np.ptp(gap) < 1e-8
    assert abs(gap.mean()) < 1e-4


def test_lands_there_on_a_real_season(seasons):
    import netcord

    (group,) = netcord.rate(seasons("atp", 2011), season=2011, intervals=False).groups
    slow = the_posts_iteration(group.played.joined(group.invented))
    assert group.log_ratings == pytest.approx(slow, abs=1e-4)
    assert np.ptp(group.log_ratings - slow) < 1e-8


def test_a_long_lopsided_ladder():
    ladder = contests_of([(rung, rung + 1, 12, 6) for rung in range(199)], 200)
    assert np.diff(fit_bradley_terry(ladder)) == pytest.approx(-np.log(2), abs=1e-7)


def test_extreme_odds():
    ratings = fit_bradley_terry(contests_of([(0, 1, 5000, 0.001), (1, 2, 12, 12)], 3))
    assert ratings[0] - ratings[1] == pytest.approx(np.log(5e6), abs=1e-5)


def test_failure_to_converge_is_an_error():
    with pytest.raises(ConvergenceError, match="did not converge"):
        fit_bradley_terry(random_contests(0, 30, 60), steps=1)


def test_winless_and_unbeaten_items_are_unbounded():
    rows = [(0, 1, 6, 6), (0, 1, 6, 6), (0, 2, 12, 0), (3, 1, 12, 0)]
    assert unbounded_items(contests_of(rows, 4)).tolist() == [False, False, True, True]


def test_a_circle_of_whitewashes_is_bounded():
    assert not unbounded_items(contests_of([(0, 1, 12, 0), (1, 2, 12, 0), (2, 0, 12, 0)], 3)).any()
