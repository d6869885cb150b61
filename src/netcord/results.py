"""What every result has in common."""

import html
from collections.abc import Iterable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING

import polars as pl

from netcord.charting.figure import Figure, as_altair
from netcord.output import PathLike, encode_table, encode_workbook, table_format, write_files

if TYPE_CHECKING:
    from altair import TopLevelMixin


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Result:
    """Polars frames with a title, and notes on whatever a reader should know about them.

    A subclass declares its main frame first, and repeats this class's decorator.
    """

    title: str
    notes: tuple[str, ...] = ()
    inputs: tuple[Path, ...] = ()
    """The files behind the result, which `save` refuses to replace."""
    credits: tuple[str, ...] = ()
    """Whom to credit for the data, which charts and pages do."""

    def tables(self) -> dict[str, pl.DataFrame]:
        """Every frame of the result by name, the main one first."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: value for name, value in values.items() if isinstance(value, pl.DataFrame)}

    def save(self, path: PathLike) -> None:
        """Write the main frame as .csv, .json, .parquet or .xlsx."""
        if table_format(path) == "xlsx":
            content = encode_workbook(self.worksheets(), self.title)
        else:
            content = encode_table(self.main_table(), table_format(path))
        write_files({Path(path): content}, inputs=self.inputs)

    def worksheets(self) -> dict[str, pl.DataFrame]:
        """The sheets of the saved workbook, the main frame first."""
        return {"Sheet1": self.main_table()}

    def charts(self) -> "dict[str, TopLevelMixin]":
        """The result's Altair charts by name. Each says in its subtitle what data it shows."""
        figures = filter(None, self.figures())
        return {
            figure.name: as_altair(figure.standalone(self.title, *self.credits))
            for figure in figures
        }

    def figures(self) -> Iterable[Figure | None]:
        """What `charts` and pages draw. None stands for one that these data cannot support."""
        return ()

    def main_table(self) -> pl.DataFrame:
        """The frame that is saved and shown."""
        return next(iter(self.tables().values()))

    def __repr__(self) -> str:
        return "\n".join([self.title, str(self.main_table()), *self.notes])

    def _repr_html_(self) -> str:
        notes = "".join(f"<p><small>{html.escape(note)}</small></p>" for note in self.notes)
        table = self.main_table()._repr_html_()
        return f"<h4>{html.escape(self.title)}</h4>{table}{notes}"
