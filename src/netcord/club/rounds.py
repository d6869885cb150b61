"""Competitions and their rounds: starting, closing, joining and leaving."""

from collections.abc import Iterable, Mapping, Sequence
from datetime import date
from itertools import count
from typing import NamedTuple

from netcord.club.kinds import knockout, ladder, leagues
from netcord.club.members import require_apart
from netcord.club.rules import Kind, Rules, changed
from netcord.club.store import Competition, Round, Side, Store, as_name, stored_rules
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.organise.rules.bracket import MOST_ENTRANTS, seeded_bracket
from netcord.wording import day, listed

UNPLANNED = ("teams", "matches")
"""The kinds of round whose matches become fixtures only when they have a result."""
_OPEN_TO_CHANGES = ("ladder", *leagues.ROUND_ROBINS)


class Steps(NamedTuple):
    """What can be done next in a competition."""

    next_kind: Kind
    """That of the round which `start_round` would start."""
    goes_on: bool
    """Whether that round follows from the latest, and so needs no entrants."""
    enter_match: bool
    """Whether a match can be entered that has no fixture and needs no challenge."""
    join: bool
    challenge: bool
    replan: bool


def steps(store: Store, competition: Competition) -> Steps:
    latest = next(reversed(store.rounds(competition)), None)
    last, is_friendly = latest and latest.kind, competition.kind == "matches"
    under_way = last if latest and not latest.closed else None
    return Steps(
        next_kind="knockout" if last == "groups" else competition.kind,
        goes_on=is_friendly or last in _OPEN_TO_CHANGES,
        enter_match=is_friendly or under_way in UNPLANNED,
        join=under_way in _OPEN_TO_CHANGES,
        challenge=under_way == "ladder",
        replan=under_way == "evening",
    )


def add_competition(store: Store, name: str, kind: Kind, rules: Rules) -> Competition:
    name = _free_name(store, name, None)
    id = store.insert("competition", name=name, kind=kind, rules=stored_rules(kind, rules))
    store.say(f"Added the competition {name}")
    return Competition(id, name, kind, rules)


def change_competition(
    store: Store,
    competition: Competition,
    name: str | None,
    changes: Mapping[str, object],
    *,
    closed_rounds: bool,
) -> None:
    kind, rules = competition.kind, changed(competition.rules, competition.kind, changes)
    new_name = competition.name if name is None else _free_name(store, name, competition)
    store.update("competition", competition.id, name=new_name, rules=stored_rules(kind, rules))
    affected = [each for each in store.rounds(competition) if closed_rounds or not each.closed]
    for round in affected:
        if round.closed:
            store.close(round._replace(rules=rules))
    settle(store, [each.id for each in affected])
    what = listed(["name"] * bool(name) + [each.replace("_", " ") for each in changes]) or "rules"
    store.say(f"Changed the {what} of {competition.name}", ", closed rounds too" * closed_rounds)


def add_round(
    store: Store, competition: Competition, kind: Kind, name: str | None, start: date | None
) -> Round:
    """A round that starts before the latest is history, and closed. Any other closes the latest."""
    rounds = store.rounds(competition)
    is_past = bool(start and rounds and start.isoformat() < (rounds[-1].start or ""))
    if rounds and not is_past:
        store.close(rounds[-1])
    if name is None and start:
        name = day(start) if kind == "evening" else f"{start:%B %Y}"
    name, taken = name or f"Round {len(rounds) + 1}", {each.name for each in rounds}
    names = (name if number == 1 else f"{name} ({number})" for number in count(1))
    id = store.insert(
        "round",
        competition=competition.id,
        name=next(each for each in names if each not in taken),
        kind=kind,
        start=start and start.isoformat(),
        closed=is_past,
        rules=stored_rules(competition.kind, competition.rules) if is_past else None,
    )
    return store.round(id)


def next_round(
    store: Store, competition: Competition, name: str | None, start: date | None
) -> Round:
    """An empty round after the latest, which it closes."""
    latest = next(reversed(store.rounds(competition)), None)
    if latest and not latest.closed and not any(each.outcome for each in store.fixtures(latest)):
        raise NetcordError(
            f"{competition.name} has a round under way, {latest.name}, with no results yet.",
            "Enter its results, close it, or undo the change that started it.",
        )
    earliest = date.fromisoformat(latest.start) if latest and latest.start else date.min
    if start and start < earliest:
        raise NetcordError(setting("start") + f" is before the last round's, {day(earliest)}.")
    start, kind = start or max(date.today(), earliest), steps(store, competition).next_kind
    if latest and latest.kind == "groups":
        if not latest.closed and not all(each.outcome for each in store.fixtures(latest)):
            raise NetcordError(
                "The groups have matches still to play.",
                "Enter their results, or close the round to go on without them.",
            )
        name = name or f"{latest.name}, knock-out"
    round = add_round(store, competition, kind, name and as_name("name", name), start)
    store.say(f"Started {competition.name}, {round.name}")
    return round


