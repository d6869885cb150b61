"""A box league's next round."""

import re
from collections.abc import Collection, Iterable, Mapping
from typing import NamedTuple

from netcord.club.kinds.leagues import by_division, finishing_order
from netcord.club.members import Members, alike_names, require_apart
from netcord.club.rules import Rules
from netcord.club.store import Competition, Round, Side, Store, as_name
from netcord.club.strengths import Strengths, strongest_first
from netcord.errors import NetcordError, require_whole
from netcord.lists.entrants import MOST_NAMES
from netcord.messages import Note, setting
from netcord.organise.rules.promotion import LARGEST_SIZE, idle_in_words, idle_members, next_boxes
from netcord.wording import listed

ByHand = Iterable[Iterable[str]] | Mapping[str, Iterable[str]]
"""The members of each box from the top, perhaps under the box's name."""


class Proposal(NamedTuple):
    boxes: list[list[Side]]
    last: dict[Side, tuple[int, int]]
    """Where each finished last round: the box's number, and the place in it."""
    returning: Collection[str]
    """Those who missed last round, but had a box before it."""
    notes: list[str]


def propose(
    store: Store,
    competition: Competition,
    known: Strengths,
    entrants: Iterable[str],
    left_out: Iterable[str],
    by_hand: Mapping[str, int],
) -> Proposal:
    """By promotion from the latest round. Those who join start at the bottom, strongest first."""
    members = Members(store)
    joining, without = members.sides("entrants", entrants), members.sides("without", left_out)
    placed = dict(zip(members.sides("placed", by_hand), by_hand.values(), strict=True))
    for box in placed.values():
        require_whole("placed", box, 1, MOST_NAMES)
    rules, rounds = competition.rules, store.rounds(competition)
    finished = _as_finished(store, rounds[-1]) if rounds else []
    idle = _idle(store, rounds, rules, finished)
    for side, box in idle.items():
        finished[box - 1].append(side)
    last = {
        side: (box, place)
        for box, own in enumerate(finished, 1)
        for place, side in enumerate(own, 1)
    }
    active, asked = store.members_who_are("active"), [*joining, *placed]
    gone = {side for side in last if set(side) - set(active)}
    gone |= {each.side for round in rounds[-1:] for each in store.entries(round) if each.withdrawn}
    singles = all(len(side) == 1 for side in [*last, *asked])
    if rules.everyone and singles:
        asked += [(member,) for member in active]
    leaving = (gone - set(asked)) | set(without)
    new = strongest_first([side for side in dict.fromkeys(asked) if side not in last], known)
    require_apart(store, "entrants", [side for side in (*last, *new) if side not in leaving])
    sides = {store.name(side): side for side in (*last, *new)}
    returning = _returning(store, rounds, new)
    boxes, departures = next_boxes(
        [[*map(store.name, own)] for own in finished],
        promote=rules.promote,
        leaving=[*map(store.name, leaving)],
        joining=map(store.name, new),
        returning=returning,
        placed={store.name(side): box for side, box in placed.items()},
        size=rules.size,
    )
    notes: list[str] = [*map(str, departures)]
    if unseen := sorted(store.name(side) for side in idle if side not in leaving):
        notes.append(idle_in_words(unseen))
    if absent := sorted(store.name(side) for side in leaving if side in last):
        notes.append(f"Not in this round: {listed(absent)}.")
    if unplayed := sum(not each.outcome for each in store.fixtures(rounds[-1])) if rounds else 0:
        notes.append(f"Matches of {rounds[-1].name} that have no result: {unplayed:,}.")
    playing = (member for box in boxes for name in box for member in sides[name])
    for one, other in alike_names(store, playing):
        cause = f"{one} and {other} may be one member, with two places."
        notes.append(Note(cause, "If so, merge them.", kind="input"))
    return Proposal([[sides[name] for name in box] for box in boxes], last, returning, notes)


def _as_finished(store: Store, round: Round) -> list[list[Side]]:
    return [[each.side for each in own] for own in finishing_order(store, round).values()]


