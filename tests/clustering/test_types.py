import json
from dataclasses import replace

import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord
from netcord.clustering.summaries import careers
from netcord.methods.agreement import adjusted_rand
from netcord.simulation.tour import simulate_tour
from netcord.style.words import TRAITS


@pytest.fixture(scope="module")
def tour():
    return simulate_tour(seasons=2)


@pytest.fixture(scope="module")
def found(tour):
    return netcord.cluster_seasons(tour.matches, "2023-2025")


def test_types_are_the_planted_styles_in_every_season(tour, found):
    players = found.players.join(tour.players, ["player", "season"])
    assert players.height == found.players.height
    assert adjusted_rand(players["type"], players["style"]) > 0.85
    assert found.agreement["adjusted_rand"].item() > 0.85
    assert found.notes[0].endswith("serve statistics: 2023.")
    for row in found.shares.iter_rows(named=True):
        season = found.players.filter(season=row["season"])
        assert row["share"] == pytest.approx((season["type"] == row["type"]).mean())


def test_a_change_is_from_firmly_one_type_to_firmly_another():
    players = pl.DataFrame(
        {
            "player": list("AAAAABBB"),
            "season": [2015, 2016, 2017, 2018, 2020, 2015, 2016, 2017],
            "cluster": ["1", "1", "fuzzy", "2", "2", "2", "fuzzy", "2"],
            "top_cluster": [1, 1, 2, 2, 2, 2, 1, 2],
            **{trait: [0.0, 0, 1, 2, 2, 0, 0, 0] for trait in TRAITS},
        }
    ).with_columns(type=pl.format("type {}", "top_cluster"))
    changes = careers.changes(players)
    assert changes.rows() == [("A", 2016, 2018, 1, 2, "type 1", "type 2", 2)]
    assert careers.paths(players, changes).rows() == [
        ("A", 5, 2015, 2020, 1, "1 (2015–2016), between (2017), 2 (2018–2020)"),
        ("B", 3, 2015, 2017, 0, "2 (2015), between (2016), 2 (2017)"),
    ]


def test_nothing_comes_from_after_a_cut_off(tour):
    past = tour.matches.filter(pl.col("played_by") <= pl.date(2025, 8, 1))
    one, other = (
        netcord.cluster_seasons(each, end="2025-08-01", player_fuzziness=1.1)
        for each in (tour.matches, past)
    )
    assert one.title == other.title
    assert_frame_equal(one.players, other.players)


def test_the_command_saves_tables_and_charts_in_place_of_an_earlier_runs(cli, tmp_path):
    netcord.cluster_entries(pl.DataFrame({"player": [*"aab"], "event": [*"xyy"]})).save(tmp_path)
    options = ("--seasons", "2024-2025", "--attributes", "style", "--resamples", 0)
    run = cli("cluster", "--demo", *options, "--player-clusters", 2, "-o", tmp_path)
    assert run.code == 0
    assert "2 types of player, simulated tour, 2024–2025" in run.out
    files = json.loads((tmp_path / "summary.json").read_text("utf-8"))["files"]
    assert {file.name for file in tmp_path.iterdir()} == {*files, "summary.json"}
    assert {"paths.csv", "type-shares.svg"} < set(files)


@pytest.mark.parametrize(
    ("words", "code", "cause"),
    [
        (["2025"], 1, "Types need two seasons"),
        (["soon"], 1, "names no seasons"),
        (["2024-2025", "--season", 2025], 2, "--season does not go with --seasons"),
        (["2024-2025", "--attributes", "paper"], 2, "--attributes does not go with --seasons"),
    ],
)
def test_unusable_requests_name_their_cause(cli, words, code, cause):
    run = cli("cluster", "--demo", "--seasons", *words)
    assert (run.code, run.out) == (code, "")
    assert cause in run.err


def test_namesakes_of_different_seasons_have_paths_of_their_own(tour, found):
    once = tour.players.filter(pl.len().over("key") == 1).join(found.players, ["player", "season"])
    keys = once.unique("season", keep="first", maintain_order=True)["key"].to_list()
    twin = pl.format("Jo Twin ({})", "id")
    players = tour.matches.players.with_columns(
        player=pl.when(pl.col("key").is_in(keys)).then(twin).otherwise("player")
    )
    paths = netcord.cluster_seasons(replace(tour.matches, players=players)).paths
    assert paths.filter(pl.col("player").str.starts_with("Jo Twin"))["seasons"].to_list() == [1, 1]


def test_an_event_is_the_same_however_a_season_spells_it(tour, found):
    name, table = pl.col("event").cast(pl.String), tour.matches.table
    respelt = pl.when(season=2025).then(name.str.replace_all("e", "É") + ".").otherwise(name)
    matches = replace(tour.matches, table=table.with_columns(event=respelt.cast(pl.Categorical)))
    assert_frame_equal(netcord.cluster_seasons(matches, "2023-2025").players, found.players)
