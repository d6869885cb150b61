from typing import Annotated, Literal

import typer

from netcord.cli import league, options, terminal
from netcord.cli.source import Source, reads_matches


@reads_matches
def standings(
    source: Source,
    event: options.Event = None,
    season: options.Season = None,
    start: options.Start = None,
    end: options.End = None,
    latest: Annotated[bool, typer.Option("--latest", help="Only the latest round.")] = False,
    by: Annotated[
        Literal["player", "pair", "team"] | None,
        typer.Option(case_sensitive=False, help="By default teams, or else fixed pairs, if any."),
    ] = None,
    points: league.Points = "2-1-0",
    tiebreaks: league.Tiebreaks = "head-to-head,sets,games",
    since: Annotated[
        str | None, typer.Option(metavar="DATE", help="Show the places gained since this day.")
    ] = None,
    format: options.Format = "table",
    output: options.OutputOrPage = None,
) -> None:
    """Give a league table for each event or division."""
    import polars as pl

    from netcord.organise import standings as library
    from netcord.organise.totals import TIES

    result = library.standings(
        source.load(),
        event=event,
        season=season,
        start=start,
        end=end,
        latest=latest,
        by=by,
        points=points,
        tiebreaks=tiebreaks,
        since=since,
    )
    if options.deliver(result, format, output):
        return
    terminal.show(result.title)
    # The latest comes last, where a terminal leaves it in view.
    leagues = result.leagues.sort(-pl.col("table").min().over("edition").cast(pl.Int64), "table")
    for number, heading, competitor in leagues.select("table", "heading", "competitor").rows():
        rows = result.table.filter(table=number)
        tallies = {
            "sets": ("sets_won", "sets_lost"),
            "games": ("games_won", "games_lost"),
            **({"ties": TIES} if competitor == "team" else {}),
        }
        shown = rows.select(
            "place",
            pl.col(result.name_column).alias(competitor),
            *("played", "won", "drawn", "lost"),
            *(
                pl.concat_str(columns, separator="–").alias(name)
                for name, columns in tallies.items()
                if rows.select(columns).sum_horizontal().sum()
            ),
            "points",
            moved=pl.col("movement").replace(0, None) if since else None,
        )
        league.show_filled(shown, heading)
