import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord
from netcord.simulation import names
from netcord.simulation.league import simulate_league


def games(sheet, position):
    sets = pl.col("score").str.split(" ")
    each = pl.element().str.split("-").list.get(position).cast(pl.Int64)
    return sheet.select(sets.list.eval(each).list.sum()).to_series().to_numpy()


def test_a_league_loads_as_a_club_sheet():
    league = simulate_league(players=12, matches=300)
    matches = netcord.load(league.sheet)
    assert (matches.tour, len(matches), len(matches.players)) == ("club", 300, 12)
    assert (matches.table["winner_sets"] == 2).all()
    assert_frame_equal(league.sheet, simulate_league(players=12, matches=300).sheet)


def test_without_form_games_are_won_at_the_true_odds():
    league = simulate_league(players=2, matches=150_000, form=0, seed=3)
    first_won = (league.sheet["winner"] == league.players["player"][0]).to_numpy()
    won, lost = games(league.sheet, 0), games(league.sheet, 1)
    odds = np.where(first_won, won, lost).sum() / np.where(first_won, lost, won).sum()
    assert np.log(odds) == pytest.approx(-np.diff(league.players["skill"])[0], abs=0.004)


def test_equal_players_give_each_set_score_its_chance():
    sheet = simulate_league(matches=100_000, spread=0, form=0).sheet
    first_set = sheet["score"].str.slice(0, 3)
    ways = {"6-0": 1 / 2**6, "6-3": 56 / 2**9, "6-4": 126 / 2**10, "7-5": 252 / 2**12}
    for score, chance in (ways | {"7-6": 252 / 2**12}).items():
        assert first_set.is_in([score, score[::-1]]).mean() == pytest.approx(2 * chance, abs=0.004)


def test_form_makes_matches_more_one_sided():
    steady, moody = (simulate_league(matches=3000, spread=0, form=f).sheet for f in (0, 0.5))
    assert games(moody, 1).mean() < games(steady, 1).mean() - 1


@pytest.mark.parametrize("count", [1, 810, 811, 20_000])
def test_surnames_are_distinct(count):
    people = names.people(count, np.random.default_rng(0))
    assert people.str.split(" ").list.last().n_unique() == count


@pytest.mark.parametrize("settings", [{"players": 1}, {"matches": 0}, {"form": float("nan")}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(netcord.NetcordError):
        simulate_league(**settings)
