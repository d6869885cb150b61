"""A bar for each row, under its label, which suits long labels and narrow screens."""

import polars as pl

from netcord.charting.figure import TOOLTIP, Spec, data, layer, number, words
from netcord.charting.theme import ACCENT

_ROW = 36


def bars(rows: pl.DataFrame) -> Spec:
    """Rows of label, value, shown (the value in words) and tip, from the top down."""
    longest = rows.select(pl.max("value")).item()
    end = number("value", scale={"domain": [0, 1.2 * longest], "nice": False}, axis=None)
    return {
        "data": data(rows.with_row_index("row")),
        "height": _ROW * rows.height,
        "encoding": {"y": {"field": "row", "type": "ordinal", "axis": None}},
        "layer": [
            layer("bar", {"x": end, **TOOLTIP}, color=ACCENT, size=10, yOffset=7),
            layer(
                "text",
                {"x": {"value": 0}, **words("label")},
                align="left",
                dy=-7,
                fontSize=13,
                limit={"expr": "width"},
            ),
            layer(
                "text", {"x": end, **words("shown")}, align="left", dx=6, dy=7, fontWeight="bold"
            ),
        ],
    }
