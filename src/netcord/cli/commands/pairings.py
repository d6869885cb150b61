from pathlib import Path
from typing import Annotated

import typer

from netcord.cli import league, options, terminal
from netcord.cli.source import Source, reads_matches


@reads_matches
def pairings(
    source: Source,
    present: Annotated[Path, typer.Argument(metavar="PRESENT", help="A name on each line.")],
    courts: Annotated[
        int | None, typer.Option(metavar="N", help="By default, as many as can be filled.")
    ] = None,
    rounds: Annotated[int, typer.Option(metavar="R", help="Rounds to play.")] = 3,
    mixed: Annotated[
        bool, typer.Option("--mixed", help="Mixed pairs, from a sex column or (f) and (m).")
    ] = False,
    match_format: options.MatchFormat = None,
    as_of: options.AsOf = None,
    parameters: options.ParametersFile = None,
    seed: options.Seed = 0,
    format: options.Format = "table",
    output: options.OutputOrPage = None,
) -> None:
    """Plan an evening of even social doubles."""
    from netcord.organise import pairings as library

    result = library.pairings(
        source.load(),
        present,
        courts=courts,
        rounds=rounds,
        mixed=mixed,
        match_format=match_format,
        as_of=as_of,
        parameters=parameters,
        seed=seed,
    )
    if options.deliver(result, format, output):
        return
    terminal.show(result.title)
    for (turn,), own in result.table.group_by("round", maintain_order=True):
        league.show_matches(own, "court", "pair", f"Round {turn}")
        if resting := own["sitting_out"][0]:
            terminal.show(f"Sitting out: {resting}")
