"""Finding the columns that name the players: by their headers, or else by their cells."""

import re
from dataclasses import replace
from itertools import combinations

import polars as pl

from netcord.data.layouts.sheet.cells import PAIRING, is_name, is_number
from netcord.data.layouts.sheet.columns import Column, Table
from netcord.data.layouts.sheet.fields import field_meaning
from netcord.data.layouts.sheet.players.sides import Sides, by_headers, checked, players_among

_PLAIN_WORDS = {"winner", "loser", "looser", "player", "opponent"}
_A_PAIRING = re.compile(PAIRING)
_MOST_NAME_COLUMNS = 40


def find_sides(table: Table, owner: str | None) -> Sides | None:
    """The sides that the headers name, or else those that the cells alone show.

    `owner` is what to call the keeper of a log that names only opponents.
    """
    _join_names(table)
    columns = [each for each in table.free() if each.meaning.may_name and _could_name(each)]
    for candidates in ([each for each in columns if each.meaning.names], columns):
        if sides := by_headers(candidates):
            return sides
    sides = _in_one_column(table) or _of_a_log(table, columns, owner)
    return sides or _by_cells(table) or _by_ids(table)


def _could_name(column: Column) -> bool:
    meaning = column.meaning
    if not column.sample:  # An empty column keeps its place only under a plain header.
        return bool(meaning.side or meaning.topic or meaning.partner)
    if column.given or column.share(is_name) >= 0.4:
        return True
    # Players may go by numbers, but under `Won` or `W1` numbers are counts.
    is_plain = column.headed and meaning.names and bool(_PLAIN_WORDS & {*meaning.words})
    return is_plain and column.mostly(is_number) and not column.has_counts


def _join_names(table: Table) -> None:
    """A forename's column takes in the surname's beside it."""
    for given in [each for each in table.columns if "forename" in each.meaning.words]:
        surnames = [
            each
            for each in table.free("player")
            if "surname" in each.meaning.words and each.meaning.seat == given.meaning.seat
        ]
        if surnames:
            parts = pl.concat_str(given.cells, surnames[0].cells, separator=" ", ignore_nulls=True)
            given.cells = pl.select(parts.replace("", None)).to_series()
            surnames[0].taken_for = "surname"


def _in_one_column(table: Table) -> Sides | None:
    """Cells such as "Ann v Bea" and "Ann d. Bea 6-3 6-2", as columns of their own."""
    for column in table.free(None, "result", "player", "score", "versus"):
        cells = column.cells
        if column.meaning.words == ("match",) and not column.mostly(_A_PAIRING.match):
            cells = cells.str.replace(" [-–] ", " v ")  # Elsewhere a dash may join partners.
        if replace(column, cells=cells).mostly(_A_PAIRING.match):
            first, verb, second, score = cells.str.extract_groups(PAIRING).struct.unnest()
            column.taken_for = "players"
            parts = {"player1": first, "player2": second, "result": verb, "score": score}
            new = [
                Column("", column.place, field_meaning(field), cells)
                for field, cells in parts.items()
                if cells.count()
            ]
            at = table.columns.index(column) + 1
            table.columns[at:at] = new
            return Sides(([new[0]], [new[1]]))
    return None


def _of_a_log(table: Table, columns: list[Column], owner: str | None) -> Sides | None:
    opponents = [each for each in columns if "opponent" in each.meaning.words]
    opponents = players_among([each for each in opponents if each.meaning.names])
    partners = [each for each in columns if each.meaning.partner and not each.meaning.side]
    if owner is None or not 0 < len(opponents) < 3 or _by_cells(table, shared=True):
        return None
    keeper = Column("", -1, field_meaning("player1"), table.blank().fill_null(owner))
    table.columns.insert(0, keeper)
    return Sides(([keeper, *partners[:1]], opponents), is_log=True)


def _by_cells(table: Table, *, shared: bool = False) -> Sides | None:
    """Players meet in two columns that have names in common, but never in one row.

    Unless names must be `shared`, it is enough that no other column could hold them.
    """
    named = (
        each
        for each in table.free(None, "player", "team")
        if each.has_names and not each.meaning.partner
    )
    columns = [each for each in named if not each.meaning.is_stated][:_MOST_NAME_COLUMNS]
    varied = [each for each in columns if len(set(each.sample)) > 1]
    columns = varied if varied[1:] else columns
    pairs = [
        (one, other)
        for one, other in combinations(columns, 2)
        if ((len(columns) == 2 and not shared) or set(one.sample) & set(other.sample))
        and (one.cells == other.cells).sum() <= len(one.cells) // 50
    ]
    if not pairs:
        return None
    one, other = max(pairs, key=lambda pair: min(len(set(each.sample)) for each in pair))
    seats = checked(([one], [other]))
    return Sides(seats, by_cells=True) if seats else None


def _by_ids(table: Table) -> Sides | None:
    """Players who are known by numbers alone."""
    columns = [
        each
        for each in table.free("id", "player", None)
        if each.meaning.names or (each.meaning.topic == "id" and any(each.meaning.seat))
    ]
    columns = [each for each in columns if _PLAIN_WORDS & {*each.meaning.words}]
    return by_headers(columns) if len(columns) > 1 else None
