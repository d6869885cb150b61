"""Sackmann's and TennisMyLife's layout, and each defect that real files have."""

from datetime import date

import pandas as pd
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord
from netcord import NetcordError
from netcord.matches.schema import MATCH_SCHEMA, PLAYER_SCHEMA

JUN, LIN = ("100003", "Jun Halloran"), ("100004", "Chi Lin")


@pytest.mark.parametrize(
    ("tour", "code", "name", "level", "category"),
    [
        ("atp", "G", "Wimbledon", "slam", 2000),
        ("atp", "M", "Rome Masters", "masters", 1000),
        ("atp", "500", "Vienna", "tour", 500),
        ("atp", "A", "Tour Finals", "finals", None),
        ("atp", "F", "NextGen Finals", "next_gen", None),
        ("atp", "A", "Tokyo Olympics", "olympics", None),
        ("atp", "A", "Atp Cup", "team", None),
        ("atp", "A", "Dusseldorf", "tour", None),
        ("atp", "A", "World Team Cup", "invitational", None),
        ("atp", "A", "Laver Cup", "invitational", None),
        ("atp", "C", "Challenger Tour Finals", "challenger", None),
        ("atp", "25", "M25 Kramsach", "itf", None),
        ("atp", "D", "Davis Cup WG QF: ESP vs USA", "team_cup", None),
        ("atp", "D", "Davis Cup QLS R1: CRO vs DEN", "team_cup", None),
        ("atp", "D", "Davis Cup WG PO: ESP vs USA", "team_cup_lower", None),
        ("atp", "D", "Davis Cup WG1 R1: BIH vs MEX", "team_cup_lower", None),
        ("wta", "PM", "Miami", "masters", 1000),
        ("wta", "1000", "Toronto", "masters", 1000),
        ("wta", "I", "United Cup", "team", None),
        ("wta", "W", "WTA Finals", "finals", None),
        ("wta", "C", "Taipei", "challenger", None),
        ("wta", "CC", "Mexico Circuit 4 40K", "itf", None),
        ("wta", "60", "Canberra $60K", "itf_major", None),
        ("wta", "100", "Midland $100K", "itf_major", None),
        ("wta", "D", "BJK Cup Finals", "team_cup", None),
        ("wta", "D", "Billie Jean King Cup Play-offs - Group G", "team_cup_lower", None),
    ],
)
def test_levels(tour_file, tour, code, name, level, category):
    path = tour_file({"tourney_level": code, "tourney_name": name}, name=f"{tour}_matches_2023.csv")
    assert netcord.load(path).table["level", "category"].row(0) == (level, category)


@pytest.mark.parametrize(("year", "level"), [(1984, "exhibition"), (1988, "olympics")])
def test_an_olympic_demonstration_is_not_the_olympics(tour_file, year, level):
    games = {"tourney_id": f"{year}-96", "tourney_date": f"{year}0806", "tourney_name": "Olympics"}
    assert netcord.load(tour_file(games)).table["level"].item() == level


def test_levels_that_depend_on_more_than_the_code(tour_file):
    early = {"tourney_id": "1990-1", "tourney_date": 19900305, "tourney_level": "C"}
    assert netcord.load(tour_file(early, name="wta_matches_1990.csv")).table["level"][0] == "itf"
    cup = tour_file({"round": "RR"}, {"round": "F"}, tourney_name="Dusseldorf")
    assert set(netcord.load(cup).table["level"]) == {"invitational"}


def test_playing_order_and_types(tour_file):
    earlier = {"tourney_id": "2023-9", "tourney_date": 20230227, "round": "F"}
    rounds = ("F", "Q2", "QF", "R128", "Q1")
    matches = netcord.load(tour_file(*({"round": name} for name in rounds), earlier))
    assert matches.table["round"].to_list() == ["F", "Q1", "Q2", "R128", "QF", "F"]
    assert matches.table["qualifying"].to_list() == [False, True, True, False, False, False]
    assert matches.table["line"].to_list() == [7, 6, 3, 5, 4, 2]
    assert (matches.table.schema, matches.players.schema) == (MATCH_SCHEMA, PLAYER_SCHEMA)


def test_qualifying_precedes_a_main_draw_that_starts_on_sunday(tour_file):
    table = netcord.load(tour_file({"tourney_date": 20230305}, {"round": "Q1"})).table
    assert table["round"].to_list() == ["Q1", "R32"]


