"""Whether a match may take up several rows: one for each side or set, or one for the partners."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import combinations

import polars as pl

from netcord.data.layouts.sheet.apply.shapes import one_row_a_match
from netcord.data.layouts.sheet.guess.players import are_opposite
from netcord.data.layouts.sheet.guess.points import SURE, Guess
from netcord.data.tables.cells import is_counts, is_set, verdict_of_word
from netcord.data.tables.columns import SAMPLE_ROWS, Column, Table
from netcord.data.tables.reading import PLACES, Fields, Reading

_TWO_ROWS = {"rows_per_match": "2"}
_A_SET = re.compile(r"(6-[0-47]|[0-47]-6|7-5|5-7)\b")
_OF_A_MATCH = ("date", "event", "round", "week")


def shapes(table: Table, given: Fields) -> Iterator[tuple[Guess, Table]]:
    """Each plausible shape, with a sample of the table in that shape."""
    own = {field: given[field] for field in given.keys() & {"rows_per_match", "set_number"}}
    top = [replace(each, cells=each.cells.head(SAMPLE_ROWS)) for each in table.columns]
    for guess in [Guess(own)] if own else _guesses(top, table.rows.height):
        sample = one_row_a_match(table, Reading(guess.fields)).sample()
        if guess.fields == _TWO_ROWS:
            _say_whose(sample.columns, are_partners=_has_partners_below(top))
        yield guess, sample


def _guesses(columns: list[Column], height: int) -> Iterator[Guess]:
    yield Guess({})
    for column in filter(_counts_sets, columns):
        goes_on = column.cells != "1"
        named = (each.cells for each in columns if each.meaning.names and each.has_names)
        if not any((each != each.shift()).filter(goes_on).any() for each in named):
            yield Guess({"set_number": column.name}, 2 * SURE)
    if height and height % 2 == 0 and _has_partners_below(columns):
        yield Guess(_TWO_ROWS, 2 * SURE)
    elif height and height % 2 == 0 and _has_a_row_a_side(columns):
        yield Guess(_TWO_ROWS, -2)


def _counts_sets(column: Column) -> bool:
    meaning = column.meaning
    if meaning.topic != "sets" or meaning.words[0] != "set" or any(meaning.seat):
        return False
    numbers = column.cells.cast(pl.Int8, strict=False)
    goes_on = (numbers == 1) | (numbers == numbers.shift(fill_value=0) + 1)
    return not numbers.has_nulls() and goes_on.all() and 2 in numbers


def _has_partners_below(columns: list[Column]) -> bool:
    named = [each for each in columns if _halves(each)[1].count()]
    are_names = len(named) == 2 < len(columns) and all(each.has_names for each in named)
    if not are_names or any(each.meaning.partner for each in columns):
        return False
    players = list(zip(*(half for each in named for half in _halves(each)), strict=False))
    # With only names and scores, a few rows could as well be fixtures yet to be played.
    is_proved = len(players) > 3 or sum(not _halves(each)[0].has_nulls() for each in columns) > 3
    return is_proved and all(len({*each} - {None}) == 4 for each in players)


def _has_a_row_a_side(columns: list[Column]) -> bool:
    """Whether each two rows share a match's facts, and hold a set's games or a win and a loss."""
    shared = (_halves(each) for each in columns if each.meaning.topic in _OF_A_MATCH)
    if any((above != below).any() for above, below in shared):
        return False
    # Two columns of names are two sides, unless many rows show that they are partners.
    named = combinations([each for each in columns if each.has_names][:20], 2)
    has_sides = any(are_opposite(a, b) or len({*a.sample} & {*b.sample}) > 2 for a, b in named)
    for column in (each for each in columns if each.meaning.side != "loser"):
        pairs = [(a, b) for a, b in zip(*_halves(column), strict=True) if a and b]
        if column.mostly(is_counts) and not column.meaning.side:
            is_headed = column.meaning.topic in ("set", "score") and not has_sides
            games = (f"{a.split()[0]}-{b.split()[0]}" for a, b in pairs if a != b)
            fits = sum(is_set(each) if is_headed else bool(_A_SET.match(each)) for each in games)
            if fits > 0.8 * len(pairs) and (is_headed or len(pairs) > 3 + 4 * has_sides):
                return True
        if pairs[3:] and not has_sides and all({*map(_verdict, e)} == {1, -1} for e in pairs):
            return True
    return False


def _verdict(cell: str) -> int | None:
    return {"true": 1, "false": -1}.get(cell.lower()) or verdict_of_word(cell)


def _say_whose(columns: list[Column], *, are_partners: bool) -> None:
    """Headers stand over both of a match's rows, so the cells must say what the second holds."""
    for above, below in zip(columns[::2], columns[1::2], strict=True):
        meaning = above.meaning
        if not (above.cells != below.cells).any() and not (below.has_counts and meaning.numbers):
            below.meaning = replace(meaning, topic="other")
        elif are_partners:
            below.meaning = replace(meaning, partner=True)
        else:
            above.meaning, below.meaning = (replace(meaning, side=side) for side in PLACES)


def _halves(column: Column) -> tuple[pl.Series, pl.Series]:
    return column.cells.gather_every(2), column.cells.gather_every(2, 1)
