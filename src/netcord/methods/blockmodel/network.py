"""A two-mode network, checked and laid out for the inner loops."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse, special

from netcord.errors import NetcordError
from netcord.methods.blockmodel.kernels import Floats, Ints

ROWS, COLUMNS = MODES = (0, 1)
MAX_ENTRIES = 100_000_000


@dataclass(frozen=True)
class Network:
    """Adjacency lists from each mode. An entry with a count of n is listed n times."""

    matrix: sparse.csr_array
    starts: tuple[Ints, Ints]
    neighbours: tuple[Ints, Ints]
    log_factorial: Floats

    @classmethod
    def of(cls, entries: Any) -> "Network":
        """From a sparse or dense matrix of counts."""
        by_row = _counts(entries)
        starts, neighbours = zip(_lists(by_row), _lists(by_row.T.tocsr()), strict=True)
        # The loops also score a unit joining, or a block merging with, its own block.
        largest = 2 * (len(neighbours[ROWS]) + max(by_row.shape))
        return cls(by_row, starts, neighbours, special.gammaln(np.arange(1.0, largest + 2)))

    @property
    def shape(self) -> tuple[int, int]:
        return self.matrix.shape

    @property
    def entries(self) -> int:
        return len(self.neighbours[ROWS])

    @property
    def density(self) -> float:
        return self.entries / (self.shape[ROWS] * self.shape[COLUMNS])

    def neighbours_of(self, mode: int, unit: int) -> Ints:
        starts = self.starts[mode]
        return self.neighbours[mode][starts[unit] : starts[unit + 1]]


def _counts(entries: Any) -> sparse.csr_array:
    try:
        given: Any = entries if sparse.issparse(entries) else np.asarray(entries)
        matrix: sparse.csr_array = sparse.csr_array(given).astype(np.float64, casting="same_kind")
    except (TypeError, ValueError) as error:
        raise NetcordError("The entries must be a two-dimensional matrix of counts.") from error
    if matrix.ndim != 2 or 0 in matrix.shape:
        raise NetcordError(
            f"The entries need at least one row and one column, but have shape {matrix.shape}."
        )
    matrix.sum_duplicates()
    counts = matrix.data
    if not np.all(np.isfinite(counts) & (counts >= 0) & (counts == np.floor(counts))):
        raise NetcordError("The entries must be whole numbers, none negative or missing.")
    if counts.sum() > MAX_ENTRIES:
        raise NetcordError(f"The entries add up to more than the limit of {MAX_ENTRIES:,}.")
    return matrix


def _lists(matrix: sparse.csr_array) -> tuple[Ints, Ints]:
    counts = matrix.data.astype(np.int64)
    starts = np.concatenate([[0], np.cumsum(counts)])[matrix.indptr]
    return starts, np.repeat(matrix.indices.astype(np.int64), counts)