def _idle(
    store: Store, rounds: list[Round], rules: Rules, last: list[list[Side]]
) -> dict[Side, int]:
    """The boxes of those who played no match, if the latest round is known only from a sheet."""
    if len(rounds) < 2:
        return {}
    # Only a fixture that was planned here has a round of play.
    first = min(store.fixtures(rounds[-1]), key=lambda each: each.id, default=None)
    if first is None or first.turn is not None:
        return {}
    before = _as_finished(store, rounds[-2])
    sides = {store.name(side): side for box in before for side in box}
    earlier, latest = ([[*map(store.name, box)] for box in each] for each in (before, last))
    return {sides[name]: box for name, box in idle_members(earlier, latest, rules.promote).items()}


def _returning(store: Store, rounds: list[Round], new: list[Side]) -> dict[str, int]:
    """The box in which each was when they last played, if they have played before."""
    boxes: dict[Side, int] = {}
    for round in rounds[:-1] if new else ():
        for number, own in enumerate(by_division(store.entries(round)).values(), 1):
            boxes |= {entry.side: number for entry in own}
    return {store.name(side): boxes[side] for side in new if side in boxes}


def next_divisions(
    store: Store,
    competition: Competition,
    known: Strengths,
    entrants: Iterable[str],
    without: Iterable[str],
    by_hand: ByHand | None,
) -> dict[str, list[Side]]:
    """The next round's boxes by name: those given by hand, or else those proposed."""
    if by_hand is None:
        boxes = propose(store, competition, known, entrants, without, {}).boxes
        return dict(zip(box_names(store, competition, len(boxes)), boxes, strict=True))
    members = Members(store)
    lists = by_hand.values() if isinstance(by_hand, Mapping) else by_hand
    boxes = [members.sides("boxes", box) for box in lists]
    names = box_names(store, competition, len(boxes))
    if isinstance(by_hand, Mapping):
        names = [as_name("boxes", name) for name in by_hand]
    if len({name.casefold() for name in names}) < len(names):
        raise NetcordError(setting("boxes") + " has two boxes of one name.")
    divisions = dict(zip(names, boxes, strict=True))
    _require_whole_league(store, competition, divisions, members.sides("without", without))
    return divisions


def _require_whole_league(
    store: Store, competition: Competition, boxes: dict[str, list[Side]], without: Collection[Side]
) -> None:
    """Refuse boxes made by hand that have someone twice, or that forget an active member."""
    sides = [side for box in boxes.values() for side in box]
    require_apart(store, "boxes", sides)
    for name, box in (boxes or {"the first": []}).items():
        if not 2 <= len(box) <= LARGEST_SIZE:
            has = f"only {store.name(box[0])}" if len(box) == 1 else len(box) or "nobody"
            cause = f" must each hold from 2 to {LARGEST_SIZE}, but {name} has {has}."
            raise NetcordError(setting("boxes") + cause)
    missing = {(member,) for member in store.members_who_are("active")} - {*sides, *without}
    if missing and competition.rules.everyone and len(sides[0]) == 1:
        names = listed(sorted(map(store.name, missing)), most=5)
        raise NetcordError(
            setting("boxes") + f" has no place for these active members: {names}.",
            "Give them one, mark them as away, or name them in " + setting("without") + ".",
        )


def box_names(store: Store, competition: Competition, boxes: int) -> list[str]:
    """The club's own names from the latest round, continued if there are now more boxes."""
    entries = [entry for round in store.rounds(competition)[-1:] for entry in store.entries(round)]
    names = [*dict.fromkeys(entry.division for entry in entries if entry.division)][:boxes]
    while len(names) < boxes:
        numbered = re.fullmatch(r"(.*?)(\d{1,4})", names[-1]) if names else None
        stem, number = (numbered[1], int(numbered[2])) if numbered else ("Box ", len(names))
        while f"{stem}{number + 1}" in names:
            number += 1
        names.append(f"{stem}{number + 1}")
    return names
