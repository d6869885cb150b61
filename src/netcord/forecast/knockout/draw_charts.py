"""Charts of a draw."""

import polars as pl

from netcord.charting.figure import TOOLTIP, Figure, Spec, data, layer, number, words
from netcord.charting.theme import ACCENT, MUTED
from netcord.wording import chance

_SHOWN = 16
_LEAST_GAIN = 0.005


def title_odds(table: pl.DataFrame) -> Figure:
    """The favourites of `Draw.table`."""
    shown = table.filter(pl.col("title") > 0).head(_SHOWN)
    chances = [chance(each) if each < 1 else "won" for each in shown["title"]]
    x = number("title", "Chance of the title", axis={"format": ".0%", "tickCount": 5})
    caption = f"The {shown.height} likeliest champions of the {table.height} in the draw."
    caption = caption if shown.height < table.height else ""
    return Figure("title_odds", "Who will win the title", caption, _bars(shown, x, chances))


def luck_of_the_draw(luck: pl.DataFrame) -> Figure | None:
    """The largest gains and losses in `Draw.luck`."""
    gain = pl.col("wins_gain")
    moved = luck.filter(gain.abs() >= _LEAST_GAIN).sort(gain, descending=True, maintain_order=True)
    half = _SHOWN // 2
    shown = pl.concat([moved.filter(gain > 0).head(half), moved.filter(gain < 0).tail(half)])
    if shown.is_empty():
        return None
    x = number("wins_gain", "Rounds gained", axis={"tickCount": 5})
    gains = [f"{each:+.2f}".replace("-", "−") for each in shown["wins_gain"]]
    caption = "Rounds that each can expect to win, less the same in a random draw with these seeds."
    return Figure("luck", "Who gained and who lost by the draw", caption, _bars(shown, x, gains))


def _bars(players: pl.DataFrame, x: Spec, values: list[str]) -> Spec:
    """A bar for each `player`, with its value in words."""
    rows = players.select(x["field"], "player", value=pl.Series(values)).with_row_index("place", 1)
    rows = rows.with_columns(
        label=pl.format("{}. {}", "place", "player"),
        tip=pl.format("{}\n{}", "player", "value"),
        end=pl.col(x["field"]).clip(0),
    )
    y = {"field": "label", "type": "nominal", "title": None, "sort": None}
    colour = {"condition": {"test": f"datum.{x['field']} < 0", "value": MUTED}, "value": ACCENT}
    axis = {"labelExpr": "slice(datum.label, indexof(datum.label, ' ') + 1)", "labelLimit": 220}
    return {
        "data": data(rows),
        "height": 22 * rows.height,
        "encoding": {"y": y | {"axis": axis}},
        "layer": [
            layer("bar", {"x": x, "color": colour, **TOOLTIP}, height=14),
            layer("text", {"x": x | {"field": "end"}, **words("value")}, align="left", dx=5),
        ],
    }
