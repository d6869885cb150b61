import io
import json
import subprocess
import sys

import polars as pl
import pytest

COLUMNS = ["rank", "player", "events", "games_won", "games_lost", "z", "melo", "melog"]


@pytest.fixture
def league(tmp_path):
    path = tmp_path / "league.csv"
    path.write_text(
        "date,winner,loser,score\n"
        "2026-04-14,[bold]Ann,=1+1,6-2 6-2\n"
        "2026-04-21,=1+1,Cy \x1b[2J,6-4 6-4\n"
    )
    return path


def test_the_terminal_shows_names_as_text(cli, league):
    out = cli("rate", league).out
    assert "[bold]Ann" in out
    assert "=1+1" in out
    assert "\x1b" not in out


def test_stdout_holds_only_the_table(cli, league):
    run = cli("rate", league, "--format", "csv", "--top", 1)
    table = pl.read_csv(io.StringIO(run.out))
    assert (table.columns[:8], table.height) == (COLUMNS, 3)
    assert "2 matches" in run.err
    assert json.loads(cli("rate", league, "--format", "json").out)[0]["player"] == "[bold]Ann"


def test_output_is_never_an_input(cli, league):
    before = league.read_bytes()
    run = cli("rate", league, "-o", league)
    assert (run.code, league.read_bytes()) == (1, before)
    assert "is an input" in run.err


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        (["empty.csv"], "empty"),
        (["league.csv", "--season", 1999], "1999"),
        (["league.csv", "--padding", "lots"], "--padding"),
        ([], "netcord fetch"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(cli, league, monkeypatch, words, cause):
    monkeypatch.chdir(league.parent)
    league.with_name("empty.csv").touch()
    run = cli("rate", *words, "-o", "out.csv")
    assert (run.code, run.out) == (1, "")
    assert cause in run.err
    assert not league.with_name("out.csv").exists()


def test_the_demo_is_labelled(cli):
    run = cli("rate", "--demo")
    assert "simulated" in run.out
    assert "fictional" in run.err


def test_compare_says_who_is_higher(cli, league):
    run = cli("compare", "[bold]Ann", "=1+1", league)
    assert "The chance that [bold]Ann truly rates higher than =1+1" in run.out
    assert "Head to head: 1–0" in run.out


def test_rate_imports_nothing_slow(league):
    words = [sys.executable, "-X", "importtime", "-m", "netcord", "rate", league]
    imported = subprocess.run(words, capture_output=True, text=True, check=True).stderr
    assert " polars\n" in imported
    assert not [name for name in ("numba", "scipy.stats", "altair", "httpx") if name in imported]
