"""`netcord similar`."""

from typing import Annotated

import typer

from netcord.cli import terminal
from netcord.cli.options import End, Format, Output, Season, Top, deliver
from netcord.cli.source import Source, reads_matches


@reads_matches
def similar(
    source: Source,
    name: Annotated[str, typer.Argument(metavar="NAME", help="A full name or a surname.")],
    season: Season = None,
    end: End = None,
    all_seasons: Annotated[
        bool, typer.Option("--all-seasons", help="Search every season, not just the player's.")
    ] = False,
    keep_level: Annotated[
        bool, typer.Option(help="Compare with all regulars, or else with those of equal strength.")
    ] = True,
    min_matches: Annotated[
        int, typer.Option(min=1, help="Main-draw matches that a player needs to be listed.")
    ] = 10,
    top: Top = 10,
    format: Format = "table",
    output: Output = None,
) -> None:
    """Find the players who are nearest in style to one player."""
    from netcord.style import similarity

    result = similarity.similar(
        source.load(),
        name,
        season=season,
        end=end,
        all_seasons=all_seasons,
        keep_level=keep_level,
        min_matches=min_matches,
    )
    if not deliver(result, format, output):
        columns = ("player", *(("season",) if all_seasons else ()), "distance", "shared")
        title = f"{result.title}\nAgainst the tour: {result.profile['style'].item()}"
        terminal.show_table(result.table.select(columns).head(top), title)
        median = result.table["distance"].to_list()[result.table.height // 2]
        terminal.show(
            f"\nDistances are in standard deviations. The median player's is {median:.2f}."
        )
