"""A knock-out and its consolation. Their fixtures follow from the draw and the results."""

from collections.abc import Sequence
from itertools import combinations, zip_longest
from string import ascii_uppercase
from typing import NamedTuple

from netcord.club.kinds.leagues import finishing_order
from netcord.club.rules import Rules
from netcord.club.store import Fixture, Round, Side, Store
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.organise.rules.bracket import Line, seeded_bracket, standard_order
from netcord.tennis.rounds import PLACES
from netcord.wording import count

CONSOLATION = "Consolation"
NOBODY: Side = ()
Place = Side | None
"""Who stands at a place in a bracket: `NOBODY` for a bye, and None while it is still to be won."""
_STAGES = {places: stage for stage, places in PLACES.items()}
_LOTS_TRIED = 100


class Match(NamedTuple):
    division: str | None
    turn: int
    slot: int
    a: Side
    b: Side


class Draws(NamedTuple):
    brackets: dict[str | None, list[list[Place]]]
    """The main draw, and any consolation: each round's places, from the lines to the winner."""
    matches: dict[Match, str]
    """Those whose two sides are known, with their stage."""


def enter_draw(store: Store, round: Round, lines: Sequence[Line], sides: Sequence[Side]) -> None:
    by_name = {store.name(side): side for side in sides}
    for position, (name, seed) in enumerate(lines, 1):
        if name:
            store.add_entry(round, by_name[name], position, seed=seed)


def draws(store: Store, round: Round) -> Draws:
    entered = {entry.position: entry.side for entry in store.entries(round)}
    played = {_match(each): each for each in store.fixtures(round) if each.winner}
    lines: list[Place] = [entered.get(line + 1, NOBODY) for line in range(_size(max(entered)))]
    found = Draws({}, {})
    _advance(found, None, lines, played)
    if round.rules.consolation and len(losers := _first_losers(found.brackets[None], played)) > 1:
        order = standard_order(_size(len(losers)))
        lines = [losers[rank - 1] if rank <= len(losers) else NOBODY for rank in order]
        _advance(found, CONSOLATION, lines, played)
    return found


def settle(store: Store, round: Round) -> None:
    """Add the matches that are now known, and remove those that no longer follow."""
    wanted = draws(store, round).matches
    for fixture in sorted(store.fixtures(round), key=lambda each: not each.outcome):
        if wanted.pop(_match(fixture), None):
            continue
        if fixture.outcome:
            played = " v ".join(map(store.name, fixture.sides))
            raise NetcordError(
                f"That would change who plays a later match, and {played} has its result.",
                "Remove that result first.",
            )
        store.delete("fixture", [fixture.id])
    for (division, turn, slot, a, b), stage in wanted.items():
        store.add_fixture(round, a, b, division=division, turn=turn, slot=slot, stage=stage)


def groups_of(ranked: Sequence[Side], rules: Rules) -> dict[str, list[Side]]:
    """Even groups: the best are dealt to them in order, the next best in reverse, and so on."""
    least = rules.groups * max(rules.qualify, 2)
    if len(ranked) < least or rules.groups * rules.qualify < 2:
        raise NetcordError(
            setting("entrants") + f" has {len(ranked)}, and {count(rules.groups, 'group')} with "
            f"{rules.qualify} going through from each need at least {least}, with two qualifiers."
        )
    groups: list[list[Side]] = [[] for _ in range(rules.groups)]
    for at, side in enumerate(ranked):
        row, column = divmod(at, rules.groups)
        groups[-1 - column if row % 2 else column].append(side)
    return {f"Group {letter}": own for letter, own in zip(ascii_uppercase, groups, strict=False)}


def draw_from_groups(
    store: Store, groups: Round, rules: Rules, seed: int
) -> tuple[list[Line], list[Side]]:
    """Group winners are the seeds. Of many lots, the one that best keeps each group apart."""
    through = [
        [entry for entry in own if not entry.withdrawn][: rules.qualify]
        for own in finishing_order(store, groups).values()
    ]
    ranked = [entry for same_place in zip_longest(*through) for entry in same_place if entry]
    group = {store.name(entry.side): entry.division for entry in ranked}

    def rematches(lines: list[Line]) -> list[int]:
        """How many from one group could meet again in each round."""
        placed = [(at, group[line.entrant]) for at, line in enumerate(lines) if line.entrant]
        turns = [(a ^ b).bit_length() for (a, x), (b, y) in combinations(placed, 2) if x == y]
        return [turns.count(turn) for turn in range(1, len(lines).bit_length())]

    seeds = sum(map(bool, through))
    lots = (seeded_bracket([*group], seeds=seeds, seed=seed + n) for n in range(_LOTS_TRIED))
    return min(lots, key=rematches), [entry.side for entry in ranked]


def _size(lines: int) -> int:
    return 1 << (lines - 1).bit_length()


def _match(fixture: Fixture) -> Match:
    return Match(fixture.division, fixture.turn or 0, fixture.slot or 0, *fixture.sides)


def _advance(
    found: Draws, division: str | None, lines: list[Place], played: dict[Match, Fixture]
) -> None:
    rounds = found.brackets[division] = [lines]
    while len(places := rounds[-1]) > 1:
        winners: list[Place] = []
        for slot, (a, b) in enumerate(zip(places[::2], places[1::2], strict=True), 1):
            if a and b:
                match = Match(division, len(rounds), slot, a, b)
                found.matches[match] = _STAGES.get(len(places), "ER")
                winners.append(played[match].winner_first[0] if match in played else None)
            else:
                winners.append(a if b == NOBODY else b if a == NOBODY else None)
        rounds.append(winners)


def _first_losers(rounds: list[list[Place]], played: dict[Match, Fixture]) -> list[Place]:
    """For each match that is someone's first, who goes from it to the consolation.

    Those of the second round come first, so that they get the byes. A walkover sends nobody.
    """
    lines = rounds[0]
    had_bye = {lines[at ^ 1] for at, side in enumerate(lines) if side == NOBODY}
    losers: list[Place] = []
    for turn in (2, 1) if had_bye else (1,):
        places = rounds[turn - 1]
        for slot, (a, b) in enumerate(zip(places[::2], places[1::2], strict=True), 1):
            starters = had_bye & {a, b} if turn == 2 else set() if NOBODY in (a, b) else {a, b}
            fixture = played.get(Match(None, turn, slot, a, b)) if a and b else None
            if starters and fixture:
                loser = fixture.winner_first[1]
                goes = loser in starters and fixture.outcome != "walkover"
                losers.append(loser if goes else NOBODY)
            elif starters:
                losers.append(None)
    return losers
