"""Entering results, and the rules of each kind of competition."""

import polars as pl
import pytest

import netcord
from netcord import NetcordError
from netcord.club.entering import ResultConflict
from netcord.skill.club.inputs import inputs_of


def refused(call, *arguments, **settings):
    with pytest.raises(NetcordError) as refusal:
        call(*arguments, **settings)
    return refusal.value


def test_the_same_score_again_does_nothing_and_another_must_be_a_correction(league):
    fixture, a, b = league.show().to_play["fixture", "a", "b"].row(0)
    assert league.enter_result(fixture, "6-3 7-6(4)", day="2025-01-05")
    assert league.enter_result(fixture, "63, 76") is None
    assert league.enter_match("Boxes", b, a, "3-6 6-7") is None
    error = refused(league.enter_result, fixture, "3-6 3-6")
    assert isinstance(error, ResultConflict)
    assert f"{a} beat {b} 6-3 7-6(4)" in str(error)
    league.enter_result(fixture, "3-6 3-6", correct=True)
    row = league.matches().table["winner_id", "score", "date"].cast(str).row(0)
    assert row == (b, "6-3 6-3", "2025-01-05")
    league.remove_result(fixture)
    league.close_round("Boxes")
    assert refused(league.enter_result, fixture, "6-0 6-0").settings == ["correct"]


@pytest.mark.parametrize(
    ("rules", "given", "at_fault"),
    [
        ({}, {"score": "6-3"}, "score"),
        ({}, {"score": "6-5 6-3"}, "score"),
        ({}, {"score": "6-3 3-6 [10-8]"}, "score"),
        ({}, {"score": "6-3 6-3 6-3"}, "score"),
        ({}, {"score": "soon"}, "score"),
        ({}, {"score": None}, "score"),
        ({}, {"score": "w/o"}, "winner"),
        ({}, {"score": "6-3 6-3", "winner": "Bea"}, "winner"),
        ({}, {"score": "w/o", "winner": "Cat"}, "winner"),
        ({}, {"score": "6-3 6-3", "day": "2999-01-01"}, "day"),
        ({}, {"score": "6-3 6-3", "day": "Friday"}, "day"),
        ({"match_format": "first to 9"}, {"score": "10-8"}, "score"),
        ({"match_format": "fast4"}, {"score": "6-3 6-3"}, "score"),
        ({"match_format": "match tiebreak"}, {"score": "6-3 3-6 6-4"}, "score"),
    ],
)
def test_a_result_is_checked_and_the_error_names_its_argument(league, rules, given, at_fault):
    league.change_competition("Boxes", **rules)
    before = league.path.read_bytes()
    assert refused(league.enter_match, "Boxes", "Ann", "Bea", **given).settings[0] == at_fault
    assert league.path.read_bytes() == before


def test_proposed_boxes_can_be_adjusted_by_hand(league):
    for winner, loser in (("Hal", "Eve"), ("Ann", "Dee"), ("Bea", "Dee"), ("Cat", "Dee")):
        league.enter_match("Boxes", winner, loser, "6-1 6-1")
    moves = league.propose_boxes("Boxes").table.drop_nulls("move")
    assert moves["player", "move"].rows()[0] == ("Hal Jay", "up")
    adjusted = league.propose_boxes("Boxes", placed={"Ann": 2}, by="order")
    assert "Ann Lee is in box 2, not box 1, as the organiser asked." in adjusted.notes
    top, bottom = adjusted.boxes
    assert bottom[0] in str(refused(league.start_round, "Boxes", boxes=[top, bottom[1:]]))
    assert "twice" in str(refused(league.start_round, "Boxes", boxes=[top, bottom + top[:1]]))
    league.start_round("Boxes", boxes=adjusted.boxes)
    assert set(league.show(division="Box 2").table["player"]) == set(bottom)
    assert "no results yet" in str(refused(league.start_round, "Boxes", boxes=adjusted.boxes))


