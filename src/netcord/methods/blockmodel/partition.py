"""Blocks on both modes of a network, with the counts that give their ICL."""

from collections.abc import Sequence
from math import log

import numpy as np

from netcord.methods.blockmodel import kernels
from netcord.methods.blockmodel.kernels import Floats, Ints
from netcord.methods.blockmodel.network import COLUMNS, MODES, ROWS, Network

_NO_AFFINITY = np.empty((0, 0))


class Partition:
    """Labels that moves and merges change in place. No block is ever left empty."""

    def __init__(self, network: Network, labels: Sequence[Ints]) -> None:
        self.network = network
        self.labels = [_without_gaps(mode) for mode in labels]
        self.sizes = [np.bincount(mode) for mode in self.labels]
        table = np.zeros((self.blocks(COLUMNS), self.blocks(ROWS)), np.int64)
        starts, neighbours = network.starts[ROWS], network.neighbours[ROWS]
        kernels.count_entries(starts, neighbours, self.labels[ROWS], self.labels[COLUMNS], table)
        self._store(ROWS, table)

    def copy(self) -> "Partition":
        return Partition(self.network, self.labels)

    def blocks(self, mode: int) -> int:
        return len(self.sizes[mode])

    def blocks_of(self, mode: int, units: Ints) -> Ints:
        return np.bincount(self.labels[mode][units]).nonzero()[0]

    def icl(self) -> float:
        log_factorial, table = self.network.log_factorial, self._tables[ROWS]
        exposure = self._scales(ROWS)[:, None] * self.sizes[ROWS]
        total = (log_factorial[table] - (table + 1) * np.log1p(exposure)).sum()
        for mode in MODES:
            units, blocks, sizes = self.network.shape[mode], self.blocks(mode), self.sizes[mode]
            degrees = self._tables[mode].sum(axis=0)
            total += log_factorial[blocks - 1] - log_factorial[units + blocks - 1]
            own = log_factorial[sizes] + log_factorial[sizes - 1] + degrees * np.log(sizes)
            total += (own - log_factorial[sizes + degrees - 1]).sum()
        return float(total)

    def move(self, mode: int, units: Ints, affinity: Floats | None = None) -> float:
        """Move each of `units` in turn to its best block, and return the gain."""
        if self.blocks(mode) == 1:
            return 0.0
        network, table, sizes = self.network, self._tables[mode], self.sizes[mode]
        gain = kernels.move_units(
            units,
            network.starts[mode],
            network.neighbours[mode],
            self.labels[mode],
            self.labels[1 - mode],
            table,
            sizes,
            table.sum(axis=0),
            self._scales(mode),
            network.log_factorial,
            _NO_AFFINITY if affinity is None else affinity,
        )
        if gain:
            self._tidy(mode)
        return gain

    def merge_gains(self, mode: int, chosen: Ints) -> Floats:
        """The change in ICL from merging each chosen block with each block; -inf with itself."""
        table = self._tables[mode]
        gains = np.full((len(chosen), self.blocks(mode)), self.one_fewer(mode))
        kernels.score_merges(
            chosen,
            table,
            self.sizes[mode],
            table.sum(axis=0),
            self._scales(mode),
            self.network.log_factorial,
            gains,
        )
        return gains

    def one_fewer(self, mode: int) -> float:
        """What the prior on the mode's labels gains from having one block fewer."""
        blocks = self.blocks(mode)
        return log((self.network.shape[mode] + blocks - 1) / max(blocks - 1, 1))

    def merge(self, mode: int, kept: int, absorbed: int) -> None:
        labels = self.labels[mode]
        labels[labels == absorbed] = kept
        for counts in (self.sizes[mode], self._tables[mode].T):
            counts[kept] += counts[absorbed]
            counts[absorbed] = 0
        self._tidy(mode)

    def merge_cheapest(self, mode: int) -> None:
        """Make the best merge, even at a loss."""
        gains = self.merge_gains(mode, np.arange(self.blocks(mode)))
        self.merge(mode, *divmod(int(gains.argmax()), len(gains)))

    def _scales(self, mode: int) -> Floats:
        return self.network.density * self.sizes[1 - mode].astype(np.float64)

    def _tidy(self, mode: int) -> None:
        """Drop the mode's empty blocks, and bring the other mode's table up to date."""
        table, sizes = self._tables[mode], self.sizes[mode]
        if np.count_nonzero(sizes) < len(sizes):
            self.labels[mode] = _without_gaps(self.labels[mode])
            table, self.sizes[mode] = table.compress(sizes > 0, axis=1), sizes[sizes > 0]
        self._store(mode, table)

    def _store(self, mode: int, table: Ints) -> None:
        # Each mode has its own copy, with its own blocks along the contiguous axis.
        self._tables = {mode: table, 1 - mode: table.T.copy()}


def _without_gaps(labels: Ints) -> Ints:
    numbers: Ints = (np.bincount(labels) > 0).cumsum() - 1
    return numbers[labels]


def numbered_by_size(labels: Ints) -> Ints:
    """Labels from 0 for the largest block. Of equal blocks, the first to appear comes first."""
    found = np.unique_all(labels)
    return np.lexsort((found.indices, -found.counts)).argsort()[found.inverse_indices]
