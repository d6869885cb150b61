"""A box league's grid: the same players down the side and along the top."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, takewhile
from typing import NamedTuple

import polars as pl

from netcord.data.layouts.layout import Options, TableRows
from netcord.data.layouts.sheet import reader
from netcord.data.layouts.sheet.apply.scores import as_sets
from netcord.data.ledger import Ledger
from netcord.data.scores import turned
from netcord.data.tables.cells import count_sets, has_score, is_name, verdict_of_word, words
from netcord.data.tables.finding import DIVISION
from netcord.data.tables.headers import meaning_of
from netcord.data.tabs.tab import Tab
from netcord.errors import NetcordError
from netcord.wording import count

_MOST_CELLS = 500_000
_MOST_PLAYERS = 200
_NAME_COLUMNS = 5
_A_SCORE = r"^\W*([WL]\W+)?\d\d?[-–:/]\d"
_A_RESULT_IN_WORDS = r"\pL (vs?|d|def|bt|beat)\.? \pL.*\d[-–:/]\d"
_EMPTY = re.compile(r"(?i)[\W_x]*|n/?a")
_COUNT = re.compile(r"\d\d?")
_EVENLY_SPACED = re.compile(r"(x {1,5})\1x")
_COUNTS = re.compile(r"\d\d?( \d\d?)+")
_SET = re.compile(r"(\d+) ?[-‐‑‒–—−:/] ?(\d+)")

Row = list[str]


class Meeting(NamedTuple):
    """Two players, and the cell in each one's row under the other."""

    line: int
    division: str | None
    players: tuple[str, str]
    cells: tuple[str, str]


class Grids(NamedTuple):
    """All of a tab's grids, and the lines that they take up."""

    meetings: list[Meeting]
    lines: set[int]
    title: str
    unread: list[int]
    """The lines of players under a grid's numbered columns whose results could not be placed."""
    in_words: Sequence[int] = ()
    """The lines outside the grids that tell of a result, as "Final: Ann v Bea 6-3 6-4" does."""


def recognise(tab: Tab, options: Options) -> list[Grids]:
    if tab.cells.height * tab.cells.width > _MOST_CELLS or not (tops := _possible_tops(tab.text)):
        return []
    lines = tab.text["line"].to_list()
    rows = [[cell or "" for cell in row] for row in tab.text.drop("line").iter_rows()]
    # The names may be down the right-hand side.
    views = (lambda: rows, lambda: [row[::-1] for row in rows], lambda: _folded(rows, tops))
    found = (_grids(own, lines, tops, tab.title) for view in views if (own := view()))
    return next(([_with_lines_in_words(each, tab)] for each in found if each.meetings), [])


def _with_lines_in_words(grids: Grids, tab: Tab) -> Grids:
    """If the other rows have cells of scores, they are read as a table and accounted for there."""
    if rest(tab, [grids]):
        return grids
    tells = pl.any_horizontal(pl.exclude("line").str.contains(_A_RESULT_IN_WORDS))
    lines = tab.text.filter(tells, ~pl.col("line").is_in(grids.lines))["line"]
    return grids._replace(in_words=lines.to_list())


def _folded(rows: list[Row], tops: list[int]) -> list[Row]:
    """The rows with one cell for each opponent, where a name is merged over a column a set."""
    for top in tops[:_MOST_PLAYERS]:
        marks = "".join("x" if cell else " " for cell in rows[top])
        if found := _EVENLY_SPACED.search(marks, 1):
            left, width = found.start(), len(found[1])
            starts = range(left, len(marks), width)
            return [
                [*row[:left], *(" ".join(filter(None, row[at : at + width])) for at in starts)]
                for row in rows
            ]
    return []


def _grids(rows: list[Row], lines: list[int], tops: list[int], title: str) -> Grids:
    found = Grids([], set(), title, [])
    for top in (each for each in tops if _numbers_columns(rows[each])):
        edge = 0
        for left in range(1, len(rows[top]) - 1):
            if left > edge and (players := _box(rows, top, range(edge, left))):
                division = _division(rows, top, slice(edge, left + len(players)))
                found.meetings.extend(_meetings(rows, lines, left, players, division))
                found.lines.update(lines[at] for at in (top, *players))
                edge = left + len(players)
        found.unread.extend(lines[at] for at in _numbered_rows(rows, top))
    return found._replace(unread=sorted({*found.unread} - found.lines))


def _numbered_rows(rows: list[Row], top: int) -> list[int]:
    """The rows of names and results below a row that numbers its columns."""
    left = next((at for at in range(len(rows[top])) if rows[top][at : at + 3] == [*"123"]), 0)
    start = top + 1 + (not any(map(any, rows[top + 1 : top + 2])))
    numbered = [*takewhile(_COUNT.fullmatch, rows[top][left:])] if left else []
    below = range(start, min(len(rows), start + len(numbered)))
    named = takewhile(lambda at: any(map(is_name, rows[at][:left])), below)
    return [at for at in named if sum(map(_is_result, filter(None, rows[at][left:]))) > 2]


