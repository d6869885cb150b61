from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from netcord import wording
from netcord.cli import options, terminal
from netcord.cli.options import BestOf, ParametersFile
from netcord.cli.source import Source, reads_matches

if TYPE_CHECKING:
    from netcord.forecast.match.prediction import Prediction

_SMALLEST_REASON = 0.0005


@reads_matches
def predict(
    source: Source,
    a: Annotated[
        str | None, typer.Argument(metavar="A", help="A player; a surname will do.")
    ] = None,
    b: Annotated[str | None, typer.Argument(metavar="B", help="The opponent.")] = None,
    fixtures: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Many matches, instead of A and B.")
    ] = None,
    surface: options.Surface = None,
    best_of: BestOf = 3,
    as_of: options.AsOf = None,
    parameters: ParametersFile = None,
    format: options.Format = "table",
    output: options.Output = None,
) -> None:
    """Forecast a match: who wins, by what score, and why."""
    from netcord.forecast import forecasting as library

    names = [word for word in (a, b) if word is not None]
    if fixtures is not None:
        # With no players to name, the first words are data too.
        source = replace(source, data=[*map(Path, names), *(source.data or [])])
    elif len(names) < 2 or (not source.data and any(map(_is_path, names))):
        raise typer.BadParameter("name two players before DATA, or give --fixtures FILE.")
    result = library.predict_fixtures(
        source.load(),
        fixtures or [(names[0], names[1])],
        surface=surface,
        best_of=best_of,
        as_of=as_of,
        parameters=parameters,
    )
    if not options.deliver(result, format, output):
        (_show_fixtures if fixtures else _show_match)(result)


def _is_path(word: str) -> bool:
    return Path(word).name != word or word.endswith((".csv", ".gz", ".xlsx", ".parquet"))


def _scores(row: dict[str, Any]) -> dict[tuple[int, int], float]:
    return {
        (int(column[-3]), int(column[-1])): chance
        for column, chance in row.items()
        if column.startswith("sets_") and chance is not None
    }


def _show_match(result: "Prediction") -> None:
    import polars as pl

    row = result.table.row(0, named=True)
    scores = _scores(row)
    table = {
        "player": [row["player_a"], row["player_b"]],
        "wins": [wording.chance(row["p_a"]), wording.chance(row["p_b"])],
        **{
            f"{won}–{lost}": [wording.chance(scores[each]) for each in ((won, lost), (lost, won))]
            for won, lost in scores
            if won > lost
        },
    }
    terminal.show_table(pl.DataFrame(table), result.title)
    reasons = [
        (reason.replace("layoff", "lay-off"), 100 * abs(shift), row["player_" + "ba"[shift > 0]])
        for reason, shift in ((c.removeprefix("by_"), v) for c, v in row.items() if c[:3] == "by_")
        if abs(shift) >= _SMALLEST_REASON
    ]
    if reasons:
        terminal.show()
        why = pl.DataFrame(reasons, ["why", "% points", "toward"], orient="row")
        terminal.show_table(why, formats={"% points": ".1f"})


def _show_fixtures(result: "Prediction") -> None:
    import polars as pl

    rows = [
        {
            "A": row["player_a"],
            "B": row["player_b"],
            "surface": row["surface"] or "",
            "best of": row["best_of"],
            "A wins": wording.chance(row["p_a"]),
            "likeliest": "{}–{}".format(*max(_scores(row).items(), key=lambda each: each[1])[0]),
        }
        for row in result.table.iter_rows(named=True)
    ]
    terminal.show_table(pl.DataFrame(rows), result.title)
