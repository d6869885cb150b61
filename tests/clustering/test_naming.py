from datetime import date

import numpy as np
import polars as pl
from hypothesis import given
from hypothesis import strategies as st

from netcord.clustering.summaries.naming import name_groups, name_player_blocks
from netcord.style.words import TRAITS

EVENTS = pl.DataFrame(
    {
        "surface": ["Clay"] * 4 + ["Hard"] * 4 + ["Grass"] * 4,
        "date": [date(2023, month, 6) for month in (2, 2, 2, 2, 1, 3, 8, 10, 6, 6, 7, 7)],
        "nation": ["ARG", "BRA", "CHI", "ARG", "AUS", "USA", "JPN", None] + ["GBR", "GER"] * 2,
    }
)


def test_players_are_named_by_serve_and_return():
    big = np.repeat([1.0, 0.0, -1.0], 4)
    table = pl.DataFrame({"return_points_won": -big, "ace_rate": big, "first_serve_won": big})
    assert name_groups(table, "aaaabbbbcccc", "player") == {
        "a": "big serve, weak return",
        "b": "no marked trait",
        "c": "modest serve, strong return",
    }


def test_a_style_with_no_marked_trait_is_all_round():
    table = pl.DataFrame(dict.fromkeys(TRAITS, np.repeat([1.0, 0.0, -1.0], 4)))
    assert name_groups(table, "aaaabbbbcccc", "player")["b"] == "all-round"


def test_most_players_are_not_named_as_the_opposite_of_a_few():
    serve = np.repeat([-0.4, 1.6], [8, 2])
    table = pl.DataFrame(dict.fromkeys(TRAITS, np.zeros(10)) | {"first_serve": serve})
    assert name_groups(table, "aaaaaaaabb", "player") == {
        "a": "all-round",
        "b": "big serve for their level",
    }


def test_bands_of_level_are_named_in_order():
    table = pl.DataFrame({"matches_won": [0.9, 0.65, 0.65, 0.65, 0.35, 0.35, 0.35, 0.1]})
    names = name_groups(table, "abbbcccd", "player")
    assert list(names.values()) == ["wins far more", "wins more", "wins less", "wins far less"]


def test_events_are_named_by_surface_month_and_region():
    assert name_groups(EVENTS, np.repeat([1, 2, 3], 4).tolist(), "event") == {
        1: "clay, February, South America",
        2: "hard",
        3: "grass, June and July, Europe",
    }


def test_player_blocks_are_named_by_what_they_enter():
    entered = [range(8), range(8), range(4, 12), range(4, 12), range(4, 6)]
    entries = np.array([(player, event) for player, each in enumerate(entered) for event in each])
    names = name_player_blocks(entries, "AABBC", EVENTS.drop("date"))
    assert names["A"] == "favours clay and South America, busy schedule"
    assert names["B"] == "favours grass and Europe, busy schedule"
    assert names["C"].endswith("light schedule")


def test_a_users_columns_keep_their_names():
    table = pl.DataFrame({"shoe_size": [1, 2, 1, 8, 9, 8], "club": [*"NNSSSS"], "same": [1] * 6})
    assert name_groups(table, "xxxyyy", "player") == {
        "x": "mostly club N, low shoe size",
        "y": "club S, high shoe size",
    }


def test_one_outlier_or_one_known_value_does_not_name_a_group():
    table = pl.DataFrame(
        {
            "reach": [90.0, 0, 0, 0, 1, 1, 1, 1],
            "speed": [9.0, None, float("nan"), None, 1, 1, 1, 1],
            "hand": ["L", None, None, None, None, None, None, None],
        }
    )
    assert name_groups(table, "aaaabbbb", "player")["a"] == "no marked trait"


def test_groups_that_nothing_tells_apart_keep_their_labels():
    names = name_groups(pl.DataFrame(), ["A", "B", None], "event")
    assert names == {"A": "no marked trait (A)", "B": "no marked trait (B)"}


def test_groups_that_nothing_tells_apart_are_known_by_examples():
    events = pl.DataFrame({"surface": ["clay"] * 4 + ["hard", "grass", None, None]})
    examples = {"a": ["Oslo", "Bonn"], "b": ["Rome", "Nice"], "c": ["Lima", "Pune", "Doha"]}
    assert name_groups(events, "aabbcccc", "event", examples) == {
        "a": "clay, includes Oslo",
        "b": "clay, includes Rome",
        "c": "includes Lima and Pune",
    }


def test_a_name_never_says_what_is_true_of_all():
    assert name_groups(EVENTS, "a" * 12, "event") == {"a": "all events"}
    events = pl.DataFrame({"setting": ["indoor", "outdoor"] * 2 + [None] * 4})
    assert name_groups(events, "aaaabbbb", "event")["a"] == "no marked trait (a)"


def test_joint_groups_are_named_by_schedule_and_attributes():
    entries = np.array([(player, 4 * (player // 2) + n) for player in range(4) for n in range(4)])
    players = pl.DataFrame({"first_serve": [-1, -1, 1, 1]})
    assert name_player_blocks(entries, "AABB", EVENTS[:, :1], attributes=players) == {
        "A": "favours clay, modest serve",
        "B": "favours hard courts, big serve",
    }


@given(st.integers(0, 10_000), st.integers(1, 8))
def test_names_are_distinct_true_and_the_same_in_any_row_order(seed, count):
    rng = np.random.default_rng(seed)
    groups = rng.integers(count, size=30)
    values = rng.normal(size=(count, 4))[groups] + rng.normal(size=(30, 4))
    table = pl.DataFrame(values, list("wxyz"), orient="row")
    names = name_groups(table, groups.tolist(), "player")
    assert len(set(names.values())) == len(set(groups))
    assert names == name_groups(table.reverse(), groups[::-1].tolist(), "player")
    for group, name in names.items():
        for column in table:
            above = (column.filter(groups == group) > column.mean()).mean()
            assert f"high {column.name}" not in name or above > 0.6
            assert f"low {column.name}" not in name or above < 0.4


def test_a_mixed_group_is_known_by_holding_the_grand_slams():
    events = pl.DataFrame({"category": [2000, 2000, 1000, 500, 250, 250, 250, 250, 250]})
    assert name_groups(events, "aaaaaabbb", "event") == {
        "a": "includes the Grand Slams",
        "b": "250s",
    }
