"""What a workbook's XML says that its reader does not: merged cells, and the room it will take."""

import re
import sys
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from functools import lru_cache
from xml.parsers import expat

_FILLED_CELL = re.compile(rb"<(?:\w+:)?c\s([^>]*)(?<!/)>(?:\s*<(?:\w+:)?v>(\d{1,9})<)?")
_ADDRESS = re.compile(rb"""\br=["']([A-Z]{1,3})(\d+)""")
_IS_SHARED = re.compile(rb"""\bt=["']s["']""")
_MERGED = re.compile(rb"""mergeCell ref=["']([A-Z]{1,3})(\d+):[A-Z]+(\d+)""")
_SHARED_TEXT = re.compile(rb"<(?:\w+:)?si[ />]")
_CELL_BYTES = 64


@dataclass
class Outline:
    """One sheet. Rows and columns are counted from 0."""

    left: int = sys.maxsize
    right: int = 0
    bottom: int = 0
    filled: int = 0
    repeated_text: int = 0
    """Bytes that the file holds once for many cells."""
    merged_down: list[tuple[int, int, int]] = field(default_factory=list)
    """The column, first row and last row of each cell that is merged over several rows."""

    @property
    def empty_cells(self) -> int:
        return max(0, (self.bottom + 1) * (self.right + 1 - self.left) - self.filled)

    def add(self, row: int, column: int, rows: int = 1, columns: int = 1) -> None:
        self.left, self.right = min(self.left, column), max(self.right, column + columns - 1)
        self.bottom = max(self.bottom, row + rows - 1)
        self.filled += 1


def outlines(archive: zipfile.ZipFile) -> dict[str, Outline]:
    """Each sheet's outline by its title, for an Excel or OpenDocument workbook."""
    if "content.xml" in archive.namelist():
        return _OpenDocument(archive.read("content.xml")).sheets
    parts = {name.lower(): name for name in archive.namelist()}
    shared = archive.read(parts[key]) if (key := "xl/sharedstrings.xml") in parts else b""
    sizes = list(map(len, _SHARED_TEXT.split(shared)[1:]))
    links = _elements(archive.read(parts["xl/_rels/workbook.xml.rels"]), "Relationship")
    targets = {link["Id"]: link["Target"].lower().lstrip("/").removeprefix("xl/") for link in links}
    return {
        sheet["name"]: _excel_outline(archive.read(parts[f"xl/{targets[sheet['id']]}"]), sizes)
        for sheet in _elements(archive.read(parts["xl/workbook.xml"]), "sheet")
        if sheet.get("id") in targets
    }


def _elements(xml: bytes, tag: str) -> list[dict[str, str]]:
    """The attributes of each element of a kind, without their prefixes."""
    found = []

    def start(name: str, attributes: dict[str, str]) -> None:
        if name.rpartition(":")[2] == tag:
            found.append({key.rpartition(":")[2]: value for key, value in attributes.items()})

    parser = expat.ParserCreate()
    parser.StartElementHandler = start
    parser.Parse(xml, True)
    return found


def _excel_outline(xml: bytes, shared_sizes: list[int]) -> Outline:
    outline, uses = Outline(), Counter[int]()
    for cell in _FILLED_CELL.finditer(xml):
        if address := _ADDRESS.search(cell[1]):
            outline.add(int(address[2]) - 1, _column_number(address[1]))
        if cell[2] and _IS_SHARED.search(cell[1]):
            uses[int(cell[2])] += 1
    outline.repeated_text = sum(shared_sizes[at] * (count - 1) for at, count in uses.items())
    outline.merged_down = [
        (_column_number(column), int(first) - 1, int(last) - 1)
        for column, first, last in _MERGED.findall(xml)
        if int(last) > int(first) > 0
    ]
    return outline


@lru_cache(maxsize=1024)
def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


class _OpenDocument:
    """Follows the rows and cells, any of which may stand for many alike."""

    def __init__(self, xml: bytes) -> None:
        self.sheets: dict[str, Outline] = {}
        self._sheet = Outline()
        self._row = self._rows = self._column = self._copies = 0
        parser = expat.ParserCreate()
        parser.StartElementHandler, parser.CharacterDataHandler = self._start, self._text
        parser.Parse(xml, True)

    def _start(self, tag: str, given: dict[str, str]) -> None:
        if tag == "table:table":
            self._sheet = self.sheets.setdefault(given["table:name"], Outline())
            self._row = self._rows = 0
        elif tag == "table:table-row":
            self._row, self._column = self._row + self._rows, 0
            self._rows = int(given.get("table:number-rows-repeated", 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            columns = int(given.get("table:number-columns-repeated", 1))
            self._copies = self._rows * columns - 1
            if any(key.startswith("office:") and "value" in key for key in given):
                self._sheet.add(self._row, self._column, self._rows, columns)
                size = _CELL_BYTES + len(given.get("office:string-value", ""))
                self._sheet.repeated_text += self._copies * size
            if (spanned := int(given.get("table:number-rows-spanned", 1))) > 1:
                self._sheet.merged_down.append((self._column, self._row, self._row + spanned - 1))
            self._column += columns
        elif tag == "text:s":  # a run of spaces
            self._sheet.repeated_text += (self._copies + 1) * int(given.get("text:c", 1))

    def _text(self, text: str) -> None:
        self._sheet.repeated_text += self._copies * len(text.strip())
