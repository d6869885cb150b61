"""Whether results connect the players being compared."""

import numpy as np
from numpy.typing import ArrayLike
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from netcord.forecast.inputs import PLAYED
from netcord.matches.table import Matches


def unlinked_note(matches: Matches, a: ArrayLike, b: ArrayLike) -> tuple[str, ...]:
    """A warning if no chain of matches joins some player in `a` to the counterpart in `b`.

    Keys broadcast, and negative ones are ignored. Official ranks put everyone on one scale.
    """
    if matches.table["winner_rank"].count():
        return ()
    played, size = matches.table.filter(PLAYED), matches.players.height
    ends = played["winner_key"].to_numpy(), played["loser_key"].to_numpy()
    _, group = connected_components(coo_array((np.ones(played.height), ends), (size, size)), False)
    pairs = np.stack(np.broadcast_arrays(np.asarray(a), np.asarray(b)), axis=-1).reshape(-1, 2)
    pairs = pairs[(pairs >= 0).all(axis=1)]
    apart = pairs[group[pairs[:, 0]] != group[pairs[:, 1]]]
    if not len(apart):
        return ()
    one, other = matches.players["player"].gather(apart[0])
    return (
        f"No chain of matches links {one} to {other}. Groups that never meet, such as divisions, "
        "are taken to be equally strong: do not trust a comparison across them.",
    )
