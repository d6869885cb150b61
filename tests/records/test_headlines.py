import re

import polars as pl
import pytest

import netcord
from netcord.matches.names import PlayerFinder
from netcord.records.career_span import data_span


@pytest.mark.parametrize(
    ("years", "names", "span"),
    [
        (range(1968, 2024), ["Federer"], ""),
        (range(2017, 2024), ["Federer"], "since 2017"),
        (range(2017, 2024), ["Carlos Alcaraz"], ""),
        (range(2017, 2024), ["Nadal", "Carlos Alcaraz"], ""),
        (range(2020, 2024), ["del Potro"], "since 2020"),  # He did not play again until 2022.
        ([1984, 2021, 2022, 2023], ["Novak Djokovic"], "since 2021"),
        ([2010, 2022, 2023], ["Novak Djokovic"], "in 2010, 2022–2023"),
    ],
)
def test_the_data_are_named_only_if_they_may_lack_part_of_a_career(atp, years, names, span):
    matches = atp.filter(pl.col("season").is_in(list(years)))
    finder = PlayerFinder(matches)
    assert data_span(matches, [finder.find(name).key for name in names]) == span


def test_headlines_say_since_when(atp):
    matches = atp.filter(pl.col("season") >= 2017, pl.col("level").is_in(["slam", "masters"]))
    rivalry = netcord.h2h(matches, "Federer", "Nadal")
    assert rivalry.headline == "Roger Federer leads Rafael Nadal 5–1 since 2017"
    profile = netcord.player(matches, "Federer")
    assert (
        profile.headline
        == "Roger Federer won 7 titles since 2017, including 3 majors and 4 Masters"
    )
    assert ("Titles", "7", "from 12 finals") in profile.description.facts
    assert netcord.runs(matches).title.startswith("Winning runs since 2017, ")
    assert netcord.runs(matches, season=2019).title == "Winning runs, ATP, 2019"


@pytest.mark.parametrize(
    ("choice", "span"),
    [
        ({"season": 2025, "surface": "clay"}, "on clay in 2025"),
        ({"start": "2025-03-01"}, "since 1 March 2025"),
        ({"start": "2024-03-01", "end": "2025-03-01"}, "from 1 March 2024 to 1 March 2025"),
    ],
)
def test_a_headline_names_what_was_chosen(demo, choice, span):
    headline = netcord.player(demo, "Castroni", **choice).headline
    assert re.fullmatch(
        rf"Ulric Castroni won \d+ (titles|of \d+ matches) {span}(, including .*)?", headline
    )


@pytest.fixture
def with_a_draw(tmp_path):
    path = tmp_path / "club.csv"
    path.write_text(
        "date,player1,player2,score\n"
        "2025-01-05,Ann,Bea,6-3 6-2\n2025-01-12,Bea,Ann,6-3 3-6 draw\n2025-01-19,Bea,Ann,6-1 6-1\n"
    )
    return path


def test_a_draw_has_no_winner(with_a_draw):
    matches = netcord.load(with_a_draw)
    rivalry = netcord.h2h(matches, "Ann", "Bea")
    assert rivalry.table["winner"].to_list() == ["Ann", None, "Bea"]
    assert netcord.compare(matches, "Ann", "Bea").meetings["winner"].to_list() == [
        "Ann",
        None,
        "Bea",
    ]
    assert netcord.h2h(matches, "Bea", "Ann").table["score"][1] == "6-3 3-6 draw"
    assert "(drawn)" in netcord.page(rivalry).html


def test_no_command_prints_a_winner_for_a_draw(cli, with_a_draw):
    def line(*words):
        shown = cli(*words).out.splitlines()
        return " ".join(next(each for each in shown if each.startswith("12 Jan 2025")).split())

    for command in ("h2h", "compare"):
        assert " (drawn) 3-6 6-3 draw" in line(command, "Ann", "Bea", with_a_draw)
    assert "Bea drew with Ann" in line("matches", with_a_draw)
    assert " Drawn Bea " in line("player", "Ann", with_a_draw)
