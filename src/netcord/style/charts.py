"""The chart of court speeds."""

import polars as pl

from netcord.charting.figure import (
    OUTLINE,
    TOOLTIP,
    Figure,
    category,
    data,
    keyed,
    layer,
    number,
    tips,
    with_surfaces,
    words,
)


def court_speed(events: pl.DataFrame) -> Figure | None:
    if events.height < 2:
        return None
    events, key = with_surfaces(events)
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
            layer("point", marks, size=110, **OUTLINE),
            layer("text", words("event"), "datum.fastest", dy=-15, **name),
            layer("text", words("event"), "datum.slowest", dy=16, **name),
        ],
    }
    caption = "How much each event favours the server, allowing for who played. Extremes are named."
    return Figure("court-speed", "Court speed", caption, spec)
