from pathlib import Path
from typing import Annotated, Literal

import typer

from netcord.cli import league, options, terminal
from netcord.cli.source import Source, reads_matches


@reads_matches
def boxes(
    source: Source,
    size: Annotated[
        int | None, typer.Option(metavar="N", help="The most in a box: as last round, or 6.")
    ] = None,
    by: Annotated[
        Literal["rating", "promotion"] | None,
        typer.Option(case_sensitive=False, help="By default rating, unless --promote is given."),
    ] = None,
    promote: Annotated[
        int | None, typer.Option(metavar="N", help="How many go up and down: 2 by default.")
    ] = None,
    event: options.Event = None,
    players: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Who plays, perhaps with a box. By default, as last round."
        ),
    ] = None,
    add: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Someone joining, as in 'Eve (new)'.")
    ] = None,
    without: Annotated[
        list[str] | None, typer.Option(metavar="NAME", help="Someone who is leaving.")
    ] = None,
    points: league.Points = "2-1-0",
    tiebreaks: league.Tiebreaks = "head-to-head,sets,games",
    fixtures: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Write the fixtures. A workbook or page from -o has them."
        ),
    ] = None,
    as_of: options.AsOf = None,
    parameters: options.ParametersFile = None,
    seed: options.Seed = 0,
    format: options.Format = "table",
    output: options.OutputOrPage = None,
) -> None:
    """Plan next round's boxes, with their fixtures."""
    from netcord.organise import boxes as library

    options.check_second_output("--fixtures", fixtures, output)
    result = library.boxes(
        source.load(),
        size=size,
        by=by,
        promote=promote,
        event=event,
        players=players,
        add=add,
        without=without,
        points=points,
        tiebreaks=tiebreaks,
        as_of=as_of,
        parameters=parameters,
        seed=seed,
    )
    options.write_second_output(result, result.fixtures, fixtures, "fixture")
    if options.deliver(result, format, output):
        return
    terminal.show(result.title)
    for (box,), members in result.table.group_by("box", maintain_order=True):
        last = {"last box": "last_box", "place": "last_place"}
        league.show_filled(members.select("player", "rating", **last, move="move"), f"Box {box}")
        fixtures_of_box = result.fixtures.filter(box=box)
        league.show_matches(fixtures_of_box, "round", "player", "")
