import numpy as np
import polars as pl
import pytest

from netcord.forecast.match.set_scores import DAY_SPREAD, score_chances, score_names
from netcord.forecast.models.choice import parameters_for, walk_forward
from netcord.forecast.protocol import SCORED


@pytest.mark.parametrize("best_of", [3, 5])
def test_scores_add_up_to_the_match_chance_from_either_side(best_of):
    win = np.array([0, 1e-6, 0.03, 0.5, 0.71, 0.9999, 1])
    chances = score_chances(win, best_of, 1.3)
    won = [a > b for a, b in score_names(best_of)]
    assert chances[:, won].sum(axis=1) == pytest.approx(win, abs=1e-10)
    assert chances.sum(axis=1) == pytest.approx(1)
    assert chances == pytest.approx(score_chances(1 - win, best_of, 1.3)[:, ::-1], abs=1e-10)


def test_with_no_spread_sets_are_independent():
    assert score_names(3) == [(2, 0), (2, 1), (1, 2), (0, 2)]
    found = score_chances(np.array([0.648]), 3, spread=0)
    assert found[0] == pytest.approx([0.36, 0.288, 0.192, 0.16])


def test_straight_sets_are_as_common_as_in_real_matches(seasons):
    for tour, lengths in (("atp", (3, 5)), ("wta", (3,))):
        matches = seasons(tour, 2020, 2021, 2022, 2023)
        table = matches.table.with_columns(
            p=walk_forward(matches, parameters_for(matches))["p_winner"].to_numpy()
        )
        for best_of in lengths:
            played = table.filter(SCORED, pl.col("season") > 2020, best_of=best_of)
            chances = score_chances(played["p"].to_numpy(), best_of, DAY_SPREAD[tour][best_of])
            expected = chances[:, [0, -1]].sum(axis=1)
            seen = (played["loser_sets"] == 0).mean()
            assert expected.mean() == pytest.approx(seen, abs=3 * 0.5 / len(played) ** 0.5)
