from typing import Annotated

import typer

from netcord import wording
from netcord.cli import options, terminal
from netcord.cli.source import Source, reads_matches


@reads_matches
def compare(
    a: Annotated[str, typer.Argument(metavar="A", help="A player's name or surname.")],
    b: Annotated[str, typer.Argument(metavar="B", help="The other player.")],
    source: Source,
    season: options.Season = None,
    start: options.Start = None,
    end: options.End = None,
    surface: options.Surface = None,
    levels: options.Levels = None,
    format: options.Format = "table",
    output: options.Output = None,
) -> None:
    """Say how likely it is that A's rating is really higher than B's."""
    from netcord.rating import comparison

    result = comparison.compare(
        source.load(), a, b, season=season, start=start, end=end, surface=surface, levels=levels
    )
    if options.deliver(result, format, output):
        return
    table = result.table
    first, second = table.rows(named=True)
    terminal.show_table(
        table.select(
            *("player", "rank"),
            Melo="melo",
            **{"90% Melo": terminal.ranges(table["melo_low"], table["melo_high"], ".2f")},
            won="games_won",
            lost="games_lost",
            **{"draw strength": "draw_strength"},
        ),
        result.title,
    )
    terminal.show(
        f"\nChance that {first['player']}'s true Melo is the higher: "
        f"{wording.chance(result.probability)}.\n"
        f"Head to head: {first['head_to_head']}–{second['head_to_head']} in these matches, "
        f"{first['head_to_head_ever']}–{second['head_to_head_ever']} in all the data."
    )
    if result.meetings.height:
        terminal.show()
        terminal.show_table(result.meetings.select(c for c in result.meetings if c.count()))
