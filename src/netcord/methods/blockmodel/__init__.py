"""The bipartite degree-corrected blockmodel, fitted by its exact ICL."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from netcord.errors import NetcordError, require_whole
from netcord.methods.blockmodel.fixed import FixedSearch
from netcord.methods.blockmodel.kernels import Ints
from netcord.methods.blockmodel.network import Network
from netcord.methods.blockmodel.partition import Partition, numbered_by_size
from netcord.methods.blockmodel.search import Search, default_rounds

__all__ = ["Blocks", "fit_blockmodel", "icl"]
MAX_FIXED_BLOCKS = 100


@dataclass(frozen=True)
class Blocks:
    """Each row's and column's block, numbered from 0 by falling size, and their ICL."""

    rows: Ints
    columns: Ints
    icl: float


def fit_blockmodel(
    entries: Any,
    *,
    seed: int = 0,
    rounds: int | None = None,
    blocks: tuple[int | None, int | None] = (None, None),
) -> Blocks:
    """Find the blocks, and the numbers of blocks, with the highest ICL.

    `entries` is a sparse or dense matrix of counts. After one descent the search re-splits
    blocks `rounds` times, by default a number that suits the network's size. `blocks` fixes
    the number of blocks of rows, of columns, or of both.
    """
    network = Network.of(entries)
    rounds = default_rounds(network) if rounds is None else rounds
    require_whole("rounds", rounds, 0)
    for wanted, units in zip(blocks, network.shape, strict=True):
        if wanted is not None:
            require_whole("blocks", wanted, 1, min(units, MAX_FIXED_BLOCKS))
    search = FixedSearch(network, seed, blocks) if any(blocks) else Search(network, seed)
    best = search.run(rounds)
    rows, columns = map(numbered_by_size, best.labels)
    return Blocks(rows, columns, best.icl())


def icl(entries: Any, rows: ArrayLike, columns: ArrayLike) -> float:
    """The exact integrated classification likelihood of a partition, with labels of any type."""
    network = Network.of(entries)
    if (np.shape(rows), np.shape(columns)) != tuple((units,) for units in network.shape):
        raise NetcordError(
            f"Entries of shape {network.shape} need one label a row and one a column, "
            f"not {np.size(rows)} and {np.size(columns)}."
        )
    labels = [np.unique_inverse(mode).inverse_indices for mode in (rows, columns)]
    return Partition(network, labels).icl()
