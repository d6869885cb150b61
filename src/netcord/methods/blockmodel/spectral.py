"""Halving blocks along the strongest pattern that they leave unexplained.

Random halves of a large, sparse block are too alike for single moves to pull them apart.
"""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from netcord.methods.blockmodel.kernels import Floats, Ints
from netcord.methods.blockmodel.network import COLUMNS, ROWS

STEPS = 8


def spectral_halves(
    matrix: sparse.csr_array, labels: Sequence[Ints], random: np.random.Generator
) -> list[Ints]:
    """0 or 1 for each row and column, by power iteration with the blocks' own means taken out."""
    across = {ROWS: matrix, COLUMNS: matrix.T}
    degrees = [matrix.sum(axis=1), matrix.sum(axis=0)]
    # Adding the mean degree keeps units with few entries from dominating.
    weights = [1 / (degree + degree.mean() + 1) for degree in degrees]
    scores = [random.normal(size=units) for units in matrix.shape]
    for mode in (COLUMNS, ROWS) * STEPS:
        pulled = across[mode] @ scores[1 - mode] * weights[mode]
        scores[mode] = _standardised(pulled, labels[mode])
    return [np.where(mode > 0, 1, 0) for mode in scores]


def _standardised(scores: Floats, labels: Ints) -> Floats:
    """Within each block, so that the strongest block does not drown out the others."""
    sizes = np.maximum(np.bincount(labels), 1)
    centred = scores - (np.bincount(labels, scores) / sizes)[labels]
    return np.asarray(centred / np.sqrt(np.bincount(labels, centred**2) / sizes + 1e-12)[labels])
