"""Names, sentences and tables' rows as HTML. Every piece of a user's text is escaped here.

A template would take ten times as long over a table of a thousand rows.
"""

import re
from collections.abc import Callable, Mapping
from functools import cache
from html import escape

import polars as pl

from netcord.description import Column, Table
from netcord.spelling import PAIR

_WORD = re.compile(r"\w+")
_MOST_WORDS = 6


class Markup:
    """`players` and `events` give the addresses of names. Without `events`, text has no links."""

    def __init__(self, players: Mapping[str, str], events: Mapping[str, str] | None) -> None:
        self._players, self._events = players, events

    def side(self, side: str) -> str:
        """A player or a pair, with each name as a link if it has one."""
        if address := self._players.get(side):
            return _link(side, address)
        if PAIR in side:
            return PAIR.join(map(self.side, side.split(PAIR)))
        return f"<bdi>{escape(side)}</bdi>"

    def text(self, text: str) -> str:
        """A sentence or a cell. Within it, a name needs two words: May could be the month."""
        if self._events is None:
            return escape(text)
        if address := self._address(text):
            return _link(text, address)
        if PAIR in text:
            return PAIR.join(map(self.text, text.split(PAIR)))
        words, parts, done = list(_WORD.finditer(text)), [], 0
        for at, first in enumerate(words):
            if first.start() < done or not first[0][0].isalpha() or first[0].islower():
                continue
            for last in reversed(words[at + 1 : at + _MOST_WORDS]):
                if address := self._address(name := text[first.start() : last.end()]):
                    parts += [escape(text[done : first.start()]), _link(name, address)]
                    done = last.end()
                    break
        return "".join([*parts, escape(text[done:])])

    def rows(self, table: Table, most: int, sortable: bool) -> list[str]:
        """The first rows, each as a `tr` element."""
        frame = table.cells.head(most)
        columns = [
            self._cells(column, frame, classes, sortable)
            for column, classes in zip(table.filled_columns, classes_of(table), strict=True)
        ]
        return [f"<tr>{''.join(row)}</tr>\n" for row in zip(*columns, strict=True)]

    def _cells(
        self, column: Column, frame: pl.DataFrame, classes: str, sortable: bool
    ) -> list[str]:
        writers: dict[str, Callable[[str], str]] = {"player": self.side, "score": _sets}
        writers |= dict.fromkeys(("text", "event"), self.text)
        write = cache(writers.get(column.kind, escape))
        start = "<td" if classes == "number" else f'<td class="{classes}"'
        ordered = start + ' data-order="{0:.7g}"' * sortable
        ordered += ' style="--share: {0:.2f}"' * (column.kind == "share")
        return [
            f"{ordered.format(order) if text and order is not None else start}>{write(text)}</td>"
            for text, order in zip(column.cells(frame), column.orders(frame), strict=True)
        ]

    def _address(self, name: str) -> str | None:
        return self._players.get(name) or (self._events or {}).get(name)


def classes_of(table: Table) -> list[str]:
    """Each column's CSS classes. The one that names the row stays in view as a table scrolls."""
    columns = table.filled_columns
    names = [each for kind in ("player", "event") for each in columns if each.kind == kind]
    label = next((each for each in (*names, *columns) if not each.detail), None)
    return [
        ("text" if each.kind == "event" else each.kind)
        + " detail" * each.detail
        + " strong" * each.strong
        + " label" * (each is label)
        for each in columns
    ]


def _link(name: str, address: str) -> str:
    return f'<a class="name" href="{escape(address)}">{escape(name)}</a>'


def _sets(score: str) -> str:
    """A score may wrap between its sets, but not within one."""
    return f"<span>{'</span> <span>'.join(escape(score).split())}</span>" if score else ""
