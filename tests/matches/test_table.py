from datetime import date

import numpy as np
import pandas as pd
import polars as pl
import pytest

import netcord
from netcord import NetcordError
from netcord.matches.period import select_period
from netcord.matches.seasons import as_date, as_seasons


@pytest.mark.parametrize("doubles", [False, True])
def test_appearances_are_each_player_of_each_match(club, doubles):
    matches = club.doubles() if doubles else club
    expected = []
    for number, row in enumerate(matches.table.iter_rows(named=True)):
        for side, other in (("winner", "loser"), ("loser", "winner")):
            own, facing = ([row[f"{s}_key"], row[f"{s}_partner_key"]] for s in (side, other))
            games = row[f"{side}_games"], row[f"{other}_games"]
            for key, partner in [own, own[::-1]][: 1 + doubles]:
                expected.append((number, key, side == "winner", partner, *facing, *games))
    found = matches.appearances("games", "opponent_games").rows()
    assert len(found) == len(expected)
    assert set(found) == set(expected)


def test_a_filter_holds_for_the_other_discipline_too(club):
    assert club.up_to(date(2025, 6, 1)).doubles().span[1] <= date(2025, 6, 1)


@pytest.mark.parametrize(
    ("event", "day", "last_round"),
    [
        ("Wimbledon", "2023-07-09", "R64"),
        ("Wimbledon", "2023-07-16", "SF"),
        ("Wimbledon", "2023-07-17", "F"),
        ("Indian Wells Masters", "2023-03-13", "R64"),
        ("Halle", "2023-06-19", None),
        ("Beijing", "2023-10-03", "R16"),
        ("Beijing", "2023-10-05", "F"),
        ("Halle", "2023-06-25", "QF"),
        ("Halle", "2023-06-26", "F"),
    ],
)
def test_a_cut_off_keeps_the_rounds_that_must_have_been_played(seasons, event, day, last_round):
    known = select_period(seasons("atp", 2023), end=day).known.table
    assert known.filter(event=event, qualifying=False)["round"].max() == last_round


@pytest.mark.parametrize(
    "value",
    [
        "2024-01-02",
        date(2024, 1, 2),
        np.datetime64("2024-01-02T10:00"),
        pd.Timestamp("2024-01-02"),
        20240102,
    ],
)
def test_a_day_in_any_usual_type(value):
    assert as_date(value) == date(2024, 1, 2)


@pytest.mark.parametrize("value", [2024, "2/1/2024", pd.NaT, np.datetime64("NaT"), 1.5, [1]])
def test_what_is_no_day_is_refused(value):
    with pytest.raises(NetcordError, match="is not a date"):
        as_date(value)


@pytest.mark.parametrize("season", ["2025", np.int16(2025), np.float64(2025), ["2025"]])
def test_a_season_in_any_usual_type(demo, season):
    assert select_period(demo, season=season).season == 2025


@pytest.mark.parametrize(
    "seasons",
    ["2021, 2023-2024", ["2023-2024", 2021], pd.Series([2024.0, 2021, 2023]), {2021, 2023, 2024}],
)
def test_seasons_in_any_usual_type(seasons):
    assert as_seasons(seasons) == [2021, 2023, 2024]


@pytest.mark.parametrize("seasons", [[], 2023.5, 23, True, "2024-2023", [None], np.array(np.nan)])
def test_what_is_no_season_is_refused(seasons):
    with pytest.raises(NetcordError, match="names no seasons"):
        as_seasons(seasons)


def test_matches_are_chosen_by_value_and_by_a_day_as_text(demo):
    clay = demo.filter(pl.col("season") == 2025, surface="clay").table
    assert clay.select("season", "surface").unique().rows() == [(2025, "clay")]
    assert demo.up_to("2024-06-01").table.equals(demo.up_to(date(2024, 6, 1)).table)


@pytest.mark.parametrize(
    ("slip", "cause"),
    [
        (lambda matches: matches.filter(pl.col("year") == 2025), "year"),
        (lambda matches: matches.filter("season == 2025"), "polars expressions"),
        (lambda matches: matches.filter(season="2025"), "polars expressions"),
        (lambda matches: matches.filter(lambda row: True), "polars expressions"),
        (lambda matches: matches.appearances("year"), "year"),
        (lambda matches: matches.side_names("home"), "home"),
    ],
)
def test_a_slip_in_a_selection_is_refused_in_words(demo, slip, cause):
    with pytest.raises(NetcordError, match=cause):
        slip(demo)


def test_the_list_holds_singles_and_doubles_and_can_be_narrowed(club):
    every = netcord.list_matches(club).table
    assert every.height == len(club) + len(club.doubles())
    winner, loser = every.filter(pl.col("winner").str.contains(" / "))["winner", "loser"].row(0)
    one, other = winner.split(" / ")[1], loser.split(" / ")[0]
    expected = [
        row
        for row in every.rows(named=True)
        if any(
            one in row[a].split(" / ") and other in row[b].split(" / ")
            for a, b in (("winner", "loser"), ("loser", "winner"))
        )
    ]
    assert netcord.list_matches(club, player=one, against=other).table.rows(named=True) == expected
    assert set(netcord.list_matches(club, event="box 2").table["division"]) == {"Box 2"}


@pytest.mark.parametrize("day", [date(2025, 7, 9), date(2024, 12, 31), date(2030, 1, 1)])
def test_a_period_is_the_same_whether_or_not_the_data_go_on(demo, day):
    whole, cut = (select_period(each, end=day) for each in (demo, demo.up_to(day)))
    assert (whole.label, len(whole.matches)) == (cut.label, len(cut.matches))


def test_a_mask_chooses_rows_of_the_table_alone(club):
    first = club.filter(pl.Series(np.arange(len(club)) < 5))
    assert (len(first), len(first.doubles())) == (5, len(club.doubles()))


@pytest.mark.parametrize("seed", range(5))
def test_a_filter_keeps_the_rows_that_polars_would(demo, seed):
    first, last = np.sort(np.random.default_rng(seed).integers(0, len(demo), 2))
    together = pl.int_range(pl.len()).is_between(first, last)
    for condition in (together, together & (pl.col("winner_aces") > seed), pl.col("line") < 0):
        kept = demo.filter(condition)
        assert kept.table.equals(demo.table.filter(condition))
        assert demo.table[kept.rows].equals(kept.table)


@pytest.mark.parametrize("doubles", [False, True])
def test_a_players_rows_are_those_in_which_they_have_any_seat(club, doubles):
    matches = club.doubles() if doubles else club
    every = matches.appearances()
    for key in club.player_keys.gather_every(9):
        own = matches.rows_of(key)
        assert own["row"].to_list() == sorted(every.filter(key=key)["match"])
        assert own.drop("row").equals(matches.table[own["row"]])