def rest(tab: Tab, grids: Sequence[Grids]) -> Tab | None:
    """The rows outside the grids, if they have scores too."""
    cells = tab.text.filter(~pl.col("line").is_in(grids[0].lines))
    return Tab(cells, tab.title) if cells.select(_has_score().any()).item() else None


def read(grids: Grids, name: str, options: Options, ledger: Ledger) -> TableRows:
    _refuse_winners_scores(grids.meetings, name)
    found = [(each, _matches(each)) for each in grids.meetings]
    twice = [len(own) > 1 for each, own in found if all(map(_sets, each.cells))]
    # Where nearly all pairs of cells mirror each other, a pair that does not has a slip in it.
    slips = len(twice) > 4 and sum(twice) < len(twice) / 4
    matches = [
        (each.line, each.division, *match) for each, own in found for match in own[: 2 - slips]
    ]
    if slips:
        differing = [(name, each.line, " and ".join(each.cells)) for each, own in found if own[1:]]
        schema = {"file": pl.String, "line": pl.UInt32, "cells": pl.String}
        rows = pl.DataFrame(differing, schema, orient="row")
        reason = "a match's two cells disagree: the upper is used"
        ledger.repair(rows, pl.col("line") > 0, reason, pl.col("cells"))
    if grids.unread:
        doubt = (
            f"{count(len(grids.unread), 'row')} of a grid, from line {grids.unread[0]}, could not "
            "be read. A grid's columns must be in the order of its rows, with no result where a "
            "player's own row and column meet."
        )
        ledger.doubts.append((name, doubt, "columns"))
    if grids.in_words:
        doubt = (
            f"{count(len(grids.in_words), 'result')} written outside the grids, from line "
            f"{grids.in_words[0]}, could not be read. List such matches on a tab of their own."
        )
        ledger.doubts.append((name, doubt, "columns"))
    taken = {"rows and columns": "the players of a grid", "cells": "scores from the row's side"}
    return replace(reader.read_listed(matches, grids.title, name, options, ledger), taken_for=taken)


def _has_score() -> pl.Expr:
    return pl.any_horizontal(pl.exclude("line").str.contains(_A_SCORE)).fill_null(False)


def _possible_tops(cells: pl.DataFrame) -> list[int]:
    """Rows without a score that count up, or stand above a gap. That leaves few of a list."""
    each = pl.exclude("line")
    gap_below = each.is_not_null() & each.shift(-1).fill_null("").str.contains(
        r"^[\W_xX0]*$|^N/?A$"
    )
    # The first column of a grid is headed by a name, a letter or 1.
    gap_below &= ~each.str.contains("^([02-9]|[0-9]{2,})$")
    counts_up = pl.concat_str(each, separator="|", ignore_nulls=True).str.contains(r"\b1\|2\|3\b")
    may_be_top = ~_has_score() & (pl.any_horizontal(gap_below) | counts_up)
    return cells.select(may_be_top.arg_true())[:, 0].to_list()


def _numbers_columns(row: Row) -> bool:
    """Whether a row's numbers, if it has any, count up or down, as a match's games do not."""
    numbers = [int(cell) for cell in row if _COUNT.fullmatch(cell)]
    steps = [abs(one - other) == 1 or 1 in (one, other) for one, other in pairwise(numbers)]
    return all(steps) and 0 not in numbers


def _box(rows: list[Row], top: int, before: range) -> dict[int, str]:
    """Each player's row and name, in the order of their columns, if a grid begins here."""
    left, start = before.stop, top + 1
    if not rows[top][left] or start + 1 >= len(rows):
        return {}
    start += not any(map(is_name, rows[start][before.start : left]))  # a second row of headers
    columns = _name_columns(rows[top], rows[start : start + 2], before[-_NAME_COLUMNS:])
    headers = rows[top][left : left + _MOST_PLAYERS]
    below = range(start, min(len(rows), start + len(headers))) if columns else ()
    names = {
        at: " ".join(filter(None, (rows[at][column] for column in columns)))
        for at in takewhile(lambda at: is_name(rows[at][columns[0]]), below)
    }
    players: dict[int, str] = {}
    unlike = 0
    for place, (header, own) in enumerate(zip(headers, names, strict=False)):
        fits = [at for at in names if at not in players and _abbreviates(header, names[at])]
        if own in fits or header in (
            str(place + 1),
            chr(ord("A") + place),
            *filter(None, rows[own][:left]),
        ):
            fits = [own]
        elif not fits and own not in players and is_name(header) and meaning_of(header).unknown:
            fits, unlike = [own], unlike + 1  # a nickname, which its place alone vouches for
        if len(fits) != 1 or not _is_diagonal(rows[fits[0]][left + place]):
            break
        players[fits[0]] = names[fits[0]]
    is_grid = unlike < len(players) / 2 and _holds_results(rows, top, left, [*players], len(names))
    return players if is_grid else {}


