"""Dissimilarities between the rows of an attribute table, never held as an N × N matrix."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from netcord.compiled import kernel
from netcord.errors import NetcordError
from netcord.methods.features import Features, Floats, Indices, varies

MAX_GOWER_UNITS = 5_000
_MEDOID_COMPLETENESS = 0.8
# Without this floor, balancing would let an attribute that sets a few units apart dominate.
_LEAST_MEAN_GAP = 0.1


@dataclass(frozen=True, eq=False)
class Space:
    """Units with a dissimilarity: squared Euclidean on z-scores, or Gower's 1 − S.

    `points` has a row for each attribute, so that the loops over units run along memory.
    """

    points: Floats
    gower: bool
    eligible: NDArray[np.bool_]
    """The units fit to be medoids. One of which little is known would seem close to everyone."""
    weights: Floats
    """Each attribute's weight in the dissimilarity."""
    used: NDArray[np.bool_]
    """Which of the features, numbers then categories, are rows of `points`: those that vary."""

    @classmethod
    def of(
        cls, features: Features, weights: Floats | None = None, *, balance: bool = False
    ) -> "Space":
        """Gower's dissimilarity if any category varies, else the squared Euclidean.

        `weights` has one for each feature, numbers then categories. With `balance`, Gower's
        attributes are first brought to the same mean dissimilarity, as z-scores already are.
        """
        codes = np.where(features.categorical < 0, np.nan, features.categorical)
        used = varies(np.hstack([features.numeric, codes]))
        weights = np.ones(used.sum()) if weights is None else weights[used]
        numeric, codes = _varying(features.numeric), _varying(codes)
        low, high = np.nanmin(numeric, axis=0), np.nanmax(numeric, axis=0)
        numeric = (numeric - low) / (high - low)
        known = _known(np.hstack([numeric, codes]).T)
        eligible = known >= _MEDOID_COMPLETENESS * np.median(known)
        if not codes.size:
            points = _filled(_z_scores(numeric)) * np.sqrt(weights)
            return cls(np.ascontiguousarray(points.T), False, eligible, weights, used)
        if len(codes) > MAX_GOWER_UNITS:
            raise NetcordError(
                f"A table with text columns can have at most {MAX_GOWER_UNITS:,} rows, and this "
                f"has {len(codes):,}. Drop the text columns: numeric tables have no limit."
            )
        points = np.ascontiguousarray(np.hstack([numeric, codes]).T)
        if balance:
            gaps = [_pair_total(row, True) / _known(row) ** 2 for row in points]
            weights = weights / np.maximum(gaps, _LEAST_MEAN_GAP)
        return cls(points, True, eligible, weights, used)

    def __len__(self) -> int:
        return int(self.points.shape[1])

    @cached_property
    def distinct(self) -> int:
        """How many different units could be medoids, and so the most clusters there can be."""
        points = np.nan_to_num(self.points[:, self.eligible], nan=-1).round(9)
        return len(np.unique(points.T, axis=0))

    def take(self, units: Indices) -> "Space":
        """Some of the units, on the scale of all."""
        points = np.ascontiguousarray(self.points[:, units])
        return replace(self, points=points, eligible=self.eligible[units])

    def distances(self, units: Indices) -> Floats:
        """D(unit, n): a row for each of `units`, a column for every unit n."""
        rows, shared = np.empty((len(units), len(self))), np.empty(len(self))
        for unit, row in zip(units, rows, strict=True):
            fill_distances(self.points, self.gower, self.weights, int(unit), row, shared)
        return rows

    def totals(self, weights: Floats) -> Floats:
        """Σ_n weights[c, n] D(n, j), for each row c of `weights` and every unit j."""
        if self.gower:
            totals: Floats = np.zeros(weights.shape)
            _add_gower_totals(
                self.points, True, self.weights, np.ascontiguousarray(weights), totals
            )
            return totals
        # einsum, unlike BLAS, adds in an order that does not depend on the number of cores.
        sums = np.einsum("cn,pn->cp", weights, self.points)
        totals = np.outer(weights.sum(axis=1), self._norms)
        totals -= 2 * np.einsum("cp,pn->cn", sums, self.points)
        totals += np.einsum("cn,n->c", weights, self._norms)[:, None]
        return np.maximum(totals, 0.0, out=totals)

    @cached_property
    def _norms(self) -> Floats:
        return np.asarray(np.einsum("pn,pn->n", self.points, self.points))

    def separation(self, labels: Indices) -> Floats:
        """Each attribute's share of the dissimilarity that lies between the clusters."""

        def spread(values: Floats) -> float:
            return _pair_total(values, self.gower) / max(int(_known(values)), 1)

        clusters = [labels == label for label in np.unique(labels)]
        gaps = [spread(row) - sum(spread(row[own]) for own in clusters) for row in self.points]
        between = np.maximum(gaps, 0) * (self.weights if self.gower else 1)
        return np.asarray(between / (between.sum() or 1))


