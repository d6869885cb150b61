"""Entering, correcting and removing results."""

from collections.abc import Sequence
from datetime import date

from netcord.club import rounds
from netcord.club.kinds import ladder
from netcord.club.members import Members, require_apart
from netcord.club.rounds import UNPLANNED
from netcord.club.scores import Played, as_entered, checked, meaning_of, played_in
from netcord.club.store import Competition, Fixture, Round, Side, Store, Summary
from netcord.errors import NetcordError
from netcord.messages import setting


class ResultConflict(NetcordError):
    """A fixture already has another result."""


def enter(
    store: Store,
    fixture: Fixture,
    score: str,
    *,
    winner: str | None,
    day: date | None,
    correct: bool,
    turned: bool = False,
) -> None:
    """The score is from the view of the fixture's first side, unless it is `turned`."""
    round = store.round(fixture.round)
    competition = store.competition_of(round)
    is_draw = round.kind == "knockout"
    seat = seat_of(store, fixture.sides[::-1] if turned else fixture.sides, winner)
    if fixture.outcome and not turned and (score, seat) == as_entered(fixture):
        played = played_in(fixture)  # An imported score need not suit the competition's format.
    else:
        played = checked(score, seat, round.rules, needs_winner=is_draw)
    played = played.turned() if turned else played
    is_same = fixture.outcome and meaning_of(played_in(fixture)) == meaning_of(played)
    if is_same and not (correct and day):
        return
    if fixture.outcome and not correct:
        raise ResultConflict(
            setting("score") + f": this match already has a result: {in_words(store, fixture)}.",
            "To replace it, use " + setting("correct", True) + ".",
        )
    if round.closed and not correct:
        raise NetcordError(
            f"{round.name} of {competition.name} is closed.",
            "To add a late result, use " + setting("correct", True) + ".",
        )
    when = day.isoformat() if day else fixture.day if fixture.outcome else date.today().isoformat()
    record(store, round, fixture.id, played, when)
    result = summary_of(store, fixture.sides, played)
    store.say("Corrected to " * bool(fixture.outcome), result, f" ({competition.name})")


def record(store: Store, round: Round, fixture: int, played: Played, day: str | None) -> None:
    store.update("fixture", fixture, **played._asdict(), day=day)
    if round.kind == "knockout":
        rounds.settle(store, [round.id])


def remove(store: Store, fixture: Fixture) -> None:
    """A planned match is then still to play. Any other is gone, as is an unplayed challenge."""
    round = store.round(fixture.round)
    if round.kind in (*UNPLANNED, "ladder"):
        store.delete("fixture", [fixture.id])
    else:
        store.update("fixture", fixture.id, **dict.fromkeys((*Played._fields, "day", "details")))
        rounds.settle(store, [round.id])
    result = summary_of(store, fixture.sides, played_in(fixture))
    store.say("Removed ", result, f" ({store.competition_of(round).name})")


def fixture_between(
    store: Store,
    competition: Competition,
    sides: tuple[Side, Side],
    *,
    day: date,
    teams: Sequence[str] | None,
    rematch: bool,
) -> Fixture:
    """The planned fixture of two sides; or else their match on that day, which may be a new one."""
    require_apart(store, "b", list(sides))
    if competition.kind == "matches" and all(each.closed for each in store.rounds(competition)):
        rounds.next_round(store, competition, None, None)
    round = store.open_round(competition)
    if (teams is not None) != (round.kind == "teams"):
        raise NetcordError(setting("teams") + " is needed in a team league, and only there.")
    met = [each for each in store.fixtures(round) if each.meeting == frozenset(sides)]
    met.sort(key=lambda each: (bool(each.outcome), -each.id))
    if round.kind in (*UNPLANNED, "ladder"):
        that_day = [each for each in met if each.day == day.isoformat() and not rematch]
        met = [each for each in met if not each.outcome] or that_day
    if met:
        return met[0]
    if round.kind == "ladder":
        order = ladder.ladder(store, round).order
        lower, higher = sorted(sides, key=lambda side: -[*order, side].index(side))
        return store.fixture(ladder.challenge(store, round, lower, higher))
    if round.kind not in UNPLANNED:
        a, b = map(store.name, sides)
        raise NetcordError(setting("b") + f": {a} and {b} do not meet in {round.name}.")
    return store.fixture(store.add_fixture(round, *sides, **_tie(store, round, teams)))


def summary_of(store: Store, sides: tuple[Side, Side], played: Played) -> Summary:
    """As in "Ann beat Bea 6-4 6-3"."""
    if played.winner == "b":
        sides, played = sides[::-1], played.turned()
    first, second = map(store.mention, sides)
    verb = " beat " if played.winner else " drew with " if played.outcome == "drawn" else " v "
    return [*first, verb, *second, f" {played.score}" if played.score else ""]


def in_words(store: Store, fixture: Fixture) -> str:
    return store.in_words(summary_of(store, fixture.sides, played_in(fixture)))


def seat_of(store: Store, sides: tuple[Side, Side], winner: str | None) -> str | None:
    """The side that a name stands for. In doubles, either partner's will do."""
    if winner is None:
        return None
    named = set(Members(store).side("winner", winner))
    for seat, side in zip("ab", sides, strict=True):
        if named <= set(side):
            return seat
    a, b = map(store.name, sides)
    raise NetcordError(setting("winner") + f" is {a} or {b}, not {winner!r}.")


def _tie(store: Store, round: Round, teams: Sequence[str] | None) -> dict[str, str | None]:
    if teams is None:
        return {}
    divisions = {each.team: each.division for each in store.entries(round) if each.team}
    names = [rounds.one_of("teams", each, [*divisions]) for each in teams]
    if len(names) != 2 or names[0] == names[1] or divisions[names[0]] != divisions[names[1]]:
        raise NetcordError(setting("teams") + " takes two different teams of one division.")
    return {"a_team": names[0], "b_team": names[1], "division": divisions[names[0]]}
