"""Seeing a sheet's reading and its rivals, correcting it, and saving it."""

import json
import shutil
from dataclasses import asdict
from datetime import date
from pathlib import Path

import pytest

import netcord
from netcord import NetcordError

STORED = Path(__file__).parent / "stored" / "version-1.reading"
LADDER = (
    "Pvm,Pelaaja,Vastustaja,Erät,Tulos",
    "01/03/2026,Ann Ash,Bea Birch,6-3 6-4,voitto",
    "02/03/2026,Cy Cole,Ann Ash,6-2 6-2,tappio",
    "03/03/2026,Bea Birch,Cy Cole,6-1 6-1,tappio",
    "04/03/2026,Cy Cole,Bea Birch,7-5 6-0,voitto",
)
WINNERS = ["Ann Ash", "Ann Ash", "Cy Cole", "Cy Cole"]
CHOICE = {"columns": {"player1_won": "Tulos:voitto"}, "dates": "day-first"}


def winners(path, **options):
    return netcord.load(path, **options).table.sort("line")["winner_id"].to_list()


def test_rivals_are_plain_data_and_each_was_tried(write):
    path = write("ladder.csv", *LADDER)
    (table,) = netcord.readings(path, dates="day-first")
    assert table.taken is None
    assert table.headers == tuple(LADDER[0].split(","))
    assert json.loads(json.dumps(asdict(table)))["rivals"][0]["reading"]["fields"]["date"] == "Pvm"
    with pytest.raises(NetcordError) as refusal:
        netcord.load(path, dates="day-first")
    assert str(refusal.value) == table.question
    outcomes = []
    for rival in table.rivals:
        assert "; ".join(rival.samples[:2]) in table.question
        outcomes.append(winners(path, columns=rival.columns, dates="day-first"))
        assert winners(path, columns=rival.reading.as_columns(), dates="day-first") == outcomes[-1]
    assert WINNERS in outcomes
    assert len({each.samples[:2] for each in table.rivals}) == len(outcomes)
    assert len({*map(tuple, outcomes)}) == len(outcomes) > 2


def test_a_reading_that_is_taken_has_samples(write):
    (table,) = netcord.readings(write("ladder.csv", *LADDER), **CHOICE)
    assert table.question is None
    assert table.taken.reading["score_from"] == "winner"
    assert "Ann Ash beat Cy Cole 6-2 6-2 on 2 March 2026" in table.taken.samples


def test_each_shared_reading_can_be_written_as_columns(shared):
    for path in sorted((shared / "inputs" / "more-sheets" / "sheets").glob("*.csv")):
        (table,) = netcord.readings(path)
        columns = table.taken.reading.as_columns()
        assert netcord.load(path, columns=columns).table.equals(netcord.load(path).table), path


@pytest.mark.parametrize(
    ("columns", "first_row"),
    [
        ({}, ("Bea", 12, "clay")),
        ({"surface": ""}, ("Bea", 12, None)),
        ({"score": ""}, ("Bea", None, "clay")),
        ({"result": ""}, ("Ann", 12, "clay")),
        ({"result": "", "score_from": "second"}, ("Bea", 12, "clay")),
        ({"winner": "P1", "loser": "P2", "others": ""}, ("Ann", None, None)),
    ],
)
def test_any_field_can_be_set_or_unset(write, columns, first_row):
    path = write("a.csv", "P1,P2,Winner,Score,Surface", "Ann,Bea,Bea,6-3 6-4,Clay")
    table = netcord.load(path, columns=columns).table
    assert table["winner_id", "winner_games", "surface"].row(0) == first_row


@pytest.mark.parametrize("players", [{}, {"player1": "P1", "player2": "P2"}])
def test_beside_two_players_the_winner_field_says_which_won(write, players):
    path = write("a.csv", "P1,P2,Score,Kto", "Ann,Bea,6-1 6-2,Ann", "Ann,Cy,6-3 6-4,Cy")
    assert winners(path, columns={"winner": "Kto", **players}) == ["Ann", "Cy"]


def test_one_side_may_be_named_and_the_other_found(write):
    path = write("a.csv", "Kto,Loser,Score", "Ann,Bea,6-1 6-2", "Cy,Ann,6-3 6-4")
    assert winners(path, columns={"winner": "Kto"}) == ["Ann", "Cy"]


def test_the_header_line_can_be_given(write):
    path = write("a.csv", "Winner,Loser,Score", "Cy,Di,6-0 6-0", "A,B,C", "Ann,Bea,6-3 6-4")
    assert winners(path, columns={"header": "3", "winner": "A", "loser": "B"}) == ["Ann"]
    with pytest.raises(NetcordError, match="header takes the header's line number"):
        netcord.load(path, columns={"header": "top"})


def test_a_saved_reading_is_used_while_the_headers_are_the_same(write):
    path = write("ladder.csv", *LADDER)
    audit = netcord.check(path, save_reading=True, **CHOICE)
    assert audit.notes == (f"Saved the reading as {path}.reading.",)
    assert json.loads(Path(f"{path}.reading").read_bytes()) == json.loads(STORED.read_bytes())
    write("ladder.csv", *LADDER, "05/03/2026,Di Dunn,Ann Ash,6-0 6-0,tappio")
    assert winners(path.parent) == [*WINNERS, "Ann Ash"]
    assert winners(path, columns={"player1_won": "Tulos:tappio"})[0] == "Bea Birch"
    write("ladder.csv", "Home,Away,Score", "Ann,Bea,3-6 4-6")
    assert winners(path) == ["Bea"]
    assert "the headers have changed" in netcord.load(path).audit.notices()[0]


