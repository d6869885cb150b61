"""The paper's Figures 1 and 2: who entered what, and how densely."""

import polars as pl

from netcord.charting.figure import (
    TOOLTIP,
    Figure,
    Spec,
    category,
    data,
    keyed,
    layer,
    number,
    tips,
)
from netcord.charting.theme import ACCENT, INK, MUTED, group_swatch
from netcord.clustering.summaries.tables import in_order

MOST_ENTRIES = 20_000


def entry_matrix(
    players: pl.DataFrame, events: pl.DataFrame, entries: pl.DataFrame
) -> Figure | None:
    if entries.height > MOST_ENTRIES:
        return None
    rows = _ordered(players, entries, "player").rename({"place": "y"})
    columns = _ordered(events, entries, "event").rename({"place": "x"})
    cells = entries.join(rows.drop("block"), "player").join(columns, "event").sort("y", "x")
    key = [group_swatch(block, block) for block in columns["block"].unique(maintain_order=True)]
    x = _block_axis(columns, "x", f"{columns.height} events, by block", orient="top")
    y = _block_axis(rows, "y", f"{rows.height} players, by block")
    y["scale"]["reverse"] = True
    squares = {"x": x, "x2": {"field": "x2"}, "y": y, "y2": {"field": "y2"}}
    colour = {"color": keyed("block", key, legend=False)["color"]}
    spec = {
        "data": data(cells.select("x", "y", "block", tips(cells, "{player}\n{event}"))),
        "height": min(max(4 * rows.height, 200), 560),
        "transform": [
            {"calculate": "datum.x + 0.9", "as": "x2"},
            {"calculate": "datum.y + 0.9", "as": "y2"},
        ],
        "layer": [
            layer("rect", squares | colour | TOOLTIP),
            _borders(columns, x),
            _borders(rows, y),
        ],
    }
    caption = "A mark for each entry. Within a block, the busiest players and events come first."
    return Figure("figure-1-entries", "Figure 1. Who entered what", caption, spec)


def _ordered(units: pl.DataFrame, entries: pl.DataFrame, mode: str) -> pl.DataFrame:
    busy = units.join(entries.group_by(mode).len("entries"), mode, "left")
    ordered = busy.sort(*in_order("block"), -pl.col("entries").cast(pl.Int64).fill_null(0), mode)
    return ordered.select(mode, "block").with_row_index("place")


def _block_axis(units: pl.DataFrame, field: str, title: str, **more: str) -> Spec:
    """An axis with each block's letter at its middle."""
    middles = units.group_by("block", maintain_order=True).agg(pl.mean(field) + 0.5)
    values, letters = middles[field].to_list(), middles["block"].to_list()
    axis = {
        "values": values,
        "labelExpr": f"{letters}[indexof({values}, datum.value)]",
        "labelColor": INK,
        "labelFontWeight": "bold",
        "labelOverlap": "greedy",
        "labelSeparation": 1,
        "grid": False,
        **more,
    }
    return number(field, title, scale={"domain": [0, units.height], "nice": False}, axis=axis)


def _borders(units: pl.DataFrame, axis: Spec) -> Spec:
    field = axis["field"]
    starts = units.filter(pl.col("block").is_first_distinct())[field].to_list()
    borders = {"values": [{field: place} for place in (*starts, units.height)]}
    return layer("rule", {field: axis}, color=MUTED) | {"data": borders}


def densities(cells: pl.DataFrame) -> Figure:
    tip = "Players {player_group} at events {event_group}\n{entries:,} of {possible:,} entries"
    shade = number("density", scale={"domain": [0, 1], "range": [0.02, 0.6]}, legend=None)
    rows = cells["player_group"].n_unique()
    letters = {"labelFontWeight": "bold", "labelAngle": 0}
    spec = {
        "data": data(cells.with_columns(tips(cells, tip))),
        "height": min(48 * rows, max(240, 26 * rows)),
        "encoding": {
            "x": category("event_group", title="Event block", axis=letters | {"orient": "top"}),
            "y": category("player_group", title="Player block", axis=letters),
        },
        "layer": [
            layer("rect", {"opacity": shade, **TOOLTIP}, color=ACCENT),
            layer(
                "text",
                {"text": number("density", format=".0%")},
                fontSize={"expr": "min(14, bandwidth('x') / 2.7)"},
            ),
        ],
    }
    caption = "The share of all possible entries that were made, between each two blocks."
    return Figure("figure-2-densities", "Figure 2. How often blocks meet", caption, spec)
