"""`stats`, `careers` and `event` as people ask them."""

import re
import shlex
import subprocess
import sys
from dataclasses import replace
from datetime import date
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import netcord
from netcord import NetcordError
from netcord.cli import source
from netcord.statistics.definitions import STATISTICS, TOPICS, count, mean, share
from netcord.statistics.totals import totals

PAGE = (Path(__file__).resolve().parents[2] / "docs" / "questions.md").read_text("utf-8")
ASKED = re.findall(r"(?m)^\| .+? \| `netcord (.+?)` \| (.+?) \|$", PAGE)


def sheet(*scores):
    days = [date(2025, 1, 1 + at) for at in range(len(scores))]
    return netcord.load(pl.DataFrame({"date": days, "home": "Ann", "away": "Bea", "score": scores}))


def test_the_page_has_forty_questions():
    assert len(ASKED) == 40


@pytest.mark.parametrize(("command", "answer"), ASKED, ids=[each for each, _ in ASKED])
def test_the_documented_answers(cli, atp, monkeypatch, command, answer):
    monkeypatch.setattr(source, "arguments_for", lambda *_: {"matches": atp})
    run = cli(*shlex.split(command), "--top", "5")
    assert run.code == 0, run.err
    words = re.findall(r"[A-Z]\w+|\d[\d.,–]*\d%?|\d", answer)
    assert words
    assert re.search(
        "(?s)" + ".*".join(rf"(?<![\w.,]){re.escape(each)}(?!\w)" for each in words), run.out
    )


def test_counting_imports_no_model(tmp_path):
    (file := tmp_path / "league.csv").write_text("winner,loser,score\nAnn,Bea,6-1 6-1\n")
    words = [sys.executable, "-X", "importtime", "-m", "netcord", "stats", "wins,win_rate", file]
    imported = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    assert " polars\n" in imported
    assert not re.findall("scipy|numba", imported)


def test_the_womens_tour(seasons):
    table = netcord.stats(seasons("wta", 2022, 2023), "titles,wins,losses", season=2022).table
    assert table["player", "titles"].row(0) == ("Iga Swiatek", 8)


def test_one_line_adds_a_statistic(cli, monkeypatch, tmp_path):
    new = count("wild_card_wins", pl.col("won") & (pl.col("entry") == "WC"), "Wins on a wild card")
    monkeypatch.setitem(TOPICS, "Results", (*TOPICS["Results"], new))
    monkeypatch.setitem(STATISTICS, new.name, new)
    assert re.search("wild_card_wins +Wins on a wild card", cli("stats", "--list").out)
    run = cli("stats", new.name, "--demo", "--format", "csv", "-o", tmp_path / "page.html")
    assert run.out.startswith("rank,player,wild_card_wins,")
    assert "Wins on a wild card" in (tmp_path / "page.html").read_text("utf-8")


def test_what_the_data_cannot_give_says_why_and_is_blank(club):
    with pytest.raises(NetcordError, match=r"Aces cannot be given: .* no serve statistics"):
        netcord.stats(club, "aces")
    result = netcord.stats(sheet("6-1 6-1"), "wins,titles,aces,minutes,top_ten_wins")
    assert result.table["titles", "aces", "minutes", "top_ten_wins"].count().row(0) == (0,) * 4
    assert "Titles cannot be given: these matches give no rounds." in result.notes


@pytest.mark.parametrize(
    ("names", "options", "message"),
    [
        ("acs", {}, "Did you mean aces"),
        ("win_pct", {}, "Did you mean win_rate"),
        ("", {}, "No statistic"),
        ("wins", {"by": "seson"}, "Did you mean season"),
        ("wins", {"by": "nation"}, "no nation"),
        ("wins", {"age": "30-20"}, "a range"),
        ("wins", {"age": 20}, "no ages"),
        ("wins", {"seeded": False}, "no seeds"),
        ("wins", {"indoors": True}, "known to be indoors"),
        ("wins", {"when": "raining"}, "lost-first-set"),
        ("wins", {"youngest": True}, "no ages"),
        ("wins", {"youngest": True, "oldest": True}, "do not go together"),
        ("wins", {"reach": 5}, "goes with"),
        ("win_rate", {"longest_run": True}, "needs a count"),
        ("wins", {"adjusted": True}, "rates of serve and return"),
    ],
)
def test_refusals_name_the_cause(names, options, message):
    with pytest.raises(NetcordError, match=message):
        netcord.stats(sheet("6-1 6-1"), names, **options)