def test_the_stored_example_opens(write):
    path = write("ladder.csv", *LADDER)
    shutil.copy(STORED, f"{path}.reading")
    assert winners(path) == WINNERS
    assert netcord.load(path).span[1] == date(2026, 3, 4)
    assert netcord.readings(path)[0].is_saved


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "saved by a newer netcord: its format is version 2"),
        ('"tables"', "tables", "is damaged"),
        ('"score_from"', '"colour"', "is damaged"),
        ('"day-first"', "3", "is damaged"),
    ],
)
def test_a_saved_reading_that_cannot_be_used_is_refused(write, old, new, cause):
    write("ladder.csv.reading", STORED.read_text("utf-8").replace(old, new))
    with pytest.raises(NetcordError, match=rf"ladder\.csv\.reading .*{cause}"):
        netcord.load(write("ladder.csv", *LADDER))


def test_nothing_is_saved_for_a_sheet_in_doubt(write):
    path = write("ladder.csv", *LADDER)
    with pytest.raises(NetcordError, match="more than one way"):
        netcord.check(path, save_reading=True)
    assert list(path.parent.glob("*.reading")) == []


def test_a_command_shows_a_sample_the_first_time(cli, write):
    path = write("club.csv", "Date,Home,Away,Score", "2026-03-01,Bea Birch,Ann Ash,3-6 4-6")
    sample = "Read as: Ann Ash beat Bea Birch 6-3 6-4 on 1 March 2026"
    assert sample in cli("matches", path).err
    assert "Read as" not in cli("matches", path).err
    assert sample in cli("check", path, "--save-reading").out
    assert Path(f"{path}.reading").exists()


def test_a_first_side_that_always_wins_is_pointed_out(write):
    rows = (f"Ann {n % 3},Bea {n % 4},6-{n % 5} 6-{n % 3}" for n in range(12))
    notices = netcord.load(write("a.csv", "Player 1,Player 2,Score", *rows)).audit.notices()
    assert "the side named first nearly always did" in notices[0]


@pytest.mark.parametrize(
    ("cause", "lines"),
    [
        (
            "ties between teams",
            ("Home team,Away team,Score", "Elm,Oak,4-3", "Elm,Ash,2-4", "Oak,Ash,4-0"),
        ),
        ("name the players", ("Vuelta,Pareja,Result", "Ida,Los Luises,W", "Vuelta,Los Otros,L")),
        (
            "name the players",
            ("Year,Winner,Where", "2024,Ann Ash,Elm Park", "2025,Cy Cole,Oak Hill"),
        ),
        ("ties between teams", ("Opponent,Result,Score", "Elm,W,4-3", "Oak,L,2-5", "Ash,W,7-0")),
        (
            "standings",
            ("P1,P2,Games won,Games lost", "Ann,Bea,36,10", "Cy,Di,21,28", "Ed,Flo,9,28"),
        ),
    ],
)
def test_what_only_looks_like_matches_is_refused(write, cause, lines):
    with pytest.raises(NetcordError, match=cause):
        netcord.load(write("a.csv", *lines))


def test_a_copy_that_spells_a_match_tiebreak_another_way_counts_once(write):
    paths = [
        write(f"{at}.csv", "date,winner,loser,score", f"2026-04-14,Ann,Bea,6-3 3-6 {tiebreak}")
        for at, tiebreak in enumerate(("10-7", "[10-7]", "1-0(7)"))
    ]
    assert len(netcord.load(paths)) == 1


def test_one_stray_score_does_not_turn_sets_into_games(write):
    rows = [f"Ann,Bea {n},2:{n % 2}" for n in range(6)]
    table = netcord.load(write("a.csv", "P1,P2,Score", *rows, "Cy,Di,20:25")).table.sort("line")
    assert table["winner_sets", "winner_games"].head(6).unique().rows() == [(2, None)]


def test_a_grid_of_mirrored_cells_may_have_a_slip(write):
    names = ["Ann", "Bea", "Cy", "Di"]
    rows = [
        [one, *("" if a == b else "6-1 6-2" if a < b else "1-6 2-6" for b in range(4))]
        for a, one in enumerate(names)
    ]
    rows[3][1] = "1-6 3-6"
    matches = netcord.load(write("box.csv", *map(",".join, [["", *names], *rows])))
    assert len(matches) == 6
    assert "two cells disagree" in matches.audit.rows["reason"].item()


@pytest.mark.parametrize(
    "content",
    [
        {
            "players": [
                {"id": 1, "name": "Ann"},
                {"id": 2, "name": "Bea"},
                {"id": 3, "name": "Cy"},
            ],
            "matches": [
                {"player1Id": 1, "player2Id": 2, "winner": 1, "score": "6-1 6-2"},
                {"player1Id": 1, "player2Id": 3, "winner": 2, "score": "6-3 6-4"},
            ],
        },
        {"winner": {"0": "Ann", "1": "Cy"}, "loser": {"0": "Bea", "1": "Ann"}},
        {
            "name": "Ann",
            "winner": "Ann",
            "loser": "Bea",
            "children": [{"name": "Cy", "winner": "Cy", "loser": "Ann", "children": []}],
        },
        [
            {"players": ["Ann", "Bea"], "sets": ["6-1", "6-2"]},
            {"players": ["Ann", "Cy"], "sets": ["3-6", "4-6"]},
        ],
    ],
    ids=["ids in a list of players", "by columns", "a draw's tree", "lists of sets"],
)
def test_shapes_of_json(write, content):
    assert winners(write("a.json", json.dumps(content))) == ["Ann", "Cy"]
