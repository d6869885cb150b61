import json
import os
from dataclasses import replace
from datetime import date

import numpy as np
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import netcord
from netcord.clustering.fitting.stability import compare_partitions
from netcord.clustering.inputs.attributes import event_facts, event_tally, player_tally
from netcord.clustering.inputs.venues import look_up_venues
from netcord.errors import NetcordError
from netcord.matches.sample import select_sample
from netcord.matches.schema import SERVE_STATISTICS, SIDES
from netcord.methods.agreement import adjusted_rand
from netcord.simulation.tour import simulate_tour

STATISTICS = [f"{side}_{name}" for side in SIDES for name in SERVE_STATISTICS]
QUICK = {"player_clusters": 3, "player_fuzziness": 1.1, "event_clusters": 2, "event_fuzziness": 1.1}


@pytest.fixture(scope="module")
def tour():
    return simulate_tour(seasons=2)


@pytest.fixture(scope="module")
def result(tour):
    return netcord.cluster(tour.matches, resamples=20, joint=True)


def sample_of(matches, min_matches=10, **options):
    return select_sample(matches, netcord.Selection(**options), min_matches)


def with_truth(tour, result):
    return result.players.join(
        tour.players.filter(season=result.summary["settings"]["season"]), "key"
    )


def without_statistics(matches, where):
    kept = [pl.when(~where).then(name).alias(name) for name in STATISTICS]
    return replace(matches, table=matches.table.with_columns(kept))


def test_clusters_recover_planted_styles_and_blocks_planted_schedules(tour, result):
    players, events = with_truth(tour, result), result.events.join(tour.events, "event_key")
    assert "simulated" in result.title
    assert adjusted_rand(players["top_cluster"], players["style"]) > 0.85
    assert adjusted_rand(players["block"], players["schedule"]) > 0.9
    assert adjusted_rand(events["block"], events["circuit"]) > 0.9


def test_style_attributes_recover_planted_styles(tour):
    styled = netcord.cluster(tour.matches, attributes="style", resamples=4, **QUICK)
    players = with_truth(tour, styled)
    assert adjusted_rand(players["top_cluster"], players["style"]) > 0.85
    assert players["stability"].mean() > 0.9
    assert styled.notes[-1].endswith("others of the same strength.")
    assert "court_speed" in styled.event_attributes.columns


def test_real_clusters_are_stable_and_invented_ones_are_not(tour, result):
    split = netcord.cluster(tour.matches, resamples=20, **{**QUICK, "player_clusters": 9})
    real, invented = (r.groups.filter(side="player", model="cluster") for r in (result, split))
    assert real["recovered"].min() > 0.7
    assert invented["recovered"].mean() < 0.3
    assert split.players["stability"].mean() < 0.8 < result.players["stability"].mean()


def test_clusters_are_paired_whatever_their_numbers():
    stays, overlap = compare_partitions(np.array([0, 0, 0, 1, 1]), np.array([1, 1, 0, 0, 0]), 2)
    assert list(stays) == [1, 1, 0, 1, 1]
    assert list(overlap) == [2 / 3, 2 / 3]


def test_the_tables_agree_with_the_players_and_events(result):
    players, events = result.players, result.events
    for model in ("cluster", "block", "joint"):
        pair = result.densities.filter(model=model).row(-1, named=True)
        rows = players.filter(pl.col(model) == pair["player_group"])["player"]
        columns = events.filter(pl.col(model) == pair["event_group"])["event"]
        made = sum(p in rows and e in columns for p, e in result.entries.rows())
        assert pair["density"] == pytest.approx(made / len(rows) / len(columns))

        mean = result.group_means.filter(side="player", model=model, attribute="ace_rate")
        aces, inside = result.player_attributes["ace_rate"], players[model] == mean["group"][0]
        assert mean["z"][0] == pytest.approx(
            (aces.filter(inside).mean() - aces.mean()) / aces.std()
        )
    for cell in result.contingency.filter(side="event").rows(named=True):
        chosen = {cell["row_model"]: cell["row"], cell["column_model"]: cell["column"]}
        assert cell["count"] == events.filter(**chosen).height
    for cell in result.medoid_profiles.filter(side="player", attribute="ace_rate").rows(named=True):
        assert (
            result.player_attributes.filter(player=cell["medoid"])["ace_rate"][0] == cell["value"]
        )
        assert players.filter(player=cell["medoid"])["cluster"][0] == cell["cluster"]

    solutions = result.solutions.filter(side="player")
    assert set(solutions["clusters"]) == {2, 3, 4, 5}
    chosen = result.silhouettes.filter("chosen", side="player")["clusters"].item()
    assert solutions.filter(clusters=chosen)["cluster"].equals(players["cluster"])


