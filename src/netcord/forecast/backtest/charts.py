"""Charts of how good forecasts were."""

import polars as pl

from netcord.charting.figure import TOOLTIP, Figure, category, data, layer, number, tips
from netcord.charting.theme import ACCENT, MUTED

_MODELS = {
    "elo": "Elo",
    "melo": "Melo",
    "rank": "Official rank",
    "rating": "The sheet’s ratings",
    "odds": "Bookmaker",
}


def calibration(bands: pl.DataFrame) -> Figure:
    tip = tips(bands, "{matches:,} matches\nForecast {forecast:.1%}, won {won:.1%}")
    look = {"scale": {"zero": False}, "axis": {"format": ".0%", "tickCount": 6}}
    won = number("won", "Share that the favourite won", **look)
    spec = {
        "data": data(bands.with_columns(tip)),
        "height": 380,
        "encoding": {"x": number("forecast", "The favourite’s chance, as forecast", **look)},
        "layer": [
            layer("line", {"y": won | {"field": "forecast"}}, color=MUTED, strokeDash=[4, 4]),
            layer("point", {"y": won, **TOOLTIP}, color=ACCENT, filled=True, size=90, opacity=1),
        ],
    }
    caption = "Forecasts that mean what they say lie on the dashed line."
    return Figure("calibration", "Forecasts against results", caption, spec)


def log_losses(scores: pl.DataFrame) -> Figure:
    models = scores.select(pl.col("model").replace(_MODELS), "log_loss")
    spec = {
        "data": data(models),
        "height": 32 * models.height,
        "encoding": {
            "x": number(
                "log_loss", "Log loss", scale={"zero": False, "padding": 50}, axis={"grid": False}
            ),
            "y": category("model"),
        },
        "layer": [
            layer("point", {}, color=ACCENT, filled=True, size=90, opacity=1),
            layer("text", {"text": number("log_loss", format=".4f")}, align="left", dx=9),
        ],
    }
    return Figure("log-loss", "The models compared", "A lower log loss is better.", spec)
