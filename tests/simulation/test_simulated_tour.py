import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord
from netcord.matches.schema import SIDES
from netcord.methods.agreement import adjusted_rand
from netcord.simulation.tour import simulate_tour


@pytest.fixture(scope="module")
def tour():
    return simulate_tour()


def test_the_demo_is_labelled_as_simulated(demo):
    assert (demo.simulated, demo.tour, demo.label) == (True, "atp", "simulated tour")
    assert "fictional" in demo.credits[0]


def test_the_seed_decides_the_tour(demo, tour):
    assert_frame_equal(demo.table, tour.matches.table)
    one, other = (simulate_tour(seed=seed, seasons=1).matches for seed in (1, 2))
    assert one.table["season"].unique().to_list() == [2025]
    assert one.table["score"].to_list() != other.table["score"].to_list()


def test_every_match_is_read_without_repair(demo):
    assert demo.audit.notices() == []
    assert len(demo) == 4 * (4 * 127 + 8 * 63 + (48 + 90) * 31)
    shares = dict(demo.table["outcome"].value_counts(normalize=True).iter_rows())
    assert shares.keys() == {"completed", "retired", "walkover"}
    assert shares["completed"] == pytest.approx(0.975, abs=0.01)
    assert (demo.table["winner_aces"].is_null() == (demo.table["outcome"] == "walkover")).all()


def test_nobody_plays_two_events_in_a_week(demo):
    entries = pl.concat(demo.table.select("date", "event_key", key=f"{s}_key") for s in SIDES)
    assert not entries.unique().select("date", "key").is_duplicated().any()


def test_ranking_points_come_only_from_finished_events(demo):
    table = demo.table.filter(pl.col("season") == 2025)
    entries = pl.concat(
        table.select("date", "level", "round", key=f"{s}_key", points=f"{s}_rank_points")
        for s in SIDES
    )
    by_week = entries.group_by("key", "date").agg(pl.col("points").n_unique())
    assert by_week["points"].max() == 1
    champions = table.filter(level="slam", round="F").select("date", key="winner_key")
    later = champions.join(entries, on="key").filter(pl.col("date_right") > pl.col("date"))
    assert later["points"].min() >= 2000
    assert 0.58 < (table["winner_rank"] < table["loser_rank"]).mean() < 0.7


def test_ratings_recover_the_skills(tour):
    ratings = netcord.rate(tour.matches, season=2025, intervals=False).table
    rated = ratings.filter(pl.col("events") >= 10).join(tour.players.filter(season=2025), "player")
    assert np.corrcoef(rated["melo"].log(), rated["skill"])[0, 1] > 0.8


def test_clusters_recover_the_styles_and_blocks_the_schedules(tour):
    found = netcord.cluster(tour.matches, season=2025, resamples=0)
    players = found.players.join(tour.players.filter(season=2025), on="key")
    events = found.events.join(tour.events, on="event_key")
    assert 120 <= len(players) <= 150
    assert len(events) == 60
    assert adjusted_rand(players["top_cluster"], players["style"]) > 0.85
    assert adjusted_rand(players["block"], players["schedule"]) > 0.85
    assert adjusted_rand(events["block"], events["circuit"]) > 0.85


@pytest.mark.parametrize("settings", [{"seed": -1}, {"seasons": 0}, {"seasons": 1000}])
def test_impossible_settings_are_refused(settings):
    with pytest.raises(netcord.NetcordError, match=next(iter(settings))):
        simulate_tour(**settings)


def test_the_largest_events_have_a_doubles_knockout(demo):
    doubles = demo.doubles().table
    assert doubles.group_by("event_key").len()["len"].to_list() == [15] * 48
    assert set(doubles["event_key"]) < set(demo.table["event_key"])
