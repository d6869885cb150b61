import os
import signal
import subprocess
import sys

import pytest

from netcord.cli import app, source
from netcord.cli.app import COMMANDS


def test_help_lists_every_command_without_loading_the_library():
    words = [sys.executable, "-X", "importtime", "-m", "netcord", "--help"]
    run = subprocess.run(words, capture_output=True, text=True, check=True)
    assert all(f"  {command} " in run.stdout for command in COMMANDS)
    assert "polars" not in run.stderr
    assert "numpy" not in run.stderr


@pytest.mark.parametrize("format", ["table", "csv"])
def test_a_closed_pipe_ends_quietly(tmp_path, format):
    (tmp_path / "club.csv").write_text("winner,loser,score\nAnn,Bea,6-1 6-1\n")
    words = [sys.executable, "-m", "netcord", "rate", tmp_path, "--format", format]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        run.stdout.close()
        said = run.stderr.read()
    assert run.returncode == 141
    assert [line[:7] for line in said.splitlines()] == ["Read as", "1 match"]


@pytest.mark.parametrize("redirect", [">&-", ">/dev/full", ">out.csv"])
def test_output_that_cannot_be_written_is_an_error(tmp_path, redirect):
    rows = "".join(f"Ann {n},Bea {n},6-1 6-1\n" for n in range(200))
    (tmp_path / "club.csv").write_text("winner,loser,score\n" + rows)
    # The limit on a file's size cuts a write short, as a disk that fills does.
    line = f'ulimit -f 1; "$0" -u -m netcord matches club.csv --format csv {redirect}'
    run = subprocess.run(
        ["sh", "-c", line, sys.executable], cwd=tmp_path, capture_output=True, text=True
    )
    assert run.returncode == 1
    assert run.stderr.splitlines()[-1].startswith("Error: ")


@pytest.mark.parametrize("sent", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize(
    "moment",
    [
        "event == 'import' and details[0] == 'typer'",
        "event == 'os.rename' and '.part' in details[0]",
    ],
    ids=["starting", "writing"],
)
def test_a_signal_ends_quietly_and_leaves_nothing(tmp_path, sent, moment):
    (tmp_path / "club.csv").write_text("winner,loser,score\nAnn,Bea,6-1 6-1\n")
    script = (
        "import signal, sys; from netcord.__main__ import program; "
        f"sys.addaudithook(lambda event, details: {moment} and signal.raise_signal({sent:d})); "
        "program()"
    )
    words = [sys.executable, "-c", script, "matches", "club.csv", "-o", "out.csv"]
    run = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 128 + sent
    assert run.stderr in ("", "Read as: Ann beat Bea 6-1 6-1\n")
    assert [file.name for file in tmp_path.iterdir()] == ["club.csv"]


def test_typer_reads_the_arguments_itself_so_that_windows_expands_wildcards(monkeypatch):
    given = []
    monkeypatch.setattr(app, "build_app", lambda _: lambda words, **_: given.append(words))
    app.main()
    assert given == [None]


def test_an_absurd_number_is_a_mistyped_command(cli):
    assert cli("rate", "--demo", "--top", "9" * 23).code == 2


def test_ctrl_c_ends_quietly(cli, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(source, "arguments_for", interrupted)
    run = cli("rate")
    assert (run.code, run.err.strip()) == (130, "")


def test_the_list_of_commands_cuts_no_summary_short(cli):
    commands = cli("--help").out.partition("Commands:")[2]
    assert "predict" in commands
    assert "..." not in commands


@pytest.mark.parametrize("demo", ["--demo", "--demo-club"])
@pytest.mark.parametrize(
    "option",
    [
        "--tour wta",
        "--columns winner=A",
        "--aliases a.csv",
        "--dates day-first",
        "--encoding cp1250",
    ],
)
def test_simulated_data_take_no_reading_options(cli, demo, option):
    run = cli("rate", demo, *option.split())
    assert run.code == 2
    assert f"Leave out {option.split()[0]}." in run.err


def test_a_simulated_club_is_not_checked_in_place_of_the_downloads(cli):
    assert "No such option: --demo-club" in cli("check", "--demo-club").err


def test_redirected_output_is_utf8_whatever_the_systems_encoding(tmp_path):
    sheet = tmp_path / "league.csv"
    sheet.write_text("winner,loser,score\nŁukasz Bąk,Zoë Venn,6-1 6-1\n", encoding="utf-8")
    run = subprocess.run(
        [sys.executable, "-m", "netcord", "check", sheet, "--draft-aliases", tmp_path / "Łódź.csv"],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "Łódź.csv" in run.stderr.decode()
    run = subprocess.run(
        [sys.executable, "-m", "netcord", "matches", sheet],
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "cp1252"},
    )
    assert "Łukasz Bąk" in run.stdout.decode()


@pytest.mark.parametrize(
    "words",
    [
        "rate --demo --demo-club",
        "app --demo --demo-club",
        "rate --demo --tour atp",
        "boxes --demo-club --by rating --promote 1",
        "cluster --demo --seasons 2024-2025 --season 2025",
        "stats --demo --list",
    ],
)
def test_options_that_do_not_go_together_exit_with_2(cli, words):
    assert cli(*words.split()).code == 2
