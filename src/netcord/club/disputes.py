"""Scores that were sent for matches that already had another, until the organiser decides."""

from contextlib import suppress
from typing import NamedTuple

from netcord.club.fixtures import FixtureState, state_of
from netcord.club.store import Store
from netcord.errors import NetcordError

_SETTING, _MOST = "disputed scores", 50


class Dispute(NamedTuple):
    fixture: FixtureState
    other: str
    """The score that does not stand, in words."""


class _Sent(NamedTuple):
    """As it is stored. It has no names, so that removing a member's leaves none."""

    fixture: int
    score: str
    winning_seat: str


def add(store: Store, fixture: int, score: str, winning_seat: str | None) -> None:
    sent = _Sent(fixture, score, winning_seat or "")
    store.set_setting(_SETTING, [*_others(store, fixture), sent][-_MOST:])


def settle(store: Store, fixture: int) -> None:
    if (others := _others(store, fixture)) != _stored(store):
        store.set_setting(_SETTING, others or None)


def unsettled(store: Store) -> list[Dispute]:
    found = []
    for sent in _stored(store):
        with suppress(NetcordError):  # The fixture may be gone.
            fixture = state_of(store, sent.fixture)
            winner = {"a": fixture.a, "b": fixture.b}.get(sent.winning_seat)
            other = f"{fixture.a} v {fixture.b} {sent.score}" + f", won by {winner}" * bool(winner)
            found += [Dispute(fixture, other)] if fixture.result else []
    return found


def _others(store: Store, fixture: int) -> list[_Sent]:
    return [each for each in _stored(store) if each.fixture != fixture]


def _stored(store: Store) -> list[_Sent]:
    return [*map(_Sent._make, store.setting(_SETTING, []))]
