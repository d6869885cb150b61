from datetime import date

import pytest

import netcord

HEADER = "WTA,Location,Tournament,Date,Tier,Court,Surface,Round,Winner,Loser,W1,L1,W2,L2,Comment"


def test_the_reference_workbook(shared, results, noted):
    matches = netcord.load(shared / "inputs" / "odds-layout.xlsx")
    table = matches.table.sort("line")
    assert (matches.tour, noted(matches)) == ("atp", [])
    assert table["round"].to_list() == ["QF"] * 4 + ["SF", "SF", "F"]
    assert table["outcome"].to_list()[1:4] == ["completed", "retired", "walkover"]
    assert table["winner_odds"].to_list()[:4] == pytest.approx([1.44, 1.21, 2.05, None])
    assert table["loser_rank"].to_list()[:2] == [40, None]
    assert table["level", "category", "indoor", "event_key"].unique().rows() == [
        ("tour", 250, False, 0)
    ]
    assert results(matches)[-1] == ("Quill T.", "Finch L-M.", 12, 5)
    assert matches.players.height == 8


def test_a_womens_file_saved_as_csv(write, noted):
    event = "1,Alphaville,Alpha Open,{},WTA251,Indoor,Hard,{}"
    path = write(
        "2026.csv",
        f"{HEADER},PSW,PSL,B365W,B365L",
        event.format("30/12/2025", "1st Round")
        + ",Ash A.B.,Cole C.,6,1,6,1,Completed,14,3,1.4,2.9",
        event.format("01/01/2026", "2nd Round") + ",Ash A. B.,Dunn D.,6,1,2,0,Retired,,,,",
        event.format("02/01/2026", "Quarterfinals") + ",Ash A.B.,Eng E.,6,1,6,1,Completed,,,,",
        event.format("03/01/2026", "Semifinals") + ",Ash A.B.,Fox F.,,,,,Cancelled,,,,",
    )
    matches = netcord.load(path)
    table = matches.table
    assert (matches.tour, matches.players.height) == ("wta", 4)
    assert table["round"].to_list() == ["R32", "R16", "QF"]
    assert table["date"][0] == date(2025, 12, 30)
    assert table["season", "category", "indoor"].unique().rows() == [(2026, 250, True)]
    assert table["winner_odds"][0] == pytest.approx(1.4)
    assert noted(matches) == [(5, "left out", "not played")]


def test_rounds_of_a_slam_still_in_play(write):
    row = "1,Paris,French Open,2026-05-25,Grand Slam,Outdoor,Clay,1st Round,A A.,B B.,6,1,6,1,"
    assert netcord.load(write("2026.csv", HEADER, row)).table["round"][0] == "R128"