def _holds_results(rows: list[Row], top: int, left: int, players: list[int], named: int) -> bool:
    """Whether these rows are a grid, and not a corner of one or a chance in a list of matches."""
    size = len(players)
    in_list = top > 0 and sum(map(bool, rows[top - 1])) > 2
    if size < (3 if in_list else 2):
        return False
    if any(count_sets(cell) > 1 for at in players for cell in rows[at][left - 1 : left]):
        return False
    beyond = (rows[at][left + size] for at in players if size < named and rows[top][left + size])
    if any(count_sets(cell) > 1 for cell in beyond):
        return False
    cells = [cell for at in players for cell in rows[at][left : left + size]]
    filled = [cell for cell in cells if not _EMPTY.fullmatch(cell)]
    return sum(map(_is_result, filled)) >= 0.6 * len(filled)


def _name_columns(headers: Row, below: list[Row], before: range) -> list[int]:
    """One column of names, or one of forenames and one of surnames."""
    wordy = [at for at in before if all(is_name(row[at]) and "@" not in row[at] for row in below)]
    wordy = [at for at in wordy if any(len(row[at]) > 1 for row in below)] or wordy
    if not wordy:
        return []
    first = next((at for at in wordy if meaning_of(headers[at]).topic == "player"), wordy[0])
    beside = headers[first + 1] if first + 1 in wordy else "-"
    return [first, first + 1] if not beside or "surname" in meaning_of(beside).words else [first]


def _abbreviates(header: str, name: str) -> bool:
    parts = re.findall(r"[^\W_]+", name.casefold())
    initials = "".join(part[0] for part in parts)
    return bool(header) and (
        re.sub(r"\W", "", header.casefold()) == initials
        or all(any(part.startswith(word) for part in parts) for word in words(header))
    )


def _is_diagonal(cell: str) -> bool:
    return cell in ("0", "0-0") or _EMPTY.fullmatch(cell) is not None


def _is_result(cell: str) -> bool:
    spoilt = re.search(r"\d-\w", cell)  # 6-3 as a date, which the reader of scores reports
    is_games = _COUNT.fullmatch(cell) or _COUNTS.fullmatch(cell)
    return bool(is_games or has_score(cell) or verdict_of_word(cell) or spoilt)


def _division(rows: list[Row], top: int, columns: slice) -> str | None:
    """The title in a grid's corner, or just above it."""
    above = [list(filter(None, row[columns])) for row in rows[max(0, top - 2) : top]]
    # A division's number may have a cell of its own.
    alone = (" ".join(own) for own in above[::-1] if own and all(map(str.isdigit, own[1:])))
    titles = [rows[top][columns.start], *alone]
    named = (cell for cell in (*rows[top][columns], *titles) if re.search(DIVISION, cell))
    return next(named, None) or next((cell for cell in titles if meaning_of(cell).unknown), None)


def _meetings(
    rows: list[Row], lines: list[int], left: int, players: dict[int, str], division: str | None
) -> Iterator[Meeting]:
    for (column, one), (other_column, other) in combinations(enumerate(players, left), 2):
        cells = (rows[one][other_column], rows[other][column])
        there, back = _as_scores(*("" if _EMPTY.fullmatch(cell) else cell for cell in cells))
        if there or back:
            line = lines[one if there else other]
            yield Meeting(line, division, (players[one], players[other]), (there, back))


def _as_scores(there: str, back: str) -> tuple[str, str]:
    """Two cells, of which any that list numbers give both sides' games, or only their row's."""
    if not any(map(_COUNTS.fullmatch, (there, back))):
        return there, back
    own, theirs = (re.sub(r"(\d+) (\d+)", r"\1-\2", cell) for cell in (there, back))
    if not (there and back) or (there.count(" ") % 2 and own == turned(theirs)):
        return own, theirs
    return as_sets(there, back) or "", ""


def _sets(cell: str) -> list[tuple[str, str]]:
    return _SET.findall(re.sub(r"\(.*?\)", "", cell))


def _matches(meeting: Meeting) -> list[tuple[str, str, str]]:
    """One match if the two cells tell of the same, and two if the players met home and away."""
    (one, other), (there, back) = meeting.players, meeting.cells
    if _COUNT.fullmatch(there) or _COUNT.fullmatch(back):  # Each player's games.
        said = " ".join(filter(is_name, (there, back)))
        return [(one, other, said or f"{there or '?'}-{back or '?'}")]
    both = [(one, other, there), (other, one, back)]
    mirrored = [pair[::-1] for pair in _sets(back)]
    if _sets(there) and mirrored and _sets(there) not in (mirrored, _sets(back)):
        return both
    return [max(both, key=lambda match: (bool(_sets(match[2])), len(match[2])))]


def _refuse_winners_scores(meetings: list[Meeting], name: str) -> None:
    """The same score in both cells is from the winner's side, and does not say whose that is."""
    alike = [each for each in meetings if each.cells[0] == each.cells[1] and _is_won(each.cells[0])]
    if alike:
        line, _, players, (cell, _) = alike[0]
        raise NetcordError(
            f"{name}, line {line}: the grid has {cell[:40]!r} for both {' and '.join(players)}. "
            "Write each score from the side of its row, and a return match in a grid of its own."
        )


def _is_won(cell: str) -> bool:
    return any(first != second for first, second in _sets(cell))
