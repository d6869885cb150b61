"""Charts of ratings."""

import polars as pl

from netcord.charting.figure import (
    TOOLTIP,
    Figure,
    category,
    data,
    layer,
    number,
    tips,
)
from netcord.charting.theme import ACCENT, INK

_LEADERS = 12


def leaders(table: pl.DataFrame) -> Figure:
    """The best of a table of ratings, with their intervals."""
    scope = ""
    if "group" in table.columns:
        table, scope = table.filter(group=1), " Only group 1 is shown, as the groups never meet."
    # The table may be ranked by another measure.
    rank = pl.col("melo").round(8).rank("min", descending=True)
    top = table.with_columns(rank=rank).sort("rank", "player").head(_LEADERS)
    top = top.select(
        pl.selectors.starts_with("melo"),
        "player",
        tips(top, "{player}\nMelo {melo:.2f}, Melog {melog:.1f}, z {z:.1f}"),
        # Vega trims a label, so a zero-width space guards the padding that lines the ranks up.
        label=pl.format(
            "\u200b{}\u2002{}", pl.col("rank").cast(pl.String).str.pad_start(2, "\u2007"), "player"
        ),
    )
    x = number(
        "melo", "Melo", scale={"zero": False, "nice": False, "padding": 14}, axis={"tickCount": 5}
    )
    value = {"x": {"value": -8}, "text": number("melo", format=".2f")}
    layers = [
        layer("point", {"x": x, **TOOLTIP}, filled=True, size=90, color=ACCENT, opacity=1),
        layer("text", value, align="right", fontSize=13, fontWeight="bold"),
    ]
    caption = "Melo rates the games that a player won and lost, allowing for the opponents."
    if "melo_low" in top.columns:
        ends = {"x": x | {"field": "melo_low"}, "x2": {"field": "melo_high"}, **TOOLTIP}
        layers.insert(
            0, layer("rule", ends, color=ACCENT, opacity=0.3, strokeWidth=5, strokeCap="round")
        )
        caption += " Bars are 90% intervals."
    names = {"labelAlign": "left", "labelPadding": 200, "labelLimit": 162, "labelFontSize": 13}
    spec = {
        "data": data(top),
        "height": 29 * top.height,
        "encoding": {"y": category("label", axis=names | {"labelColor": INK})},
        "layer": layers,
    }
    return Figure("leaders", f"The top {top.height} by Melo", caption + scope, spec)
