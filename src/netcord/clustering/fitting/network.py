"""The players × events matrix of entries."""

import numpy as np
import polars as pl
from scipy import sparse


def entry_matrix(entries: pl.DataFrame, players: pl.Series, events: pl.Series) -> sparse.csr_array:
    """A 1 for each (player, event) row of `entries`, with rows and columns in the given order."""
    rows, columns = (
        entries[mode].replace_strict(names, range(len(names)), return_dtype=pl.Int64).to_numpy()
        for mode, names in (("player", players), ("event", events))
    )
    ones = np.ones(entries.height, np.int64)
    return sparse.csr_array((ones, (rows, columns)), shape=(len(players), len(events)))
