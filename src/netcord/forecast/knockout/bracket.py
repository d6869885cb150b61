"""Exact chances in a knock-out bracket."""

import numpy as np
from numpy.typing import NDArray


def reach_chances(
    beats: NDArray[np.float64], present: NDArray[np.bool_], wins: NDArray[np.int64] | None = None
) -> NDArray[np.float64]:
    """Each line's chance of winning at least 0, 1, 2, ... rounds, a column each.

    `beats[i, j]` is the chance that line i beats line j; axes before those hold other draws. A line
    not `present` is a bye. `wins[i]` counts the rounds that line i is known to have come through,
    byes included.
    """
    lines = len(present)
    wins = np.zeros(lines, np.int64) if wins is None else wins
    reach = [np.broadcast_to(present, beats.shape[:-1]).astype(np.float64)]
    for played in range(lines.bit_length() - 1):
        own, others = np.arange(lines)[:, None], _opposing_lines(lines, played)
        survives = (beats[..., own, others] * reach[-1][..., others]).sum(axis=-1)
        through = reach[-1] * np.where(present[others].any(axis=1), survives, 1)
        known = wins > played
        settled = known.reshape(-1, 2 << played).any(axis=1).repeat(2 << played)
        reach.append(np.where(settled, known, through))
    return np.stack(reach, axis=-1)


def _opposing_lines(lines: int, played: int) -> NDArray[np.int64]:
    """For each line (a row), those that it could meet after so many rounds."""
    return ((np.arange(lines) >> played ^ 1) << played)[:, None] + np.arange(1 << played)
