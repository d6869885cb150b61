import numpy as np
import pytest

from netcord.simulation.scoring import play_matches

COUNT = 4000


def play(serve, best_of=3, most_games=65, count=COUNT):
    serve = np.tile(serve, (count, 1)).astype(float)
    limits = np.full(count, best_of), np.full(count, most_games)
    return play_matches(serve, *limits, np.random.default_rng(0))


def test_a_player_who_wins_every_point_wins_to_love():
    played = play([0, 1], best_of=5, count=8)
    assert (played.games == [[0, 6]] * 3 + [[0, 0]] * 2).all()
    assert (played.tallies == [[36, 0, 9, 0, 9], [36, 36, 9, 0, 0]]).all()


@pytest.mark.parametrize("p", [0.5, 0.64, 0.75])
def test_serve_is_held_as_often_as_the_formula_says(p):
    q = 1 - p
    hold = p**4 * (1 + 4 * q + 10 * q**2) + 20 * (p * q) ** 3 * p**2 / (1 - 2 * p * q)
    points, won, games, saved, faced = play([p, p]).tallies.sum(axis=(0, 1))
    assert won / points == pytest.approx(p, abs=0.003)
    assert saved / faced == pytest.approx(p, abs=0.012)
    assert 1 - (faced - saved) / games == pytest.approx(hold, abs=0.006)


def test_scores_are_legal_and_agree_with_the_tallies():
    played = play([0.66, 0.62], best_of=5)
    sets = {tuple(sorted(score)) for score in played.games.reshape(-1, 2).tolist()}
    assert sets == {(0, 0), (0, 6), (1, 6), (2, 6), (3, 6), (4, 6), (5, 7), (6, 7)}
    assert (played.sets.max(axis=1) == 3).all()
    tiebreak = played.games.sum(axis=2) == 13
    assert ((played.tiebreak_points >= 0) == tiebreak).all()

    _, _, served, saved, faced = np.moveaxis(played.tallies, -1, 0)
    broken = faced - saved
    tiebreaks_won = ((played.games == 7) & tiebreak[..., None]).sum(axis=1)
    assert (served - broken + broken[:, ::-1] + tiebreaks_won == played.games.sum(axis=1)).all()


@pytest.mark.parametrize("most_games", [0, 5, 12])
def test_a_match_stops_at_its_limit(most_games):
    played = play([0.7, 0.7], most_games=most_games, count=500)
    assert (played.games.sum(axis=(1, 2)) == most_games).all()
    high, low = played.games.max(axis=2), played.games.min(axis=2)
    assert (played.sets.sum(axis=1) == ((high >= 6) & (high - low >= 2)).sum(axis=1)).all()
