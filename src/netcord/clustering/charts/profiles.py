"""The paper's Figures 3 to 6: how each group's attributes differ from the average."""

from collections.abc import Iterator

import polars as pl

from netcord.charting.figure import TOOLTIP, Figure, category, data, keyed, layer, number, tips
from netcord.charting.theme import MUTED, group_swatch


def profiles(
    groups: pl.DataFrame, medoids: pl.DataFrame | None, means: pl.DataFrame | None
) -> Iterator[Figure]:
    """Those of the four figures that the clustering has the attributes for."""
    names = groups.select("side", "model", "group", "name")
    if medoids is not None:
        medoids = medoids.with_columns(model=pl.lit("cluster"), group="cluster")
        medoids = medoids.join(names, ["side", "model", "group"], maintain_order="left")
        medoids = medoids.with_columns(key=pl.format("{}: {} ({})", "group", "name", "medoid"))
        for figure, mode in ((3, "player"), (4, "event")):
            yield from _profile(
                f"figure-{figure}-{mode}-medoids",
                f"Figure {figure}. The {mode} at the centre of each cluster",
                medoids.filter(side=mode),
            )
    if means is not None:
        means = means.join(names, ["side", "model", "group"], maintain_order="left")
        means = means.with_columns(key=pl.format("{}: {}", "group", "name"))
        for figure, mode in ((5, "event"), (6, "player")):
            yield from _profile(
                f"figure-{figure}-{mode}-blocks",
                f"Figure {figure}. The average {mode} of each block",
                means.filter(side=mode, model="block"),
            )


def _profile(name: str, title: str, values: pl.DataFrame) -> Iterator[Figure]:
    values = values.drop_nulls("z")
    if values.is_empty():
        return
    groups = values.select("group", "key").unique(maintain_order=True)
    key = [group_swatch(group, label) for group, label in groups.iter_rows()]
    values = values.select(
        "key",
        "z",
        tips(values, "{key}\n{label}: {z:+.2f}"),
        label=pl.col("label") + " ",
        # Groups sit a little apart, so that equal values do not hide each other.
        nudge=(pl.col("key").rle_id() - (len(key) - 1) / 2) * min(4, 12 / len(key)),
    )
    x = number("z", "Standard deviations", axis={"tickCount": 5})
    y = category("label", axis={"grid": True, "labelLimit": 175, "labelFontSize": 11})
    marks = {"x": x, "y": y, **keyed("key", key), **TOOLTIP}
    spec = {
        "data": data(values),
        "height": 24 * values["label"].n_unique(),
        "layer": [
            layer("rule", {"x": {"datum": 0, "type": "quantitative"}}, color=MUTED)
            | {"data": {"values": [{}]}},
            layer(
                "point", marks, filled=True, size=75, opacity=0.9, yOffset={"expr": "datum.nudge"}
            ),
        ],
    }
    yield Figure(name, title, "Each attribute’s distance from the average of all.", spec, key)