def test_a_rating_offers_no_filter_about_one_side(cli, demo):
    assert cli("rate", "--demo", "--age", "20").code == 2
    with pytest.raises(NetcordError, match="no meaning"):
        netcord.rate(demo, among=netcord.Selection(age=20))


@pytest.mark.parametrize(
    ("score", "bagels", "comebacks", "deciding_sets", "by_tiebreak"),
    [
        ("6–0, 0–6, 7–6(4)", 1, 0, 1, True),
        ("60 36 46", 0, 1, 1, False),
        ("6-3 0-6 [8-10]", 1, 1, 1, True),
        ("6-1 6-0 3-6", 1, 0, 0, False),  # The third set was played for fun.
    ],
)
def test_a_score_as_a_club_types_it(score, bagels, comebacks, deciding_sets, by_tiebreak):
    matches = sheet(score)
    winner = netcord.stats(matches, "wins,bagels,comebacks,deciding_sets").table
    assert winner.row(0)[2:6] == (1, bagels, comebacks, deciding_sets)
    assert netcord.list_matches(matches, when="deciding-tiebreak").table.height == by_tiebreak


def test_birth_dates_make_ages_exact(tmp_path):
    (tmp_path / "atp_players.csv").write_text(
        "player_id,name_first,name_last,dob\n1,Al,Ash,20000310\n2,Bo,Birch,19500101\n3,C,Cy,1990\n"
    )
    (tmp_path / "atp_matches_2020.csv").write_text(
        "tourney_id,tourney_date,tourney_level,winner_id,winner_name,winner_age,winner_seed,"
        "loser_id,loser_name,loser_age,score\n"
        "2020-1,20200302,A,1,Al Ash,20.0,3,2,Bo Birch,31,6-1 6-1"
    )
    matches = netcord.load(tmp_path)
    assert (matches.players["born"][0], matches.table["winner_seed"][0]) == (date(2000, 3, 10), 3)
    # Birch's date contradicts the file's age, so it is someone else's.
    assert netcord.stats(matches, "wins", by="player,age").table["age"].to_list() == [19, 31]


def test_a_thin_record_has_no_rank_unless_asked(demo):
    table = netcord.stats(demo, "win_rate", season=2025).table
    ranked, thin = table.drop_nulls("rank"), table.filter(pl.col("rank").is_null())
    assert table.equals(pl.concat([ranked, thin]))
    assert ranked["matches"].min() > thin["matches"].max() >= 5
    assert netcord.stats(demo, "win_rate", season=2025, min_matches=1).table["rank"].count() > len(
        ranked
    )


@pytest.mark.parametrize("matches", [8, 60])
def test_intervals_cover_nine_times_in_ten_though_form_varies(matches):
    rng, players = np.random.default_rng(0), 1500
    points = rng.integers(40, 120, players * matches)
    rows = pl.DataFrame(
        {
            "key": np.repeat(range(players), matches),
            "outcome": "completed",
            "points": points,
            "aces": rng.binomial(points, rng.beta(5, 45, len(points))),
        }
    )
    rates = [share("rate", pl.col("aces"), pl.col("points"), ""), mean("mean", pl.col("aces"), "")]
    table = totals(rows, rates, ["key"])
    for name, truth in (("rate", 0.1), ("mean", 7.95)):
        covered = table.select(pl.lit(truth).is_between(f"{name}_low", f"{name}_high").mean())
        assert 0.875 < covered.item() < 0.925