def test_on_the_first_day_levels_order_the_entrants(riverside):
    for name, level in (("Hal", 5), ("Ann", 3), ("Gia", 4.5)):
        riverside.change_member(name, level=level)
    riverside.add_competition("Ladder", "ladder", reach=2, swap=True)
    riverside.start_round("Ladder", ["Ann", "Bea", "Gia", "Hal"])
    assert riverside.show().table["player"].to_list() == [
        "Hal Jay",
        "Gia Ito",
        "Ann Lee",
        "Bea Cruz",
    ]
    assert "may challenge Gia Ito or Ann Lee" in str(
        refused(riverside.challenge, "Ladder", "Bea", "Hal")
    )
    riverside.challenge("Ladder", "Bea", "Gia")
    assert riverside.challenge("Ladder", "Bea", "Gia") is None
    assert "still to play" in str(refused(riverside.challenge, "Ladder", "Ann", "Gia"))
    riverside.enter_match("Ladder", "Gia", "Bea", "1-6 1-6")
    riverside.join("Ladder", "Cat")
    riverside.withdraw("Ladder", "Hal")
    assert riverside.show().table["player"].to_list() == [
        "Bea Cruz",
        "Ann Lee",
        "Gia Ito",
        "Cat Diaz",
    ]
    assert riverside.matches().table["winner_rating", "loser_rating"].row(0) == (None, 4.5)
    joined = riverside.join("Ladder", "Dee")
    riverside.challenge("Ladder", "Dee", "Cat")
    assert "no place on the ladder" in str(refused(riverside.undo, joined.id))


def test_a_correction_moves_a_winner_on_unless_the_next_match_is_played(riverside):
    riverside.add_competition("Cup", "knockout", consolation=True)
    riverside.start_round("Cup", ["Ann", "Bea", "Cat", "Dee"], by="order")
    one, other = riverside.show().to_play.to_dicts()
    assert refused(riverside.enter_result, one["fixture"], "6-3 3-6 unfinished").settings == [
        "score"
    ]
    first = riverside.enter_result(one["fixture"], "6-0 6-0")
    riverside.enter_result(other["fixture"], "6-0 6-0")
    stale = riverside.show().to_play.filter(pl.col("division").is_null())["fixture"].item()
    riverside.enter_result(one["fixture"], "0-6 0-6", correct=True)
    assert refused(riverside.enter_result, stale, "6-0 6-0").settings == ["fixture"]
    finals = {(one["b"], other["a"]), (one["a"], other["b"])}
    assert set(riverside.show().to_play["a", "b"].rows()) == finals
    correction = riverside.changes()[0]
    riverside.enter_match("Cup", one["b"], other["a"], "6-0 6-0")
    assert riverside.show().headline == f"{one['b']} won the final"
    assert "Remove that result" in str(refused(riverside.remove_result, other["fixture"]))
    for change in (first, correction):
        assert refused(riverside.undo, change.id).settings == ["change"]


@pytest.mark.parametrize("entrants", range(2, 9))
def test_a_consolation_gives_everyone_who_loses_first_a_second_match(riverside, entrants):
    riverside.add_competition("Cup", "knockout", consolation=True)
    riverside.start_round("Cup", names := riverside.members()["member"][:entrants], by="order")
    while (waiting := riverside.show().to_play).height:
        fixture, a, b = waiting["fixture", "a", "b"].row(0)
        riverside.enter_result(fixture, "0-6 0-6" if a < b else "6-0 6-0")
    matches = riverside.show().fixtures
    main = matches.filter(matches["division"].is_null()).sort("turn")["a", "b", "winner"].rows()
    lost_first = {name for name in names if next(m for m in main if name in m)[2] != name}
    consolation = matches.filter(division="Consolation")
    assert {*consolation["a"], *consolation["b"]} == (lost_first if len(lost_first) > 1 else set())


