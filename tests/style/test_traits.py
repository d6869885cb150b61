from dataclasses import replace

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord
from benchmarks.suites.styles import paper_attributes, split_half, style_traits
from netcord.matches.period import select_period
from netcord.matches.schema import SERVE_STATISTICS, SIDES
from netcord.simulation.tour import simulate_tour
from netcord.style.model import fit_styles
from netcord.style.words import TRAITS, describe, marked_traits


@pytest.fixture(scope="module")
def tour():
    return simulate_tour(seasons=2)


@pytest.fixture(scope="module")
def found(tour):
    return netcord.styles(tour.matches)


def without_statistics(matches, where):
    columns = pl.col(f"{side}_{name}" for side in SIDES for name in SERVE_STATISTICS)
    return replace(matches, table=matches.table.with_columns(pl.when(~where).then(columns)))


def test_traits_show_the_planted_styles(tour, found):
    players = found.players.join(tour.players.filter(season=2025), on="key")
    words = {
        style: marked_traits(group.select(TRAITS).mean().row(0), most=7)
        for (style,), group in players.group_by("style")
    }
    assert {"big serve", "many aces", "weak return"} <= set(words["big server"])
    assert {"modest serve", "few aces", "strong return"} <= set(words["counterpuncher"])
    assert {"erratic first serve", "many double faults", "often aced"} <= set(words["shotmaker"])
    assert players.select(TRAITS).std().row(0) == pytest.approx([1] * len(TRAITS))
    assert "simulated" in found.title


def test_level_is_taken_out_unless_kept(tour, found):
    def skill_explained(result):
        players = result.players.join(tour.players.filter(season=2025), on="key")
        return max(abs(np.corrcoef(players[trait], players["skill"])[0, 1]) for trait in TRAITS)

    assert skill_explained(found) < 0.2
    assert skill_explained(netcord.styles(tour.matches, keep_level=True)) > 0.3


def test_court_speed_is_the_planted_one(tour, found):
    events = found.events.join(tour.events, on="event_key", suffix="_true")
    assert np.corrcoef(events["court_speed"].log(), events["court_speed_true"])[0, 1] > 0.9
    assert events["court_speed"].log().mean() == pytest.approx(np.log(100))


def test_court_speed_does_not_depend_on_who_entered(tour):
    """At one Slam keep only the big servers' matches, then only the counterpunchers'."""
    slam = tour.events.filter(season=2025, level="slam")["event_key"][0]
    raw, adjusted = [], []
    for style in ("big server", "counterpuncher"):
        keys = tour.players.filter(style=style)["key"].to_list()
        field = pl.col("winner_key").is_in(keys) & pl.col("loser_key").is_in(keys)
        matches = tour.matches.filter(field | (pl.col("event_key") != slam))
        played = matches.table.filter(event_key=slam)
        raw.append(played["winner_aces"].sum() / played["winner_serve_points"].sum())
        adjusted.append(netcord.styles(matches).events.filter(event_key=slam).row(0, named=True))
    assert raw[0] > 2.5 * raw[1]
    assert adjusted[0]["ace_rate"] == pytest.approx(adjusted[1]["ace_rate"], rel=0.25)
    assert adjusted[0]["court_speed"] == pytest.approx(adjusted[1]["court_speed"], rel=0.1)


@pytest.mark.parametrize(
    ("settings", "known"),
    [
        ({"season": 2024}, pl.col("season") <= 2024),
        ({"season": 2025, "end": "2025-07-01"}, pl.col("played_by") <= pl.date(2025, 7, 1)),
    ],
)
def test_later_matches_are_never_used(tour, settings, known):
    whole, past = (
        netcord.styles(m, **settings) for m in (tour.matches, tour.matches.filter(known))
    )
    assert_frame_equal(whole.players, past.players)


def test_a_refit_with_weights_is_a_fit_to_those_matches(tour, found):
    kept = found.fit.table["minutes"].to_numpy() % 2 == 0
    half = tour.matches.filter(pl.col("minutes") % 2 == 0)
    direct = fit_styles(select_period(half, season=2025), found.players["key"])
    assert_frame_equal(found.fit.refit(kept).traits(), direct.traits(), abs_tol=0.05)
    with pytest.raises(netcord.NetcordError, match="weight"):
        found.fit.refit(kept[1:])


