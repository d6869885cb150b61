"""A box league's grid: the same players down the side and along the top."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations, takewhile
from typing import NamedTuple

import polars as pl

from netcord.data.layouts.layout import Options, Reading
from netcord.data.layouts.sheet import reader
from netcord.data.layouts.sheet.columns import count_sets, has_score, is_name
from netcord.data.layouts.sheet.headers import meaning_of
from netcord.data.layouts.sheet.sides import words
from netcord.data.layouts.sheet.tables import DIVISION, table_of
from netcord.data.layouts.sheet.verdicts import verdict_of_word
from netcord.data.ledger import Ledger
from netcord.data.tabs.tab import Tab
from netcord.errors import NetcordError

_MOST_CELLS = 500_000
_NAME_COLUMNS = 5
_EMPTY = re.compile(r"(?i)[\W_x]*|n/?a")
_GAMES = re.compile(r"\d\d?")
_PAIR = re.compile(r"(\d+) ?[-‐‑‒–—−:/] ?(\d+)")

Row = list[str]


class Meeting(NamedTuple):
    """Two players, and the cell in each one's row under the other."""

    line: int
    division: str | None
    players: tuple[str, str]
    cells: tuple[str, str]


class Grids(NamedTuple):
    meetings: list[Meeting]
    title: str


def recognise(tab: Tab, options: Options) -> list[Grids]:
    if tab.cells.height * tab.cells.width > _MOST_CELLS or (
        any(options.columns.values()) and _is_listed(tab, options)
    ):
        return []
    lines = tab.text["line"].to_list()
    rows = [[cell or "" for cell in row] for row in tab.text.drop("line").iter_rows()]
    meetings = []
    for top in _possible_tops(tab.text):
        edge = 0
        for left in range(1, len(rows[top]) - 1):
            if left > edge and (names := _box(rows, top, left, edge)):
                division = _division(rows, top, edge, left + len(names))
                edge = left + len(names)
                meetings += _meetings(rows[top + 1 :], lines[top + 1 :], left, names, division)
    return [Grids(meetings, tab.title)] if meetings else []


def read(grids: Grids, name: str, options: Options, ledger: Ledger) -> Reading:
    _refuse_winners_scores(grids.meetings, name)
    matches = pl.DataFrame(
        [(each.line, each.division, *match) for each in grids.meetings for match in _matches(each)],
        {"line": pl.UInt32} | dict.fromkeys(("division", "player1", "player2", "score"), pl.String),
        orient="row",
    )
    rows = matches.select("line", "division", heading=pl.lit(None, pl.String))
    table = table_of(matches["player1", "player2", "score"], rows, grids.title)
    taken = {"rows and columns": "players of a grid", "cells": "score, from the row's side"}
    return replace(reader.read(table, name, options, ledger), taken_for=taken)


def _is_listed(tab: Tab, options: Options) -> bool:
    return any(set(options.columns.values()) & set(filter(None, cells)) for _, cells in tab.top)


def _possible_tops(cells: pl.DataFrame) -> list[int]:
    """Rows without a score, which rules out nearly every row of a list of matches."""
    scored = pl.any_horizontal(pl.exclude("line").str.contains(r"^\W*\d+[-–:/.]\d")).fill_null(
        False
    )
    return cells.select((~scored).arg_true()).to_series().to_list()


def _box(rows: list[Row], top: int, left: int, edge: int) -> list[str] | None:
    """The players, if a grid's first cell is below this one."""
    if top + 2 >= len(rows) or not rows[top][left] or not _is_diagonal(rows[top + 1][left]):
        return None
    if not (columns := _name_columns(rows, top, range(max(edge, left - _NAME_COLUMNS), left))):
        return None

    def name_of(row: Row) -> str:
        return " ".join(filter(None, (row[at] for at in columns)))

    def belongs(at: int) -> bool:
        row, header = rows[top + 1 + at], rows[top][left + at]
        return _stands_for(header, name_of(row), at, row[edge:left]) and _is_diagonal(
            row[left + at]
        )

    most = min(len(rows) - top - 1, len(rows[top]) - left)
    size = len(list(takewhile(belongs, range(most))))
    block = [row[left : left + size] for row in rows[top + 1 : top + 1 + size]]
    filled = [
        cell
        for at, row in enumerate(block)
        for cell in row[:at] + row[at + 1 :]
        if not _EMPTY.fullmatch(cell)
    ]
    if size < 2 or sum(map(_is_result, filled)) < 0.6 * len(filled):
        return None
    if (
        top + size + 1 < len(rows)
        and size < most
        and _goes_on(rows[top + 1 + size], rows[top][left + size], columns, left, size)
    ):
        return None
    return [name_of(row) for row in rows[top + 1 : top + 1 + size]]


