from pathlib import Path
from typing import Annotated, Literal

import typer

from netcord.cli import options, terminal
from netcord.cli.source import Source, reads_matches


@reads_matches
def seed(
    source: Source,
    entrants: Annotated[
        Path, typer.Argument(metavar="ENTRANTS", help="A name, or a pair as A / B, on each line.")
    ],
    seeds: Annotated[
        int | None,
        typer.Option(metavar="N", help="By default a quarter of the lines, or one for each bye."),
    ] = None,
    by: Annotated[
        Literal["rating", "order"],
        typer.Option(case_sensitive=False, help="Seed by form, or in the order of the list."),
    ] = "rating",
    surface: options.Surface = None,
    as_of: options.AsOf = None,
    parameters: options.ParametersFile = None,
    seed: options.Seed = 0,
    format: options.Format = "table",
    output: options.OutputOrPage = None,
) -> None:
    """Make a bracket with seeds and byes, which `draw` reads."""
    from netcord.organise import seeding

    result = seeding.seed(
        source.load(),
        entrants,
        seeds=seeds,
        by=by,
        surface=surface,
        as_of=as_of,
        parameters=parameters,
        seed=seed,
    )
    if not options.deliver(result, format, output):
        terminal.show_table(result.table, result.title, {"rating": ".0f"})
