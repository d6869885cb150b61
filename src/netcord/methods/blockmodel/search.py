"""The search for the best partition: descend, re-split a few blocks, and descend again."""

from collections.abc import Sequence
from numbers import Integral

import numpy as np

from netcord import progress
from netcord.errors import NetcordError
from netcord.methods.blockmodel.kernels import TOLERANCE, Ints
from netcord.methods.blockmodel.network import SIDES, Network
from netcord.methods.blockmodel.partition import Partition

START_BLOCKS = 32
MAX_SWEEPS = 20
# Sweeps stop once one gains less than this for each unit that it visits.
SETTLED = 1e-3
# A re-split that comes this close to the best is worth a descent over every unit.
PROMISING = 5.0
# Every this many rounds, the whole partition is split or drawn afresh.
SHAKE_EVERY = 25
# Splitting every block at once stops here, as merges cost the cube of the number of blocks.
MAX_SHAKEN_BLOCKS = 128


def default_rounds(network: Network) -> int:
    """More for more units, until the cost of a round takes over and the total work levels off."""
    units = sum(network.shape)
    return max(8, min(250 + units // 2, 80_000_000 // (network.entries + 4 * units)))


class Search:
    """Maximises the ICL. A subclass may add to the score, and guide moves, merges and splits."""

    def __init__(self, network: Network, seed: int) -> None:
        if not isinstance(seed, Integral) or seed < 0:
            raise NetcordError(f"The seed must be a whole number from 0, not {seed!r}.")
        self.network = network
        self.random = np.random.default_rng(seed)

    def score(self, partition: Partition) -> float:
        return partition.icl()

    def start(self) -> Partition:
        """One descent from random blocks."""
        labels = [
            self.random.integers(min(START_BLOCKS, int(units**0.5) + 1), size=units)
            for units in self.network.shape
        ]
        return self.descend(Partition(self.network, labels))

    def improve(self, best: Partition, rounds: int, label: str) -> Partition:
        """Disturb the best partition `rounds` times, keeping whatever scores higher."""
        best_score, shake_due = self.score(best), 0
        for turn in progress.track(range(rounds), label, rounds):
            shaken = turn == shake_due
            trial = self._shake(best) if shaken else self._resplit(best, best_score)
            score = self.score(trial)
            improved = score > best_score + TOLERANCE
            if improved:
                best, best_score = trial, score
            if shaken:
                shake_due += 1 if improved else self._shake_interval(best)
        return best

    def descend(self, partition: Partition, units: Sequence[Ints] | None = None) -> Partition:
        """Move `units` (by default all) and merge their blocks, in place, until neither helps."""
        if units is None:
            units = [self.random.permutation(count) for count in self.network.shape]
        settled = SETTLED * sum(map(len, units))
        while True:
            for _ in range(MAX_SWEEPS):
                if sum(self._move(partition, side, units[side]) for side in SIDES) <= settled:
                    break
            merges = 0
            for side in SIDES:
                while partition.blocks(side) > 1 and self._merge(partition, side, units[side]):
                    merges += 1
            if not merges:
                return partition

    def _move(self, partition: Partition, side: int, units: Ints) -> float:
        return partition.move(side, units)

    def _merge(self, partition: Partition, side: int, units: Ints) -> bool:
        """Make the best merge that involves a block of `units`, if it gains."""
        chosen = partition.blocks_of(side, units)
        gains = partition.merge_gains(side, chosen)
        index, other = divmod(int(gains.argmax()), gains.shape[1])
        if gains[index, other] <= TOLERANCE:
            return False
        partition.merge(side, chosen[index], other)
        return True

    def _split(self, side: int, units: Ints, groups: Ints, parts: int) -> Ints:
        """A part for each of `units`, to be crossed with the `groups` that they are in."""
        return self.random.integers(parts, size=len(units))

    def _shake_interval(self, best: Partition) -> int:
        return SHAKE_EVERY * max(1, max(map(best.blocks, SIDES)) // 6)

    def _shake(self, best: Partition) -> Partition:
        """Halve every block. Structure that runs through all of them may not pay in just one."""
        labels = list(best.labels)
        for side, units in enumerate(self.network.shape):
            if best.blocks(side) <= MAX_SHAKEN_BLOCKS:
                parts = 2 if best.blocks(side) > 2 else 4
                split = self._split(side, np.arange(units), labels[side], parts)
                labels[side] = labels[side] * parts + split
        return self.descend(Partition(self.network, labels))

    def _resplit(self, best: Partition, best_score: float) -> Partition:
        """Pool the blocks at the ends of an entry with like blocks, and deal their units anew."""
        labels, pools = [side.copy() for side in best.labels], []
        for side, unit in enumerate(self._random_entry()):
            pool = self._pool(best, side, labels[side][unit])
            parts = int(self.random.integers(1, 5))
            split = self._split(side, pool, np.zeros_like(pool), parts)
            labels[side][pool] = best.blocks(side) + split
            pools.append(pool)
        trial = self.descend(Partition(self.network, labels), pools)
        loss = best_score - self.score(trial)
        return self.descend(trial) if loss < PROMISING and abs(loss) > TOLERANCE else trial

    def _random_entry(self) -> list[int]:
        """A row and a column: one at random, and the other among its neighbours if it has any."""
        ends = [int(self.random.integers(units)) for units in self.network.shape]
        side = int(self.random.integers(2))
        if len(neighbours := self.network.neighbours_of(side, ends[side])):
            ends[1 - side] = neighbours[self.random.integers(len(neighbours))]
        return ends

    def _pool(self, partition: Partition, side: int, block: int) -> Ints:
        """The block's units, shuffled, and usually those of one of the blocks most like it."""
        members = partition.labels[side] == block
        if self.random.random() < 0.7:
            alike = np.argsort(-partition.merge_gains(side, np.array([block]))[0], kind="stable")
            members |= (
                partition.labels[side] == alike[(self.random.geometric(0.4) - 1) % len(alike)]
            )
        return self.random.permutation(np.flatnonzero(members))
