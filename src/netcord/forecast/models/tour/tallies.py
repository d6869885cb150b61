"""Running records that need no model: past meetings, past visits, and each event's host nation."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel

HOME, FAMILIARITY, HEAD_TO_HEAD = range(3)

# A slot holds its first number plus one, so that zero means empty.
_SLOT = np.dtype([("first", "u4"), ("second", "u4"), ("total", "f4")])
_HOST = np.dtype([("nation", "u4"), ("lead", "u4")])
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_LARGEST_LEAD = 8  # so that an event which moves abroad is soon believed


def add_tallies(contests: NDArray[np.void], entrants: NDArray[np.void]) -> NDArray[np.void]:
    """Fill in each winner's edge over the loser from earlier batches; return the pairs' records.

    ITF events are left out: they are half of all matches, and seldom keep a name for two years.
    """
    counted = len(contests) - np.count_nonzero(contests["minor"])
    meetings, visits = (np.zeros(counted * each * 3 // 2 + 1, _SLOT) for each in (1, 2))
    hosts = np.zeros(contests["event"].max(initial=0) + 1, _HOST)
    _tally(contests, entrants, meetings, visits, hosts)
    return meetings


@kernel
def _tally(
    contests: NDArray[np.void],
    entrants: NDArray[np.void],
    meetings: NDArray[np.void],
    visits: NDArray[np.void],
    hosts: NDArray[np.void],
) -> None:
    end = 0
    while end < len(contests):
        start = end
        while end < len(contests) and contests[end].batch == contests[start].batch:
            contest, a, b = contests[end], entrants[end, 0], entrants[end, 1]
            end += 1
            if contest.minor:
                continue
            host = hosts[contest.event].nation
            if host != 0:
                contest.tallies[HOME] = int(a.nation == host) - int(b.nation == host)
            a_visits = visits[_find(visits, contest.event, a.key)].total
            b_visits = visits[_find(visits, contest.event, b.key)].total
            contest.tallies[FAMILIARITY] = math.log1p(a_visits) - math.log1p(b_visits)
            contest.tallies[HEAD_TO_HEAD] = head_to_head(meetings, a.key, b.key)
        for row in range(start, end):
            contest, a, b = contests[row], entrants[row, 0], entrants[row, 1]
            if contest.minor:
                continue
            for entrant in (a, b):
                _add(visits, contest.event, entrant.key, 1.0)
                if entrant.wild_card and entrant.nation != 0:
                    _vote(hosts[contest.event], entrant.nation)
            if contest.completed:
                lead = (contest.game_margin + 0.25) * (1 if a.key < b.key else -1)
                _add(meetings, min(a.key, b.key), max(a.key, b.key), lead)


@kernel
def head_to_head(meetings: NDArray[np.void], a: np.uint32, b: np.uint32) -> float:
    """The edge, within ±1, that their past meetings give `a` over `b`."""
    record = meetings[_find(meetings, min(a, b), max(a, b))].total
    return float(np.float32((record if a < b else -record) / math.sqrt(4 + record * record)))


@kernel
def _find(table: NDArray[np.void], first: np.uint32, second: np.uint32) -> int:
    """The slot of a pair of numbers in a hash table, or the empty one where it belongs."""
    mixed = (np.uint64(first) << np.uint64(32) | np.uint64(second)) * _GOLDEN >> np.uint64(32)
    slot = int(np.int64(mixed * np.uint64(len(table)) >> np.uint64(32)))
    while table[slot].first != 0 and (table[slot].first, table[slot].second) != (first + 1, second):
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@kernel
def _add(table: NDArray[np.void], first: np.uint32, second: np.uint32, value: float) -> None:
    slot = table[_find(table, first, second)]
    slot.first, slot.second = first + 1, second
    slot.total += value


@kernel
def _vote(host: Any, nation: np.uint32) -> None:
    """Files do not say where an event is held, but its wild cards go mostly to its own nation.

    This is Boyer and Moore's running majority vote.
    """
    if host.lead == 0:
        host.nation = nation
    if host.nation != nation:
        host.lead -= 1
    elif host.lead < _LARGEST_LEAD:
        host.lead += 1
