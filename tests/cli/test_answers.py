"""A command that is asked again comes from the cache, and only if nothing has changed."""

import datetime
import os
import threading
from pathlib import Path
from types import SimpleNamespace

import pytest

import netcord
from netcord import cache
from netcord.cli import answers, source

SHEET = (
    "date,winner,loser,score\n2026-01-02,Ann,Bea,6-1 6-1\n2026-01-03,Bea,Cat,6-2 6-2\n"
    "2026-01-04,Cat,Cat,6-0 6-0\n2026-01-05,Cat,Ann,7-5 7-5\n"
)


@pytest.fixture
def ask(cli, tmp_path, monkeypatch):
    """Like `cli`, in a folder with club.csv. A run also says whether it `worked` its answer out."""
    monkeypatch.setenv("NETCORD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "LEAST_SECONDS", 0)
    monkeypatch.setattr(answers, "MOST_BYTES", 10**7)
    monkeypatch.chdir(tmp_path)
    Path("club.csv").write_text(SHEET)
    calls, arguments_for = [], source.arguments_for
    monkeypatch.setattr(source, "arguments_for", lambda *a: calls.append(a) or arguments_for(*a))

    def run(*words):
        calls.clear()
        return SimpleNamespace(**vars(cli(*words)), worked=bool(calls))

    return run


def test_the_same_is_said_again_except_how_the_sheet_was_first_read(ask):
    first, again = (ask("rate", "club.csv", "--top", 2) for _ in range(2))
    assert (first.worked, again.worked) == (True, False)
    sample, *others = first.err.splitlines()
    assert sample.startswith("Read as:")
    assert "Left out 1 of 4" in again.err
    assert (again.code, again.out, again.err.splitlines()) == (0, first.out, others)


def test_making_a_folder_does_not_make_the_question_new(ask):
    runs = [ask("stats", "wins", "club.csv", "--figures", "charts") for _ in range(2)]
    assert [(run.code, run.worked) for run in runs] == [(0, True), (0, False)]


def test_each_way_of_asking_has_its_own_answer(ask):
    ways = [[], ["--top", 1], ["--format", "csv"], ["--format", "json"], ["--title", "Ours"]]
    first = [ask("matches", "club.csv", *way).out for way in ways]
    again = [ask("matches", "club.csv", *way) for way in ways]
    assert len(set(first)) == len(ways)
    assert [(run.out, run.worked) for run in again] == [(out, False) for out in first]


def test_files_are_written_again_and_never_over_an_input(ask):
    words = ("matches", "club.csv", "--output", "out.csv")
    ask(*words)
    written = Path("out.csv").read_bytes()
    Path("out.csv").unlink()
    assert not ask(*words).worked
    assert Path("out.csv").read_bytes() == written
    Path("out.csv").unlink()
    Path("out.csv").hardlink_to("club.csv")
    assert "it is an input" in ask(*words).err
    assert Path("club.csv").read_text() == SHEET


def test_a_change_to_any_file_is_noticed(ask):
    def rewrite(name, text):
        before = Path(name).stat()
        Path(name).write_text(text)
        os.utime(name, ns=(before.st_atime_ns, before.st_mtime_ns))

    Path("next.txt").write_text("Ann v Bea\n")
    words = ("predict", "club.csv", "--fixtures", "next.txt", "--format", "csv")
    outputs = [ask(*words).out]
    rewrite("next.txt", "Ann v Cat\n")
    outputs.append(ask(*words).out)
    rewrite("club.csv", SHEET.replace("6-1 6-1", "6-4 6-4"))
    outputs.append(ask(*words).out)
    netcord.check("club.csv", save_reading=True)
    assert (len(set(outputs)), ask(*words).worked, ask(*words).worked) == (3, True, False)


def test_a_new_download_or_a_new_day_is_noticed(ask, tmp_path, monkeypatch):
    monkeypatch.setenv("NETCORD_DATA", str(folder := tmp_path / "fetched"))
    folder.mkdir()
    Path("club.csv").rename(folder / "club.csv")
    assert [ask("matches").worked for _ in range(2)] == [True, False]
    (folder / "more.csv").write_text("date,winner,loser,score\n2026-02-01,Dot,Cat,6-0 6-0\n")
    assert "Dot" in ask("matches").out
    monkeypatch.setattr(answers, "date", SimpleNamespace(today=lambda: datetime.date.max))
    assert ask("matches").worked


def test_a_problem_is_a_failure_each_time(ask):
    Path("next.txt").write_text("Ann v Bea\nAnn v Nobody\n")
    runs = [ask("predict", "club.csv", "--fixtures", "next.txt") for _ in range(2)]
    assert [(run.code, run.worked) for run in runs] == [(1, True), (1, False)]


def test_what_changes_something_is_always_done(ask):
    for _ in range(2):
        ask("check", "club.csv", "--save-reading")
        Path("club.csv.reading").unlink()


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_a_pipe_is_read_each_time(ask):
    os.mkfifo("pipe")
    for name in ("Ann", "Amy"):
        text = SHEET.replace("Ann", name)
        threading.Thread(target=Path("pipe").write_text, args=[text], daemon=True).start()
        assert name in ask("matches", "pipe").out
