"""Options and output that the organiser's commands share."""

from typing import TYPE_CHECKING, Annotated

import typer

from netcord import wording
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


def show_matches(table: "pl.DataFrame", first: str, side: str, title: str) -> None:
    """Show planned matches by their `first` column, their two sides and their chance."""
    import polars as pl

    chances = {"A wins": pl.Series(map(wording.chance, table["p_a"]))}
    show_filled(table.select(first, A=f"{side}_a", B=f"{side}_b", **chances), title)