def _goes_on(row: Row, header: str, columns: list[int], left: int, size: int) -> bool:
    """Whether a player's results follow under a header that was not recognised as theirs."""
    has_results = any(count_sets(cell) for cell in row[left : left + size])
    return has_results and is_name(row[columns[0]]) and bool(meaning_of(header).unknown)


def _name_columns(rows: list[Row], top: int, before: range) -> list[int]:
    """One column of names, or one of forenames and one of surnames."""
    below = rows[top + 1 : top + 3]
    wordy = [at for at in before if all(is_name(row[at]) and "@" not in row[at] for row in below)]
    wordy = [at for at in wordy if any(len(row[at]) > 1 for row in below)] or wordy
    if not wordy:
        return []
    first = next((at for at in wordy if meaning_of(rows[top][at]).topic == "player"), wordy[0])
    beside = rows[top][first + 1] if first + 1 in wordy else "-"
    return [first, first + 1] if not beside or "surname" in meaning_of(beside).words else [first]


def _stands_for(header: str, name: str, at: int, labels: Row) -> bool:
    """Whether a column is headed by a player's name, part of it, initials, number or letter."""
    if not header or not is_name(name):
        return False
    said, parts = words(header), re.findall(r"[^\W_]+", name.casefold())
    initials = "".join(part[0] for part in parts)
    return (
        header in (str(at + 1), chr(ord("A") + at), *labels)
        or re.sub(r"\W", "", header.casefold()) == initials
        or all(any(part.startswith(word) for part in parts) for word in said)
    )


def _is_diagonal(cell: str) -> bool:
    return cell in ("0", "0-0") or (not re.search(r"\d", cell) and verdict_of_word(cell) is None)


def _is_result(cell: str) -> bool:
    return bool(
        _GAMES.fullmatch(cell)
        or has_score(cell)
        or verdict_of_word(cell)
        or re.search(r"\d-\w", cell)
    )


def _division(rows: list[Row], top: int, left: int, right: int) -> str | None:
    """The title in a grid's corner, or just above it."""
    above = [[cell for cell in row[left:right] if cell] for row in rows[max(0, top - 2) : top]]
    titles = [cells[0] for cells in reversed(above) if len(cells) == 1]
    named = (cell for cell in (*rows[top][left:right], *titles) if re.search(DIVISION, cell))
    return next(named, None)


def _meetings(
    rows: list[Row], lines: list[int], left: int, names: list[str], division: str | None
) -> Iterator[Meeting]:
    for one, other in combinations(range(len(names)), 2):
        there, back = (
            "" if _EMPTY.fullmatch(cell) else cell
            for cell in (rows[one][left + other], rows[other][left + one])
        )
        if there or back:
            yield Meeting(
                lines[one if there else other], division, (names[one], names[other]), (there, back)
            )


def _sets(cell: str) -> list[tuple[str, str]]:
    return _PAIR.findall(re.sub(r"\(.*?\)", "", cell))


def _matches(meeting: Meeting) -> Iterator[tuple[str, str, str]]:
    """One match if the two cells tell of the same, and two if the players met home and away."""
    (one, other), (there, back) = meeting.players, meeting.cells
    if _GAMES.fullmatch(there) or _GAMES.fullmatch(back):
        if _GAMES.fullmatch(there) and _GAMES.fullmatch(back):
            yield one, other, f"{there}-{back}"
        else:
            yield (
                one,
                other,
                " ".join(filter(is_name, (there, back))) or f"{there or '?'}-{back or '?'}",
            )
        return
    mirrored = _sets(there) == [pair[::-1] for pair in _sets(back)]
    is_one = mirrored or _sets(there) == _sets(back) or not (_sets(there) and _sets(back))
    sides = [(one, other, there), (other, one, back)]
    if is_one:
        sides = [max(sides, key=lambda side: (bool(_sets(side[2])), bool(side[2])))]
    yield from sides


def _refuse_winners_scores(meetings: list[Meeting], name: str) -> None:
    for meeting in meetings:
        there, back = meeting.cells
        sets = _sets(there)
        if there == back and sets and any(first != second for first, second in sets):
            raise NetcordError(
                f"{name}, line {meeting.line}: the grid has {there[:40]!r} for both "
                f"{' and '.join(meeting.players)}. Write each score from the side of its row."
            )
