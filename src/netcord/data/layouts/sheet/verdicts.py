"""Weighing what a sheet says of who won, and of whose side its scores are from."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import polars as pl

from netcord.data.layouts.sheet.columns import SAMPLE_ROWS, Column, Table, by_distinct, take
from netcord.data.layouts.sheet.headers import meaning_of
from netcord.data.layouts.sheet.notes import NO, YES, Labels, read_note, side_named
from netcord.data.layouts.sheet.sides import Sides

DRAW, NEITHER = 0, 2
"""Beside 1 for a win by the first side, and -1 by the second."""

_WORDS = {
    **dict.fromkeys(("w", "won", "win", "winner", "victory", "beat", "beats", "bt"), 1),
    **dict.fromkeys(("defeated", "defeats", "def", "d."), 1),
    **dict.fromkeys(("l", "lost", "loss", "lose", "loser", "defeat", "lost to"), -1),
    **dict.fromkeys(("d", "draw", "drawn", "drew", "tie", "tied"), DRAW),
}
_NO_VERDICT = re.compile(r"(?i)none|pending|vs?\.?|versus|\W*|(complet|finish|play)(ed|e)")
_AGREEMENT = 0.9
_CONVINCING_ROWS = 8


class Unsettled(Exception):
    """A column that could change who won, and that the rest of the sheet cannot explain."""

    def __init__(self, column: Column, field: str) -> None:
        self.column, self.field = column, field


@dataclass(frozen=True)
class Evidence:
    sides: Sides
    labels: tuple[list[pl.Series], list[pl.Series]]
    """What each side goes by in each row."""
    leads: pl.Series
    """Who won each row by its score, were that written from the first side."""

    @property
    def scores_take_sides(self) -> bool:
        """Whether the scores show winners on both sides, as those from the winner's never do."""
        second = int((self.leads == -1).sum())
        return second > 0.05 * self.leads.count()

    def each_row(
        self, read: Callable[[str, Labels, Labels], object], cells: pl.Series, dtype: pl.DataType
    ) -> pl.Series:
        split = len(self.labels[0])

        def work(cell: str | None, *labels: str | None) -> object:
            return None if cell is None else read(cell, labels[:split], labels[split:])

        return by_distinct(
            work, dtype, cells, *(each.head(len(cells)) for side in self.labels for each in side)
        )

    def agreement(self, verdicts: pl.Series) -> float:
        """From 1 if the scores bear out every verdict, to -1 if they reverse them all."""
        both = (
            verdicts.replace([DRAW, NEITHER], None) * self.leads.head(len(verdicts))
        ).drop_nulls()
        return int(both.sum()) / max(1, len(both))


def stated_verdicts(table: Table, evidence: Evidence) -> Iterator[pl.Series]:
    """The verdicts of each column that gives them, the most direct first."""
    columns = [each for each in table.free() if each.sample and _heads_verdicts(each)]
    for column in sorted(columns, key=lambda each: (not each.given, not each.has_names)):
        verdicts = _spelt_out(column.cells, evidence)
        if _share_read(verdicts) < 0.5 and (codes := _codes(column)) is not None:
            verdicts = _decoded(column, codes, evidence)
        elif (column.meaning.side == "loser" and not column.mostly(verdict_of_word)) or (
            column.mostly(verdict_of_word) and evidence.sides.of(column.meaning) == 1
        ):
            verdicts = verdicts.replace({1: -1, -1: 1})
        if _share_read(verdicts) >= 0.5 or column.given:
            take(column, "result")
            yield verdicts
        elif column.meaning.is_stated and column.has_names and not evidence.scores_take_sides:
            raise Unsettled(column, "result")


def unheaded_verdicts(table: Table, evidence: Evidence) -> pl.Series | None:
    """Verdicts that only their cells give away. Raises if a column may or may not hold them."""
    suspects = []
    for column in table.free(None, "result", "note", "other", "player", "team"):
        if not column.sample or (
            column.meaning.topic == "other" and "v" not in column.name.lower()[:1]
        ):
            continue
        if column.share(verdict_of_word) >= 0.8 and {*map(verdict_of_word, column.sample)} != {-1}:
            return _spelt_out(take(column, "result"), evidence)
        if column.meaning.topic in ("note", "other"):
            continue
        codes = _codes(column)
        spelt = _spelt_out(column.cells.head(SAMPLE_ROWS), evidence) if codes is None else codes
        if _share_read(spelt) >= 0.8 and {1, -1} <= set(spelt):
            suspects.append((column, codes, spelt))
    for column, codes, verdicts in suspects:
        if not evidence.scores_take_sides:
            raise Unsettled(column, "result")
        agreement = evidence.agreement(verdicts)
        if (
            abs(agreement) >= _AGREEMENT
            and (verdicts * evidence.leads.head(len(verdicts))).count() >= _CONVINCING_ROWS
        ):
            cells = take(column, "result")
            whole = _spelt_out(cells, evidence) if codes is None else codes
            return whole if agreement > 0 else whole.replace({1: -1, -1: 1})
    return None


