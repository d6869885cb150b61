"""Charts of how good players are: the leaders, and form through time."""

import polars as pl

from netcord.rating.season import Ratings
from netcord.reporting.charts.figure import (
    TOOLTIP,
    Figure,
    Spec,
    category,
    data,
    layer,
    months,
    number,
    tips,
)
from netcord.reporting.charts.theme import ACCENT, INK

_LEADERS, _PANELS = 12, 8


def leaders(ratings: Ratings) -> Figure:
    table, scope = ratings.table, ""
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


def form_panels(history: pl.DataFrame, players: pl.Series) -> Figure:
    """A panel for each of the first of `players`, or one large chart for one player."""
    shown = players.head(_PANELS).to_frame("player").with_row_index("place", 1)
    steps = with_steps(shown.join(history, "player", maintain_order="left_right"))
    steps = steps.with_columns(label=pl.format("{}. {}", "place", "player"))
    rows = data(steps.with_columns(tips(steps, "{player}\nForm {rating:.0f}")))
    header = {"labelAnchor": "start", "labelLimit": 160, "labelPadding": 4}
    panels = {
        "facet": category("label", header=header, sort={"field": "place", "op": "min"}),
        "columns": 4,
        "spacing": 20,
        "resolve": {"axis": {"x": "independent"}},
        "spec": {"width": 150, "height": 130, **form_line(steps["date"], ticks=4)},
    }
    layout = panels if shown.height > 1 else {"height": 300, **form_line(steps["date"], ticks=8)}
    step = "date played" if steps["date"].count() else "match"
    caption = f"The form rating after each {step}, from results up to then, with its 90% interval."
    return Figure("form", "Form over time", caption, {"data": rows, **layout})


def with_steps(history: pl.DataFrame) -> pl.DataFrame:
    """Add `when`: the date or, if there are none, the number of the player's match."""
    if history["date"].count():
        return history.drop_nulls("date").with_columns(when="date")
    return history.with_columns(when=pl.int_range(1, pl.len() + 1).over("player"))


def form_line(dates: pl.Series, ticks: int) -> Spec:
    """One player's when, rating, low, high and tip."""
    steps = number("when", "Match", axis={"tickMinStep": 1, "grid": False, "format": "d"})
    y = number("rating", scale={"zero": False, "nice": False}, axis={"tickCount": 4, "format": "d"})
    band = {"y": y | {"field": "low"}, "y2": {"field": "high"}}
    return {
        "encoding": {"x": months("when", ticks, dates) if dates.count() else steps},
        "layer": [
            layer("area", band, color=ACCENT, opacity=0.14),
            layer("line", {"y": y}, color=ACCENT, strokeWidth=2, strokeJoin="round"),
            layer("point", {"y": y, **TOOLTIP}, color=ACCENT, filled=True, size=18, opacity=1),
        ],
    }
