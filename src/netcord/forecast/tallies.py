"""Running records that need no model: past meetings, past visits, and each event's host nation.

Each looks only at earlier batches. `batch` numbers the rows' batches, in order.
"""

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)  # Fibonacci hashing
_SURE_VOTES = 8  # so that an event which moves abroad is soon believed


def earlier_totals(
    keys: NDArray[np.int64], values: NDArray[np.float32], batch: NDArray[np.int32]
) -> NDArray[np.float32]:
    """For each row, the sum of the values that earlier batches have under its key (above zero)."""
    bits = (len(keys) * 3 // 2 + 1).bit_length()
    table = np.zeros(1 << bits, [("key", "i8"), ("total", "f4")])
    totals, slots = np.empty(len(keys), np.float32), np.empty(len(keys), np.uint32)
    _sum_earlier(keys, values, batch, table, np.uint64(64 - bits), slots, totals)
    return totals


@kernel
def _sum_earlier(
    keys: NDArray[np.int64],
    values: NDArray[np.float32],
    batch: NDArray[np.int32],
    table: NDArray[np.void],
    shift: np.uint64,
    slots: NDArray[np.uint32],
    totals: NDArray[np.float32],
) -> None:
    added = 0
    for row in range(len(keys)):
        while batch[added] != batch[row]:
            table[slots[added]]["total"] += values[added]
            added += 1
        slot = np.int64(np.uint64(keys[row]) * _GOLDEN >> shift)
        while table[slot]["key"] != 0 and table[slot]["key"] != keys[row]:
            slot = (slot + 1) & (len(table) - 1)
        table[slot]["key"] = keys[row]
        slots[row], totals[row] = slot, table[slot]["total"]


def earlier_majority(
    groups: NDArray[np.int32], votes: NDArray[np.int32], batch: NDArray[np.int32]
) -> NDArray[np.int32]:
    """For each row, what its group's recent votes in earlier batches favour. 0 is no vote."""
    leaders, leads = np.zeros((2, groups.max(initial=0) + 1), np.int32)
    favoured = np.empty(len(groups), np.int32)
    _count_votes(groups, votes, batch, leaders, leads, favoured)
    return favoured


@kernel
def _count_votes(
    groups: NDArray[np.int32],
    votes: NDArray[np.int32],
    batch: NDArray[np.int32],
    leaders: NDArray[np.int32],
    leads: NDArray[np.int32],
    favoured: NDArray[np.int32],
) -> None:
    """Boyer and Moore's majority vote, with the lead capped."""
    counted = 0
    for row in range(len(groups)):
        while batch[counted] != batch[row]:
            group, vote = groups[counted], votes[counted]
            counted += 1
            if vote == 0:
                continue
            if leads[group] == 0:
                leaders[group] = vote
            if leaders[group] != vote:
                leads[group] -= 1
            elif leads[group] < _SURE_VOTES:
                leads[group] += 1
        favoured[row] = leaders[groups[row]]