def enter_sides(
    store: Store, competition: Competition, round: Round, ranked: Sequence[Side], seed: int
) -> None:
    """Fill a new ladder, draw or set of groups with its entrants, given best first."""
    rules, earlier = competition.rules, store.rounds(competition)[:-1]
    if round.kind == "knockout" and competition.kind == "groups":
        if ranked:
            raise NetcordError(setting("entrants") + " is not needed: the groups decide the draw.")
        knockout.enter_draw(
            store, round, *knockout.draw_from_groups(store, earlier[-1], rules, seed)
        )
        return
    if round.kind == "ladder" and earlier and not ranked:
        ranked = ladder.ladder(store, earlier[-1]).order
    if not 2 <= len(ranked) <= MOST_ENTRANTS:
        cause = f" needs from 2 to {MOST_ENTRANTS:,} names, not {len(ranked):,}."
        raise NetcordError(setting("entrants") + cause)
    if round.kind == "groups":
        leagues.enter_divisions(store, round, knockout.groups_of(ranked, rules))
    elif round.kind == "knockout":
        lines = seeded_bracket([*map(store.name, ranked)], seeds=rules.seeds, seed=seed)
        knockout.enter_draw(store, round, lines, ranked)
    else:
        for position, side in enumerate(ranked, 1):
            store.add_entry(round, side, position)


def enter_teams(store: Store, round: Round, names: Iterable[str]) -> None:
    teams = [as_name("entrants", each) for each in names]
    if not 2 <= len({each.casefold() for each in teams}) == len(teams) <= MOST_ENTRANTS:
        raise NetcordError(
            setting("entrants") + " needs the names of two or more teams, once each."
        )
    for position, team in enumerate(teams, 1):
        store.insert("entry", round=round.id, position=position, team=team)


def join(store: Store, competition: Competition, side: Side, division: str | None) -> None:
    round = _round_open_to_changes(store, competition)
    entries, name = store.entries(round), store.name(side)
    own = next((each for each in entries if each.side == side), None)
    require_apart(store, "entrant", [*(each.side for each in entries if each is not own), side])
    if division is None:
        division = own.division if own else next(reversed(leagues.by_division(entries)), None)
    else:
        division = find_division(store, round, division)
    position = max((each.position for each in entries), default=0) + 1
    if own is None:
        store.add_entry(round, side, position, division=division)
    elif own.division == division:
        store.update("entry", own.id, withdrawn=False)
    elif _has_played(store, round, side):
        raise NetcordError(setting("entrant") + f": {name} has results in {own.division}.")
    else:
        store.update("entry", own.id, division=division, position=position, withdrawn=False)
    settle(store, [round.id])
    store.say(store.mention(side), f" joined {listed([division or '', competition.name], 'of')}")


def withdraw(store: Store, competition: Competition, side: Side) -> None:
    round = _round_open_to_changes(store, competition)
    if not (own := [each for each in store.entries(round) if each.side == side]):
        raise NetcordError(setting("entrant") + f": {store.name(side)} is not in this round.")
    if _has_played(store, round, side):
        store.update("entry", own[0].id, withdrawn=True)
    else:
        store.delete("entry", [own[0].id])
    unplayed = [
        each.id for each in store.fixtures(round) if side in each.sides and not each.outcome
    ]
    store.delete("fixture", unplayed)
    store.say(store.mention(side), f" withdrew from {competition.name}")


def settle(store: Store, rounds: Iterable[int]) -> None:
    """Bring these rounds' fixtures into line with their entries and results."""
    for round in map(store.round, sorted(rounds)):
        if round.kind == "knockout":
            knockout.settle(store, round)
        elif round.kind == "ladder":
            ladder.require_entered(store, round)
        elif round.kind in leagues.ROUND_ROBINS and not round.closed:
            leagues.settle_round_robin(store, round)


def find_round(store: Store, competition: Competition, name: str | None) -> Round:
    """By default the latest."""
    if not (rounds := store.rounds(competition)):
        raise NetcordError(f"{competition.name} has no rounds yet.", "Start one first.")
    names = [each.name for each in rounds]
    return rounds[-1 if name is None else names.index(one_of("round", name, names[::-1]))]


def find_division(store: Store, round: Round, name: str) -> str:
    sql = "SELECT division FROM entry WHERE round = ? AND division NOTNULL GROUP BY division"
    return one_of("division", name, [each for (each,) in store.db.execute(sql, [round.id])])


def one_of(argument: str, typed: object, names: Sequence[str]) -> str:
    """The name that was typed, in any case; or the only one that ends with it, as in "2"."""
    words = str(typed).casefold().split()
    found = [each for each in names if each.casefold().split() == words]
    found = found or [each for each in names if each.casefold().split()[-len(words) :] == words]
    if len(found) != 1:
        choices = listed(found or names, "or", most=12) or "not used here"
        raise NetcordError(setting(argument) + f" is {choices}, not {typed!r}.", kind="name")
    return found[0]


def _free_name(store: Store, typed: str, own: Competition | None) -> str:
    name = as_name("name", typed)
    if any(
        each != own and each.name.casefold() == name.casefold() for each in store.competitions()
    ):
        raise NetcordError(setting("name") + f": there is already a competition called {name}.")
    return name


def _round_open_to_changes(store: Store, competition: Competition) -> Round:
    round = store.open_round(competition)
    instead = {
        "knockout": "In a draw, enter a walkover.",
        "evening": "Plan the evening again instead.",
    }
    if round.kind not in _OPEN_TO_CHANGES:
        cause = "Only boxes, groups and ladders can be joined or left during a round."
        raise NetcordError(cause, instead.get(round.kind, ""))
    return round


def _has_played(store: Store, round: Round, side: Side) -> bool:
    return any(each.outcome and side in each.sides for each in store.fixtures(round))
