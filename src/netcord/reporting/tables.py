"""A table of the page: a frame to download, and the columns in which it is shown."""

from base64 import b64encode
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from string import Formatter
from typing import Any, Literal, NamedTuple

import polars as pl

from netcord.output import encode_table

MOST_ROWS = 2000


class Cell(NamedTuple):
    text: str
    kind: str
    value: Any


@dataclass(frozen=True)
class Column:
    heading: str
    template: str
    """A format string over the frame's columns. The first that it names sorts the column."""
    kind: Literal["number", "text", "player", "brief"] = "number"

    def cells(self, rows: Sequence[Mapping[str, Any]]) -> Iterator[Cell]:
        parts = Formatter().parse(self.template)
        fields = [field.partition(".")[0] for _, field, _, _ in parts if field]
        for row in rows:
            known = all(row[field] is not None for field in fields)
            text = self.template.format_map(row) if known else ""
            if self.kind == "number":
                text = text.replace("-", "−")
            yield Cell(text, self.kind, row[fields[0]])


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    title: str
    frame: pl.DataFrame
    columns: Sequence[Column]
    note: str = ""

    def rows(self) -> list[tuple[Cell, ...]]:
        rows = self.frame.head(MOST_ROWS).to_dicts()
        return list(zip(*(column.cells(rows) for column in self.columns), strict=True))

    @property
    def rows_not_shown(self) -> int:
        return max(self.frame.height - MOST_ROWS, 0)

    def download(self) -> str:
        """Every row as CSV, in a link's address."""
        rounded = self.frame.with_columns(pl.selectors.float().round_sig_figs(6))
        return "data:text/csv;charset=utf-8;base64," + b64encode(
            encode_table(rounded, "csv")
        ).decode("ascii")


def player(heading: str = "Player", field: str = "player") -> Column:
    return Column(heading, f"{{{field}}}", "player")


def text(heading: str, field: str) -> Column:
    return Column(heading, f"{{{field}}}", "text")
