"""One fixture as it stands."""

from datetime import date
from typing import NamedTuple

from netcord.club import entering
from netcord.club.rules import Kind, Rules
from netcord.club.scores import as_entered
from netcord.club.store import Store


class FixtureState(NamedTuple):
    id: int
    competition: str
    round: str
    kind: Kind
    closed: bool
    """Whether its round is closed."""
    rules: Rules
    a: str
    b: str
    day: date | None
    result: str
    """As in "Ann beat Bea 6-4 6-3". It is empty if the match is still to play."""
    score: str
    winner: str | None
    """With `score`, what `enter_result` takes for this result: named only if that does not say."""


def state_of(store: Store, id: int) -> FixtureState:
    fixture = store.fixture(id)
    round = store.round(fixture.round)
    a, b = map(store.name, fixture.sides)
    score, seat = as_entered(fixture)
    return FixtureState(
        id=id,
        competition=store.competition_of(round).name,
        round=round.name,
        kind=round.kind,
        closed=bool(round.closed),
        rules=round.rules,
        a=a,
        b=b,
        day=date.fromisoformat(fixture.day) if fixture.day else None,
        result=entering.in_words(store, fixture) if fixture.outcome else "",
        score=score,
        winner=seat and {"a": a, "b": b}[seat],
    )
