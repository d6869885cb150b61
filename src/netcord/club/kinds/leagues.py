"""Rounds with a table: boxes, groups, teams, evenings and plain matches."""

import json
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

from netcord.club.store import Entry, Fixture, Round, Side, Store
from netcord.organise.rules.league_table import (
    LeagueMatch,
    Standing,
    is_play_off,
    league_table,
    table_outcome,
)
from netcord.organise.rules.round_robin import round_robin

ROUND_ROBINS = ("boxes", "groups")


def enter_divisions(store: Store, round: Round, divisions: Mapping[str, Sequence[Side]]) -> None:
    positions = count(1)
    for division, sides in divisions.items():
        for side in sides:
            store.add_entry(round, side, next(positions), division=division)


def by_division(entries: Iterable[Entry]) -> dict[str | None, list[Entry]]:
    """From the top division down."""
    divisions: dict[str | None, list[Entry]] = {}
    for entry in entries:
        divisions.setdefault(entry.division, []).append(entry)
    return divisions


def settle_round_robin(store: Store, round: Round) -> None:
    """Leave one fixture to play for each two in a division who have not yet met."""
    wanted = {}
    for division, entries in by_division(store.entries(round)).items():
        for meeting in round_robin([each.side for each in entries if not each.withdrawn]):
            wanted[division, frozenset((meeting.a, meeting.b))] = meeting
    for fixture in sorted(store.fixtures(round), key=lambda each: not each.outcome):
        planned = wanted.pop((fixture.division, fixture.meeting), None)
        if not fixture.outcome and planned:
            store.update("fixture", fixture.id, turn=planned.round)
        elif not fixture.outcome:
            store.delete("fixture", [fixture.id])
    stage = "RR" if round.kind == "groups" else None
    for (division, _), (turn, a, b) in wanted.items():
        store.add_fixture(round, a, b, division=division, turn=turn, stage=stage)


def tables(
    store: Store, round: Round, entries: Sequence[Entry], fixtures: Sequence[Fixture]
) -> dict[str | None, list[Standing]]:
    """Each division's table, from the top division down."""
    divisions = by_division(entries)
    played: dict[str | None, list[Fixture]] = {division: [] for division in divisions}
    for fixture in league_results(fixtures):
        played.setdefault(fixture.division, []).append(fixture)
    return {
        division: league_table(
            _league_matches(store, round, own),
            entrants=[each.team or store.name(each.side) for each in divisions.get(division, ())],
            points=round.rules.points,
            tiebreaks=round.rules.tiebreaks,
        )
        for division, own in played.items()
    }


def finishing_order(store: Store, round: Round) -> dict[str | None, list[Entry]]:
    """Each division's own entries as its table has them. Those level keep their starting order."""
    entries = store.entries(round)
    found = tables(store, round, entries, store.fixtures(round))
    places = {(division, row.name): row.place for division, own in found.items() for row in own}
    return {
        division: sorted(own, key=lambda each: places[each.division, store.name(each.side)])
        for division, own in by_division(entries).items()
    }


def ties_to_play(
    entries: Sequence[Entry], fixtures: Sequence[Fixture]
) -> list[tuple[str | None, int, str, str]]:
    """The division, turn and teams of each tie that has no result yet."""
    met = {(each.division, frozenset((each.a_team, each.b_team))) for each in fixtures}
    return [
        (division, turn, a, b)
        for division, own in by_division(entries).items()
        for turn, a, b in round_robin([each.team for each in own if each.team])
        if (division, frozenset((a, b))) not in met
    ]


def league_results(fixtures: Sequence[Fixture]) -> list[Fixture]:
    """The results that count in a table: not those of a play-off that follows a league."""
    played = [each for each in fixtures if each.outcome]
    return [each for each in played if not _is_play_off(each)] or played


def _is_play_off(fixture: Fixture) -> bool:
    return is_play_off(fixture.stage, json.loads(fixture.details or "{}").get("league_round"))


def _league_matches(store: Store, round: Round, played: Sequence[Fixture]) -> list[LeagueMatch]:
    sides = {side for fixture in played for side in fixture.sides}
    partners_change = sum(map(len, sides)) > len({member for side in sides for member in side})
    as_pairs = round.kind in ROUND_ROBINS or (round.kind == "matches" and not partners_change)

    def competitors(side: Side, team: str | None) -> tuple[str, ...]:
        if round.kind == "teams":
            return (team or "",)
        return (store.name(side),) if as_pairs else tuple(store.name([each]) for each in side)

    matches = []
    for each in played:
        a, b = map(competitors, each.sides, (each.a_team, each.b_team))
        counts = [
            (a, each.a_sets or 0, each.a_games or 0),
            (b, each.b_sets or 0, each.b_games or 0),
        ]
        won, lost = counts[::-1] if each.winner == "b" else counts
        sets, games, outcome = (won[1], lost[1]), (won[2], lost[2]), table_outcome(each.outcome)
        matches.append(LeagueMatch(won[0], lost[0], sets, games, outcome, each.day))
    return matches
