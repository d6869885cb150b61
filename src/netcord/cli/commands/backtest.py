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
    **{"matches": ",", "forecast": ".1%", "won": ".1%", "CRPS": ".3f", "bias": "+.2f"},
    **{"bets": ",", "staked": ",.1f", "profit": "+,.1f", "return": "+.1%"},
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
        Path | None,
        typer.Option(metavar="FILE", help="Write each scored match's forecast and skills."),
    ] = None,
    features: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="The same, in an order that hides the result."),
    ] = None,
    parameters: ParametersFile = None,
    seed: options.Seed = 0,
    format: options.Format = "table",
    output: options.Output = None,
) -> None:
    """Score past forecasts, beside rank, Elo, Melo and odds."""
    from netcord.forecast.backtest import backtesting as library
    from netcord.output import write_table

    options.check_second_output("--predictions", predictions, output)
    options.check_second_output("--features", features, output)
    if predictions and features and predictions.resolve() == features.resolve():
        raise NetcordError("--predictions and --features need different files.")
    result = library.backtest(
        source.load(), seasons=seasons, odds=odds or None, parameters=parameters, seed=seed
    )
    for path, table in ((predictions, result.predictions), (features, result.features)):
        if path is not None:
            write_table(table, path, inputs=result.inputs)
            terminal.say(f"Wrote {path}: {table.height:,} forecasts.")
    if not options.deliver(result, format, output):
        _show(result)


def _show(result: "Backtest") -> None:
    _show_models(result.table, result.title)
    if result.against_odds is not None:
        terminal.show()
        priced = result.against_odds["matches"][0]
        _show_models(result.against_odds, f"On the {priced:,} matches with odds")
    terminal.show(
        "\nLower log loss is better. gap: log loss above netcord's. slope: 1 is calibrated."
    )
    if result.scores is not None:
        terminal.show()
        scores = result.scores.rename({"log_loss": "log loss", "crps": "CRPS"})
        terminal.show_table(scores, "The score", _FORMATS)
        terminal.show("\nCRPS is in games, and lower is better. bias: forecast less result.")
    if result.returns is not None:
        _show_returns(result.returns)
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


def _show_returns(returns: "pl.DataFrame") -> None:
    limits = {"95% range": _signed_ranges(returns["return_low"], returns["return_high"], "+.1%")}
    terminal.show()
    table = returns.drop("return_low", "return_high").with_columns(**limits)
    terminal.show_table(table, "Backing every price above the fair one", _FORMATS)
    terminal.show(
        "\nA bet on a retirement stands once a set is complete. Past returns promise no profit."
    )


def _signed_ranges(low: "pl.Series", high: "pl.Series", spec: str) -> "pl.Series":
    import polars as pl

    ends = zip(low, high, strict=True)
    return pl.Series(["" if a is None else f"{a:{spec}} to {b:{spec}}" for a, b in ends])


def _show_models(scores: "pl.DataFrame", title: str) -> None:
    columns: dict[str, str | pl.Series] = {
        "log loss": "log_loss",
        "Brier": "brier",
        **{name: name for name in ("accuracy", "slope", "gap")},
        "95% range": _signed_ranges(scores["gap_low"], scores["gap_high"], "+.4f"),
    }
    terminal.show_table(scores.select("model", **columns), title, _FORMATS)
