"""Spatial fuzzy partitioning around medoids (D'Urso, De Giovanni, Federico and Vitale, 2024).

It minimises  Σ_n Σ_c u[n,c]^m D(n, medoid c) + β/2 Σ_n Σ_c u[n,c]^m Σ_n' B[n,n'] Σ_c'≠c u[n',c']^m
one unit or one medoid at a time. Each step is an exact minimum, so the objective never rises.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel
from netcord.errors import ConvergenceError
from netcord.methods.cosine import Cosine, Unsigned
from netcord.methods.distances import Space
from netcord.methods.features import Floats, Indices

_TOLERANCE = 1e-7
_MAX_SWEEPS = 10_000


@dataclass(frozen=True, eq=False)
class FuzzyPartition:
    """Memberships (units × clusters) and medoids, the largest cluster first."""

    memberships: Floats
    medoids: Indices
    fuzziness: float
    beta: float
    cost: float
    """The objective's first term."""
    penalty: float
    """The objective's second term at β = 1."""

    @property
    def objective(self) -> float:
        return self.cost + self.beta * self.penalty

    @cached_property
    def labels(self) -> Indices:
        """Each unit's strongest cluster."""
        return np.asarray(self.memberships.argmax(axis=1))

    @property
    def sizes(self) -> Indices:
        return np.bincount(self.labels, minlength=len(self.medoids))


def fuzzy_pam(
    space: Space, network: Cosine, starts: Iterable[Indices], *, fuzziness: float, beta: float
) -> FuzzyPartition:
    """The best of the local optima reached from each set of starting medoids."""
    visited: set[frozenset[int]] = set()
    fits = (_descend(space, network, start, fuzziness, beta, visited) for start in starts)
    best = min((fit for fit in fits if fit is not None), key=lambda fit: fit.objective)
    order = np.lexsort((best.medoids, -best.sizes))
    memberships, medoids = best.memberships[:, order], best.medoids[order]
    return FuzzyPartition(memberships, medoids, fuzziness, beta, best.cost, best.penalty)


def _descend(
    space: Space,
    network: Cosine,
    medoids: Indices,
    fuzziness: float,
    beta: float,
    visited: set[frozenset[int]],
) -> FuzzyPartition | None:
    """Descend from `medoids`. Stop early on reaching medoids that an earlier descent had."""
    memberships = np.zeros((len(space), len(medoids)))
    weights = np.zeros_like(memberships)
    column_weights = np.zeros((network.width, len(medoids)))
    state = (memberships, weights, column_weights, network.starts, network.columns, network.scales)
    path: set[frozenset[int]] = set()
    while (step := frozenset(medoids.tolist())) not in visited:
        distances = space.distances(medoids)
        if not path and beta > 0:
            # Without this, the first units would pull all the later ones into their cluster.
            _settle(distances, *state, float(fuzziness), 0.0)
        path.add(step)
        penalty = _settle(distances, *state, float(fuzziness), float(beta))
        if penalty < 0:
            raise ConvergenceError("The fuzzy memberships did not settle. Try a smaller β.")
        moved = _best_medoids(
            space.totals(np.ascontiguousarray(weights.T)), medoids, space.eligible
        )
        if np.array_equal(moved, medoids):
            visited |= path
            cost = float(np.einsum("nc,cn->", weights, distances))
            return FuzzyPartition(memberships, medoids, fuzziness, beta, cost, penalty)
        medoids = moved
    visited |= path
    return None


def _best_medoids(totals: Floats, medoids: Indices, eligible: NDArray[np.bool_]) -> Indices:
    """Move each medoid to the cheapest eligible unit that is not another cluster's medoid."""
    medoids = medoids.copy()
    for cluster, costs in enumerate(totals):
        current = costs[medoids[cluster]]
        costs[medoids] = costs[~eligible] = np.inf
        if costs[best := costs.argmin()] < current - 1e-10 * (1 + current):
            medoids[cluster] = best
    return medoids


@kernel
def _settle(
    distances: Floats,
    memberships: Floats,
    weights: Floats,
    column_weights: Floats,
    starts: Unsigned,
    columns: Unsigned,
    scales: Floats,
    fuzziness: float,
    beta: float,
) -> float:
    """Update units in turn until none moves. Gives the penalty at β = 1, or −1 on failure.

    `weights` is u^m and `column_weights` is Âᵀ u^m; both are kept in step.
    """
    units, clusters = memberships.shape
    near, share, powered = np.empty(clusters), np.empty(clusters), np.empty(clusters)
    for _ in range(_MAX_SWEEPS):
        largest_move = penalty = 0.0
        for n in range(units):
            # near[c] = Σ B[n,n'] u[n',c]^m over the other units n'.
            scale, all_near, least = scales[n], 0.0, np.inf
            for c in range(clusters):
                total = 0.0
                for k in range(starts[n], starts[n + 1]):
                    total += column_weights[columns[k], c] - scale * weights[n, c]
                near[c] = total * scale if total > 1e-12 else 0.0
                all_near += near[c]
            for c in range(clusters):
                share[c] = distances[c, n] + beta * (all_near - near[c])
                least = share[c] if share[c] < least else least
            total = 0.0
            for c in range(clusters):
                if share[c] <= least:
                    # A crisp fit gives a tie to one cluster: sharing it would gain nothing.
                    share[c] = powered[c] = 1.0 if fuzziness > 1.0 or total == 0.0 else 0.0
                else:
                    ratio = least / share[c]
                    share[c] = ratio ** (1.0 / (fuzziness - 1.0))
                    powered[c] = share[c] * ratio
                total += share[c]
            norm = total**-fuzziness
            for c in range(clusters):
                move = abs(share[c] / total - memberships[n, c])
                largest_move = move if move > largest_move else largest_move
                step = scale * (powered[c] * norm - weights[n, c])
                memberships[n, c], weights[n, c] = share[c] / total, powered[c] * norm
                for k in range(starts[n], starts[n + 1]):
                    column_weights[columns[k], c] += step
                penalty += weights[n, c] * (all_near - near[c]) / 2
        if largest_move < _TOLERANCE:
            return penalty
    return -1.0
