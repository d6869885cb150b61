import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from netcord.data.scores import parse_score, read_score, turned
from netcord.matches.schema import OUTCOMES

SETS = [(6, 0), (6, 2), (6, 4), (7, 5), (7, 6)]


def test_reference_spellings(shared):
    with (shared / "inputs" / "scores.csv").open(encoding="utf-8") as file:
        cases = list(csv.DictReader(file))
    assert len(cases) > 25
    for case in cases:
        score = parse_score(case["score"])
        games = [
            int(case[side]) if case[side] else None for side in ("winner_games", "loser_games")
        ]
        assert [score.winner_games, score.loser_games] == games, case
        assert score.outcome == case["outcome"], case


@pytest.mark.parametrize(
    ("text", "outcome", "games", "sets", "tiebreaks"),
    [
        ("7-6(4) 6-7(10) 7-5", "completed", (20, 18), (2, 1), (1, 1)),
        ("4-6 7-6 (10-8)", "completed", (12, 12), (2, 1), (1, 0)),
        ("4-6 7-6 (10-8) 6-1", "completed", (17, 13), (2, 1), (1, 0)),
        ("7-6[7-2] 6-1", "completed", (13, 7), (2, 0), (1, 0)),
        ("6-4, 3-6, MTB 10-4", "completed", (10, 10), (2, 1), (0, 0)),
        ("6x4 6x3", "completed", (12, 7), (2, 0), (0, 0)),
        ("6 - 4; 7 - 6⁵", "completed", (13, 10), (2, 0), (1, 0)),
        ("4-3(5) 4-1 4-2", "completed", (12, 6), (3, 0), (1, 0)),
        ("6-2 5-1 RET", "retired", (11, 3), (1, 0), (0, 0)),
        ("6-2 6-7(3) RET", "retired", (12, 9), (1, 1), (0, 1)),
        ("6-2 3-1 ret. (knee, 2nd time)", "retired", (9, 3), (1, 0), (0, 0)),
        ("6-4 3-6 [4-2] RET", "retired", (9, 10), (1, 1), (0, 0)),
        ("6-3 W/O", "retired", (6, 3), (1, 0), (0, 0)),
        ("6-0 6-0 w/o", "walkover", (0, 0), (0, 0), (0, 0)),
        ("6-4 4-6 7-3", "completed", (11, 10), (2, 1), (0, 0)),
        ("10-7", "completed", (10, 7), (1, 0), (0, 0)),
        ("[10-7]", "completed", (1, 0), (1, 0), (0, 0)),
        ("w.o.", "walkover", (0, 0), (0, 0), (0, 0)),
        ("7-64, 6-73, 7-612", "completed", (20, 19), (2, 1), (2, 1)),
        ("64-7 77-64 6-1", "completed", (19, 14), (2, 1), (1, 1)),
        ("6-3 3-6 10-8 (super tiebreak)", "completed", (10, 9), (2, 1), (0, 0)),
        ("6-3 3-6 MTB 10-8", "completed", (10, 9), (2, 1), (0, 0)),
        ("7-6 TB 7-3 6-2", "completed", (13, 8), (2, 0), (1, 0)),
        ("2-1 (6-4, 3-6, 6-2)", "completed", (15, 12), (2, 1), (0, 0)),
        ("2-0 7-5 6-3", "completed", (13, 8), (2, 0), (0, 0)),
        ("6.4 3.6 10.2", "completed", (10, 10), (2, 1), (0, 0)),
        ("6-4 3-6 7-5[tiebreak]", "completed", (10, 10), (2, 1), (0, 0)),
        ("6-2 7-5 N/A", "completed", (13, 7), (2, 0), (0, 0)),
        ("6-3 4-2 40-15 RET", "retired", (10, 5), (1, 0), (0, 0)),
        ("6-4 3-1", "retired", (9, 5), (1, 0), (0, 0)),
        ("2-1", "unknown", (None, None), (2, 1), (None, None)),
    ],
)
def test_counts(text, outcome, games, sets, tiebreaks):
    assert parse_score(text)[:7] == (outcome, *games, *sets, *tiebreaks)


@pytest.mark.parametrize(
    "text",
    [None, "", "2026-06-04 00:00:00", "6/4/26", "6-4 9-2", "66-3", "6-4 6-", "rain", "6-4 " * 9],
)
def test_what_is_no_winning_score_gives_no_games(text):
    assert parse_score(text)[:3] == ("unknown", None, None)


@pytest.mark.parametrize(
    ("text", "other"),
    [("6-73 6(4)-7", "7-6(3) 7-6(4)"), ("46 7-6(12-10) RET", "64 6-7(10-12) RET"), ("W/O", "W/O")],
)
def test_a_score_from_the_other_side(text, other):
    assert turned(text) == other


def test_a_deciding_ten_eight_depends_on_the_event():
    assert parse_score("6-4 4-6 10-8")[1:3] == (20, 18)
    assert parse_score("6-4 4-6 10-8", match_tiebreaks=True)[1:3] == (11, 10)
    assert parse_score("10-8 6-4", match_tiebreaks=True)[1:3] == (16, 12)


@given(st.text() | st.text("0123456789-()[] /:,RETwo.x٣²"))
def test_any_text_is_read_without_an_error(text):
    score = parse_score(text)
    assert score.outcome in OUTCOMES
    assert (score.winner_games is None) == (score.outcome == "unknown")


@given(
    st.lists(st.sampled_from(SETS), min_size=3, max_size=3),
    st.sampled_from(["-", "–", "/", ":", " - ", ""]),
    st.sampled_from([" ", ", ", "; ", "  "]),
)
def test_spelling_and_side_do_not_change_the_count(sets, dash, gap):
    sets[0] = sets[0][::-1]
    text = gap.join(f"{won}{dash}{lost}" for won, lost in sets)
    won, lost = map(sum, zip(*sets, strict=True))
    assert parse_score(text)[:5] == ("completed", won, lost, 2, 1)
    assert read_score(turned(text))[:5] == ("completed", lost, won, 1, 2)