def test_similarities_are_cosines_of_entries(result):
    first, other, similarity = result.similarities("event").row(70)
    own, others = (set(result.entries.filter(event=name)["player"]) for name in (first, other))
    assert similarity == pytest.approx(len(own & others) / (len(own) * len(others)) ** 0.5)


def test_a_seed_gives_the_same_files_on_any_number_of_cores(tour, tmp_path, monkeypatch):
    for cores in (1, 5):
        monkeypatch.setattr(os, "cpu_count", lambda cores=cores: cores)
        netcord.cluster(tour.matches, resamples=8, seed=3, event_clusters=2).save(
            tmp_path / str(cores)
        )
    one, five = ({f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in "15")
    assert one == five
    assert json.loads(one["summary.json"])["settings"]["seed"] == 3


def test_the_files_are_the_same_whichever_other_seasons_are_loaded(seasons, tmp_path):
    for years in ((2023,), (2022, 2023)):
        found = netcord.cluster(seasons("atp", *years), season=2023, resamples=2, **QUICK)
        found.save(tmp_path / str(len(years)))
    one, two = ({f.name: f.read_bytes() for f in (tmp_path / n).iterdir()} for n in "12")
    assert one == two
    assert set(json.loads(one["summary.json"])["files"]) == set(one) - {"summary.json"}


def test_weights_count_a_match_as_repeating_it_would(tour):
    sample = sample_of(tour.matches)
    weights = np.random.default_rng(0).integers(1, 4, sample.table.height)
    repeated = replace(sample, table=sample.table[np.repeat(np.arange(len(weights)), weights)])
    reweighted = pl.DataFrame(player_tally(sample).reweighted(weights), nan_to_null=True)
    assert_frame_equal(reweighted, player_tally(repeated).table())


def test_matches_without_statistics_do_not_dilute_the_rates(tour):
    half = without_statistics(tour.matches, pl.int_range(pl.len()) % 2 == 0)
    whole, partial = (player_tally(sample_of(each)).table() for each in (tour.matches, half))
    assert partial["matches_won"].equals(whole["matches_won"])
    assert partial["aces_per_game"].mean() == pytest.approx(whole["aces_per_game"].mean(), rel=0.03)
    assert event_tally(sample_of(half)).table()["aces"].count() == 0


@pytest.mark.parametrize("attributes", ["paper", "style"])
def test_a_few_players_without_statistics_are_left_out(tour, result, attributes):
    unmeasured = result.players["key"][::12].to_list()
    involved = pl.any_horizontal(pl.col(f"{side}_key").is_in(unmeasured) for side in SIDES)
    matches = without_statistics(tour.matches, involved)
    patchy = netcord.cluster(matches, attributes=attributes, resamples=0, **QUICK)
    players = with_truth(tour, patchy)
    assert set(players["key"]) == set(result.players["key"]) - set(unmeasured)
    assert set(patchy.entries["player"]) == set(players["player"])
    assert any("too few serve statistics" in note for note in patchy.notes)


def test_without_statistics_the_output_says_what_is_left_out(tour):
    bare = netcord.cluster(without_statistics(tour.matches, pl.lit(True)), resamples=2, **QUICK)
    by_score = ["matches_won", "games_won", "sets_won", "tiebreaks_won"]
    assert bare.summary["players"]["attributes"] == by_score
    assert "ace_rate" in bare.summary["players"]["left_out"]
    assert any(note.endswith(": the 17 that need serve statistics.") for note in bare.notes)
    assert "stability" in bare.players.columns
    assert "stability" not in bare.events.columns


def test_a_season_that_has_hardly_begun_is_not_the_default(tour):
    assert sample_of(tour.matches).period.season == 2025
    early = sample_of(tour.matches.filter(pl.col("date") < date(2025, 2, 1)))
    assert early.period.season == 2024
    assert "2024" in early.notes[0]


def test_challengers_are_used_only_when_there_is_no_tour(tour):
    challengers = sample_of(tour.matches.filter(pl.col("level") == "challenger"))
    assert "Challenger events are used" in challengers.notes[-1]
    assert "challenger" not in sample_of(tour.matches).table["level"].cast(pl.String)


def test_events_of_one_name_stay_apart(tour):
    table = tour.matches.table.with_columns(event=pl.lit("Open", pl.Categorical))
    events = sample_of(replace(tour.matches, table=table)).events
    assert events["event"].n_unique() == sample_of(tour.matches).events.height


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"season": 1990}, "Season 1990 is not in the data"),
        ({"player_clusters": 900}, "900 clusters of players: there are only"),
        ({"player_clusters": 60}, "the limit is 50"),
        ({"event_clusters": 1}, "`event_clusters` must be a whole number of at least 2"),
        ({"player_clusters": 2.5}, "whole number"),
        ({"player_fuzziness": 0.9}, "`player_fuzziness` must be a number from 1"),
        ({"event_beta": float("nan")}, "`event_beta` must be a number from 0"),
        ({"min_matches": 500}, r"Try min_matches=\d+"),
        ({"resamples": -1}, "`resamples`"),
        ({"seed": -1}, "`seed`"),
        ({"attributes": "raw"}, "paper or style"),
    ],
)
def test_unusable_settings_name_their_cause(tour, options, cause):
    with pytest.raises(NetcordError, match=cause):
        netcord.cluster(tour.matches, **options)


