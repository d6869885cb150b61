"""A table kept like a scoreboard, with a row for each side of a match."""

from dataclasses import replace

import polars as pl

from netcord.data.layouts.sheet.cells import is_counts, is_set
from netcord.data.layouts.sheet.columns import Column, Table
from netcord.data.layouts.sheet.fields import PLACES, SEAT_FACTS, SIDE_FACTS

_OF_A_SIDE = ("set", "sets", "score", "result", *SEAT_FACTS, *SIDE_FACTS)
_OF_A_MATCH = ("date", "event", "round", "occasion")


def as_one_row_a_match(table: Table) -> Table:
    """The table with each two rows made one, if they prove to be matches; else as it is."""
    players = [each for each in table.columns if _names_players(each)]
    games = [each for each in table.free("set", "score") if each.mostly(is_counts)]
    has_sides = any(each.meaning.side for each in games)  # as in a table of games won and lost
    if len(players) != 1 or not games or has_sides or table.rows.height % 2:
        return table
    first, second = _halves(games[0].cells)
    sets = (first + "-" + second).drop_nulls()
    shared = (_halves(each.cells) for each in table.free(*_OF_A_MATCH))
    if sum(map(is_set, sets)) <= 0.8 * len(sets) or any((a != b).any() for a, b in shared):
        return table
    columns = []
    for column in table.columns:
        halves = _halves(column.cells)
        if column in players or _is_of_a_side(column):
            columns += [
                Column(column.name, column.place, replace(column.meaning, side=side), cells)
                for side, cells in zip(PLACES, halves, strict=True)
            ]
        else:
            cells = halves[0].fill_null(halves[1])
            columns.append(Column(column.name, column.place, column.meaning, cells))
    return replace(table, columns=columns, rows=table.rows.gather_every(2))


def _names_players(column: Column) -> bool:
    return column.meaning.names and column.meaning.topic != "team" and column.has_names


def _is_of_a_side(column: Column) -> bool:
    return column.meaning.topic in _OF_A_SIDE and "match" not in column.meaning.words


def _halves(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    return cells.gather_every(2), cells.gather_every(2, 1)