def _pair_total(values: Floats, gower: bool) -> float:
    """One attribute's dissimilarity, summed over all ordered pairs of its known values."""
    known = np.sort(values[~np.isnan(values)])
    count = len(known)
    if not gower:
        return float(2 * (count * (known**2).sum() - known.sum() ** 2))
    if (known == known.round()).all():  # Codes: two values are the same or wholly different.
        return float(count**2 - (np.unique_counts(known).counts ** 2).sum())
    return float(2 * (known * (2 * np.arange(count) - count + 1)).sum())


def _z_scores(numeric: Floats) -> Floats:
    """Columns in sample standard deviations from their means. Missing values stay missing."""
    centred = numeric - np.nanmean(numeric, axis=0)
    return np.asarray(centred / np.sqrt(np.nansum(centred**2, axis=0) / (_known(numeric) - 1)))


def _known(table: Floats) -> Indices:
    return np.asarray(np.count_nonzero(~np.isnan(table), axis=0))


def _varying(table: Floats) -> Floats:
    return table[:, varies(table)]


def _filled(scores: Floats) -> Floats:
    """Estimate missing z-scores by ridge regression on the unit's known ones.

    Setting them to the mean instead would gather the incomplete units into a cluster of their own.
    """
    missing = np.isnan(scores)
    if not missing.any():
        return scores
    filled = np.where(missing, 0.0, scores)
    covariance = np.einsum("np,nq->pq", filled, filled) / len(filled)
    covariance += 0.1 * np.eye(len(covariance))
    for unit in np.flatnonzero(missing.any(axis=1)):
        gaps, known = missing[unit], ~missing[unit]
        slopes = np.linalg.solve(covariance[np.ix_(known, known)], filled[unit, known])
        filled[unit, gaps] = covariance[np.ix_(gaps, known)] @ slopes
    return filled


@kernel
def fill_distances(
    points: Floats, gower: bool, scales: Floats, unit: int, row: Floats, shared: Floats
) -> None:
    """Put D(unit, n) in `row[n]`. `shared` is scratch space of the same length.

    `scales` are Gower's weights. Euclidean points have theirs already.
    """
    attributes, units = points.shape
    for n in range(units):
        row[n] = shared[n] = 0.0
    for p in range(attributes):
        own, scale = points[p, unit], scales[p]
        if gower:
            for n in range(units):
                # Category codes differ by 1 or more, and range-scaled numbers by 1 or less.
                gap = abs(points[p, n] - own)
                known = gap == gap
                row[n] += scale * (gap if gap < 1.0 else 1.0) if known else 0.0
                shared[n] += scale if known else 0.0
        else:
            for n in range(units):
                gap = points[p, n] - own
                row[n] += gap * gap
    if gower:
        for n in range(units):
            row[n] = row[n] / shared[n] if shared[n] > 0.0 else 1.0
        row[unit] = 0.0


@kernel
def _add_gower_totals(
    points: Floats, gower: bool, scales: Floats, weights: Floats, totals: Floats
) -> None:
    # `gower` is an argument because a literal would compile `fill_distances` a second time.
    clusters, units = weights.shape
    row, shared = np.empty(units), np.empty(units)
    for n in range(units):
        fill_distances(points, gower, scales, n, row, shared)
        for c in range(clusters):
            weight = weights[c, n]
            for j in range(units):
                totals[c, j] += weight * row[j]
