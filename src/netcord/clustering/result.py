"""The result of clustering."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, get_args

import numpy as np
import polars as pl

from netcord.charting.figure import Figure
from netcord.clustering.charts import calendar, network, profiles
from netcord.clustering.fitting.modes import ModeName
from netcord.clustering.fitting.network import entry_matrix
from netcord.clustering.folders import save_folder
from netcord.clustering.summaries.tables import stack
from netcord.errors import NetcordError
from netcord.methods.cosine import Cosine
from netcord.output import PathLike
from netcord.results import Result
from netcord.style.player_map import cluster_map, project

_MOST_SAVED_SIMILARITIES = 1_000


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Clustering(Result):
    """Players and events in groups, with every table of the paper.

    A frame that the data cannot support is None, and `notes` says why. `side` is "player" or
    "event". `model` is "cluster" (fuzzy PAM), "block" or "joint": the column of `players` and
    `events` that holds its groups, as text. Names are unique, so frames join on them.
    """

    players: pl.DataFrame
    """player, cluster, is_medoid, membership_1…, block, joint, top_cluster, stability, and from
    match files: matches, key."""
    events: pl.DataFrame | None
    """The same for events, and from match files: date, surface, nation, category, event_key."""
    entries: pl.DataFrame | None
    """player, event (Figure 1)."""
    groups: pl.DataFrame
    """side, model, group, name, size, and for clusters: medoid, overlap, recovered."""
    player_attributes: pl.DataFrame | None
    """player and a column for each attribute used, in the row order of `players`."""
    event_attributes: pl.DataFrame | None
    attribute_summary: pl.DataFrame | None
    """side, attribute, label, known, mean, sd, max, min (Tables 1 and 2)."""
    silhouettes: pl.DataFrame | None
    """side, clusters, fuzziness, beta, silhouette, objective, collapsed, chosen (Tables 3, 4)."""
    separation: pl.DataFrame | None
    """side, attribute, label, weight, share: of the dissimilarity between the clusters."""
    solutions: pl.DataFrame | None
    """side, clusters, unit, cluster, top_cluster, membership, is_medoid, name: the best partition
    for each number of clusters tried. `name` describes `top_cluster`, and `membership` is in it."""
    medoid_profiles: pl.DataFrame | None
    """side, cluster, medoid, attribute, label, value, z (Figures 3 and 4)."""
    group_means: pl.DataFrame | None
    """side, model, group, attribute, label, mean, z (Figures 5 and 6)."""
    densities: pl.DataFrame | None
    """model, player_group, event_group, entries, possible, density (Figure 2 and Table 6)."""
    contingency: pl.DataFrame | None
    """side, row_model, row, column_model, column, count (Tables 7 and 8)."""
    summary: dict[str, Any]
    """Every setting, the objectives and the ICL."""

    @property
    def memberships(self) -> pl.DataFrame | None:
        """side, unit, cluster, membership: the `membership_1`… columns in long form."""
        frames = []
        clusters = self.groups.filter(model="cluster").select("side", "group")
        for mode, cluster in clusters.iter_rows():
            shares = self.tables()[f"{mode}s"].select(
                side=pl.lit(mode),
                unit=mode,
                cluster=pl.lit(cluster),
                membership=f"membership_{cluster}",
            )
            frames.append(shares)
        return stack(frames)

    def similarities(self, side: ModeName = "player") -> pl.DataFrame:
        """The cosine similarity of entries between every two players, or every two events."""
        if side not in ("player", "event"):
            raise NetcordError(f"The side is 'player' or 'event', not {side!r}.")
        if self.events is None or self.entries is None:
            raise NetcordError("These matches have no events, so there are no entries to compare.")
        entries = entry_matrix(self.entries, self.players["player"], self.events["event"])
        names = self.players["player"] if side == "player" else self.events["event"]
        matrix = Cosine.of(entries if side == "player" else entries.T.tocsr()).matrix()
        first, second = np.triu_indices(len(names), 1)
        pairs = {side: names.gather(first), "other": names.gather(second)}
        return pl.DataFrame({**pairs, "similarity": matrix[first, second]})

    def save(self, path: PathLike) -> None:
        """Write each frame as NAME.csv in the folder `path`, with summary.json.

        A side of up to 1,000 units also gets its `similarities`. Keys are not written, since they
        hold only within one load of the data. Tables that an earlier run wrote there, and this
        result lacks, are removed.
        """
        save_folder(self, path, self._saved_tables(), self.summary)

    def _saved_tables(self) -> dict[str, pl.DataFrame]:
        tables = self.tables()
        for mode in get_args(ModeName):
            if (units := tables.get(f"{mode}s")) is None:
                continue
            tables[f"{mode}s"] = units.drop("key", "event_key", strict=False)
            if self.entries is not None and units.height <= _MOST_SAVED_SIMILARITIES:
                rounded = pl.col("similarity").round(6)
                tables[f"{mode}_similarities"] = self.similarities(mode).with_columns(rounded)
        return tables

    def figures(self) -> list[Figure | None]:
        return [self._chosen_map(), *self.paper_figures()]

    def paper_figures(self) -> Iterator[Figure | None]:
        """The calendar by block, and the paper's Figures 1 to 6."""
        if self.events is not None and self.entries is not None and self.densities is not None:
            yield calendar.calendar(self.events, self.groups)
            yield network.entry_matrix(self.players, self.events, self.entries)
            yield network.densities(self.densities.filter(model="block"))
        yield from profiles.profiles(self.groups, self.medoid_profiles, self.group_means)

    def _chosen_map(self) -> Figure | None:
        fit = self.summary["players"].get("fuzzy_pam")
        projection = project(self.player_attributes)
        if not fit or projection is None or self.solutions is None:
            return None
        solution = self.solutions.filter(side="player", clusters=fit["clusters"])
        basis = self.summary["settings"].get("attributes")
        return cluster_map("player-map", basis, projection, solution)
