from datetime import date
from itertools import groupby

import polars as pl
import pytest

import netcord
from netcord.records.listing import named_matches


def sheet(*rows):
    days = [date(2025, 5, day) for day, *_ in rows]
    frame = pl.DataFrame([row[1:] for row in rows], ["winner", "loser", "score"], orient="row")
    return netcord.load(frame.with_columns(date=pl.Series(days)))


def test_runs_agree_with_counting_each_players_matches(demo):
    season = demo.filter(pl.col("season") == 2025, pl.col("round") != "RR")
    listed = named_matches(season).filter(pl.col("outcome") != "walkover")
    results = {}
    for winner, loser in listed.select("winner", "loser").rows():
        results.setdefault(winner, []).append(True)
        results.setdefault(loser, []).append(False)
    lengths = [(name, sum(run)) for name, won in results.items() for _, run in groupby(won)]
    found = netcord.runs(season, levels="all").table
    assert sorted(found.select("player", "wins").rows()) == sorted(
        each for each in lengths if each[1] >= 2
    )
    assert found["wins"].is_sorted(descending=True)


def test_a_walkover_neither_extends_nor_ends_a_run():
    matches = sheet(
        (1, "Ann", "Bea", "6-1 6-1"),
        (2, "Cy", "Ann", "w/o"),
        (3, "Ann", "Di", "w/o"),
        (4, "Ann", "Cy", "6-1 6-1"),
        (5, "Di", "Ann", "6-1 6-1"),
    )
    columns = ("player", "wins", "last", "ended_by")
    assert netcord.runs(matches).table.select(columns).rows() == [
        ("Ann", 2, date(2025, 5, 4), "Di")
    ]
    assert netcord.runs(matches, end="2025-05-04").table["ended_by"].to_list() == [None]


def test_a_days_matches_in_unknown_order_make_no_run():
    wins = [(1, "Ann", loser, "6-3") for loser in ("Bea", "Cy", "Di")]
    assert netcord.runs(sheet(*wins, (1, "Flo", "Ann", "6-3"))).table.is_empty()


def test_matches_without_dates_have_no_order():
    undated = netcord.load(pl.DataFrame({"winner": ["Ann"], "loser": ["Bea"], "score": ["6-1"]}))
    with pytest.raises(netcord.NetcordError, match="no dates"):
        netcord.runs(undated)


def test_famous_runs(seasons):
    best = netcord.runs(seasons("atp", 2010, 2011)).table.row(0, named=True)
    assert (best["player"], best["wins"], best["ended_by"]) == (
        "Novak Djokovic",
        43,
        "Roger Federer",
    )
    on_clay = netcord.runs(seasons("atp", 2005, 2006, 2007), surface="clay").table
    assert on_clay.select("player", "wins").row(0) == ("Rafael Nadal", 81)