def test_repeats_count_once_and_rematches_are_kept(tour_file, noted):
    matches = netcord.load(
        tour_file(
            {"round": "RR", "w_svpt": ""},
            {"round": "RR", "match_num": 9},
            {"round": "RR", "score": "6-1 7-5"},
            {"round": "F"},
            {"round": "F", "tourney_id": "2023-777"},
            {"round": "F", "tourney_id": "2023-778", "tourney_date": 20230313},
        )
    )
    assert noted(matches) == [
        (2, "left out", "repeated match"),
        (6, "left out", "repeat under another event"),
    ]


def test_an_ongoing_file_repeats_the_seasons(tour_file, noted):
    season = tour_file({}, name="2023.csv", indoor="O", tourney_name="Rome Masters")
    ongoing = tour_file(
        {"tourney_date": 20230308},
        {"tourney_date": 20230310, "round": "R16", "l": JUN},
        name="ongoing_tourneys.csv",
        indoor="O",
        tourney_name="Rome",
    )
    matches = netcord.load([ongoing, season])
    assert noted(matches) == [(2, "left out", "repeated match")]
    assert matches.table["event_key"].to_list() == [0, 0]


@pytest.mark.parametrize("other", [{"tourney_name": "Betaburg"}, {"tourney_date": 20230605}])
def test_two_events_under_one_id(tour_file, other):
    assert netcord.load(tour_file({}, other | {"l": JUN})).table["event_key"].n_unique() == 2


def test_the_id_rules(tour_file, results):
    path = tour_file(
        {},
        {"round": "R16", "w": ("100001", "Tom Quill"), "l": JUN},
        {"round": "QF", "l": ("100009", "Jun Halloran")},
    )
    assert [row[:2] for row in results(netcord.load(path))] == [
        ("Tomas Quill", "Ivo Brandao"),
        ("Tomas Quill", "Jun Halloran (100003)"),
        ("Tomas Quill", "Jun Halloran (100009)"),
    ]
    for aliases in ({"100009": "100003"}, {"Jun Halloran": "Jun Halloran"}):
        merged = netcord.load(path, aliases=aliases).players
        assert merged["id"].to_list() == ["100002", "100003", "100001"]


def test_blank_ids_placeholders_and_self_matches(tour_file, noted):
    matches = netcord.load(
        tour_file(
            {"l": JUN},
            {"round": "R16", "w": ("", "tomas  quill")},
            {"round": "QF", "l": ("", "Nobody Known")},
            {"round": "SF", "l": ("199999", "U Unknown")},
            {"round": "F", "l": ("100001", "Tomas Quill")},
        )
    )
    assert matches.players["player"].to_list() == ["Ivo Brandao", "Jun Halloran", "Tomas Quill"]
    assert noted(matches) == [
        (3, "repaired", "blank id, found by name"),
        (4, "left out", "player missing or unknown"),
        (5, "left out", "player missing or unknown"),
        (6, "left out", "winner is loser"),
    ]


def test_a_deciding_ten_eight_follows_its_event(tour_file):
    other = {"tourney_id": "2023-102", "tourney_date": 20230313}
    sure = {"score": "4-6 6-3 [10-5]", "l": JUN}
    table = netcord.load(tour_file({}, sure, other, score="6-4 4-6 10-8")).table
    assert table["winner_games", "loser_games"].rows() == [(11, 10), (11, 9), (20, 18)]


@pytest.mark.parametrize(
    "fault",
    [
        {"w_1stWon": 41},
        {"l_2ndWon": 21},
        {"l_SvGms": 0},
        {"w_df": -1},
        {"w_svpt": 640},
        {"l_bpFaced": 20},
        {"w_1stIn": 60, "w_2ndWon": 0, "w_df": 0},
    ],
)
def test_impossible_statistics_go_and_the_result_stays(tour_file, noted, fault):
    matches = netcord.load(tour_file(fault, {"round": "F"}))
    assert matches.table["winner_games", "winner_aces", "loser_serve_points"].rows() == [
        (12, None, None),
        (12, 5, 60),
    ]
    assert noted(matches) == [(2, "repaired", "impossible serve statistics: left blank")]


@pytest.mark.parametrize("missing", [0, ""])
@pytest.mark.parametrize(
    ("score", "breaks", "served"),
    [
        ("6-3 6-4", (1, 3), (10, 9)),
        ("7-6(2) 6-4", (0, 1), (11, 11)),
        ("6-4 4-6 [10-8]", (1, 1), (10, 10)),
    ],
)
def test_service_games_follow_from_the_score(tour_file, noted, missing, score, breaks, served):
    row = {"score": score, "w_SvGms": missing, "l_SvGms": missing}
    row |= {f"{side}_bpFaced": 2 + broken for side, broken in zip("wl", breaks, strict=True)}
    matches = netcord.load(tour_file(row))
    columns = ("winner_serve_games", "loser_serve_games", "winner_serve_points")
    assert matches.table[columns].rows() == [(*served, 60)]
    repair = (2, "repaired", "zero service games: worked out from the score")
    assert noted(matches) == ([repair] if missing == 0 else [])