def test_adjusting_takes_out_the_surface(demo):
    def spread(**options):
        table = netcord.stats(
            demo, "ace_rate,hold_rate", by="surface", season=2025, **options
        ).table
        return table.select(pl.col("ace_rate", "hold_rate").std()).to_numpy()

    assert (spread(adjusted=True) < spread() / 3).all()


def test_careers_end_on_the_totals_of_stats(demo):
    careers = netcord.careers(demo, ["Castroni", "Sorrani"], statistics="wins,titles,lead", at=27)
    for player, wins, titles in careers.table["player", "wins", "titles"].rows():
        own = netcord.stats(demo, "wins,titles", player=player, age="-27").table
        assert own["wins", "titles"].row(0) == (wins, titles)
    assert careers.table.height == 2
    assert careers.curves["age"].max() < 28
    assert list(careers.specs) == ["wins-by-age", "titles-by-age", "lead-by-age"]
    with pytest.raises(NetcordError, match="no meaning for a rating curve"):
        netcord.careers(demo, "Castroni", round="F")


def test_an_event(seasons):
    matches = seasons("atp", 2022, 2023)
    wimbledon, paris = (netcord.event(matches, name) for name in ("Wimbledon", "French Open"))
    assert wimbledon.table["season", "champion", "runner_up", "players"].rows() == [
        (2023, "Carlos Alcaraz", "Novak Djokovic", 128),
        (2022, "Novak Djokovic", "Nick Kyrgios", 128),
    ]
    assert wimbledon.records.row(0)[:5] == ("Novak Djokovic", 1, 2, 13, 1)
    assert wimbledon.table["court_speed"].min() > 100 > paris.table["court_speed"].max()
    assert (wimbledon.table["best_eight"] > wimbledon.table["field"]).all()


def test_a_profile_has_majors_pressure_and_places(seasons):
    matches = seasons("atp", 2022, 2023)
    profile = netcord.player(matches, "Djokovic", season=2023)
    assert profile.headline == (
        "Novak Djokovic won 7 titles in 2023, including 3 majors, 2 Masters and 1 tour finals title"
    )
    assert profile.majors["result"].to_list() == ["W", "W", "F", "W"]
    behind = netcord.stats(
        matches, "wins,losses", player="Djokovic", season=2023, when="lost-first-set"
    )
    assert profile.under_pressure["won", "lost"].row(1) == behind.table["wins", "losses"].row(0)
    holds = netcord.stats(matches, "hold_rate", player="Djokovic", season=2023).table
    own = profile.serve_and_return.filter(statistic="hold_rate")
    assert own["place", "value"].row(0) == pytest.approx(holds["rank", "hold_rate"].row(0))


def test_clusters_on_named_statistics(demo):
    names = ["aces_per_game", "dominance_ratio", "aces", "best_rank"]
    found = netcord.cluster(demo, season=2025, attributes=names, resamples=2, players_only=True)
    used = found.player_attributes.select("player", *names)
    asked = netcord.stats(demo, names, season=2025).table.select(used.columns)
    expected = used.select("player").join(asked, "player", maintain_order="left")
    assert used.drop("player").to_numpy() == pytest.approx(expected.drop("player").to_numpy())
    with pytest.raises(NetcordError, match="Did you mean style"):
        netcord.cluster(demo, attributes="styl")


def test_a_career_that_has_not_reached_the_age_says_so(demo):
    careers = netcord.careers(demo, "Castroni,Sorrani", statistics="wins", at=28)
    assert re.findall(r"(\w+) \d+ \(only to (\d+)\)", careers.description.summary) == [
        ("Castroni", "27")
    ]


def test_a_headline_names_no_leader_of_a_count_that_nobody_has():
    assert netcord.stats(sheet("6-1 6-1"), "bagels").description.headline.endswith(": none")


