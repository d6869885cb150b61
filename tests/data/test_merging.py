"""Two sources for the same matches: nothing counts twice, and nobody is split in two."""

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord

ODDS_HEADER = "ATP,Tournament,Date,Series,Court,Round,Winner,Loser,W1,L1,W2,L2,PSW,PSL"
NEXT_YEAR = {"tourney_id": "2024-101", "tourney_date": 20240304}


@pytest.fixture
def tennis_my_life(tour_file):
    def write(*changes):
        usual = {"w": ("Q1A2", "Tomás Quill"), "l": ("B3C4", "Ivo Brandao"), "indoor": "I"}
        return tour_file(*changes, name="2023.csv", tourney_level="500", **usual)

    return write


def test_three_sources_give_one_match_with_the_facts_of_all(
    tour_file, tennis_my_life, write, noted
):
    files = [
        tour_file({"tourney_id": "2023-0101", "score": "UNK"}),
        tennis_my_life({"l": ("B3C4", "Ivo Brandao-Silva"), "winner_rank": 9}),
        write(
            "odds.csv",
            ODDS_HEADER,
            "7,Alpha Open,2023-03-08,ATP500,Indoor,1st Round,Quill T.,Brandao I.,6,3,6,4,1.5,2.75",
        ),
    ]
    matches = netcord.load(files)
    facts = ("winner_id", "indoor", "category", "winner_rank", "winner_games", "loser_odds")
    assert matches.table[facts].rows() == [("100001", True, 500, 9, 12, 2.75)]
    assert matches.players["player"].to_list() == ["Ivo Brandao", "Tomas Quill"]
    assert [reason for _, _, reason in noted(matches)].count("also in another source") == 2
    assert len(matches.credits) == 3


def test_a_match_that_one_source_lacks_joins_its_event(tour_file, tennis_my_life):
    extra = {"round": "R16", "l": ("H5", "Jun Halloran"), "tourney_date": 20230309}
    final = {"round": "F", "l": ("100007", "Chi Lin")}
    table = netcord.load([tour_file({}, final), tennis_my_life({}, extra)]).table
    assert table["round", "event_key", "winner_id"].rows() == [
        (name, 0, "100001") for name in ("R32", "R16", "F")
    ]


def test_next_weeks_rematch_is_not_taken_for_a_repeat(tour_file, tennis_my_life):
    later = {"tourney_id": "2023-102", "tourney_name": "Betaburg", "tourney_date": 20230313}
    matches = netcord.load([tour_file({}), tennis_my_life({}, later)])
    assert matches.table["event"].to_list() == ["Alphaville", "Betaburg"]


def test_sources_that_disagree_on_the_winner_count_once(tour_file, tennis_my_life, noted):
    swapped = {"l": ("Q1A2", "Tomas Quill"), "w": ("B3C4", "Ivo Brandao")}
    matches = netcord.load([tour_file({}), tennis_my_life(swapped)])
    assert noted(matches) == [(2, "left out", "another source has the other winner")]


@pytest.mark.parametrize(
    ("name", "age", "same"),
    [
        ("Quill Tomás", "", True),
        ("Tomas Quill-Ortega", 26.0, True),
        ("Thomas Quill", 26.0, True),
        ("Thomas Quill", 21.0, False),
        ("Tomas Quill", 18.0, False),
        ("Marek Quill", 26.0, False),
    ],
)
def test_players_are_followed_into_seasons_that_one_source_lacks(
    tour_file, tennis_my_life, name, age, same
):
    later = tennis_my_life(NEXT_YEAR | {"w": ("Q1A2", name), "winner_age": age})
    table = netcord.load([tour_file({"winner_age": 25.0}), later]).table
    assert (table["winner_key"].n_unique() == 1) == same
    assert table["loser_key"].n_unique() == 1


def test_a_short_name_is_placed_by_its_matches_or_not_at_all(tour_file, write):
    brother = {"w": ("100008", "Teo Quill"), "l": ("100009", "Jun Halloran"), "score": "6-0 6-0"}
    results = tour_file({}, brother)
    row = "7,Alpha Open,{},ATP250,Indoor,1st Round,Quill T.,Halloran J.,6,0,6,0,1.5,2.75"
    shared_match = write("a.csv", ODDS_HEADER, row.format("2023-03-08"))
    priced = netcord.load([results, shared_match]).table.drop_nulls("winner_odds")
    assert priced["winner_id"].to_list() == ["100008"]
    later_match = write("b.csv", ODDS_HEADER, row.format("2023-09-08"))
    priced = netcord.load([results, later_match]).table.drop_nulls("winner_odds")
    assert priced["winner_id", "loser_id"].rows() == [("Quill T.", "100009")]


def test_the_real_sources_for_2023(shared, seasons):
    alone = seasons("atp", 2023)
    files = [*alone.inputs, shared / "data" / "tml" / "2023.csv"]
    both = netcord.load(files)
    assert_frame_equal(both.players["player", "id"], alone.players["player", "id"])
    added = both.table.filter(pl.col("file") == str(files[-1]))
    assert set(added["event"]) == {"Laver Cup", "Davis Cup WG1 PO: GRE vs ECU"}
    assert len(both) == len(alone) + added.height
    assert not both.table.filter(level="tour")["indoor"].has_nulls()

    def games(matches):
        return netcord.rate(matches, season=2023).table["player", "games_won", "games_lost"]

    assert_frame_equal(games(both)[:20], games(alone)[:20])
    assert_frame_equal(netcord.load(files[::-1]).table, both.table)
