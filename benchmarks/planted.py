"""Simulated networks and attributes with known groups, for benchmarks and tests."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from netcord.methods.features import Features


def planted_network(rng, groups, columns, degree, contrast):
    """Rows enter about `degree` columns each, and those of their group `contrast` times as often.

    Rows and columns differ in how active they are. Returns the entries and the columns' groups.
    """
    column_groups = np.arange(columns) % (groups.max() + 1)
    appeal = rng.gamma(8, size=columns)
    degrees = 1 + rng.poisson((degree - 1) * rng.gamma(8, 1 / 8, len(groups)))
    rows, chosen = np.repeat(np.arange(len(groups)), degrees), np.empty(degrees.sum(), np.int64)
    for group in np.unique(groups):
        odds, own = appeal * np.where(column_groups == group, contrast, 1), groups[rows] == group
        chosen[own] = rng.choice(columns, own.sum(), p=odds / odds.sum())
    counts = sparse.csr_array((np.ones(len(rows)), (rows, chosen)), (len(groups), columns))
    return (counts > 0).astype(np.int64), column_groups


@dataclass(frozen=True)
class Design:
    """Rows have a style, which attributes show, and a schedule, which the network shows."""

    rows: int = 136
    columns: int = 64
    styles: tuple[float, ...] = (0.5, 0.5)
    schedules: tuple[float, ...] = (0.5, 0.5)
    degree: int = 20
    contrast: float = 6.0
    informative: int = 6
    separation: float = 5.0
    """The distance between any two groups' means, in standard deviations within a group."""
    noise: int = 0
    echoes: int = 0
    """Further attributes that are near copies of the first informative and the first noise one."""
    categorical: int = 0
    missing: float = 0.0

    def draw(self, seed, attributes="part", network="part"):
        """Entries, row attributes and true groups. A source shows "part", "all" or "nothing"."""
        rng = np.random.default_rng(seed)
        style, schedule = (
            rng.choice(len(shares), self.rows, p=shares) for shares in (self.styles, self.schedules)
        )
        truth = style * len(self.schedules) + schedule
        shown = {"all": truth, "nothing": np.zeros_like(truth)}
        entries, _ = planted_network(
            rng, shown.get(network, schedule), self.columns, self.degree, self.contrast
        )
        return entries, self._features(rng, shown.get(attributes, style)), truth

    def _features(self, rng, groups):
        count = groups.max() + 1
        axes = np.linalg.qr(rng.normal(size=(self.informative, count))).Q
        signal = axes.T[groups] * self.separation / np.sqrt(2)
        numeric = np.hstack([signal, np.zeros((self.rows, self.noise))])
        numeric += rng.normal(size=numeric.shape)
        if self.echoes:
            originals = numeric[:, np.resize([0, self.informative], self.echoes)]
            numeric = np.hstack([numeric, originals + rng.normal(0, 0.3, originals.shape)])
        categorical = rng.integers(max(count, 3), size=(self.rows, self.categorical))
        if count > 1:
            categorical = np.where(
                rng.random(categorical.shape) < 0.7, groups[:, None], categorical
            )
        numeric[rng.random(numeric.shape) < self.missing] = np.nan
        categorical[rng.random(categorical.shape) < self.missing] = -1
        return Features(numeric, categorical)
