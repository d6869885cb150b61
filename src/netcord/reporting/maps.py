"""Every view that the map's switches offer, each with its clusters described."""

from collections.abc import Iterator
from dataclasses import dataclass

import polars as pl

from netcord.charting.figure import Figure
from netcord.charting.theme import Swatch, group_swatch
from netcord.clustering.result import Clustering
from netcord.reporting.findings import Findings
from netcord.style.player_map import cluster_map, project
from netcord.wording import capital, count

_EXAMPLES = 3
_LOOSE = 0.5


@dataclass(frozen=True)
class Profile:
    swatch: Swatch
    size: int
    medoid: str
    examples: list[str]
    recovered: float | None


@dataclass(frozen=True)
class MapView:
    attributes: str
    clusters: int
    best: bool
    """Whether the silhouette chose this number of clusters."""
    figure: Figure
    profiles: list[Profile]
    note: str


def map_views(found: Findings) -> list[MapView]:
    """Style first, where there are serve statistics for it."""
    clusterings = {"style": found.style, "paper": found.paper}
    notable = found.players["player"].to_list()
    return [
        view
        for attributes, clustering in clusterings.items()
        if clustering
        for view in _views(attributes, clustering, notable)
    ]


def _views(attributes: str, clustering: Clustering, notable: list[str]) -> Iterator[MapView]:
    fit = clustering.summary["players"].get("fuzzy_pam")
    projection = project(clustering.player_attributes)
    if not fit or projection is None or clustering.solutions is None:
        return
    groups = clustering.groups.filter(side="player", model="cluster")
    for solution in clustering.solutions.filter(side="player").partition_by("clusters"):
        clusters = solution["clusters"][0]
        best = clusters == fit["clusters"]
        recovered = dict(groups.select("group", "recovered").iter_rows()) if best else {}
        fuzzy = solution.filter(cluster="fuzzy").height
        note = f"{count(fuzzy, 'player lies', 'players lie')} between clusters. " if fuzzy else ""
        note += (
            "This number of clusters fits best, by the fuzzy silhouette."
            if best
            else f"{fit['clusters']} clusters fit better; stability is measured only for those."
        )
        if any(share is not None and share < _LOOSE for share in recovered.values()):
            note += " A cluster that is seldom found again is a region of the map, not a type."
        yield MapView(
            attributes,
            clusters,
            best,
            cluster_map(f"map-{attributes}-{clusters}", attributes, projection, solution, notable),
            [
                _profile(members, notable, recovered)
                for members in solution.sort("top_cluster", "unit").partition_by("top_cluster")
            ],
            note,
        )


def _profile(members: pl.DataFrame, notable: list[str], recovered: dict[str, float]) -> Profile:
    cluster = str(members["top_cluster"][0])
    firm = set(members.filter(cluster=cluster)["unit"])
    return Profile(
        group_swatch(cluster, f"{cluster}: {capital(members['name'][0])}"),
        len(firm),
        members.sort("is_medoid", "membership", maintain_order=True)["unit"][-1],
        [player for player in notable if player in firm][:_EXAMPLES],
        recovered.get(cluster),
    )
