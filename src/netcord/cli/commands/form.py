from typing import TYPE_CHECKING, Annotated

import typer

from netcord.cli import options, terminal
from netcord.cli.options import ParametersFile
from netcord.cli.source import Source, reads_matches

if TYPE_CHECKING:
    import polars as pl

    from netcord.forecast.current_form import Form

_FORMATS = {"rating": ".0f", "peak": ".0f", "13 weeks": "+z.0f"}


@reads_matches
def form(
    source: Source,
    as_of: options.AsOf = None,
    surface: options.Surface = None,
    player: Annotated[
        str | None, typer.Option(metavar="NAME", help="Show this player's or pair's history.")
    ] = None,
    parameters: ParametersFile = None,
    top: options.Top = 20,
    format: options.Format = "table",
    output: options.Output = None,
) -> None:
    """Rank active players by current skill, with intervals."""
    from netcord.forecast import forecasting as library

    result = library.form(
        source.load(), as_of=as_of, surface=surface, player=player, parameters=parameters
    )
    if options.deliver(result, format, output):
        return
    _show_ratings(result, top)
    if result.player:
        for history in result.history.partition_by("player", maintain_order=True):
            _show_history(history, top, named=result.table.height > 1)
    elif top < result.table.height:
        terminal.say(f"\n{top} of {result.table.height:,} players. For more: --top or -o FILE.")


def _show_ratings(result: "Form", top: int) -> None:
    shown = result.table.head(top)
    columns: dict[str, pl.Series | str] = {
        "90% range": terminal.ranges(shown["low"], shown["high"], ".0f"),
        "13 weeks": "change",
        "peak": "peak",
        "peak date": "peak_date",
        "last played": "last_played",
    }
    table = shown.select("rank", "player", "rating", **columns)
    terminal.show_table(table[[c.name for c in table if c.count()]], result.title, _FORMATS)


def _show_history(history: "pl.DataFrame", top: int, *, named: bool) -> None:
    """The career in `top` even steps, the last date among them."""
    shown = history.reverse().gather_every(-(-history.height // top)).reverse()
    ranges = {"90% range": terminal.ranges(shown["low"], shown["high"], ".0f")}
    terminal.show()
    title = history["player"][0] if named else ""
    terminal.show_table(shown.select("date", "rating", **ranges), title, _FORMATS)
    if shown.height < history.height:
        terminal.say(f"\n{shown.height} of {history.height:,} dates. For more: --top or -o FILE.")
