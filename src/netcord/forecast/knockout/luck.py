"""Who gained or lost by a draw, against other draws that the same seeding could have given."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from netcord.forecast.knockout.bracket import reach_chances

_REDRAWS = (64, 2_000)
_MOST_PAIRINGS = 16_000_000  # of two lines, over all the redraws, which bounds the time
_AT_ONCE = 1_000_000


def reach_in_random_draws(
    beats: NDArray[np.float64], present: NDArray[np.bool_], seeds: Sequence[int | None]
) -> NDArray[np.float64]:
    """`reach_chances` for the player on each line, averaged over seeded random redraws.

    Byes and the first two seeds keep their lines. Seeds 3–4, 5–8, 9–16 and so on change lines
    within their group, and so do the unseeded. A seed who has a bye always gets one.
    """
    lines, rng = len(present), np.random.default_rng(0)
    redraws = int(np.clip(_MOST_PAIRINGS // lines**2, *_REDRAWS))
    orders = np.tile(np.arange(lines), (redraws, 1))
    for group in _exchangeable(present, seeds):
        # Whole turns of each shuffle put everyone on each of the group's lines equally often.
        shuffles = rng.permuted(orders[:: len(group), group], axis=1)
        turn = np.arange(redraws)[:, None]
        orders[:, group] = shuffles[turn // len(group), (turn + np.arange(len(group))) % len(group)]
    total = np.zeros((lines, lines.bit_length()))
    for some in np.array_split(orders, min(redraws, 1 + redraws * lines**2 // _AT_ONCE)):
        np.add.at(total, some, reach_chances(beats[some[:, :, None], some[:, None]], present))
    return total / redraws


def _exchangeable(present: NDArray[np.bool_], seeds: Sequence[int | None]) -> list[list[int]]:
    groups: dict[tuple[int, bool] | None, list[int]] = {}
    for line, seed in enumerate(seeds):
        if present[line]:
            tier = ((seed - 1).bit_length(), bool(present[line ^ 1])) if seed else None
            groups.setdefault(tier, []).append(line)
    return list(groups.values())
