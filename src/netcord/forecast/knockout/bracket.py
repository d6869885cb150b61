"""Exact chances in a knock-out bracket."""

import numpy as np
from numpy.typing import NDArray


def reach_chances(
    beats: NDArray[np.float64], present: NDArray[np.bool_], wins: NDArray[np.int64]
) -> NDArray[np.float64]:
    """Each line's chance of winning at least 0, 1, 2, ... rounds, a column each.

    `beats[i, j]` is the chance that line i beats line j, and a line not `present` is a bye.
    `wins[i]` counts the rounds that line i is known to have come through, byes included.
    """
    lines = len(present)
    reach = [present.astype(np.float64)]
    for played in range(lines.bit_length() - 1):
        half = 2**played
        through = np.zeros(lines)
        for start in range(0, lines, 2 * half):
            section = slice(start, start + 2 * half)
            if (known := wins[section] > played).any():
                through[section] = known
                continue
            top, bottom = slice(start, start + half), slice(start + half, start + 2 * half)
            for own, other in ((top, bottom), (bottom, top)):
                survives = beats[own, other] @ reach[-1][other] if present[other].any() else 1.0
                through[own] = reach[-1][own] * survives
        reach.append(through)
    return np.column_stack(reach)
