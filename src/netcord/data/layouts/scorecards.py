"""Scorecards: one side above "vs." and the other below, each with its games beside it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

import polars as pl

from netcord.data.layouts.layout import Options, TableRows
from netcord.data.layouts.sheet import reader
from netcord.data.ledger import Ledger
from netcord.data.scores import read_score
from netcord.data.tables.cells import is_name, is_number, is_person
from netcord.data.tables.headers import meaning_of
from netcord.data.tabs.tab import Tab

_MOST_CELLS = 500_000
_VERSUS = r"(?i)^(vs?\.?|versus)$"
_MOST_COLUMNS = 15


class Card(NamedTuple):
    line: int
    sides: tuple[str, str]
    numbers: list[tuple[str | None, str | None]]
    """Each side's cell in each column to the right. Some are games, and others sums or points."""


class Cards(NamedTuple):
    cards: list[Card]
    title: str


def recognise(tab: Tab, _: Options) -> list[Cards]:
    if tab.cells.height * tab.cells.width > _MOST_CELLS:
        return []
    cards = list(_cards(tab.text))
    return [Cards(sorted(cards, key=lambda each: each.line), tab.title)] if cards[1:] else []


def read(found: Cards, name: str, options: Options, ledger: Ledger) -> TableRows:
    columns = _columns_of_games(found.cards)
    matches = [(each.line, None, *each.sides, _score(each, columns)) for each in found.cards]
    taken = {"rows above and below vs.": "the players", "numbers beside them": "each side's games"}
    return replace(reader.read_listed(matches, found.title, name, options, ledger), taken_for=taken)


def _cards(cells: pl.DataFrame) -> Iterator[Card]:
    is_versus = cells.drop("line").select(pl.all().str.contains(_VERSUS).fill_null(False))
    for left, column in enumerate(is_versus, 1):
        # In a list of matches, "vs" fills a column of its own.
        for at in column.arg_true() if 2 * column.sum() < cells[:, left].count() else ():
            if 0 < at < cells.height - 1:
                above, below = cells.row(at - 1), cells.row(at + 1)
                if sides := _sides(cells[:, left], at):
                    beside = zip(above[left + 1 :], below[left + 1 :], strict=True)
                    numbers = takewhile(lambda two: all(is_number(e or "0") for e in two), beside)
                    yield Card(above[0], sides, [*numbers][:_MOST_COLUMNS])


def _sides(column: pl.Series, versus: int) -> tuple[str, str] | None:
    """The names next to "vs.". Partners may be one above the other, and a name a row away."""

    def names(step: int) -> list[str]:
        places = (versus + step * rows for rows in (1, 2, 3))
        near, far, beyond = (column[at] or "" if 0 <= at < len(column) else "" for at in places)
        is_own = is_person(far) and meaning_of(far).unknown and not re.match(_VERSUS, beyond)
        return [each for each in (far if is_own else "", near)[::-step] if is_name(each)]

    above, below = names(-1), names(1)
    if len(above) == len(below) == 2 and "/" not in "".join(above + below):
        return " / ".join(above), " / ".join(below)
    return (above[-1], below[0]) if above and below else None


def _columns_of_games(cards: Sequence[Card]) -> list[int]:
    """From left to right, each column that lets more scores be played out, set by set."""

    def sets_played(columns: list[int]) -> tuple[int, int]:
        scores = [read_score(_score(each, columns)) for each in cards]
        whole = [each for each in scores if each.outcome == "completed"]
        return sum(len(each.sets) > 1 for each in whole), len(whole)

    chosen: list[int] = []
    for at in range(_MOST_COLUMNS):
        games = {cell for each in cards for two in each.numbers[at : at + 1] for cell in two}
        is_flag = games <= {None, "0", "1", "2", "3"}
        if not is_flag and sets_played([*chosen, at]) > sets_played(chosen):
            chosen.append(at)
    return chosen


def _score(card: Card, columns: list[int]) -> str | None:
    sets = (card.numbers[at] for at in columns if at < len(card.numbers))
    return " ".join(f"{a or 0}-{b or 0}" for a, b in sets if {a, b} - {None, "0"}) or None
