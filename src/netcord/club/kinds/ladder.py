"""A challenge ladder. Its positions are those at the start, moved by each result in turn."""

from typing import NamedTuple

from netcord.club.store import Round, Side, Store
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.wording import listed


class Ladder(NamedTuple):
    order: list[Side]
    """From the top."""
    may_challenge: dict[Side, list[Side]]


def ladder(store: Store, round: Round) -> Ladder:
    entries, fixtures = store.entries(round), store.fixtures(round)
    order = [entry.side for entry in entries]
    for fixture in sorted(fixtures, key=lambda each: (each.day or "", each.id)):
        if fixture.winner:
            winner, loser = map(order.index, fixture.winner_first)
            if winner > loser and round.rules.swap:
                order[winner], order[loser] = order[loser], order[winner]
            elif winner > loser:
                order.insert(loser, order.pop(winner))
    gone = {entry.side for entry in entries if entry.withdrawn}
    order = [side for side in order if side not in gone]
    # Someone who is away keeps their place, and is not counted in a challenger's reach.
    active = set(store.members_who_are("active"))
    present = [side for side in order if active.issuperset(side) and not round.closed]
    busy = {side for fixture in fixtures if not fixture.outcome for side in fixture.sides}
    targets = {
        side: [other for other in present[max(at - round.rules.reach, 0) : at] if other not in busy]
        for at, side in enumerate(present)
        if side not in busy
    }
    return Ladder(order, {side: targets.get(side, []) for side in order})


def require_entered(store: Store, round: Round) -> None:
    """Refuse a change that leaves someone with a challenge and no place."""
    playing = {side for fixture in store.fixtures(round) for side in fixture.sides}
    if missing := playing - {entry.side for entry in store.entries(round)}:
        cause = f"{store.name(min(missing))} would have a challenge and no place on the ladder."
        raise NetcordError(cause, "Remove the challenge first.")


def challenge(store: Store, round: Round, challenger: Side, defender: Side) -> int:
    """The fixture of a challenge, which is added unless it has already been made."""
    waiting = [each for each in store.fixtures(round) if not each.outcome]
    if made := [each for each in waiting if each.sides == (challenger, defender)]:
        return made[0].id
    allowed = ladder(store, round).may_challenge
    for argument, side in (("a", challenger), ("b", defender)):
        if side not in allowed:
            raise NetcordError(setting(argument) + f": {store.name(side)} is not on the ladder.")
        if any(side in each.sides for each in waiting):
            cause = f": {store.name(side)} has a challenge still to play."
            raise NetcordError(setting(argument) + cause)
    if defender not in allowed[challenger]:
        if not (choices := listed([*map(store.name, allowed[challenger])], "or")):
            cause = f": {store.name(challenger)} has nobody above who is free to be challenged."
            raise NetcordError(setting("a") + cause)
        raise NetcordError(
            setting("b") + f": {store.name(challenger)} may challenge {choices}, "
            f"not {store.name(defender)}."
        )
    return store.add_fixture(round, challenger, defender)
