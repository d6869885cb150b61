"""Making one row of each match, where a table has several."""

from dataclasses import replace

import polars as pl

from netcord.data.tables.cells import is_set
from netcord.data.tables.columns import Table
from netcord.data.tables.reading import Reading

NEXT_ROW = " next row"
"""Where a match has two rows, this follows a header to name the cell in the second."""


def one_row_a_match(table: Table, reading: Reading) -> Table:
    if reading["set_number"]:
        return _sets_joined(table, table.cells(reading["set_number"]))
    return _two_rows_joined(table) if reading["rows_per_match"] == "2" else table


def _two_rows_joined(table: Table) -> Table:
    columns = []
    for each in table.columns:
        above, below = each.cells.gather_every(2), each.cells.shift(-1).gather_every(2)
        second = replace(each, name=each.name + NEXT_ROW, place=each.place + 0.5, cells=below)
        columns += [replace(each, cells=above), second]
    return replace(table, columns=columns, rows=table.rows.gather_every(2))


def _sets_joined(table: Table, set_numbers: pl.Series) -> Table:
    """Games are listed set by set. Any other cell is the last set's, whose winner won the match."""
    starts = (set_numbers == "1").fill_null(False).scatter(0, True)
    columns = []
    for each in table.columns:
        has_games = each.has_counts or each.mostly(is_set)
        is_listed = has_games and each.meaning.topic in ("score", None)
        rows = pl.DataFrame({"match": starts.cum_sum(), "cells": each.cells})
        sets = rows.group_by("match", maintain_order=True).all()["cells"].list.drop_nulls()
        cells = sets.list.join(" ") if is_listed else sets.list.last()
        columns.append(replace(each, cells=cells.replace("", None)))
    return replace(table, columns=columns, rows=table.rows.filter(starts))
