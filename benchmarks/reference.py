"""The reference entry networks as matrices, with rows and columns in order of name."""

from pathlib import Path

import numpy as np
import polars as pl
from scipy import sparse


def reference_entries(folder: Path) -> sparse.csr_array:
    pairs = pl.read_csv(folder / "entries.csv").select(pl.all().rank("dense") - 1)
    return sparse.csr_array((np.ones(pairs.height), tuple(pairs.to_numpy().T)))