def test_tied_matches_make_a_short_headline_that_gives_the_year_once():
    pairs = {"winner": "Ann Ashdown / Bea Brookes", "loser": "Cat Cooper / Dee Daniels"}
    days = [date(2025, 10, day) for day in (1, 8, 15)]
    rows = pl.DataFrame({"date": days, **pairs, "score": "6-1 6-1", "event": "Autumn 2025"})
    headline = netcord.stats(netcord.load(rows), "games", by="match").description.headline
    assert headline.endswith(f": {' v '.join(pairs.values())}, Autumn 2025 and 2 more (14)")


def test_impossible_ages_and_serve_counts_lead_no_list(seasons):
    assert netcord.stats(seasons("wta", 1968), "wins", youngest=True).table["age"].min() > 10
    # The file has 72 aces and 640 service points in one match of two sets.
    assert netcord.stats(seasons("wta", 2021), "aces", by="match").table["aces"].max() < 30


def test_serve_figures_in_doubles_are_said_to_be_the_pairs(shared):
    doubles = netcord.load(shared / "data/atp/atp_matches_doubles_2019.csv.gz")
    assert any("the pair’s" in note for note in netcord.stats(doubles, "aces").notes)
    assert not any("the pair’s" in note for note in netcord.stats(doubles, "wins").notes)


def test_careers_say_whose_matches_lack_a_figure(seasons):
    result = netcord.careers(seasons("atp", 1990, 1991), "Sampras,Edberg", statistics="aces,wins")
    (note,) = (each for each in result.notes if each.startswith("The data give"))
    assert re.match(r"The data give aces for [45]\d% of Pete Sampras’s matches and", note)


def test_editions_of_one_season_are_told_apart_by_date(cli, shared):
    assert "1 Sep 2011" in cli("event", "Division 1", shared / "data/clubs/singles-ladder.csv").out


def test_a_headline_claims_no_years_that_lack_the_statistic(atp):
    assert netcord.stats(atp, "wins").description.headline.startswith("Most wins since 1968")
    aces = netcord.stats(atp, "aces")
    assert aces.description.headline.startswith("Most aces: John Isner")
    assert "The data give aces for few matches before 1991." in aces.notes


def test_a_nation_given_by_name_is_not_taken_for_a_like_code(atp):
    with pytest.raises(NetcordError, match="as in USA, FRA or ESP"):
        netcord.stats(atp, "wins", nation="Spain")


def test_standings_count_as_the_statistics_do(club):
    played = club.filter(pl.col("outcome") != "walkover", pl.col("round").is_null())
    names = ["sets_won", "sets_lost", "games_won", "games_lost"]
    tables = netcord.standings(played).table.rename({"won": "wins", "lost": "losses"})
    added = tables.group_by("player").agg(pl.sum("wins", "losses", *names)).sort("player")
    counted = netcord.stats(played, ["wins", "losses", *names]).table
    assert added.equals(counted[added.columns].sort("player"))


def test_a_run_of_majors_is_not_broken_by_other_events(atp):
    table = netcord.stats(atp, "majors", longest_run=True).table
    assert sorted(table.filter(rank=1)["player", "run"].rows()) == [
        ("Novak Djokovic", 4),
        ("Rod Laver", 4),
    ]


def test_seasons_without_a_figure_are_saved_but_not_shown(atp):
    result = netcord.stats(atp, "hold_rate", by="season")
    assert result.table["season"].min() == 1968
    assert result.description.sections[0].tables[0].frame["season"].min() == 1991


def test_an_age_is_no_more_exact_than_the_files(atp):
    assert "(aged 17 years and 3 months)" in netcord.stats(atp, "majors", youngest=True).headline
    rounded = replace(atp, players=atp.players.with_columns(born=pl.lit(None, pl.Date)))
    assert "(aged 17.2)" in netcord.stats(rounded, "majors", youngest=True).headline


def test_nobody_leads_a_table_whose_rows_are_all_equal(atp):
    headline = netcord.stats(atp, "win_rate", by="decade", levels="slam").headline
    assert headline.endswith(": 50.0% in every row")
