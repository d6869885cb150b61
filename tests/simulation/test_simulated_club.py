import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord
from netcord.simulation.club import simulate_club


def test_the_demo_club_is_the_same_each_time_and_says_that_it_is_simulated():
    assert_frame_equal(simulate_club().sheet, simulate_club().sheet)
    assert netcord.demo_club().label == "simulated club"


def test_doubles_leave_the_singles_as_they_are():
    singles = simulate_club(doubles=False).sheet
    both = simulate_club().sheet
    assert_frame_equal(both.drop_nulls("division").select(singles.columns), singles)


def test_members_play_in_one_box_a_round_and_promotion_sorts_them():
    club = simulate_club(rounds=24, doubles=False)
    seats = club.sheet.unpivot(["winner", "loser"], index=["event", "division"]).drop("variable")
    assert seats.unique().group_by("event", "value").len()["len"].max() == 1
    assert seats.unique(["division", "value"]).height > 1.5 * club.players.height
    levels = club.players.drop_nulls("box").group_by("box").agg(pl.col("skill").mean())
    assert levels.sort("box")["skill"].is_sorted(descending=True)


def test_a_team_fields_only_its_own_members():
    club = simulate_club()
    league = club.sheet.drop_nulls("winner_team")
    for side in ("winner", "loser"):
        seats = league.select(f"{side}_team", player=pl.col(side).str.split(" / "))
        seats = seats.explode("player").join(club.players, "player")
        assert (seats[f"{side}_team"] == seats["team"]).sum() == 2 * len(league) == 288


def test_the_smallest_club_and_another_format():
    sheet = simulate_club(boxes=1, box_size=2, match_format="first to 9").sheet
    assert sheet["score"].str.contains(r"^9-\d$").all()


@pytest.mark.parametrize("settings", [{"boxes": 0}, {"turnover": 2}, {"spread": float("nan")}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(netcord.NetcordError):
        simulate_club(**settings)
