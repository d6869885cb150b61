"""FiveThirtyEight's tennis Elo: a yardstick for the skill model."""

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel
from netcord.forecast.models.batches import in_batches
from netcord.matches.table import Matches
from netcord.tennis.surfaces import SURFACES

_SURFACE_SHARE = 0.29


def elo_forecasts(matches: Matches) -> NDArray[np.float64]:
    """For each row, the chance that a blend of overall and surface Elo gave its winner."""
    table, rows = in_batches(matches.table)
    batch = table["batch"].to_numpy()
    starts = np.append(np.flatnonzero(np.diff(batch.astype(np.int64), prepend=-1)), len(batch))
    played = (table["outcome"] != "walkover").to_numpy().astype(np.float64)
    winners, losers = (
        table[key].to_numpy().astype(np.int64) for key in ("winner_key", "loser_key")
    )
    # On each surface, and on none, a player has a separate rating.
    surface = table["surface"].to_physical().fill_null(len(SURFACES)).to_numpy().astype(np.int64)
    players = matches.players.height
    offset = surface * players
    overall = _leads(winners, losers, played, starts, players)
    own = _leads(winners + offset, losers + offset, played, starts, (len(SURFACES) + 1) * players)
    lead = np.empty(len(rows))
    lead[rows] = (1 - _SURFACE_SHARE) * overall + _SURFACE_SHARE * own
    return 1 / (1 + 10 ** (-lead / 400))


@kernel
def _leads(
    winners: NDArray[np.int64],
    losers: NDArray[np.int64],
    played: NDArray[np.float64],
    starts: NDArray[np.int64],
    size: int,
) -> NDArray[np.float64]:
    """Each winner's lead in Elo points before the batch. K is 250 / (matches + 5) ** 0.4."""
    rating, count, lead = np.zeros(size), np.zeros(size), np.zeros(len(winners))
    for batch in range(len(starts) - 1):
        for row in range(starts[batch], starts[batch + 1]):
            lead[row] = rating[winners[row]] - rating[losers[row]]
        for row in range(starts[batch], starts[batch + 1]):
            winner, loser = winners[row], losers[row]
            surprise = played[row] / (1 + 10 ** (lead[row] / 400))
            rating[winner] += surprise * 250 / (count[winner] + 5) ** 0.4
            rating[loser] -= surprise * 250 / (count[loser] + 5) ** 0.4
            count[winner] += played[row]
            count[loser] += played[row]
    return lead