@pytest.mark.parametrize(
    ("file", "attributes"),
    [
        ("atp/atp_matches_2011.csv.gz", 21),
        ("wta/wta_matches_2023.csv.gz", 21),
        ("wta/wta_matches_2011.csv.gz", 21),
        ("tml/2023.csv", 21),
        ("atp/atp_matches_1975.csv.gz", 4),
    ],
)
def test_defaults_suit_real_seasons(shared, file, attributes):
    real = netcord.cluster(netcord.load(shared / "data" / file), resamples=0)
    assert len(real.summary["players"]["attributes"]) == attributes
    assert not real.silhouettes["collapsed"].any()
    assert real.silhouettes["beta"].min() > 0
    for units in (real.players, real.events):
        assert units["top_cluster"].value_counts()["count"].max() < 0.8 * units.height
        assert (units["cluster"] == "fuzzy").mean() <= 0.25
        assert units["block"].n_unique() > 1


def test_a_club_is_clustered_by_its_results(shared):
    club = netcord.load(shared / "inputs" / "club.csv")
    levels = netcord.cluster(club, resamples=5)
    assert (levels.events, levels.entries, levels.densities) == (None, None, None)
    won = levels.group_means.filter(attribute="matches_won")["mean"]
    assert won.max() - won.min() > 0.3
    with pytest.raises(NetcordError, match="no network of entries"):
        netcord.cluster(club, joint=True)


@pytest.mark.parametrize(
    ("tour", "venue", "season", "surface", "expected"),
    [
        ("atp", "Madrid Masters", 2007, "hard", ("ESP", "indoor")),
        ("atp", "Madrid Masters", 2012, "clay", ("ESP", "outdoor")),
        ("atp", "Stuttgart", 2012, "clay", ("GER", "outdoor")),
        ("wta", "Stuttgart", 2012, "clay", ("GER", "indoor")),
        ("atp", "Birmingham", 1975, "carpet", ("USA", None)),
        ("wta", "Birmingham", 2015, "grass", ("GBR", "outdoor")),
        ("atp", "St. Petersburg WCT", 1975, "hard", ("USA", None)),
        ("atp", "'s-Hertogenbosch", 2023, "grass", ("NED", "outdoor")),
        ("atp", "Sydney Indoor", 1990, "hard", ("AUS", "indoor")),
        ("atp", "Sao Paulo", 2013, "clay", ("BRA", "indoor")),
        ("wta", "Toulouse", 1970, "clay", ("FRA", None)),
        ("wta", "Cincinnati", 1981, "carpet", ("USA", None)),
        ("atp", "Nowhere", 2023, "hard", (None, None)),
        ("club", "Paris", 2023, "hard", (None, None)),
    ],
)
def test_venues(tour, venue, season, surface, expected):
    event = pl.DataFrame({"venue": [venue], "season": [season], "surface": [surface]})
    assert look_up_venues(event, tour).row(0) == expected


