"""Charts of events: the speed of their courts, and their place in the calendar."""

import polars as pl

from netcord.clustering.result import Clustering
from netcord.reporting.charts.figure import (
    TOOLTIP,
    Figure,
    Spec,
    category,
    data,
    keyed,
    layer,
    months,
    number,
    tips,
    words,
)
from netcord.reporting.charts.theme import Swatch, surface_swatch
from netcord.reporting.words import count
from netcord.style.traits import Styles

_LINE = 12
_OUTLINE: Spec = {"filled": False, "strokeWidth": 2, "opacity": 0.9}


def court_speed(styles: Styles) -> Figure | None:
    if styles.events.height < 2:
        return None
    events, key = _with_surfaces(styles.events)
    speed = pl.col("court_speed")
    place = pl.int_range(pl.len()).over("surface")
    events = events.with_columns(
        tips(events, "{event}\nSpeed {court_speed:.0f}; aces on {ace_rate:.1%} of serve points"),
        fastest=place == 0,
        slowest=(place == place.max().over("surface")) & (place > 0),
        on_left=speed < (speed.min() + speed.max()) / 2,
    ).drop("event_key")
    name = {"fontSize": 11, "limit": 130, "align": {"expr": "datum.on_left ? 'left' : 'right'"}}
    marks = keyed("surface", key, legend=False) | TOOLTIP
    spec = {
        "data": data(events),
        "height": 66 * len(key),
        "encoding": {
            "x": number(
                "court_speed",
                "Court speed (100 is the average event)",
                scale={"zero": False, "nice": False, "padding": 12},
                axis={"tickCount": 6},
            ),
            "y": category("surface", axis={"labelFontSize": 13}),
        },
        "layer": [
            layer("point", marks, size=110, **_OUTLINE),
            layer("text", words("event"), "datum.fastest", dy=-15, **name),
            layer("text", words("event"), "datum.slowest", dy=16, **name),
        ],
    }
    caption = "How much each event favours the server, allowing for who played. Extremes are named."
    return Figure("court-speed", "Court speed", caption, spec)


def calendar(clustering: Clustering) -> Figure | None:
    events = clustering.events
    if events is None or "date" not in events.columns or not events["date"].count():
        return None
    events, key = _with_surfaces(events.drop_nulls("date").sort("date", "event"))
    week = pl.col("date").dt.offset_by("2d").dt.truncate("1w")
    events = events.with_columns(stack=pl.int_range(pl.len()).over("block", week))
    rows, top = [], 0
    blocks = clustering.groups.filter(side="event", model="block")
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
            layer("point", marks, "!datum.heading", size=70, **_OUTLINE),
        ],
    }
    caption = (
        "A block is a set of events that draw the same players. Blocks come from entries alone."
    )
    return Figure("calendar", "The calendar by block", caption, spec, key)


def _with_surfaces(events: pl.DataFrame) -> tuple[pl.DataFrame, list[Swatch]]:
    """The events with `surface` in words, and the key to those words."""
    key = [surface_swatch(each) for each in events["surface"].unique().sort(nulls_last=True)]
    labels = [surface_swatch(each).label for each in events["surface"]]
    return events.with_columns(surface=pl.Series(labels)), key
