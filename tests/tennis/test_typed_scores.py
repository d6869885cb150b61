import random

import pytest

from netcord.errors import NetcordError
from netcord.tennis.formats import Format
from netcord.tennis.live_scores import A, B, Score
from netcord.tennis.typed_scores import read_points, read_score


@pytest.mark.parametrize(
    ("typed", "rules", "plain"),
    [
        ("6-4 2-3 30-15", "bo3", "6-4 2-3 30-15"),
        (" 6–4, 2–3, (30:15) ", "bo3", "6-4 2-3 30-15"),
        ("6/4 2 - 3 love-15", "bo3", "6-4 2-3 0-15"),
        ("6-4 15 all", "bo3", "6-4 0-0 15-15"),
        ("6-4 1-0 00-40", "bo3", "6-4 1-0 0-40"),
        ("7-6(4) 5-5 Deuce", "bo3", "7-6 5-5 40-40"),
        ("6-7 (5-7) 40-A", "bo3", "6-7 0-0 40-AD"),
        ("7-6 (3-2)", "bo3", "7-6 3-2"),
        ("6-6(3-2)", "bo3", "6-6 3-2"),
        ("6-6 15-15", "bo3", "6-6 15-15"),
        ("6-4 4-6 [8-7]", "match tiebreak", "6-4 4-6 0-0 8-7"),
        ("6-4 4-6 1-0", "match tiebreak", "6-4 4-6 0-0 1-0"),
        ("6-4 4-6 8-10", "match tiebreak", "6-4 4-6 0-1"),
        ("6-4 4-6 15-15 0-0", "final set advantage", "6-4 4-6 15-15"),
        ("7-6", "pro set to 8", "7-6"),
        ("4-3 3-3 4-4", "fast4", "4-3 3-3 4-4"),
        ("", "bo3", "0-0"),
    ],
)
def test_scores_as_people_type_them(typed, rules, plain):
    for server in (A, B):
        score = read_score(typed, Format.parse(rules), server)
        assert (str(score), score.server) == (plain, server)


@pytest.mark.parametrize(
    ("typed", "rules", "cause"),
    [
        ("8-3", "bo3", "set 1 cannot reach 8-3"),
        ("6-4 7-7", "bo3", "set 2 cannot reach 7-7"),
        ("6-4 6-4 1-0", "bo3", "over at 6-4 6-4"),
        ("6-5 2-3", "bo3", "set 1 is not over at 6-5"),
        ("6-5 2-3 15-0", "bo3", "set 1 is not over at 6-5"),
        ("2-3 30-20", "bo3", "30-20 is not the score of a game"),
        ("2-3 AD-30", "bo3", "not the score of a game"),
        ("2-3 AD-40", "no-ad", "no advantage"),
        ("6-6 30-15", "bo3", "a tiebreak to 7 cannot stand at 30-15"),
        ("3-3 5-5", "fast4", "a tiebreak to 5 cannot stand at 5-5"),
        ("6-4(3)", "bo3", "has no tiebreak"),
        ("6-6(3)", "bo3", "both players' points"),
        ("30-30", "advantage", "games or points"),
        ("six-four", "bo3", "not 'six-four'"),
        ("7-6(4-7) 1-1", "bo3", "cannot have its tiebreak lost"),
        ("6-4 4-6 [5-3]", "bo3", "is a match tiebreak"),
        ("6-4 4-6 [10-8]", "final set advantage", "is a match tiebreak"),
        ("6-4 4-6 3-2 30-15", "match tiebreak", "set 3 is a match tiebreak"),
        ("1-0 " * 99, "bo3", "short text"),
    ],
)
def test_an_impossible_score_is_refused_with_its_cause(typed, rules, cause):
    with pytest.raises(NetcordError, match=cause):
        read_score(typed, Format.parse(rules), A)


@pytest.mark.parametrize("words", ["bo5", "no-ad, match tiebreak", "fast4", "pro set to 8"])
def test_every_score_of_a_match_reads_back(words):
    rules, rng = Format.parse(words), random.Random(0)
    for first in (A, B, A, B):
        score = Score(rules, first)
        while not score.is_over:
            read = read_score(str(score), rules, score.server)
            assert (str(read), read.first_server) == (str(score), first)
            score = score.after(score.server ^ (rng.random() < 0.25))


def test_both_ways_of_writing_points_agree():
    tiebreak = "SSSS;" * 12 + "A/RS/SD/"
    by_name = "AAAA BBBB " * 6 + "a,a,b,a,b"
    assert read_points(tiebreak, Format(), A) == read_points(by_name, Format(), A)
    assert str(read_points(tiebreak, Format(), B)[0][-1]) == "6-6 2-3"


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ("SSS;R", "ends a game, but the score is then 0-0 40-0"),
        ("SSSS.", "ends a set"),
        ("SSB", "cannot hold 'B'"),
        ("AAX", "cannot hold 'X'"),
        ("A" * 49, "over at 6-0 6-0 after 48 points"),
    ],
)
def test_impossible_points_are_refused(points, cause):
    with pytest.raises(NetcordError, match=cause):
        read_points(points, Format(), A)
