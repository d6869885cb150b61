"""A copy counts once, and a rematch twice."""

import pytest

import netcord

MATCH = "Ann,Bea,6-3 6-2"
OTHERS = [f"{name},Cy,6-1 6-1" for name in ("Dee", "Eve", "Fay")]


@pytest.mark.parametrize(
    ("header", "cells", "matches"),
    [
        ("date", ("2025-04-14", "2025-04-14"), 1),
        ("date", ("2025-04-14", "2025-04-15"), 2),
        ("date,event", ("2025-04-14,Cup", "2025-04-14,Plate"), 2),
        ("date,round", ("2025-04-14,1", "2025-04-14,2"), 2),
        ("date,division", ("2025-04-14,A", "2025-04-14,B"), 2),
    ],
)
def test_within_a_file(write, header, cells, matches):
    path = write("a.csv", f"{header},winner,loser,score", *(f"{each},{MATCH}" for each in cells))
    assert len(netcord.load(path)) == matches


@pytest.mark.parametrize(
    ("header", "row", "matches"),
    [
        ("date,winner,loser,score", "14 April 2025,ann,BEA,6/3 6/2", 1),
        ("date,winner,loser,score", "2025-04-14,Ann,Bea,", 1),
        ("date,player1,player2,score", "2025-04-14,Bea,Ann,3-6 2-6", 1),
        ("date,event,round,winner,loser,score", f"2025-04-14,Spring Cup,Semi,{MATCH}", 1),
        ("winner,loser,score", MATCH, 1),
        ("date,round,winner,loser,score", f"2025-04-14,Final,{MATCH}", 2),
        ("date,winner,loser,score", "2025-04-14,Ann,Bea,6-0 6-0", 2),
        ("date,winner,loser,score", f"2025-04-21,{MATCH}", 2),
    ],
)
def test_across_files(write, header, row, matches):
    first = write("a.csv", "date,round,winner,loser,score", f"2025-04-14,SF,{MATCH}")
    table = netcord.load([first, write("b.csv", header, row)]).table
    assert table.height == matches
    assert table["date", "score"].null_count().row(0) == (0, 0)


def test_undated_files_are_copies_only_if_they_share_much(write):
    first = write("a.csv", "winner,loser,score", MATCH, *OTHERS)
    rematches = (each.replace("6-1 6-1", "6-4 6-4") for each in OTHERS)
    assert len(netcord.load([first, write("b.csv", "winner,loser,score", MATCH, *rematches)])) == 8
    assert len(netcord.load([first, write("c.csv", "winner,loser,score", *OTHERS)])) == 4


@pytest.mark.parametrize(
    "change",
    [
        {"round": ""},
        {"tourney_id": "2023-9101"},
        {"tourney_id": "2023-9101", "tourney_name": "Alpha Open", "round": ""},
        {"tourney_id": "2023-9101", "score": "6-3 2-1"},
    ],
)
def test_an_ongoing_events_row_gives_way_to_the_seasons(tour_file, change):
    ongoing = tour_file({"tourney_date": 20230308} | change, name="ongoing_tourneys.csv")
    table = netcord.load([tour_file({}, name="2023.csv"), ongoing]).table
    assert table["round", "score"].rows() == [("R32", "6-3 6-4")]


def test_an_event_that_two_sources_date_months_apart(shared):
    folder = shared / "data" / "one-event-two-dates"
    assert len(netcord.load(folder)) == len(netcord.load(next(folder.glob("atp_*")))) == 49
