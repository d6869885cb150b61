"""Sackmann's doubles files, alone and beside his singles."""

import pytest
from polars.testing import assert_frame_equal

import netcord

HEADER = "tourney_id,tourney_name,tourney_level,tourney_date,round,best_of,score," + ",".join(
    f"{side}{seat}_{fact}"
    for side in ("winner", "loser")
    for seat in (1, 2)
    for fact in ("id", "name", "rank")
)
QUILL, ASH, LIN = "100001,Tomas Quill,7", "100010,Al Ash,30", "100011,Chi Lin,"
NAMESAKE = "100012,Ivo Brandao,90"


@pytest.fixture
def doubles(write):
    def doubles(*rows):
        lines = (f"2023-101,Alphaville,A,20230306,F,3,{','.join(row)},,," for row in rows)
        return write("atp_matches_doubles_2023.csv", HEADER, *lines)

    return doubles


def test_a_pair_is_the_same_in_either_order(doubles, noted):
    score = "6-3 3-6 10-8"
    matches = netcord.load(
        doubles((score, QUILL, ASH, LIN, NAMESAKE), (score, ASH, QUILL, NAMESAKE, LIN))
    )
    assert matches.is_doubles
    assert noted(matches) == [(3, "left out", "repeated match")]
    assert matches.side_names("winner").to_list() == ["Al Ash / Tomas Quill"]
    facts = ("winner_rank", "winner_partner_rank", "winner_games", "format")
    assert matches.table[facts].row(0) == (30, 7, 10, "best of 3, no-ad, match tiebreak")


def test_doubles_change_nothing_about_the_singles(doubles, tour_file):
    singles = tour_file({})
    alone = netcord.load(singles)
    both = netcord.load([doubles(("6-1 6-1", QUILL, ASH, LIN, NAMESAKE)), singles])
    assert_frame_equal(both.table, alone.table)
    assert_frame_equal(both.players[:2], alone.players)
    assert both.doubles().table["winner_partner_key"][0] == alone.table["winner_key"][0]
    assert both.doubles().side_names("loser")[0] == "Chi Lin / Ivo Brandao (100012)"


def test_a_side_needs_two_players(doubles, noted):
    rows = [(QUILL, ASH, LIN, NAMESAKE), (QUILL, ASH, LIN, ",,"), (QUILL, ASH, LIN, ASH)]
    matches = netcord.load(doubles(*(("6-1 6-1", *row) for row in rows)))
    assert [reason for _, _, reason in noted(matches)] == [
        "player missing or unknown",
        "a player is named twice",
    ]
