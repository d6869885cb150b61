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

SPEED = (
    "Speed is how far an event favours the server, allowing for who played: the odds of winning a "
    "point on serve times the fourth root of the odds of an ace, with the average event at 100."
)


def court_speed(events: pl.DataFrame) -> Figure | None:
    if events.height < 2:
        return None
    events, key = with_surfaces(events.sort("court_speed", descending=True))
    speed = pl.col("court_speed")
    place = pl.int_range(pl.len()).over("surface")
    events = events.with_columns(
        dated=pl.format("{}, {}", "event", pl.col("date").dt.strftime("%-d %b")).fill_null(
            pl.col("event")
        )
    )
    tip = (
        "{dated}\nSpeed {court_speed:.0f}\n"
        "The server wins {service_points_won:.1%} of points, {ace_rate:.1%} by aces"
    )
    events = events.select(
        "surface",
        "court_speed",
        tips(events, tip),
        name=pl.format("{}: {}", "dated", speed.round().cast(pl.Int64)),
        fastest=place == 0,
        slowest=(place == place.max().over("surface")) & (place > 0),
        on_left=speed < (speed.min() + speed.max()) / 2,
    )
    name = {"fontSize": 11, "limit": 220, "align": {"expr": "datum.on_left ? 'left' : 'right'"}}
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
            layer("text", words("name"), "datum.fastest", dy=-15, **name),
            layer("text", words("name"), "datum.slowest", dy=16, **name),
        ],
    }
    caption = f"{SPEED} Each surface’s fastest and slowest are named, with their first days."
    return Figure("court-speed", "Court speed", caption, spec)