def test_an_evening_keeps_the_round_on_court_and_checks_an_americano_total(riverside):
    riverside.add_competition("Friday", "evening", total=24)
    riverside.start_round("Friday", ["Ann", "Bea", "Cat", "Dee", "Eve"])
    first = riverside.show().fixtures.filter(turn=1)
    assert "adds up to 23" in str(refused(riverside.enter_result, first["fixture"][0], "12-11"))
    riverside.replan("Friday", ["Ann", "Bea", "Cat", "Hal"], after=1, rounds=2)
    shown = riverside.show()
    assert shown.fixtures.head(1).equals(first)
    assert "Hal Jay" in shown.fixtures["a"][1] + shown.fixtures["b"][1]
    riverside.enter_result(first["fixture"][0], "12-12")
    assert riverside.show().table["points", "drawn"].row(0) == (12, 1)
    assert refused(riverside.replan, "Friday", ["Ann", "Bea", "Cat", "Hal"], after=0).settings == [
        "after"
    ]


def test_plain_matches_take_a_rematch_only_when_it_is_stated(riverside):
    riverside.add_competition("Friendlies", "matches", match_format="any")
    for rematch in (False, False, True):
        riverside.enter_match("Friendlies", "Ann", "Bea", "8-3", rematch=rematch)
    assert len(riverside.matches()) == 2


@pytest.mark.parametrize(
    ("kind", "rules"),
    [("boxes", {"reach": 2}), ("boxes", {"size": 1}), ("evening", {"match_format": "soon"})],
)
def test_a_rule_that_does_not_fit_is_named(riverside, kind, rules):
    assert refused(riverside.add_competition, "New", kind, **rules).settings == [*rules]


def test_someone_who_missed_a_planned_round_is_not_relegated(league):
    league.close_round("Boxes")
    league.start_round("Boxes", by="order")
    league.withdraw("Boxes", "Ann")
    assert "Ann Lee" in league.propose_boxes("Boxes", by="order").boxes[0]


def test_new_boxes_print_who_is_where_and_a_grid_each(league):
    where, *boxes = league.show().describe().sections
    assert where.tables[0].frame.row(1) == ("Box 2", "Eve Gray, Fay Hill, Gia Ito, Hal Jay")
    for box in boxes:
        assert box.own_sheet
        assert box.tables[0].cells["v4"].to_list() == [None, None, None, "×"]
    league.enter_match("Boxes", "Ann", "Bea", "6-0 6-0")
    assert [each.title for each in league.show().describe().sections] == ["Box 1", "Box 2"]


def test_a_match_tiebreak_in_a_full_length_format_is_explained(league):
    error = refused(league.enter_match, "Boxes", "Ann", "Bea", "6-4 4-6 10-8")
    assert "match tiebreak" in str(error)
    assert not refused(league.enter_match, "Boxes", "Ann", "Bea", "6-5 6-4").remedy


def test_pairs_are_seeded_by_their_doubles_however_they_are_written(riverside):
    riverside.add_competition("Friendlies", "matches")
    for a, b in [("Ann", "Cat"), ("Bea", "Dee"), ("Cat / Dee", "Ann / Bea")]:
        riverside.enter_match("Friendlies", a, b, "6-0 6-0")
    for _ in range(5):
        riverside.enter_match("Friendlies", "Cat / Dee", "Ann / Bea", "6-0 6-0", rematch=True)
    riverside.add_competition("Pairs", "ladder")
    riverside.start_round("Pairs", ["Ann & Bea", "Cat & Dee"])
    assert riverside.show("Pairs").leaders == ("Cat Diaz / Dee Fox",)


def test_an_americanos_points_weigh_less_than_games(riverside, tmp_path):
    riverside.add_competition("Friday", "evening", total=24, rounds=1)
    riverside.start_round("Friday", ["Ann", "Bea", "Cat", "Dee"])
    riverside.enter_result(riverside.show().to_play["fixture"][0], "14-10")
    riverside.export().save(tmp_path / "club.xlsx")
    for matches in (riverside.matches(), netcord.load(tmp_path / "club.xlsx")):
        ((won, lost),) = inputs_of(matches, None, by_line=False).games
        assert (won + lost, won / lost) == pytest.approx((24 / 2.5**2, 1.4**2.5))
