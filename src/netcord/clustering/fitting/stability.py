"""The bootstrap: resample the matches, refit, and compare the clusters with the first ones."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.optimize import linear_sum_assignment

from netcord.clustering.fitting.modes import Mode, ModeFit
from netcord.matches.schema import SIDES
from netcord.methods.distances import Space
from netcord.methods.features import Features, Floats, Indices
from netcord.methods.fuzzy_pam import fuzzy_pam
from netcord.methods.medoid_starts import swap_medoids
from netcord.methods.threads import in_threads

RECOVERED_OVERLAP = 0.75
_STARTS = 3
_BATCH = 25  # Styles are refitted much faster for many resamples at once.
# Within a round, matches are in order of name. These tell them apart without the names.
_CONTENT = (
    *(pl.col(name) for name in ("date", "event_key", "round")),
    *(pl.col(f"{side}_{name}") for side in SIDES for name in ("games", "serve_points", "first_in")),
    *(pl.sum(f"{won}_games").over(f"{side}_key") for side in SIDES for won in SIDES),
)

Columns = Mapping[str, ArrayLike]
Reweighting = Callable[[Floats, Sequence[str]], Iterable[Sequence[Columns]]]
"""For each row of counts of the matches, the named modes' attributes that come from play."""


@dataclass(frozen=True)
class Bootstrap:
    """How to resample."""

    matches: pl.DataFrame
    attributes: Reweighting
    resamples: int
    facts: Collection[str]
    """Attributes that no resample changes."""


@dataclass(frozen=True, eq=False)
class Resampled:
    """What the resamples say of one mode's units and clusters."""

    stability: Floats
    """By unit: how often its strongest cluster is the same."""
    overlap: Floats
    """By cluster: its mean Jaccard overlap with its counterpart."""
    recovered: Floats
    """By cluster: how often that overlap is `RECOVERED_OVERLAP` or more."""


def resample_clusters(
    modes: Sequence[Mode],
    orders: Sequence[Indices],
    fits: Mapping[str, ModeFit],
    bootstrap: Bootstrap,
    seed: int,
) -> dict[str, Resampled]:
    """Refit each mode with its chosen settings on every resample. Entries stay as they are.

    `orders` give the rows of its tables that each mode's units have. A mode described by facts
    alone would seem perfectly stable, so it is not measured.
    """
    varied = {
        mode.name: _Refitter(fits[mode.name], mode.features, mode.feature_names, order)
        for mode, order in zip(modes, orders, strict=True)
        if mode.name in fits and set(mode.attributes.columns) - set(bootstrap.facts)
    }
    by_content = bootstrap.matches.select(pl.arg_sort_by(_CONTENT)).to_series().to_numpy()

    def draw(rng: np.random.Generator) -> Indices:
        drawn = by_content[rng.integers(len(by_content), size=len(by_content))]
        return np.bincount(drawn, minlength=len(drawn))

    def resample(numbers: range) -> list[list[tuple[Floats, Floats]]]:
        rngs = [np.random.default_rng([seed, number]) for number in numbers]
        weights = np.array([*map(draw, rngs)], np.float64)
        return [
            [mode.refit(own, rng) for mode, own in zip(varied.values(), tables, strict=True)]
            for rng, tables in zip(rngs, bootstrap.attributes(weights, [*varied]), strict=True)
        ]

    numbers = range(bootstrap.resamples)
    batches = [numbers[first : first + _BATCH] for first in numbers[::_BATCH]]
    outcomes = [*chain.from_iterable(in_threads(resample, batches, "Resampling matches"))]
    measured: dict[str, Resampled] = {}
    for place, name in enumerate(varied):
        stays, overlaps = map(np.array, zip(*(each[place] for each in outcomes), strict=True))
        recovered = (overlaps >= RECOVERED_OVERLAP).mean(axis=0)
        measured[name] = Resampled(stays.mean(axis=0), overlaps.mean(axis=0), recovered)
    return measured


@dataclass(frozen=True, eq=False)
class _Refitter:
    fit: ModeFit
    features: Features
    names: Sequence[str]
    order: Indices

    def refit(self, resampled: Columns, rng: np.random.Generator) -> tuple[Floats, Floats]:
        """Fit again with these columns in place of the first ones, and compare the clusters."""
        first, clusters = self.fit.partition, self.fit.chosen.clusters
        numeric = self.features.numeric.copy()
        for place, name in enumerate(self.names):
            if name in resampled:
                numeric[:, place] = np.asarray(resampled[name])[self.order]
        space = Space.of(replace(self.features, numeric=numeric))
        starts = [first.medoids, *(swap_medoids(space, clusters, rng) for _ in range(_STARTS))]
        network, fuzziness = self.fit.network, first.fuzziness
        again = fuzzy_pam(space, network, starts, fuzziness=fuzziness, beta=first.beta)
        return compare_partitions(first.labels, again.labels, clusters)


def compare_partitions(labels: Indices, others: Indices, clusters: int) -> tuple[Floats, Floats]:
    """Pair clusters one to one. Gives 1 for each unit that stays, and each cluster's overlap."""
    shared = np.zeros((clusters, clusters))
    np.add.at(shared, (labels, others), 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    overlaps = shared / np.maximum(either, 1)
    own, counterpart = linear_sum_assignment(overlaps, maximize=True)
    return (counterpart[labels] == others).astype(np.float64), overlaps[own, counterpart]
