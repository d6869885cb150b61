"""The blockmodel's search, with attributes added to its score and guiding its steps."""

from collections.abc import Mapping

import numpy as np

from netcord.methods.blockmodel.kernels import TOLERANCE, Ints
from netcord.methods.blockmodel.network import Network
from netcord.methods.blockmodel.partition import Partition
from netcord.methods.blockmodel.search import Search
from netcord.methods.joint.evidence import Evidence

# The share of splits that follow the attributes. The rest are random, and left to the network.
GUIDED = 0.7


class JointSearch(Search):
    def __init__(self, network: Network, evidence: Mapping[int, Evidence], seed: int) -> None:
        super().__init__(network, seed)
        self.evidence = evidence

    def score(self, partition: Partition) -> float:
        sides = (evidence.score(partition.labels[side]) for side, evidence in self.evidence.items())
        return partition.icl() + sum(sides)

    def _move(self, partition: Partition, side: int, units: Ints) -> float:
        if side not in self.evidence or partition.blocks(side) == 1:
            return super()._move(partition, side, units)
        return partition.move(side, units, self.evidence[side].affinity(partition.labels[side]))

    def _merge(self, partition: Partition, side: int, units: Ints) -> bool:
        """Estimate every merge from the affinities, and make the best if its exact gain is real."""
        if side not in self.evidence:
            return super()._merge(partition, side, units)
        evidence, labels, sizes = self.evidence[side], partition.labels[side], partition.sizes[side]
        totals = (labels == np.arange(len(sizes))[:, None]) @ evidence.affinity(labels)
        # A merged block's mean moves part of the way to the newcomers, which softens their loss.
        change = (totals - totals.diagonal()[:, None]) * sizes / (sizes + sizes[:, None])
        chosen = partition.blocks_of(side, units)
        gains = partition.merge_gains(side, chosen)
        estimates = gains + (change + change.T)[chosen] / 2
        index, other = divmod(int(estimates.argmax()), len(sizes))
        merged = np.where(labels == other, chosen[index], labels)
        if gains[index, other] + evidence.score(merged) - evidence.score(labels) <= TOLERANCE:
            return False
        partition.merge(side, chosen[index], other)
        return True

    def _split(self, side: int, units: Ints, groups: Ints, parts: int) -> Ints:
        if side not in self.evidence or self.random.random() > GUIDED:
            return super()._split(side, units, groups, parts)
        split = np.zeros_like(units)
        for _ in range((parts - 1).bit_length()):
            half = self.evidence[side].halve(units, groups * parts + split, self.random)
            split = 2 * split + half
        return np.minimum(split, parts - 1)
