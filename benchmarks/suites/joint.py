"""The joint model against the paper's two, on simulated data with known groups."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from multiprocessing import get_context

import numpy as np

from benchmarks.measure import Row
from benchmarks.planted import Design
from netcord.methods.agreement import adjusted_rand
from netcord.methods.blockmodel import fit_blockmodel
from netcord.methods.cosine import Cosine
from netcord.methods.distances import Space
from netcord.methods.fuzzy_selection import best_candidate, silhouette_grid
from netcord.methods.joint import fit_joint

SEEDS = range(20)
DESIGNS = {
    "136 × 64": Design(),
    "60 × 30": Design(rows=60, columns=30, degree=14, contrast=10),
    "400 × 120, six unequal groups": Design(rows=400, columns=120, styles=(0.5, 0.3, 0.2)),
    "12 near copies": Design(noise=2, echoes=12),
    "34 noise attributes": Design(noise=34),
    "signal spread over 24 attributes": Design(informative=24),
    "mixed types, 10% missing": Design(categorical=4, separation=4, missing=0.1),
    "close groups": Design(separation=4, contrast=4),
    "overlapping groups": Design(separation=3, contrast=3),
}
# What the attributes and the network show, and the least lead over the better of the two models.
CASES = {
    "each shows part": ("part", "part", 0.1),
    "attributes are noise": ("nothing", "all", -0.05),
    "network is noise": ("all", "nothing", -0.05),
}


def agreement(design: Design, attributes: str, network: str, seed: int) -> list[float]:
    """The adjusted Rand index of the joint model, fuzzy PAM and the blockmodel, at defaults."""
    entries, features, truth = design.draw(seed, attributes, network)
    grid = silhouette_grid(Space.of(features), Cosine.of(entries), seed=seed)
    found = (
        fit_joint(entries, features, None, seed=seed).rows,
        best_candidate(grid, threshold=0.6).partition.labels,
        fit_blockmodel(entries, seed=seed).rows,
    )
    return [adjusted_rand(truth, labels) for labels in found]


def run() -> Iterator[Row]:
    with ProcessPoolExecutor(mp_context=get_context("spawn")) as pool:
        for name, design in DESIGNS.items():
            for case, (attributes, network, target) in CASES.items():
                scores = pool.map(partial(agreement, design, attributes, network), SEEDS)
                joint, pam, blocks = np.mean(list(scores), axis=0)
                lead = joint - max(pam, blocks)
                yield Row(
                    f"Joint model's lead in adjusted Rand index, simulated: {name}; {case}",
                    f"{lead:+.2f}",
                    f"≥ {target:+.2f}",
                    bool(lead >= target),
                    f"joint {joint:.2f}, fuzzy PAM {pam:.2f}, blockmodel {blocks:.2f}; "
                    f"means of {len(SEEDS)} seeds",
                )