def verdict_of_word(cell: str) -> int | None:
    """W, "Lost (ret.)", "def." and the like, which speak of the first side."""
    word = re.split(r" ?[(,]| by ", cell.casefold())[0]
    return _WORDS.get(word, _WORDS.get(word.rstrip(".!")))


def _heads_verdicts(column: Column) -> bool:
    meaning = column.meaning
    if meaning.unknown or meaning.partner:
        return False
    return meaning.topic == "result" or (
        meaning.is_stated and meaning.topic in (None, "player", "team", "id")
    )


def _share_read(verdicts: pl.Series) -> float:
    return int(verdicts.is_in([1, -1, DRAW]).sum()) / max(1, verdicts.count())


def _spelt_out(cells: pl.Series, evidence: Evidence) -> pl.Series:
    """Cells that name a side, or say won or lost."""
    # A lone "d" is a draw among wins and losses, and otherwise means "defeated".
    d_wins = not cells.str.to_lowercase().is_in(["w", "l"]).any()

    def read(cell: str, first: Labels, second: Labels) -> int | None:
        if (cell in first) != (cell in second):
            return 1 if cell in first else -1
        if (word := verdict_of_word(cell)) is not None:
            return 1 if cell == "d" and d_wins else word
        if (note := read_note(cell, first, second)).ending or note.won:
            return note.won
        if _NO_VERDICT.fullmatch(cell):
            return None
        if not re.search(r"[^\W\d]", cell):
            return NEITHER
        meaning = meaning_of({"h": "home", "v": "away"}.get(cell.lower(), cell))
        if not meaning.unknown and not meaning.is_stated and (len(cell) > 1 or not has_home):
            if (side := evidence.sides.of(meaning)) is not None:
                return 1 - 2 * side
        if has_home and cell.lower() in ("h", "a", "v"):
            return 1 if cell.lower() == "h" else -1
        return side_named(cell, first, second) or NEITHER

    has_home = (
        cells.str.to_lowercase().eq("h").any() or "home" in evidence.sides.seats[0][0].meaning.words
    )
    return evidence.each_row(read, cells, pl.Int8())


def _codes(column: Column) -> pl.Series | None:
    """A two-valued column as 1 and -1: yes and no, 1 and 2, 1 and 0, or 1 and -1."""
    cells = column.cells.str.to_lowercase().str.replace(r"^\+|[.,]0+$", "").str.replace("−", "-")
    seen = set(cells.drop_nulls().unique().head(10))
    codes = dict.fromkeys(YES - {"x"}, 1) | dict.fromkeys(NO, -1)
    if seen & {"2", "-1"}:
        codes = {"1": 1, "2" if "2" in seen else "-1": -1, "0": DRAW, "x": DRAW}
    known = cells.replace_strict(codes, default=None, return_dtype=pl.Int8)
    is_coded = known.count() and known.count() >= _AGREEMENT * cells.count()
    return known if is_coded or (known.count() and column.given) else None


def _decoded(column: Column, codes: pl.Series, evidence: Evidence) -> pl.Series:
    """Codes speak of the side that the header names, and else of the first."""
    meaning = column.meaning
    side = None if meaning.is_stated else evidence.sides.of(meaning)
    is_loss = (meaning.side == "loser") or (
        bool({"lost", "loss"} & {*meaning.words}) and side is not None
    )
    verdicts = -codes if (side == 1) != is_loss else codes
    # Under `Winner`, 0 and 1 may say no and yes, or count the players from 0.
    counts_from_zero = (
        "winner" in meaning.words and side is None and "0" in {c[0] for c in column.sample}
    )
    if counts_from_zero and DRAW not in codes:
        agreement = evidence.agreement(verdicts)
        if not evidence.scores_take_sides or abs(agreement) < 0.5:
            raise Unsettled(column, "player1_won")
        return verdicts if agreement > 0 else -verdicts
    return verdicts
