"""The bootstrap: resample the matches, refit, and compare the clusters with the first ones."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import polars as pl
from scipy.optimize import linear_sum_assignment

from netcord.clustering.fitting.modes import Mode, ModeFit, features_of
from netcord.matches.schema import SIDES
from netcord.methods.distances import Space
from netcord.methods.features import Floats, Indices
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


@dataclass(frozen=True)
class Bootstrap:
    """How to resample."""

    matches: pl.DataFrame
    attributes: Callable[[Floats], Iterable[Iterable[pl.DataFrame]]]
    """Each mode's table, for each row of counts of the matches."""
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
    varied = [
        mode.name
        for mode in modes
        if mode.name in fits and set(mode.attributes.columns) - set(bootstrap.facts)
    ]
    by_content = bootstrap.matches.select(pl.arg_sort_by(_CONTENT)).to_series().to_numpy()

    # With players alone, the events' tables are never asked for.
    needed = modes[:1] if varied == [modes[0].name] else modes

    def draw(rng: np.random.Generator) -> Indices:
        drawn = by_content[rng.integers(len(by_content), size=len(by_content))]
        return np.bincount(drawn, minlength=len(drawn))

    def resample(numbers: range) -> list[dict[str, tuple[Floats, Floats]]]:
        rngs = [np.random.default_rng([seed, number]) for number in numbers]
        weights = np.array([*map(draw, rngs)], np.float64)
        return [
            {
                mode.name: _refit(table[order, mode.attributes.columns], fits[mode.name], rng)
                for mode, order, table in zip(needed, orders, tables, strict=False)
                if mode.name in varied
            }
            for rng, tables in zip(rngs, bootstrap.attributes(weights), strict=True)
        ]

    numbers = range(bootstrap.resamples)
    batches = [numbers[first : first + _BATCH] for first in numbers[::_BATCH]]
    outcomes = [*chain.from_iterable(in_threads(resample, batches, "Resampling matches"))]
    measured: dict[str, Resampled] = {}
    for name in varied:
        stays, overlaps = map(np.array, zip(*(each[name] for each in outcomes), strict=True))
        recovered = (overlaps >= RECOVERED_OVERLAP).mean(axis=0)
        measured[name] = Resampled(stays.mean(axis=0), overlaps.mean(axis=0), recovered)
    return measured


def _refit(
    attributes: pl.DataFrame, fit: ModeFit, rng: np.random.Generator
) -> tuple[Floats, Floats]:
    first, clusters = fit.partition, fit.chosen.clusters
    space = Space.of(features_of(attributes, attributes.height))
    starts = [first.medoids, *(swap_medoids(space, clusters, rng) for _ in range(_STARTS))]
    again = fuzzy_pam(space, fit.network, starts, fuzziness=first.fuzziness, beta=first.beta)
    return compare_partitions(first.labels, again.labels, clusters)


def compare_partitions(labels: Indices, others: Indices, clusters: int) -> tuple[Floats, Floats]:
    """Pair clusters one to one. Gives 1 for each unit that stays, and each cluster's overlap."""
    shared = np.zeros((clusters, clusters))
    np.add.at(shared, (labels, others), 1)
    either = shared.sum(axis=1, keepdims=True) + shared.sum(axis=0) - shared
    overlaps = shared / np.maximum(either, 1)
    own, counterpart = linear_sum_assignment(overlaps, maximize=True)
    return (counterpart[labels] == others).astype(np.float64), overlaps[own, counterpart]