def test_the_season_comes_from_the_id(tour_file, noted):
    december = {"tourney_id": "2023-1", "tourney_date": 20221231}
    mistyped = {"tourney_date": 20130306, "round": "F"}
    whole_event = {"tourney_id": "2023-3", "tourney_date": 20070605}
    matches = netcord.load(tour_file(december, {}, mistyped, whole_event))
    assert set(matches.table["season"]) == {2023}
    days = [date(2022, 12, 31), date(2023, 3, 6), date(2023, 3, 6), date(2023, 6, 5)]
    assert matches.table["date"].to_list() == days
    assert [line for line, _, _ in noted(matches)] == [4, 5]


def test_bad_rows_do_not_stop_the_rest(tour_file, noted):
    header, row = tour_file({"round": "SF"}).read_text().splitlines()
    matches = netcord.load(
        tour_file(
            {"winner_seed": "WC", "winner_rank": "N/A"},
            header,
            "2023-101,Alphaville,Hard,A,20230306",
            "",
            row.replace("Tomas Quill", "Quill, Tomas"),
            {"round": "F", "winner_rank": "abc", "loser_rank": "1 204"},
        )
    )
    assert matches.table["winner_rank", "loser_rank"].rows() == [(None, None), (None, 1204)]
    assert noted(matches) == [
        (3, "left out", "header repeated"),
        (4, "left out", "player missing or unknown"),
        (6, "left out", "more cells than headers"),
        (7, "repaired", "text in a number column"),
    ]


SPLICED = b"tourney_id,tourney_level,tourney_date,winner_name,win5-339\n"


def test_a_damaged_file_is_refused_if_it_is_named_or_holds_main_draws(tour_file, tmp_path):
    tour_file({})
    for name, data in (("2025_atp_quali.csv",) * 2, ("2025.csv", "")):
        (tmp_path / name).write_bytes(SPLICED)
        with pytest.raises(NetcordError, match=rf"{name} lacks.*loser_name, score"):
            netcord.load(tmp_path / data)


@pytest.mark.parametrize(
    "content", [SPLICED, b"", b"<html>\n<p>Busy</p>\n</html>", b"\x1f\x8b\x08cut", bytes(99)]
)
def test_damaged_lower_levels_in_a_folder_are_named_and_passed_over(tour_file, tmp_path, content):
    tour_file({})
    names = [
        "2025_atp_quali.csv",
        "2025_challenger.csv",
        "atp_matches_qual_chall_2023.csv",
        "ongoing_tourneys.csv",
    ]
    for name in names:
        (tmp_path / name).write_bytes(content)
    matches = netcord.load(tmp_path)
    assert len(matches) == 1
    assert matches.audit.notices() == [f"Passed over {', '.join(names)} (damaged or unreadable)."]


def test_every_way_in_gives_the_same_table(tour_file, tmp_path):
    path = tour_file({"w": ("100001", "Tomás Quill")}, {"w": JUN, "l": LIN, "loser_rank": 7})
    windows = tmp_path / "windows.csv"
    windows.write_bytes(path.read_text("utf-8").replace(",", ";").encode("cp1252"))
    frame = pl.read_csv(path)
    dated = frame.with_columns(pl.col("tourney_date").cast(pl.String).str.to_date("%Y%m%d"))
    dated.write_parquet(tmp_path / "typed.parquet")
    dated.write_excel(tmp_path / "book.xlsx")
    floats = pd.read_csv(path).astype({"winner_id": float, "tourney_date": float})
    clean = netcord.load(path)
    for data in (windows, frame, floats, tmp_path / "typed.parquet", tmp_path / "book.xlsx"):
        matches = netcord.load(data)
        assert_frame_equal(matches.table.drop("file", "line"), clean.table.drop("file", "line"))
        assert_frame_equal(matches.players, clean.players)


@pytest.mark.parametrize("score", ["", "6-3 2-1 SUSP"])
def test_an_earlier_copy_of_an_event_under_another_name_adds_nothing(tour_file, results, score):
    ongoing = tour_file({"tourney_name": "Alpha Cup", "score": score}, name="ongoing_tourneys.csv")
    matches = netcord.load([ongoing, tour_file({})])
    assert results(matches) == [("Tomas Quill", "Ivo Brandao", 12, 7)]
