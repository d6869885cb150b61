"""`netcord tune`: fit the forecast's parameters to the user's matches."""

from pathlib import Path
from typing import Annotated

import typer

from netcord.cli import terminal
from netcord.cli.source import Source, reads_matches
from netcord.errors import NetcordError


@reads_matches
def tune(
    source: Source,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="FILE", help="The .json file to write.")
    ],
    to_season: Annotated[
        int | None, typer.Option(metavar="YEAR", help="Keep later seasons out, to test on.")
    ] = None,
) -> None:
    """Fit the forecast's parameters to your matches and save them.

    Give the file to form, predict, draw or backtest with --parameters.
    """
    from netcord.forecast.tuning import tune as fit

    if output.suffix.lower() != ".json":
        raise NetcordError(f"Cannot write {output}: end a parameter file's name in .json.")
    tuning = fit(source.load(), to_season=to_season)
    tuning.save(output)
    formats = dict.fromkeys(("start", "value"), ".3g") | {"standard_error": ".2g"}
    terminal.show_table(tuning.table, tuning.title, formats)
    terminal.say(*tuning.notes, f"Wrote {output}.")
