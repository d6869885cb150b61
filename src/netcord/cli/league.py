"""Options and output that the organiser's commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from netcord.cli import terminal

if TYPE_CHECKING:
    import polars as pl

Points = Annotated[
    str,
    typer.Option(
        metavar="SCHEME",
        help="For a win, a draw and a loss, as in 3-1-0; or for any of win, draw, loss, played, "
        "set, game, tie and drawn-tie, as in played=1,win=2,set=1.",
    ),
]
Tiebreaks = Annotated[
    str,
    typer.Option(
        metavar="RULE,...",
        help="In order, any of head-to-head, wins, played, sets, games, sets-won, games-won, "
        "sets-share and games-share.",
    ),
]


def show_filled(table: "pl.DataFrame", title: str) -> None:
    """Show a table without its empty columns, after a blank line."""
    terminal.show()
    filled = table.select(column for column in table if column.count())
    terminal.show_table(filled, title, {"rating": ".0f", "points": "g", "moved": "+d"})
