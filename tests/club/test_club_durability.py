"""Killed writers, writers at once, full disks and the stored format."""

import os
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import pytest

import netcord
from netcord import NetcordError
from netcord.data import club_file

EXAMPLES = [Path(__file__).with_name(f"version_{n + 1}.netcord") for n in range(club_file.VERSION)]


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork")
def test_killed_writers_and_four_at_once_lose_no_acknowledged_result(tmp_path):
    # The writers are forked from a fresh process: a fork of this one would copy its threads' locks.
    run = subprocess.run(
        [sys.executable, "-m", "benchmarks.suites.club_file", tmp_path],
        cwd=Path(__file__).parents[2],
        capture_output=True,
        text=True,
        check=False,
    )
    assert run.returncode == 0, run.stderr
    kills, mid_write, lost, acknowledged, lost_of_four = map(int, run.stdout.split())
    assert (kills, lost, acknowledged, lost_of_four) == (200, 0, 100, 0)
    assert mid_write > 0


def test_of_threads_that_enter_different_scores_one_succeeds(league):
    fixture = league.show().to_play["fixture"][0]

    def enter(games):
        try:
            return league.enter_result(fixture, f"6-{games} 6-0")
        except NetcordError as error:
            return error

    with ThreadPoolExecutor(5) as pool:
        answers = list(pool.map(enter, range(5)))
    (entered,) = [each for each in answers if not isinstance(each, NetcordError)]
    there = entered.text.removesuffix(" (Boxes)")
    assert sum(there in str(each) for each in answers if each is not entered) == 4


def test_a_full_disk_is_an_error_in_words_and_changes_nothing(league, monkeypatch):
    before, connect = league.path.read_bytes(), sqlite3.connect

    def with_no_room(*arguments, **settings):
        db = connect(*arguments, **settings)
        db.execute("PRAGMA max_page_count = 1")
        return db

    monkeypatch.setattr(sqlite3, "connect", with_no_room)
    with pytest.raises(NetcordError, match=r"disk is full\. Nothing was changed"):
        league.add_members([f"Member {number}" for number in range(500)])
    assert league.path.read_bytes() == before


def test_a_copy_between_writes_is_whole(league, tmp_path):
    league.enter_match("Boxes", "Ann", "Bea", "6-1 6-1")
    assert [each.name for each in tmp_path.iterdir()] == [league.path.name]
    (copy := tmp_path / "a copy? #1.db").write_bytes(league.as_bytes())
    for path in (copy, shutil.copy(league.path, tmp_path / "emailed")):
        assert netcord.Club(path).show().fixtures.equals(league.show().fixtures)
        assert len(netcord.load(path)) == 1


def test_a_newer_version_is_refused_unchanged(league):
    with closing(sqlite3.connect(league.path)) as db:
        db.execute(f"PRAGMA user_version = {club_file.VERSION + 1}")
    before = league.path.read_bytes()
    for use in (netcord.Club, netcord.load, lambda _: league.add_member("Zoe")):
        with pytest.raises(NetcordError, match="newer netcord"):
            use(league.path)
    assert league.path.read_bytes() == before


def test_other_files_are_refused_unchanged(league, tmp_path):
    with closing(sqlite3.connect(tmp_path / "other")) as db:
        db.execute("CREATE TABLE member (id)")
    whole = league.path.read_bytes()
    files = {"empty": b"", "text": b"Winner,Loser\n" * 50, "cut": whole[: len(whole) // 2]}
    for name, content in (files | {"other": (tmp_path / "other").read_bytes()}).items():
        (path := tmp_path / name).write_bytes(content)
        with pytest.raises(NetcordError, match="not a club file"):
            netcord.Club(path)
        with pytest.raises(NetcordError, match="already exists"):
            netcord.Club.create(path)
        assert path.read_bytes() == content
    with pytest.raises(NetcordError, match="no club file"):
        netcord.Club(tmp_path / "missing")
    with pytest.raises(NetcordError):
        netcord.Club.create(tmp_path / "missing", tmp_path / "text")
    assert not (tmp_path / "missing").exists()


@pytest.mark.parametrize("example", EXAMPLES, ids=lambda path: path.stem)
def test_the_stored_example_of_each_version_opens_and_can_be_changed(tmp_path, example):
    club = netcord.Club(shutil.copy(example, tmp_path))
    names = club.competitions()["competition"]
    assert {name: club.show(name).headline for name in names} == {
        "Club matches": "Ann Leigh is first",
        "Boxes": "Dee Fox is first in Box 1; 11 matches to play",
        "Ladder": "Cat Diaz is first",
        "Cup": "2 matches to play",
        "Finals": "Hal Jay is first in Group A; 11 matches to play",
        "Americano": "Dee Fox and Eve Gray are joint first; 2 matches to play",
        "Teams": "Red is first; 2 ties to play",
    }
    assert club.members().filter(member="Ann Leigh").row(0)[1:] == ("active", 4.5, "f", ["Ann Lee"])
    assert club.members().filter(status="anonymous")["member"].to_list() == ["Former member 1"]
    assert (len(club.matches()), len(club.matches().doubles())) == (5, 2)
    assert club.setting("example") == {"kept": True}
    assert club.add_members(["Ann Leigh"]) is None
    assert club.path.read_bytes() == example.read_bytes()
    assert club.undo().text == "Undid: Renamed Ann Lee to Ann Leigh"
    assert club.enter_result(club.show("Boxes").to_play["fixture"][0], "6-0 6-0")


def test_a_migrated_file_keeps_its_closed_rounds_and_its_log(tmp_path):
    example = Path(__file__).with_name("version_1_closed_rounds.netcord")
    club = netcord.Club(shutil.copy(example, tmp_path))
    assert netcord.standings(club.matches()).table["points"].to_list() == [3, 0] * 3
    club.change_competition("Boxes", points="7-1-0")
    tables = [club.show(round=each).table for each in club.rounds("Boxes")]
    assert [each["points"][0] for each in tables] == [3, 3, 7]
    for change in club.changes():
        club.undo(change.id)
        if change.text.startswith("Undid: Closed"):
            assert (club.show().closed, club.show().table["points"][0]) == (True, 3)
    assert club.members().is_empty()


def test_new_and_migrated_files_have_the_schema_of_the_latest_example(riverside, tmp_path):
    """If this fails, raise the version, migrate earlier files, and store a new example."""

    def schema(path):
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as db:
            rows = db.execute("SELECT sql FROM sqlite_master WHERE sql NOTNULL")
            statements = {"".join(sql.split()) for (sql,) in rows}
            return statements, db.execute("PRAGMA user_version").fetchone()

    migrated = [netcord.Club(shutil.copy(each, tmp_path)) for each in EXAMPLES]
    for club in (riverside, *migrated):
        club.add_member("Zoe")
        assert schema(club.path) == schema(EXAMPLES[-1])


def test_no_message_about_the_file_names_its_folder(league, tmp_path):
    whole = league.path.read_bytes()
    for spoil in (lambda path: path.write_bytes(whole[:5000]), Path.unlink):
        spoil(league.path)
        with pytest.raises(NetcordError, match=league.path.name) as refusal:
            league.show()
        assert tmp_path.name not in str(refusal.value)
