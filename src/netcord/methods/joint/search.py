"""The blockmodel's search, with attributes added to its score and guiding its steps."""

from collections.abc import Mapping

import numpy as np

from netcord.methods.blockmodel.kernels import TOLERANCE, Ints
from netcord.methods.blockmodel.network import Network
from netcord.methods.blockmodel.partition import Partition
from netcord.methods.blockmodel.search import Search
from netcord.methods.joint.evidence import Evidence
from netcord.methods.joint.sharing import attribute_score, merge_estimates, network_saving

# The share of splits that follow the attributes. The rest are random, and left to the network.
GUIDED = 0.7


class JointSearch(Search):
    def __init__(self, network: Network, evidence: Mapping[int, Evidence], seed: int) -> None:
        super().__init__(network, seed)
        self.evidence = evidence

    def score(self, partition: Partition) -> float:
        network = partition.icl() + network_saving(partition, self.evidence)
        return network + sum(
            attribute_score(evidence, partition.labels[mode])
            for mode, evidence in self.evidence.items()
        )

    def _move(self, partition: Partition, mode: int, units: Ints) -> float:
        if mode not in self.evidence or partition.blocks(mode) == 1:
            return super()._move(partition, mode, units)
        affinity = self.evidence[mode].assess(partition.labels[mode]).affinity
        return partition.move(mode, units, affinity)

    def _merge(self, partition: Partition, mode: int, units: Ints) -> bool:
        """Estimate every merge from the affinities, and make the best if its exact gain is real."""
        if mode not in self.evidence:
            return super()._merge(partition, mode, units)
        evidence, labels = self.evidence[mode], partition.labels[mode]
        score, affinity = evidence.assess(labels)
        chosen = partition.blocks_of(mode, units)
        gains = partition.merge_gains(mode, chosen)
        estimates = gains + merge_estimates(labels, affinity)[chosen]
        index, other = divmod(int(estimates.argmax()), partition.blocks(mode))
        merged = np.where(labels == other, chosen[index], labels)
        if gains[index, other] + evidence.assess(merged).score - score <= TOLERANCE:
            return False
        partition.merge(mode, chosen[index], other)
        return True

    def _split(self, mode: int, units: Ints, groups: Ints, parts: int) -> Ints:
        if mode not in self.evidence or self.random.random() > GUIDED:
            return super()._split(mode, units, groups, parts)
        split = np.zeros_like(units)
        for _ in range((parts - 1).bit_length()):
            half = self.evidence[mode].halve(units, groups * parts + split, self.random)
            split = 2 * split + half
        return np.minimum(split, parts - 1)
