from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from netcord.cli import options, terminal
from netcord.cli.options import ParametersFile
from netcord.cli.source import Source, reads_matches
from netcord.errors import NetcordError

if TYPE_CHECKING:
    import polars as pl

    from netcord.forecast.backtest.backtesting import Backtest

_FORMATS = {
    **{"log loss": ".4f", "Brier": ".4f", "accuracy": ".1%", "gap": "+.4f"},
    **{"matches": ",", "forecast": ".1%", "won": ".1%"},
}


@reads_matches
def backtest(
    source: Source,
    seasons: Annotated[
        str | None,
        typer.Option(metavar="YEARS", help="As in 2019-2023. By default, the last five."),
    ] = None,
    odds: Annotated[
        list[Path] | None,
        typer.Option(metavar="FILE...", help="tennis-data.co.uk workbooks to compare with."),
    ] = None,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the forecast of every scored match.")
    ] = None,
    parameters: ParametersFile = None,
    seed: options.Seed = 0,
    format: options.Format = "table",
    output: options.Output = None,
) -> None:
    """Score past forecasts, beside rank, Elo, Melo and odds."""
    from netcord.forecast.backtest import backtesting as library
    from netcord.output import table_format, write_table

    if predictions is not None:
        table_format(predictions)
        if output is not None and predictions.resolve() == output.resolve():
            raise NetcordError("--predictions and --output need different files.")
    result = library.backtest(
        source.load(), seasons=seasons, odds=odds or None, parameters=parameters, seed=seed
    )
    if predictions is not None:
        write_table(result.predictions, predictions, inputs=result.inputs)
        terminal.say(f"Wrote {predictions}: {result.predictions.height:,} forecasts.")
    if not options.deliver(result, format, output):
        _show(result)


def _show(result: "Backtest") -> None:
    _show_scores(result.table, result.title)
    if result.against_odds is not None:
        terminal.show()
        priced = result.against_odds["matches"][0]
        _show_scores(result.against_odds, f"On the {priced:,} matches with odds")
    terminal.show(
        "\nLower log loss is better. gap: log loss above netcord's. slope: 1 is calibrated."
    )
    for name, table in (("season", result.by_season), ("surface", result.by_surface)):
        if table[name].count():
            wide = table.pivot("model", index=[name, "matches"], values="log_loss")
            terminal.show()
            formats = _FORMATS | dict.fromkeys(table["model"], ".4f")
            terminal.show_table(wide, f"Log loss by {name}", formats)
    bands = result.calibration
    calibration = bands.select(favourite=terminal.ranges(bands["low"], bands["high"], ".0%"))
    terminal.show()
    terminal.show_table(calibration.hstack(bands.drop("low", "high")), "Calibration", _FORMATS)


def _show_scores(scores: "pl.DataFrame", title: str) -> None:
    import polars as pl

    limits = scores.select("gap_low", "gap_high").iter_rows()
    columns = {
        "log loss": "log_loss",
        "Brier": "brier",
        **{name: name for name in ("accuracy", "slope", "gap")},
        "95% range": pl.Series(["" if a is None else f"{a:+.4f} to {b:+.4f}" for a, b in limits]),
    }
    terminal.show_table(scores.select("model", **columns), title, _FORMATS)
