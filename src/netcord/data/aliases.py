"""The user's word that two spellings are one player."""

from collections.abc import Mapping
from pathlib import Path

import polars as pl

from netcord.data.frames import text
from netcord.data.players.names import folded
from netcord.data.scores import is_score
from netcord.data.sheets import UNNAMED, read_sheet
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.output import PathLike


def read_aliases(aliases: PathLike | Mapping[str, str] | None) -> dict[str, str]:
    """Each spelling, folded, and the name or id that it stands for in the end."""
    if aliases is None:
        return {}
    given = aliases.items() if isinstance(aliases, Mapping) else _pairs_in(Path(aliases))
    for spelling, name in given:
        if not all(isinstance(each, str | int) and str(each).strip() for each in (spelling, name)):
            raise NetcordError(
                setting("aliases") + f" maps spellings to names, not {spelling!r} to {name!r}."
            )
    pairs = pl.DataFrame(
        [(str(spelling), str(name)) for spelling, name in given],
        {"spelling": pl.String, "name": pl.String},
        orient="row",
    ).select(spelling=folded(text("spelling")), name=text("name"))
    steps: dict[str, tuple[str, str]] = {}
    for spelling, name, fold in pairs.drop_nulls().with_columns(fold=folded(pl.col("name"))).rows():
        if steps.setdefault(spelling, (name, fold))[1] != fold:
            raise NetcordError(
                f"The aliases make {spelling!r} both {steps[spelling][0]!r} and {name!r}."
            )
    return {spelling: _followed(spelling, steps) for spelling in steps}


def _pairs_in(path: Path) -> list[tuple[str, str]]:
    sheet = read_sheet(path)
    if _holds_results(sheet):
        raise NetcordError(
            f"{path} holds results.",
            setting("aliases") + " takes two columns: a spelling, and the name it stands for.",
        )
    if sheet.width < 3:
        raise NetcordError(f"{path} needs two columns: a spelling, and the name it stands for.")
    for spelling, name, line in sheet.select(pl.nth(0, 1), "line").iter_rows():
        if (spelling is None) != (name is None):
            raise NetcordError(f"{path}, line {line}: give a spelling and the name it stands for.")
    # The header row is optional. If it is one, it names nobody and does no harm.
    header = [] if sheet.columns[1].startswith(UNNAMED) else [(sheet.columns[0], sheet.columns[1])]
    return header + sheet.select(pl.nth(0, 1)).drop_nulls().rows()


def _holds_results(sheet: pl.DataFrame) -> bool:
    headers = {header.lower() for header in sheet.columns}
    beyond = sheet.head(20).get_columns()[2:-1]
    return "winner" in headers or any(2 * sum(map(is_score, each)) > len(each) for each in beyond)


def _followed(spelling: str, steps: Mapping[str, tuple[str, str]]) -> str:
    seen = {spelling}
    name, fold = steps[spelling]
    while fold in steps and steps[fold][1] != fold:
        if fold in seen:
            raise NetcordError(
                f"The aliases change {name!r} to another spelling, and then back again. "
                "Delete one of those lines, so that one spelling is kept."
            )
        seen.add(fold)
        name, fold = steps[fold]
    return steps[fold][0] if fold in steps else name
