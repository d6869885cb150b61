from dataclasses import replace
from datetime import date

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord
from benchmarks.suites.careers import coverage, drifting_tour
from benchmarks.suites.intervals import league
from netcord.errors import NetcordError


def test_intervals_cover_the_true_lead():
    assert 0.85 <= coverage([drifting_tour(0, years=3, a_year=20)], "atp") <= 0.95


def test_a_cut_off_cuts_the_data(demo):
    day = date(2025, 3, 1)
    cut = netcord.curves(demo, end=day).table
    assert_frame_equal(cut, netcord.curves(demo.up_to(day)).table)
    assert cut["date"].max() <= day


def test_a_season_only_chooses_what_is_shown(demo):
    whole, season = (netcord.curves(demo, "Castroni", season=year).table for year in (None, 2025))
    assert 0 < season.height < whole.height
    assert_frame_equal(season, whole.join(season.select("date"), on="date", maintain_order="left"))


def test_no_number_depends_on_names():
    sheet, truth = league(0, players=20, matches=150)
    renaming = dict(zip(truth["player"], truth["player"].reverse(), strict=True))
    renamed = sheet.with_columns(pl.col("winner", "loser").replace_strict(renaming)).reverse()
    before, after = (netcord.curves(netcord.load(each)).table for each in (sheet, renamed))
    before = before.with_columns(pl.col("player").replace_strict(renaming))
    assert_frame_equal(before.sort("player", "date"), after.sort("player", "date"))


def test_surfaces_and_peaks_on_real_seasons(seasons):
    matches = seasons("atp", 2010, 2011)
    careers = netcord.curves(matches)
    assert careers.peaks["player"][:3].to_list() == [
        "Novak Djokovic",
        "Rafael Nadal",
        "Roger Federer",
    ]
    on_clay = netcord.curves(matches, ["Nadal", "Andy Murray"], surface="Clay")
    assert on_clay.table["lead"].equals(on_clay.table["clay"])
    nadal, murray = on_clay.peaks.rows(named=True)
    assert nadal["clay"] / nadal["hard"] > murray["clay"] / murray["hard"]
    assert list(on_clay.charts()) == ["careers", "career-surfaces"]


def test_one_match_is_enough_and_dates_are_needed():
    sheet = pl.DataFrame({"date": ["2026-01-05"], "winner": "Ann", "loser": "Bea", "score": "6-1"})
    matches = netcord.load(sheet)
    assert netcord.curves(matches).peaks["player"].to_list() == ["Ann", "Bea"]
    with pytest.raises(NetcordError, match="on clay"):
        netcord.curves(matches, surface="clay")
    with pytest.raises(NetcordError, match="dates"):
        netcord.curves(netcord.load(sheet.drop("date")))


def test_partners_who_never_part_have_wide_intervals():
    doubles = netcord.demo_club().doubles()
    ann, bea = doubles.table.select("winner_key", "winner_partner_key").row(0)
    theirs = pl.any_horizontal(pl.col("^(winner|loser)_(partner_)?key$").is_in([ann, bea]))
    together = doubles.table.filter(~theirs).gather_every(4)
    together = together.with_columns(
        winner_key=pl.lit(ann, pl.UInt32), winner_partner_key=pl.lit(bea, pl.UInt32)
    )
    table = pl.concat([doubles.table.filter(~theirs), together])
    peaks = netcord.curves(replace(doubles, table=table)).peaks
    width = (peaks["lead_high"] / peaks["lead"]).log()
    pair = peaks["player"].is_in(doubles.players["player"].gather([ann, bea]).implode())
    assert width.filter(pair).min() > 1.5 * width.median()
