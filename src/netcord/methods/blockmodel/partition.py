"""Blocks on both sides of a network, with the counts that give their ICL."""

from collections.abc import Sequence
from math import log

import numpy as np

from netcord.methods.blockmodel import kernels
from netcord.methods.blockmodel.kernels import Floats, Ints
from netcord.methods.blockmodel.network import COLUMNS, ROWS, SIDES, Network

_NO_AFFINITY = np.empty((0, 0))


class Partition:
    """Labels that moves and merges change in place. No block is ever left empty."""

    def __init__(self, network: Network, labels: Sequence[Ints]) -> None:
        self.network = network
        self.labels = [_without_gaps(side) for side in labels]
        self.sizes = [np.bincount(side) for side in self.labels]
        table = np.zeros((self.blocks(COLUMNS), self.blocks(ROWS)), np.int64)
        starts, neighbours = network.starts[ROWS], network.neighbours[ROWS]
        kernels.count_entries(starts, neighbours, self.labels[ROWS], self.labels[COLUMNS], table)
        self._store(ROWS, table)

    def copy(self) -> "Partition":
        return Partition(self.network, self.labels)

    def blocks(self, side: int) -> int:
        return len(self.sizes[side])

    def blocks_of(self, side: int, units: Ints) -> Ints:
        return np.bincount(self.labels[side][units]).nonzero()[0]

    def icl(self) -> float:
        log_factorial, table = self.network.log_factorial, self._tables[ROWS]
        exposure = self._scales(ROWS)[:, None] * self.sizes[ROWS]
        total = (log_factorial[table] - (table + 1) * np.log1p(exposure)).sum()
        for side in SIDES:
            units, blocks, sizes = self.network.shape[side], self.blocks(side), self.sizes[side]
            degrees = self._tables[side].sum(axis=0)
            total += log_factorial[blocks - 1] - log_factorial[units + blocks - 1]
            own = log_factorial[sizes] + log_factorial[sizes - 1] + degrees * np.log(sizes)
            total += (own - log_factorial[sizes + degrees - 1]).sum()
        return float(total)

    def move(self, side: int, units: Ints, affinity: Floats | None = None) -> float:
        """Move each of `units` in turn to its best block, and return the gain."""
        if self.blocks(side) == 1:
            return 0.0
        network, table, sizes = self.network, self._tables[side], self.sizes[side]
        gain = kernels.move_units(
            units,
            network.starts[side],
            network.neighbours[side],
            self.labels[side],
            self.labels[1 - side],
            table,
            sizes,
            table.sum(axis=0),
            self._scales(side),
            network.log_factorial,
            _NO_AFFINITY if affinity is None else affinity,
        )
        if gain:
            self._tidy(side)
        return gain

    def merge_gains(self, side: int, chosen: Ints) -> Floats:
        """The change in ICL from merging each chosen block with each block; -inf with itself."""
        table = self._tables[side]
        gains = np.full((len(chosen), self.blocks(side)), self.one_fewer(side))
        kernels.score_merges(
            chosen,
            table,
            self.sizes[side],
            table.sum(axis=0),
            self._scales(side),
            self.network.log_factorial,
            gains,
        )
        return gains

    def one_fewer(self, side: int) -> float:
        """What the prior on the side's labels gains from having one block fewer."""
        blocks = self.blocks(side)
        return log((self.network.shape[side] + blocks - 1) / max(blocks - 1, 1))

    def merge(self, side: int, kept: int, absorbed: int) -> None:
        labels = self.labels[side]
        labels[labels == absorbed] = kept
        for counts in (self.sizes[side], self._tables[side].T):
            counts[kept] += counts[absorbed]
            counts[absorbed] = 0
        self._tidy(side)

    def _scales(self, side: int) -> Floats:
        return self.network.density * self.sizes[1 - side].astype(np.float64)

    def _tidy(self, side: int) -> None:
        """Drop the side's empty blocks, and bring the other side's table up to date."""
        table, sizes = self._tables[side], self.sizes[side]
        if np.count_nonzero(sizes) < len(sizes):
            self.labels[side] = _without_gaps(self.labels[side])
            table, self.sizes[side] = table.compress(sizes > 0, axis=1), sizes[sizes > 0]
        self._store(side, table)

    def _store(self, side: int, table: Ints) -> None:
        # Each side has its own copy, with its own blocks along the contiguous axis.
        self._tables = {side: table, 1 - side: table.T.copy()}


def _without_gaps(labels: Ints) -> Ints:
    numbers: Ints = (np.bincount(labels) > 0).cumsum() - 1
    return numbers[labels]


def numbered_by_size(labels: Ints) -> Ints:
    """Labels from 0 for the largest block. Of equal blocks, the first to appear comes first."""
    found = np.unique_all(labels)
    return np.lexsort((found.indices, -found.counts)).argsort()[found.inverse_indices]
