"""The calendar of events, by block."""

import polars as pl

from netcord.charting.figure import (
    OUTLINE,
    TOOLTIP,
    Figure,
    data,
    keyed,
    layer,
    months,
    number,
    tips,
    with_surfaces,
    words,
)
from netcord.wording import count

_LINE = 12


def calendar(events: pl.DataFrame, groups: pl.DataFrame) -> Figure | None:
    if "date" not in events.columns or not events["date"].count():
        return None
    events, key = with_surfaces(events.drop_nulls("date").sort("date", "event"))
    week = pl.col("date").dt.offset_by("2d").dt.truncate("1w")
    events = events.with_columns(stack=pl.int_range(pl.len()).over("block", week))
    rows, top = [], 0
    blocks = groups.filter(side="event", model="block")
    for block, name, size in blocks.select("group", "name", "size").iter_rows():
        if (own := events.filter(block=block)).is_empty():
            continue
        heading = f"{block}: {name} ({count(size, 'event')})"
        rows.append(pl.DataFrame({"heading": [heading], "y": [top + _LINE]}))
        tip = tips(own, "{event}\n{surface}, from {date}")
        rows.append(own.select("date", "surface", tip, y=top + 32 + _LINE * pl.col("stack")))
        top = rows[-1].select(pl.max("y")).item() + 20
    x = months("date", 12, events["date"], padding=10)
    marks = {"x": x, **keyed("surface", key), **TOOLTIP}
    heading_look = {"align": "left", "fontWeight": "bold", "limit": {"expr": "width"}}
    spec = {
        "data": data(pl.concat(rows, how="diagonal_relaxed")),
        "height": top,
        "encoding": {"y": number("y", scale={"domain": [top, 0], "nice": False}, axis=None)},
        "layer": [
            layer("text", {"x": {"value": 0}, **words("heading")}, "datum.heading", **heading_look),
            layer("point", marks, "!datum.heading", size=70, **OUTLINE),
        ],
    }
    caption = (
        "A block is a set of events that draw the same players. Blocks come from entries alone."
    )
    return Figure("calendar", "The calendar by block", caption, spec, key)