def test_a_thin_record_is_shrunk_toward_the_average(found):
    key = found.players.sort("aces")["key"][-1]
    own = (
        (found.fit.table["winner_key"] == key) | (found.fit.table["loser_key"] == key)
    ).to_numpy()
    aces = [found.fit.refit(np.where(own, w, 1)).traits([key])["aces"][0] for w in (1, 0.002, 0)]
    assert aces[0] > 1.5 * aces[1] > 0
    assert abs(aces[2]) < 0.05


def test_players_short_of_statistics_are_left_out_with_a_note(tour, found):
    key = found.players["key"][0]
    plays = (pl.col("winner_key") == key) | (pl.col("loser_key") == key)
    result = netcord.styles(without_statistics(tour.matches, plays))
    assert key not in result.players["key"]
    assert any("too few serve statistics" in note for note in result.notes)


def test_a_season_without_statistics_is_refused(tour):
    with pytest.raises(
        netcord.NetcordError, match=r"serve statistics.*none for simulated tour, 2025"
    ):
        netcord.styles(without_statistics(tour.matches, pl.col("season") == 2025), season=2025)


@pytest.mark.parametrize(("tour_name", "season"), [("atp", 2023), ("wta", 2023)])
def test_real_styles_repeat_between_halves_and_are_free_of_level(seasons, tour_name, season):
    matches = seasons(tour_name, *range(season - 2, season + 1))
    assert split_half(matches, season, style_traits, splits=3)[0] >= 0.75
    assert split_half(matches, season, paper_attributes, splits=3)[0] < 0.65
    ratings = netcord.rate(matches, season=season, intervals=False).table
    players = netcord.styles(matches, season=season).players.join(ratings, on="player")
    for trait in TRAITS:
        assert abs(np.corrcoef(players[trait], players["melo"].log())[0, 1]) <= 0.2


@pytest.mark.parametrize("file", ["atp/atp_matches_2023.csv.gz", "tml/2023.csv"])
def test_clay_is_slow_in_a_single_real_file(shared, file):
    events = netcord.styles(netcord.load(shared / "data" / file)).events
    assert set(events["surface"].tail(10)) == {"clay"}
    assert "clay" not in set(events["surface"].head(20))


@pytest.mark.parametrize(
    ("marks", "words"),
    [
        ({}, "all-round"),
        ({"first_serve": -1, "on_serve": -1}, "modest serve"),
        ({"first_serve": -1, "on_serve": 0.3}, "all-round"),
        ({"returning": -1, "on_return": 1}, "all-round"),
        ({"first_serve": 1.5, "on_serve": 3}, "hard to break"),
        ({"first_serve": 2, "aces": 3, "returning": -1}, "very big serve, weak return"),
        (
            {"aces": -3, "first_serves_in": 4, "second_serve": 5, "aced": -2.5, "returning": 0.6},
            "strong return, solid second serve, steady first serve, few aces",
        ),
    ],
)
def test_words_put_serve_and_return_first_and_never_contradict_the_season(marks, words):
    assert describe(dict.fromkeys((*TRAITS, "on_serve", "on_return"), 0) | marks) == words


def test_a_quick_resample_is_near_a_full_refit(found):
    weights = np.random.default_rng(0).poisson(1, (4, len(found.fit.table))).astype(float)
    resampled = found.fit.resampled(weights)
    # The full refits are shrunk to the same population, so that only the effects differ.
    refitted = [
        replace(each, fits=found.fit.refit(counts).fits)
        for each, counts in zip(resampled, weights, strict=True)
    ]
    first, full, quick = (
        np.array([fit.traits().to_numpy() for fit in fits])
        for fits in ([found.fit], refitted, resampled)
    )
    assert (quick - full).std() < (full - first).std() / 5
    assert (quick - first).std() == pytest.approx((full - first).std(), rel=0.05)


def test_a_resample_of_every_match_once_changes_nothing(found):
    (same,) = found.fit.resampled(np.ones((1, len(found.fit.table))))
    assert_frame_equal(same.traits(), found.fit.traits(), abs_tol=0.01)
