import polars as pl
import pytest

import netcord
from netcord.errors import NetcordError


def test_a_clear_gap_and_a_close_one(seasons):
    matches = seasons("atp", 2010, 2011)
    clear = netcord.compare(matches, "Novak Djokovic", "nadal", season=2011)
    assert 0.95 < clear.probability < 1
    assert clear.table["head_to_head"].to_list() == [6, 0]
    assert clear.table["head_to_head_ever"].to_list() == [6, 2]
    assert clear.meetings["winner"].to_list() == ["Novak Djokovic"] * 6
    close = netcord.compare(matches, "Nadal", "Federer", season=2011).probability
    assert 0.5 < close < 0.7
    mirrored = netcord.compare(matches, "Federer", "Nadal", season=2011).probability
    assert close + mirrored == pytest.approx(1)


def test_a_challenger_regular_has_the_easier_draw(seasons):
    table = netcord.compare(seasons("atp", 2011), "Odesnik", "Soderling", season=2011).table
    assert table["draw_strength"][0] < 1 < table["draw_strength"][1]


@pytest.mark.parametrize(
    ("other", "cause"),
    [("Rafael Nadal", "same player"), ("Moya", "no counted games"), ("Federrer", "Roger Federer")],
)
def test_players_who_cannot_be_compared(seasons, other, cause):
    with pytest.raises(NetcordError, match=cause):
        netcord.compare(seasons("atp", 2010, 2011), "Nadal", other, season=2011)


def test_no_meeting_after_the_cut_off_is_counted():
    days = ["2026-04-01", "2026-05-01", "2026-06-01"]
    matches = netcord.load(
        pl.DataFrame({"date": days, "winner": "Ann", "loser": "Bea", "score": "6-1 6-1"})
    )
    table = netcord.compare(matches, "Ann", "Bea", start="2026-04-15", end="2026-05-15").table
    assert table.select("head_to_head", "head_to_head_ever").row(0) == (1, 2)


@pytest.mark.parametrize("form", ["{} {}", "{}:{}", "{} ({})", "{}@{}"])
def test_seasons_are_compared_by_lead(demo, form):
    result = netcord.compare(demo, form.format("Castroni", 2024), form.format("Castroni", 2025))
    leads = [
        netcord.rate(demo, season=season).table.filter(player=result.table["player"][0])["lead"][0]
        for season in (2024, 2025)
    ]
    assert result.table["lead"].to_list() == pytest.approx(leads)
    assert (result.probability > 0.5) == (leads[0] > leads[1])
    assert result.meetings.is_empty()
    assert list(result.charts()) == ["comparison"]


def test_a_name_that_ends_in_a_year_is_a_name():
    results = pl.DataFrame({"winner": ["Ann 2010"], "loser": "Ann 2012", "score": "6-1 6-1"})
    assert netcord.compare(netcord.load(results), "Ann 2010", "Ann 2012").probability > 0.5


def test_namesakes_are_told_apart_by_the_period(seasons):
    result = netcord.compare(seasons("atp", 2010, 2011), "Djokovic", "Nadal", season=2011)
    assert result.notes[0].startswith("Took 'Djokovic' as Novak Djokovic")
