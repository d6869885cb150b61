"""Running records that need no model: past meetings, past visits, and each event's host nation."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel

HOME, FAMILIARITY, HEAD_TO_HEAD = range(3)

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
    counted = 0
    for row in range(len(contests)):
        contest = contests[row]
        while contests[counted].batch != contest.batch:
            past, a, b = contests[counted], entrants[counted, 0], entrants[counted, 1]
            counted += 1
            if past.minor:
                continue
            for entrant in (a, b):
                _add(visits, past.event, entrant.key, 1.0)
                if entrant.wild_card and entrant.nation != 0:
                    _vote(hosts[past.event], entrant.nation)
            if past.completed:
                lead = (past.game_margin + 0.25) * (1 if a.key < b.key else -1)
                _add(meetings, min(a.key, b.key), max(a.key, b.key), lead)
        if contest.minor:
            continue
        a, b, host = entrants[row, 0], entrants[row, 1], hosts[contest.event].nation
        if host != 0:
            contest.tallies[HOME] = int(a.nation == host) - int(b.nation == host)
        a_visits = visits[_find(visits, contest.event, a.key)].total
        b_visits = visits[_find(visits, contest.event, b.key)].total
        contest.tallies[FAMILIARITY] = math.log1p(a_visits) - math.log1p(b_visits)
        contest.tallies[HEAD_TO_HEAD] = head_to_head(meetings, a.key, b.key)


@kernel
def head_to_head(meetings: NDArray[np.void], a: int, b: int) -> float:
    """The edge, within ±1, that their past meetings give `a` over `b`."""
    record = meetings[_find(meetings, min(a, b), max(a, b))].total
    return float(np.float32((record if a < b else -record) / math.sqrt(4 + record * record)))


@kernel
def _find(table: NDArray[np.void], first: int, second: int) -> int:
    """The slot of a pair of numbers in a hash table, or the empty one where it belongs."""
    mixed = (np.uint64(first) << np.uint64(32) | np.uint64(second)) * _GOLDEN >> np.uint64(32)
    slot = np.int64(mixed * np.uint64(len(table)) >> np.uint64(32))
    while table[slot].first != 0 and (table[slot].first, table[slot].second) != (first + 1, second):
        slot = slot + 1 if slot + 1 < len(table) else 0
    return slot


@kernel
def _add(table: NDArray[np.void], first: int, second: int, value: float) -> None:
    slot = table[_find(table, first, second)]
    slot.first, slot.second = first + 1, second
    slot.total += value


@kernel
def _vote(host: Any, nation: int) -> None:
    """Files do not say where an event is held, but its wild cards go mostly to its own nation.

    This is Boyer and Moore's running majority vote.
    """
    if host.lead == 0:
        host.nation = nation
    if host.nation != nation:
        host.lead -= 1
    elif host.lead < _LARGEST_LEAD:
        host.lead += 1
