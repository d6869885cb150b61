"""Running records that need no model: activity, past meetings and visits, and events' hosts."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel, step
from netcord.forecast.models.tour import link
from netcord.forecast.models.tour.inputs import Inputs

Records = NDArray[np.void]

# A slot holds its first number plus one, so that zero means empty.
_SLOT = np.dtype([("first", "u4"), ("second", "u4"), ("total", "f8")])
_HOST = np.dtype([("nation", "u4"), ("votes", "f8")])
_RECENT = np.dtype([("day", "f8"), ("matches", "f8")])
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_YEAR = 365.0
_USUAL_MATCHES = 42  # in a year, for which activity is zero
_head_to_head = step(link.head_to_head)


class Tallies(NamedTuple):
    """The records after the matches that have been added."""

    meetings: Records
    visits: Records
    votes: Records
    hosts: Records
    recent: Records
    """By key, a count of matches that fades over a year. The last two are for unnamed players."""

    @classmethod
    def with_room_for(cls, inputs: Inputs, players: int) -> "Tallies":
        contests, entrants, *_ = inputs
        counted = len(contests) - np.count_nonzero(contests["minor"])
        sizes = counted, 2 * counted, np.count_nonzero(entrants["wild_card"])
        meetings, visits, votes = (np.zeros(size * 3 // 2 + 1, _SLOT) for size in sizes)
        hosts = np.zeros(contests["event"].max(initial=0) + 1, _HOST)
        return cls(meetings, visits, votes, hosts, np.zeros(players + 2, _RECENT))

    def add(self, inputs: Inputs) -> None:
        """Fill in what earlier batches say of each match, and which players a batch repeats.

        ITF events count for activity alone: they are half of all matches, and seldom keep a name.
        """
        (contests, entrants, _, starts, _), (*occasions, recent) = inputs, self
        _count_matches(contests, entrants, starts, recent, np.full(len(recent), -1))
        _tally_occasions(contests, entrants, starts, *occasions)

    def records(self) -> tuple[NDArray[np.int64], NDArray[np.int64], NDArray[np.float64]]:
        """Each pair that has met: its lower key, its higher, and the record of the first."""
        met = self.meetings.take(np.flatnonzero(self.meetings["first"] > 0))
        return met["first"].astype(np.int64) - 1, met["second"].astype(np.int64), met["total"]

    def activity(self, day: int) -> NDArray[np.float64]:
        """By key, the logarithm of the last year's matches, against a tour regular's."""
        faded = np.exp(np.minimum(self.recent["day"] - day, 0) / _YEAR)
        return np.asarray(np.log((1 + self.recent["matches"] * faded) / _USUAL_MATCHES))


@kernel
def _count_matches(
    contests: Records,
    entrants: Records,
    starts: NDArray[np.int64],
    recent: Records,
    preferred: NDArray[np.int64],
) -> None:
    for batch in range(len(starts) - 1):
        start, end = starts[batch], starts[batch + 1]
        for row in range(start, end):
            contest, product = contests[row], 1.0
            for side in range(2):
                entrant = entrants[row, side]
                own, other = recent[entrant.key], preferred[entrant.key]
                if own.day != contest.day:
                    own.matches *= math.exp(min(own.day - contest.day, 0) / _YEAR)
                    own.day = contest.day
                product *= (1 + own.matches) / _USUAL_MATCHES
                entrant.repeated = other >= 2 * start
                if entrant.repeated:
                    duplicate = entrants[other // 2, other % 2]
                    duplicate.repeated = True
                    if _facts(contest, entrant) <= _facts(contests[other // 2], duplicate):
                        continue
                preferred[entrant.key] = 2 * row + side
            contest.activity = math.log(product)
        for row in range(start, end):
            for side in range(2):
                entrant = entrants[row, side]
                entrant.preferred = preferred[entrant.key] == 2 * row + side
                recent[entrant.key].matches += 1


@step
def _facts(contest: Any, entrant: Any) -> tuple[float, ...]:
    """Where a batch's rows disagree about a player, the greatest of these is believed."""
    rank, age, qualifier = float(entrant.rank), float(entrant.age), 1.0 * entrant.qualifier
    return rank, age, qualifier, float(contest.tier), float(contest.edition)


@kernel
def _tally_occasions(
    contests: Records,
    entrants: Records,
    starts: NDArray[np.int64],
    meetings: Records,
    visits: Records,
    votes: Records,
    hosts: Records,
) -> None:
    for batch in range(len(starts) - 1):
        for row in range(starts[batch], starts[batch + 1]):
            contest, a, b = contests[row], entrants[row, 0], entrants[row, 1]
            if contest.minor:
                continue
            host = hosts[contest.event].nation
            contest.home = int(a.nation == host) - int(b.nation == host) if host else 0
            a_visits = visits[_find(visits, contest.event, a.key)].total
            b_visits = visits[_find(visits, contest.event, b.key)].total
            contest.familiarity = math.log1p(a_visits) - math.log1p(b_visits)
            record = meetings[_find(meetings, min(a.key, b.key), max(a.key, b.key))].total
            contest.head_to_head = _head_to_head(record if a.key < b.key else -record)
        for row in range(starts[batch], starts[batch + 1]):
            contest, a, b = contests[row], entrants[row, 0], entrants[row, 1]
            if contest.minor:
                continue
            for entrant in (a, b):
                _add(visits, contest.event, entrant.key, 1.0)
                if entrant.wild_card and entrant.nation != 0:
                    _vote(votes, hosts[contest.event], contest, entrant.nation)
            if contest.completed:
                margin = (contest.game_margin + 0.25) * (1 if a.key < b.key else -1)
                _add(meetings, min(a.key, b.key), max(a.key, b.key), margin)


@step
def _find(table: Records, first: np.uint32, second: np.uint32) -> int:
    """The slot of a pair of numbers in a hash table, or the empty one where it belongs."""
    mixed = (np.uint64(first) << np.uint64(32) | np.uint64(second)) * _GOLDEN >> np.uint64(32)
    slot = int(np.int64(mixed * np.uint64(len(table)) >> np.uint64(32)))
    while table[slot].first != 0 and (table[slot].first, table[slot].second) != (first + 1, second):
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@step
def _add(table: Records, first: np.uint32, second: np.uint32, value: float) -> float:
    slot = table[_find(table, first, second)]
    slot.first, slot.second = first + 1, second
    slot.total += value
    return float(slot.total)


@step
def _vote(votes: Records, host: Any, contest: Any, nation: np.uint32) -> None:
    """Files do not say where an event is held, but its wild cards go mostly to its own nation.

    A vote counts twice as much as one a year older, so that a move abroad is soon believed.
    """
    total = _add(votes, contest.event, nation, 2 ** min(max(contest.day / _YEAR, -500), 500))
    if total >= host.votes:
        host.nation = nation if total > host.votes or nation == host.nation else 0
        host.votes = total
