"""Laying the fitted models side by side, as one result."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations
from pathlib import Path
from typing import Any

import polars as pl

from netcord.clustering import tables
from netcord.clustering.groups import group_table, solutions, unit_table
from netcord.clustering.models import Models
from netcord.clustering.result import Clustering
from netcord.clustering.sides import MEMBERSHIP_THRESHOLDS, Side
from netcord.clustering.tables import MODELS, stack, tagged
from netcord.methods.agreement import adjusted_rand


def compare_models(
    models: Models,
    *,
    title: str,
    settings: Mapping[str, Any],
    notes: Sequence[str],
    inputs: tuple[Path, ...],
) -> Clustering:
    """Every table of the paper that the fitted models support."""
    units: dict[str, pl.DataFrame] = {side.name: unit_table(models, side) for side in models.sides}
    parts = defaultdict(list)
    for side in models.sides:
        for name, frame in _side_tables(models, side, units[side.name]):
            parts[name].append(tagged(frame, side=side.name))
    players, events = units["player"], units.get("event")
    if events is not None:
        for model in _models_in(players, events):
            density = tables.densities(players, events, models.entries, model)
            parts["densities"].append(tagged(density, model=model))
    side_notes = [note for side in models.sides for note in _side_notes(models, side)]
    return Clustering(
        title=title,
        notes=(*notes, *models.notes, *side_notes),
        inputs=inputs,
        players=players,
        events=events,
        entries=None if events is None else models.entries,
        groups=pl.concat(parts["groups"]),
        player_attributes=_named_attributes(models.players),
        event_attributes=None if events is None else _named_attributes(models.events),
        attribute_summary=stack(parts["attribute_summary"]),
        silhouettes=stack(parts["silhouettes"]),
        solutions=stack(parts["solutions"]),
        medoid_profiles=stack(parts["medoid_profiles"]),
        group_means=stack(parts["group_means"]),
        densities=stack(parts["densities"]),
        contingency=stack(parts["contingency"]),
        summary=_summary(models, units, settings),
    )


def _models_in(*frames: pl.DataFrame) -> list[str]:
    return [model for model in MODELS if all(model in frame.columns for frame in frames)]


def _side_tables(
    models: Models, side: Side, units: pl.DataFrame
) -> Iterator[tuple[str, pl.DataFrame]]:
    yield "attribute_summary", tables.attribute_summary(side)
    if fit := models.fits.get(side.name):
        yield "silhouettes", tables.silhouettes(fit)
        yield "medoid_profiles", tables.medoid_profiles(side, fit)
        yield from (("solutions", frame) for frame in solutions(models, side))
    for model in _models_in(units):
        yield "groups", tagged(group_table(models, side, units[model]), model=model)
        yield "group_means", tagged(tables.group_means(side, units[model]), model=model)
    yield from (("contingency", frame) for frame in tables.contingency(units))


def _named_attributes(side: Side) -> pl.DataFrame | None:
    return pl.DataFrame([side.names, *side.attributes]) if side.attributes.width else None


def _side_notes(models: Models, side: Side) -> Iterator[str]:
    if not (fit := models.fits.get(side.name)):
        return
    if not fit.gower and (gaps := side.attributes.height - side.attributes.drop_nulls().height):
        yield (
            f"Missing attributes are estimated from the known ones for {gaps} of the "
            f"{side.units.height} {side.name}s."
        )
    if (workable := fit.chosen.workable_beta) is not None:
        sizes = "/".join(map(str, fit.partition.sizes))
        yield (
            f"Warning: --{side.name}-beta {fit.partition.beta:g} collapses the {side.name} "
            f"clusters to sizes {sizes}. Try {workable:.2g}, or leave the option out."
        )


def _summary(
    models: Models, units: Mapping[str, pl.DataFrame], settings: Mapping[str, Any]
) -> dict[str, Any]:
    summary: dict[str, Any] = {"settings": {**settings, "seed": int(models.seed)}}
    for side in (models.players, models.events):
        summary[f"{side.name}s"] = _side_summary(models, side, units.get(side.name))
    summary["entries"] = models.entries.height if models.crisp else 0
    for model, fit in models.crisp.items():
        counts = {f"{side}_groups": groups.n_unique() for side, groups in fit.groups.items()}
        summary["blockmodel" if model == "block" else model] = {**fit.scores, **counts}
    return summary


def _side_summary(models: Models, side: Side, units: pl.DataFrame | None) -> dict[str, Any]:
    if units is None:
        return {"count": 0}
    summary = {
        "count": units.height,
        "attributes": side.attributes.columns,
        "left_out": list(side.left_out),
    }
    if fit := models.fits.get(side.name):
        summary["fuzzy_pam"] = {
            "clusters": fit.chosen.clusters,
            "fuzziness": fit.partition.fuzziness,
            "beta": fit.partition.beta,
            "fixed": side.choices.fixed,
            "distance": "gower" if fit.gower else "squared_euclidean",
            "threshold": MEMBERSHIP_THRESHOLDS[side.name],
            "objective": fit.partition.objective,
            "silhouette": fit.chosen.silhouette,
            "medoids": side.names.gather(fit.partition.medoids).to_list(),
            "fuzzy": int((units["cluster"] == "fuzzy").sum()),
            "collapsed": fit.chosen.collapsed,
        }
    labels = {
        m: units["top_cluster" if m == "cluster" else m].to_numpy() for m in _models_in(units)
    }
    summary["adjusted_rand"] = {
        f"{first}_{second}": adjusted_rand(labels[first], labels[second])
        for first, second in combinations(labels, 2)
    }
    return summary
