"""Each round is judged by its own rules, whichever question is asked."""

import netcord
from netcord import cache


def play(club, day, score="6-3 3-6 6-4"):
    for fixture in club.show("Boxes").to_play["fixture"]:
        club.enter_result(fixture, score, day=day)


def points(table):
    return table.select("division", "place", "player", "points").rows()


def test_a_closed_round_keeps_its_rules_unless_it_is_changed_too(league):
    play(league, "2025-01-10")
    league.start_round("Boxes", start="2025-02-01")
    play(league, "2025-02-10")

    def best():
        shown = (league.show(round=each) for each in league.rounds("Boxes"))
        return [each.table["points"][0] / each.table["won"][0] for each in shown]

    changed = league.change_competition("Boxes", points="3-1-0", match_format="pro set to 8")
    assert best() == [2, 3]
    assert league.enter_result(1, "6-0 6-0", correct=True)
    league.close_round("Boxes")
    league.undo(changed.id)
    assert best() == [2, 3]
    league.change_competition("Boxes", points="5-1-0", closed_rounds=True)
    assert best() == [5, 5]
    league.undo()
    assert best() == [2, 3]


def test_standings_of_a_club_file_are_its_own_tables(league):
    league.change_competition("Boxes", points="played=1,set=1", tiebreaks="games-won")
    play(league, "2025-01-10")
    league.start_round("Boxes", start="2025-02-01", boxes=league.propose_boxes("Boxes").boxes)
    league.change_competition("Boxes", points="3-1-0")
    play(league, "2025-02-10")
    league.enter_result(1, "0-6 0-6", day="2025-03-01", correct=True)
    later, earlier = (league.show(round=each).table for each in league.rounds("Boxes")[::-1])

    found = netcord.standings(league.matches())
    assert points(found.table) == points(later) + points(earlier)
    assert "Boxes, January 2025. Points: played 1 and set 1." in " ".join(found.notes)
    assert points(netcord.standings(league.matches(), latest=True).table) == points(later)
    given = netcord.standings(league.matches(), points="wins").table
    assert (given["points"] == given["won"]).all()


def test_boxes_of_a_club_file_follow_its_rules(league):
    league.change_competition("Boxes", points="loss=1")
    play(league, "2025-01-10")
    proposed, planned = league.propose_boxes("Boxes").table, netcord.boxes(league.matches()).table
    assert sorted(planned["box", "player", "move"].rows()) == sorted(
        proposed["box", "player", "move"].rows()
    )
    assert planned["move"].count() == 2
    assert netcord.boxes(league.matches(), promote=2).table["move"].count() == 4
    league.change_competition("Boxes", size=2)
    assert len(netcord.boxes(league.matches(), by="rating").names) == 4


def test_someone_who_returns_is_back_and_not_new(league):
    play(league, "2025-01-10")
    league.start_round("Boxes", start="2025-02-01", without=["Bea"])
    play(league, "2025-02-10")
    league.add_member("Zoe")
    moves = dict(league.propose_boxes("Boxes").table["player", "move"].rows())
    assert (moves["Bea Cruz"], moves["Zoe"]) == ("back", "new")
    league.start_round("Boxes", start="2025-03-01", without=["Bea", "Zoe"])
    play(league, "2025-03-10")
    planned = netcord.boxes(league.matches(), add=["Bea", "Zoe (new)"])
    moves = dict(planned.table["player", "move"].rows())
    assert (moves["Bea Cruz"], moves["Zoe (new)"]) == ("back", "new")


def test_anonymising_leaves_no_name_in_the_cache(league, tmp_path, monkeypatch):
    monkeypatch.setenv("NETCORD_CACHE", str(tmp_path / "cache"))
    monkeypatch.setattr(cache, "LEAST_SECONDS", 0)
    cache.cached(("names",), lambda: {"members": league.members()})
    assert [*cache.cache_folder().iterdir()]
    league.anonymise("Ann Lee")
    assert not [*cache.cache_folder().iterdir()]
    again = cache.cached(("names",), lambda: {"members": league.members()})
    assert "Ann Lee" not in again["members"]["member"]
