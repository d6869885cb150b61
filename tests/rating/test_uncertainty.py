import numpy as np
import polars as pl
import pytest
from scipy import stats

import netcord
from benchmarks.suites.intervals import coverage, knockout_tour, league
from netcord.simulation.tour import simulate_tour


@pytest.mark.parametrize("form", [0.0, 0.3])
def test_intervals_cover_the_truth_whatever_the_swing_in_form(form):
    melo, rank = coverage(league(seed, players=200, matches=2500, form=form) for seed in range(5))
    assert 0.87 <= melo <= 0.93
    assert rank >= 0.87


def test_intervals_cover_the_truth_on_a_padded_tour():
    melo, _ = coverage(map(knockout_tour, range(3)), event_floor=10)
    assert 0.87 <= melo <= 0.93


def test_draws_and_sparse_solves_agree_with_the_dense_covariance():
    sheet, _ = league(0, players=30, matches=300)
    (group,) = netcord.rate(netcord.load(sheet), dummy_games=0).groups
    errors, played = group.errors, group.played
    design = np.eye(30)[played.first] - np.eye(30)[played.second]
    chance = played.chances(group.log_ratings)
    curvature = design.T * (played.won + played.lost) * chance * (1 - chance) @ design
    games = np.add(*group.record())
    centring = np.eye(30) - games / games.sum()
    covariance = errors.dispersion * centring @ np.linalg.pinv(curvature, 1e-10) @ centring.T

    margin = np.log(errors.intervals().melo_high) - group.log_melo
    assert margin == pytest.approx(stats.norm.ppf(0.95) * np.sqrt(np.diag(covariance)), rel=0.05)
    spread = np.sqrt(covariance[0, 0] + covariance[1, 1] - 2 * covariance[0, 1])
    gap = group.log_melo[0] - group.log_melo[1]
    assert errors.chance_higher(0, 1) == pytest.approx(stats.norm.cdf(gap / spread))


def test_ratings_recover_the_simulated_skills():
    tour = simulate_tour()
    season = tour.players["season"].max()
    table = netcord.rate(tour.matches, season=season).table.filter(pl.col("events") >= 10)
    both = table.join(tour.players.filter(season=season), on="player")
    assert both.select(pl.corr(pl.col("melo").log(), "skill")).item() > 0.85
