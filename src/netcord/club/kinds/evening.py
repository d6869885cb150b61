"""A social evening, whose rounds still to play can be planned again.

Planning is slow, so it is a step of its own, taken while the file is free for others.
"""

import json
from collections.abc import Sequence
from typing import NamedTuple

from netcord.club.rules import Rules
from netcord.club.store import Entry, Fixture, Round, Side, Store, side_of
from netcord.club.strengths import Strengths
from netcord.errors import NetcordError, require_whole
from netcord.messages import setting
from netcord.organise.rules import evening
from netcord.progress import announce
from netcord.wording import count, listed


class Request(NamedTuple):
    """What a plan is made from. The planner knows members by their ids, as text."""

    present: list[int]
    women: list[int]
    kept: list[evening.Round]
    rules: Rules

    def planned(self, known: Strengths, seed: int) -> list[evening.Round]:
        announce(f"Planning {count(self.rules.rounds - len(self.kept), 'round')}.")
        return evening.remaining_rounds(
            {str(member): known.get(member, 0) / 2 for member in self.present},
            self.kept,
            rounds=self.rules.rounds - len(self.kept),
            courts=self.rules.courts,
            women=[*map(str, self.women)],
            seed=seed,
        )


def request(
    store: Store, round: Round | None, rules: Rules, present: Sequence[Side], after: int | None
) -> Request:
    """The rounds up to `after` are kept: by default, up to the last with a score."""
    if any(len(side) > 1 for side in present):
        raise NetcordError("An evening takes players, not pairs, since partners change.")
    members = [side[0] for side in present]
    entries, fixtures = (store.entries(round), store.fixtures(round)) if round else ([], [])
    scored = max((each.turn or 0 for each in fixtures if each.outcome), default=0)
    after = scored if after is None else after
    require_whole("after", after, scored, max((each.turn or 0 for each in fixtures), default=0))
    if rules.rounds <= after:
        raise NetcordError(setting("rounds") + f" must be more than the {after} that are kept.")
    sexes = dict(store.db.execute("SELECT id, sex FROM member")) if rules.mixed else {}
    if unknown := [store.name([each]) for each in members if rules.mixed and not sexes[each]]:
        names = listed(unknown, most=3)
        raise NetcordError(f"Mixed pairs need everyone's sex, which is not known for {names}.")
    kept = [
        evening.Round(
            [_court(each) for each in fixtures if each.turn == turn],
            [str(each.member) for each in entries if turn in sits_out(each)],
        )
        for turn in range(1, after + 1)
    ]
    return Request(members, [each for each in members if sexes.get(each) == "f"], kept, rules)


def apply(store: Store, round: Round, asked: Request, planned: list[evening.Round]) -> None:
    """Replace the rounds that are not kept, and note who has come and gone."""
    kept, fixtures = len(asked.kept), store.fixtures(round)
    replaced = [each for each in fixtures if (each.turn or 0) > kept]
    if any(each.outcome for each in replaced):
        raise NetcordError("A score was entered while the rounds were being planned. Plan again.")
    store.delete("fixture", [each.id for each in replaced])
    entered = {entry.member for entry in store.entries(round)}
    for position, member in enumerate(asked.present, len(entered) + 1):
        if member not in entered:
            store.add_entry(round, (member,), position)
    on_court = {m for each in fixtures if (each.turn or 0) <= kept for s in each.sides for m in s}
    turns = dict(enumerate(planned, kept + 1))
    for entry in store.entries(round):
        rests = [turn for turn in sits_out(entry) if turn <= kept]
        rests += [turn for turn, own in turns.items() if str(entry.member) in own.sitting_out]
        has_left = entry.member not in asked.present
        if has_left and entry.member not in on_court:
            store.delete("entry", [entry.id])
        else:
            store.update("entry", entry.id, withdrawn=has_left, sits_out=json.dumps(rests))
    for turn, own in turns.items():
        for slot, court in enumerate(own.courts, 1):
            a, b = (side_of(*map(int, pair)) for pair in (court.pair_a, court.pair_b))
            store.add_fixture(round, a, b, turn=turn, slot=slot)


def sits_out(entry: Entry) -> list[int]:
    return list(json.loads(entry.sits_out or "[]"))


def _court(fixture: Fixture) -> evening.Court:
    games = (fixture.a_games or 0, fixture.b_games or 0) if fixture.outcome else None
    a, b = ((str(first), str(second)) for first, second in fixture.sides)
    return evening.Court(a, b, games)