@pytest.mark.parametrize(("level", "nation"), [("tour", "ITA"), ("challenger", None)])
def test_venues_are_those_of_tour_events_only(tour, level, nation):
    table = tour.matches.table.filter(level=level).with_columns(
        event=pl.lit("Rome", pl.Categorical)
    )
    sample = sample_of(replace(tour.matches, table=table))
    assert set(event_facts(sample, "atp", simulated=False)["nation"]) == {nation}


@pytest.mark.parametrize("season", [1984, 2021, 2022, 2023])
def test_the_venue_table_never_contradicts_a_file_that_knows(shared, season):
    events = sample_of(netcord.load(shared / "data" / "tml" / f"{season}.csv")).events
    agrees = (look_up_venues(events, "atp")["setting"] == "indoor") == events["indoor"]
    assert agrees.all()
    assert agrees.count() > 0.7 * events.height


def test_doubles_are_refused(tour):
    doubles = replace(tour.matches, is_doubles=True)
    for call in (netcord.cluster, netcord.styles, lambda matches: netcord.similar(matches, "A")):
        with pytest.raises(NetcordError, match="is for singles"):
            call(doubles)


@pytest.mark.parametrize("attributes", ["paper", "style"])
def test_no_number_depends_on_the_players_names(tour, attributes):
    matches, last = tour.matches, tour.matches.players.height - 1
    turned = (last - pl.col(f"{side}_key") for side in SIDES)
    table = matches.table.with_columns(
        key.alias(f"{side}_key") for side, key in zip(SIDES, turned, strict=True)
    )
    players = matches.players.reverse().with_columns(
        key=last - pl.col("key"), player=matches.players["player"]
    )
    table = table.sort("date", "event_key", "round", "winner_key")
    one, other = (
        netcord.cluster(each, attributes=attributes, resamples=3, **{**QUICK, "player_clusters": 7})
        for each in (matches, replace(matches, table=table, players=players))
    )
    assert_frame_equal(
        one.players.drop("player", "key"), other.players.drop("player", "key")[::-1], abs_tol=1e-4
    )
    assert_frame_equal(one.events, other.events)


def test_chosen_levels_are_all_counted(demo):
    lower, usual = sample_of(demo, levels="challenger"), sample_of(demo)
    both = sample_of(demo, levels="official,challenger")
    assert set(lower.table["level"]) == {"challenger"}
    assert [note.kind for note in lower.notes] == ["assumption"]
    assert set(both.events["event_key"]) == {*lower.events["event_key"], *usual.events["event_key"]}


def test_chosen_rounds_leave_draw_sizes_whole(demo):
    late, usual = sample_of(demo, 3, round="QF,SF,F"), sample_of(demo)
    assert late.events["draw_size"].equals(usual.events["draw_size"])
    assert late.entrants.height == 8 * late.events.height


def test_too_few_matches_says_which_matches(demo):
    with pytest.raises(netcord.NetcordError, match="500 or more tour-level main-draw matches"):
        sample_of(demo, 500)


def test_the_description_has_the_papers_tables_and_figures(result):
    sections = {section.name: section for section in result.description.sections}
    assert "".join(table.name[6] for table in sections["paper"].tables) == "123455678"
    assert [table.name for table in sections["blocks"].tables] == ["blocks", "joint-groups"]
    assert [figure.name[7] for figure in result.paper_figures()[1:]] == list("123456")


def test_traits_are_not_shown_as_percentages_and_a_named_player_is_placed(tour):
    name = sample_of(tour.matches).players["player"][0]
    found = netcord.cluster(
        tour.matches, attributes="style", resamples=0, players_only=True, player=name
    )
    assert found.description.sections[2].tables[0].cells["sd"][0] == "1.00"
    [own] = found.main_table().to_dicts()
    assert found.headline.startswith(name)
    assert f"cluster {own['top_cluster']}," in found.headline


def test_a_misspelt_setting_is_refused(demo):
    with pytest.raises(TypeError, match="player_cluster"):
        netcord.cluster(demo, player_cluster=3)
