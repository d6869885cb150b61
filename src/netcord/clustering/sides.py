"""One side of the network, players or events, and its spatial fuzzy PAM."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral, Real
from typing import Literal

import numpy as np
import polars as pl
from scipy import sparse

from netcord.errors import NetcordError
from netcord.methods.cosine import Cosine
from netcord.methods.distances import Space
from netcord.methods.features import Features
from netcord.methods.fuzzy_pam import FuzzyPartition
from netcord.methods.fuzzy_selection import (
    CLUSTER_COUNTS,
    FUZZINESS,
    Candidate,
    best_candidate,
    silhouette_grid,
)

SideName = Literal["player", "event"]
MIN_UNITS = 4
MAX_CLUSTERS = 50
MEMBERSHIP_THRESHOLDS = {"player": 0.6, "event": 0.7}


@dataclass(frozen=True)
class Choices:
    """What the user has fixed for one side. The rest is chosen from the data."""

    side: SideName
    clusters: int | None = None
    fuzziness: float | None = None
    beta: float | None = None

    def __post_init__(self) -> None:
        if self.clusters is not None:
            require_whole(f"--{self.side}-clusters", self.clusters, 2)
        limits = (("fuzziness", self.fuzziness, 1, 10), ("beta", self.beta, 0, 1_000_000))
        for name, value, low, high in limits:
            if value is not None and not (isinstance(value, Real) and low <= value <= high):
                raise NetcordError(
                    f"--{self.side}-{name} must be from {low} to {high:,}, not {value!r}."
                )

    @property
    def fixed(self) -> list[str]:
        return [
            name for name in ("clusters", "fuzziness", "beta") if getattr(self, name) is not None
        ]


@dataclass(frozen=True, eq=False)
class Side:
    """The units of one side. `units` starts with their names; `attributes` has the same rows."""

    name: SideName
    units: pl.DataFrame
    attributes: pl.DataFrame
    choices: Choices
    left_out: tuple[str, ...] = ()
    """Attributes that are missing, or the same for every unit."""

    @classmethod
    def of(
        cls, units: pl.DataFrame, attributes: pl.DataFrame, choices: Choices, coverage: float = 0
    ) -> "Side":
        """Keep the attributes that vary and are known for at least `coverage` of the units."""
        kept = [
            column.name
            for column in attributes.iter_columns()
            if column.drop_nulls().n_unique() > 1 and column.count() >= coverage * units.height
        ]
        left_out = tuple(name for name in attributes.columns if name not in kept)
        return cls(
            choices.side,
            units,
            pl.DataFrame([attributes[name] for name in kept]),
            choices,
            left_out,
        )

    @property
    def names(self) -> pl.Series:
        return self.units[self.name]

    @property
    def features(self) -> Features:
        return features_of(self.attributes, self.units.height)

    @property
    def numeric(self) -> pl.DataFrame:
        return self.attributes.select(pl.selectors.numeric().cast(pl.Float64))


@dataclass(frozen=True, eq=False)
class SideFit:
    """A side's silhouette grid, and the cell chosen from it."""

    grid: list[Candidate]
    chosen: Candidate
    gower: bool
    network: Cosine

    @property
    def partition(self) -> FuzzyPartition:
        return self.chosen.partition


def require_whole(option: str, value: object, least: int, most: float = math.inf) -> None:
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        bounds = f"{least} or more" if most == math.inf else f"from {least} to {most:,}"
        raise NetcordError(f"{option} must be a whole number, {bounds}, not {value!r}.")


def features_of(attributes: pl.DataFrame, units: int) -> Features:
    """Number columns as they are, and any other as category codes."""
    numeric, codes = [np.empty((units, 0))], [np.empty((units, 0), np.int64)]
    for column in attributes.iter_columns():
        if column.dtype.is_numeric():
            numeric.append(column.cast(pl.Float64).to_numpy())
        else:
            codes.append(column.rank("dense").cast(pl.Int64).fill_null(0).to_numpy() - 1)
    return Features(np.column_stack(numeric), np.column_stack(codes))


def obstacle(side: Side) -> str | None:
    """Why fuzzy PAM cannot be fitted to a side, if it cannot. An impossible choice is an error."""
    units, wanted, reason = side.units.height, side.choices.clusters, None
    if wanted is not None and wanted > min(units, MAX_CLUSTERS):
        limit = f"there are only {units}" if wanted > units else f"the limit is {MAX_CLUSTERS}"
        raise NetcordError(f"Cannot make {wanted} clusters of {side.name}s: {limit}.")
    if units < MIN_UNITS:
        reason = f"that takes {MIN_UNITS} or more, and the data have {units}"
    elif not side.attributes.width:
        reason = "no attribute of theirs varies" if side.left_out else "none were given"
    if reason and side.choices.fixed:
        raise NetcordError(f"Cannot cluster the {side.name}s by attributes: {reason}.")
    return reason and f"The {side.name}s are not clustered by attributes: {reason}."


def fit_side(side: Side, space: Space, entries: sparse.csr_array, seed: int) -> SideFit:
    """Fit every combination of the settings left open, and choose by the fuzzy silhouette."""
    choices, network = side.choices, Cosine.of(entries)
    possible = [count for count in CLUSTER_COUNTS if 2 * count <= len(space)]
    grid = silhouette_grid(
        space,
        network,
        clusters=possible if choices.clusters is None else [int(choices.clusters)],
        fuzziness=FUZZINESS if choices.fuzziness is None else [float(choices.fuzziness)],
        beta=None if choices.beta is None else float(choices.beta),
        seed=seed,
    )
    return SideFit(
        grid, best_candidate(grid, MEMBERSHIP_THRESHOLDS[side.name]), space.gower, network
    )


def left_out_note(side: Side, names: Iterable[str]) -> str:
    listed = ", ".join(names)
    return (
        f"{side.name.capitalize()} attributes left out, as too seldom known or all alike: {listed}."
    )


def cluster_labels(partition: FuzzyPartition, side: SideName) -> pl.Series:
    """Each unit's cluster number as text, or "fuzzy" where no membership is high enough."""
    firm = partition.memberships.max(axis=1) > MEMBERSHIP_THRESHOLDS[side]
    return pl.Series("cluster", np.where(firm, (partition.labels + 1).astype(str), "fuzzy"))
