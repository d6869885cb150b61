"""Cosine similarity between the rows of a sparse 0/1 matrix."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from netcord.errors import NetcordError
from netcord.methods.features import Floats

MAX_MATRIX_UNITS = 5_000
Unsigned = NDArray[np.uint64]
"""Indices that compiled code need not check for counting from the end."""


@dataclass(frozen=True, eq=False)
class Cosine:
    """The similarities B = ÂÂᵀ with a zero diagonal, held as Â: rows scaled to length 1.

    Row n has the value `scales[n]` in the columns `columns[starts[n]:starts[n + 1]]`.
    """

    starts: Unsigned
    columns: Unsigned
    scales: Floats
    width: int

    @classmethod
    def of(cls, entries: sparse.csr_array) -> "Cosine":
        rows = entries.copy()
        rows.sum_duplicates()
        rows.eliminate_zeros()
        scales = 1 / np.sqrt(np.maximum(np.diff(rows.indptr), 1))
        starts, columns = rows.indptr.astype(np.uint64), rows.indices.astype(np.uint64)
        return cls(starts, columns, scales, rows.shape[1])

    def matrix(self) -> Floats:
        """B in full, to look at. No fit needs it."""
        units = len(self.scales)
        if units > MAX_MATRIX_UNITS:
            raise NetcordError(
                f"Similarities are listed for at most {MAX_MATRIX_UNITS:,} units, not {units:,}."
            )
        values = np.repeat(self.scales, np.diff(self.starts).astype(np.intp))
        rows = sparse.csr_array((values, self.columns, self.starts), shape=(units, self.width))
        similarities = np.minimum((rows @ rows.T).toarray(), 1.0)
        np.fill_diagonal(similarities, 0.0)
        return np.asarray(similarities, dtype=np.float64)
