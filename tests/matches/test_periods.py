from datetime import date, timedelta

import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st

import netcord
from benchmarks.suites.cutoffs import days_late
from netcord import NetcordError
from netcord.matches.period import select_period

ROUNDS = ("R32", "R16", "QF", "SF", "F")
DAY = timedelta(days=1)


def event(days, number=1, rounds=ROUNDS):
    """One player's way through a tour event, with a date for each round."""
    return pl.DataFrame(
        {
            "tourney_id": f"2024-{number}",
            "tourney_name": f"Town {number}",
            "tourney_level": "A",
            "surface": "Hard",
            "tourney_date": f"{day:%Y%m%d}",
            "winner_id": "1",
            "winner_name": "Al Lee",
            "loser_id": f"{at + 2}",
            "loser_name": f"Bo {['Ash', 'Birch', 'Cedar', 'Elm', 'Fir'][at]}",
            "score": f"6-{number % 5} 6-1",
            "best_of": "3",
            "round": stage,
        }
        for at, (day, stage) in enumerate(zip(days, rounds, strict=False))
    )


def march(*days):
    return [date(2024, 3, day) for day in days]


def lines(matches, **period):
    try:
        return select_period(matches, whole=True, **period).matches.table["line"].to_list()
    except NetcordError as error:
        if str(error).startswith(("No matches", "Season 2024 is not")):
            return []
        raise


days = st.dates(date(2024, 3, 1), date(2024, 4, 15))


@given(st.lists(st.tuples(days, st.booleans()), min_size=1, max_size=4), days, st.booleans())
def test_a_day_splits_a_tour_exactly(events, cut, by_season):
    frames = [
        event([start + at * DAY * true_days for at in range(5)], number)
        for number, (start, true_days) in enumerate(events)
    ]
    matches, season = netcord.load(pl.concat(frames)), 2024 if by_season else None
    halves = lines(matches, season=season, end=cut) + lines(matches, season=season, start=cut + DAY)
    assert sorted(halves) == sorted(matches.table["line"])


@given(st.lists(st.none() | days, max_size=6), days, days)
def test_a_day_splits_a_sheet_exactly_even_if_some_dates_are_blank(others, one, cut):
    dates = [one, *others]
    losers = [f"Bo {letter * 4}" for letter in "abcdefg"[: len(dates)]]
    sheet = pl.DataFrame({"date": dates, "winner": "Al Lee", "loser": losers, "score": "6-1 6-1"})
    matches = netcord.load(sheet)
    halves = lines(matches, end=cut) + lines(matches, start=cut + DAY)
    assert sorted(halves) == sorted(matches.table["line"])


def test_few_matches_are_shown_before_their_true_day(seasons, shared):
    late = days_late(seasons("atp", 2023), netcord.load(shared / "data" / "odds" / "2023.xlsx"))
    assert len(late) > 2500
    assert (late < 0).mean() <= 0.003
    assert late.mean() <= 4


@pytest.mark.parametrize(
    "dates", [(3, 3, 4, 4, 4), (4, 4, 4, 4, 3), (3, 4, 3, 4, 4), (2, 4, 4, 4, 4)]
)
def test_two_neighbouring_start_dates_are_one_start(dates):
    matches = netcord.load(event(march(*dates)))
    assert matches.table["round"].to_list() == list(ROUNDS)
    assert matches.table["played_by"].to_list() == march(8, 9, 10, 11, 11)
    assert matches.audit.reasons["reason"].item().startswith("one event with two start dates")


@pytest.mark.parametrize("dates", [(4, 6, 8, 9, 10), (4, 5), (4, 5, 6), (4, 6, 8, 9, 9)])
def test_true_days_are_kept(dates):
    matches = netcord.load(event(march(*dates)))
    assert matches.table["played_by"].to_list() == march(*dates)
    assert set(netcord.list_matches(matches).table["date_is"]) == {"match day"}


def test_early_rounds_dated_by_the_start_do_not_leak_when_later_ones_have_true_days():
    matches = netcord.load(event(march(4, 4, 4, 9, 10)))
    assert matches.table["played_by"].to_list() == march(8, 9, 9, 9, 10)


def test_a_date_that_is_an_events_first_day_is_marked():
    matches = netcord.load(pl.concat([event(march(4, 4), 1), event(march(11, 13), 2)]))
    (table,) = netcord.list_matches(matches).description.sections[0].tables
    shown = [row[0].replace("\u00a0", " ") for row in table.rows(1, 2)]
    assert shown == ["4 Mar 2024 (event start)", "11 Mar 2024"]


@pytest.mark.parametrize(
    "words",
    [
        ("matches", "--top", 3),
        ("player", "Castroni"),
        ("h2h", "Castroni", "Sorrani"),
        ("compare", "Castroni", "Sorrani"),
        ("leaders", "--by", "upsets"),
        ("leaders", "--by", "runs"),
    ],
)
def test_every_list_of_matches_says_what_its_dates_are(cli, words):
    shown = cli(*words, "--demo").out
    assert "event start" in shown.lower()
    assert "\nDate " not in shown


def test_pages_say_what_their_dates_are(demo):
    html = netcord.page(netcord.player(demo, "Castroni")).html
    assert "Event start" in html
    assert "(event start) to " in html


def test_a_form_point_holds_only_the_results_played_by_its_date(demo):
    history = netcord.form(demo, player="Castroni").history
    own = demo.appearances("played_by", "outcome").filter(key=history["key"][0])
    days = set(own.filter(pl.col("outcome") != "walkover")["played_by"])
    assert set(history["date"]) == days | {demo.last_day, demo.last_day - 91 * DAY}


@pytest.mark.parametrize("data", ["demo", "club"])
def test_the_change_in_13_weeks_is_that_of_the_chart(request, data):
    form = netcord.form(request.getfixturevalue(data), as_of="2025-07-09")
    then = form.history.filter(date=form.as_of - 91 * DAY).select("key", then="rating")
    both = form.table.drop_nulls("change").join(then, "key", "left")
    assert both.height > 10
    assert (both["rating"] - both["then"]).to_list() == pytest.approx(both["change"].to_list())
