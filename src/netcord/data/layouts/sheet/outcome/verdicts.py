"""The columns that say who won: by a name, a word or a code, under any header or none."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace

import polars as pl

from netcord.data.layouts.sheet.cells import DRAW, NO, PAIRING, YES, is_name, verdict_of_word, words
from netcord.data.layouts.sheet.columns import SAMPLE_ROWS, Column, Table, by_distinct, take
from netcord.data.layouts.sheet.headers import meaning_of
from netcord.data.layouts.sheet.outcome.notes import Labels, read_note, side_named
from netcord.data.layouts.sheet.players.sides import Sides

NEITHER = 2
"""The verdict of a cell that names neither side."""

_NO_VERDICT = re.compile(r"(?i)none|pending|vs?\.?|versus|[-–—?.*/ ]*|(complet|finish|play)(ed|e)")
# Won and lost in other languages. Each letter means something else beside any other.
_LETTER_PAIRS = ("vd", "gp", "vp", "sn", "wv", "jn", "on", "○×")
_NEARLY_ALL = 0.9
_MOST = 0.8
_CONVINCING_ROWS = 8


class Unsettled(Exception):
    """A column that could change who won, and that the rest of the sheet cannot explain."""

    def __init__(
        self, column: Column, other: Column | None = None, *, is_flag: bool = False
    ) -> None:
        self.column, self.is_flag = column, is_flag
        self.other = other
        """The second side's column, where each side has one."""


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
        return take_sides(self.leads)

    def each_row(
        self, read: Callable[[str, Labels, Labels], object], cells: pl.Series, dtype: pl.DataType
    ) -> pl.Series:
        """Read each cell beside its row's labels, which only cells with words need."""
        first, second = self.labels

        def work(cell: str | None, *labels: str | None) -> object:
            return None if cell is None else read(cell, labels[: len(first)], labels[len(first) :])

        is_plain = cells.str.contains(r"^[\W\d]*\d[-–:/]\d[\W\d]*$").fill_null(True)
        labels = (each.head(len(cells)).set(is_plain, None) for each in (*first, *second))
        return by_distinct(work, dtype, cells, *labels)

    def agreement(self, verdicts: pl.Series) -> tuple[float, int]:
        """From 1 if the scores bear out each verdict to -1 if none, and how many they judge."""
        wins = verdicts.replace([DRAW, NEITHER], None)
        both = (wins * self.leads.head(len(wins))).drop_nulls()
        return int(both.sum()) / max(1, len(both)), len(both)


class Unreadable(Unsettled):
    """One whose cells netcord could not read, even if told that they are verdicts."""


def take_sides(verdicts: pl.Series) -> bool:
    """Whether the second side wins more often than by a slip of the pen."""
    return int((verdicts == -1).sum()) > (1 - _NEARLY_ALL) * verdicts.count()


def headed_verdicts(table: Table, evidence: Evidence) -> Iterator[pl.Series]:
    """The verdicts of each column whose header offers them, names before codes."""
    columns = [each for each in table.free() if each.sample and _heads_verdicts(each)]
    # Of two columns headed W/L, the later is the second side's and says nothing more.
    columns = [
        each
        for at, each in enumerate(columns)
        if each.has_names or each.meaning not in (other.meaning for other in columns[:at])
    ]
    for column in sorted(columns, key=lambda each: (not each.given, not each.has_names)):
        verdicts = _spelt_out(column.cells, evidence)
        if _share_read(verdicts) < 0.5 and (codes := _codes(column)) is not None:
            verdicts = _decoded(column, codes, evidence)
            if len(columns) == 1 and _is_ticked(column, evidence.sides):
                unticked = evidence.leads.abs() * -verdicts.drop_nulls()[0]
                verdicts = verdicts.fill_null(unticked).cast(pl.Int8)
        elif _speaks_of_the_other_side(column, evidence.sides):
            verdicts = _reversed(verdicts)
        elif not column.given:
            verdicts = _of_the_pick(column, verdicts, table, evidence)
        if _share_read(verdicts) >= 0.5 or column.given:
            take(column, "result")
            yield verdicts
        elif verdicts.count() and not evidence.scores_take_sides and not column.has_counts:
            raise Unreadable(column)


def unheaded_verdicts(table: Table, evidence: Evidence) -> pl.Series | None:
    """Verdicts that only their cells give away. Raises if a column may or may not hold them."""
    for column in table.free(None, "result", "note", "versus"):
        said = {verdict_of_word(cell) for cell in column.sample}
        # L alone is as likely a left hand, and W alone the women's draw.
        is_one_letter = -1 not in said and column.mostly(lambda cell: not cell[1:])
        is_label = said == {-1} or (is_one_letter and evidence.scores_take_sides)
        if column.share(verdict_of_word) >= _MOST and not (is_label or column.meaning.is_of_a_team):
            verdicts = _spelt_out(take(column, "result"), evidence)
            return _of_the_pick(column, verdicts, table, evidence)
    for column in table.free(None, "result", "player", "team"):
        codes = _codes(column)
        verdicts = _spelt_out(column.cells.head(SAMPLE_ROWS), evidence) if codes is None else codes
        if _share_read(verdicts) < _MOST or not {1, -1} <= set(verdicts):
            continue
        agreement, rows = evidence.agreement(verdicts)
        if not evidence.scores_take_sides:
            raise Unsettled(column)
        if abs(agreement) >= _NEARLY_ALL and rows >= _CONVINCING_ROWS:
            cells = take(column, "result")
            verdicts = _spelt_out(cells, evidence) if codes is None else codes
            return verdicts if agreement > 0 else _reversed(verdicts)
        if abs(agreement) >= _NEARLY_ALL and rows < verdicts.is_in([1, -1]).sum():
            raise Unsettled(column)  # It would settle matches that the scores do not.
    return None


def side_in_each_cell(column: Column, evidence: Evidence) -> pl.Series | None:
    """1 or -1 for the side that each cell says won, if most can be read in only one way."""
    verdicts = _spelt_out(column.cells, evidence)
    if _share_read(verdicts) >= _MOST:
        is_reversed = _speaks_of_the_other_side(column, evidence.sides)
        return (_reversed(verdicts) if is_reversed else verdicts).replace(NEITHER, None)
    if (codes := _codes(column)) is None or not {"winner", "won"} & {*column.meaning.words}:
        return None
    try:
        return _decoded(column, codes, evidence)
    except Unsettled:
        return None


def _heads_verdicts(column: Column) -> bool:
    meaning = column.meaning
    if "".join(meaning.words) in _LETTER_PAIRS:
        return {cell.lower() for cell in column.sample} == {*meaning.words}
    names_side = meaning.is_stated and meaning.topic in (None, "player", "team", "id")
    is_plain = not (meaning.unknown or meaning.partner or meaning.is_of_a_team)
    return (names_side or meaning.topic == "result") and is_plain


def _is_ticked(column: Column, sides: Sides) -> bool:
    """Whether a side's wins are marked, and its losses left blank."""
    marks = {cell.lower() for cell in column.sample}
    return marks <= {*YES, "x"} and _owner(column, sides) is not None


def _owner(column: Column, sides: Sides) -> int | None:
    """The side whose wins a column marks, as `Away won` and `Player 2 winner` do."""
    meaning = column.meaning
    return sides.of(replace(meaning, side=None) if meaning.is_stated else meaning)


def _of_the_pick(
    column: Column, verdicts: pl.Series, table: Table, evidence: Evidence
) -> pl.Series:
    """In a record of bets, Won and Lost speak of the player who was picked."""
    if column.mostly(verdict_of_word) and _owner(column, evidence.sides) is None:
        for pick in table.free("pick"):
            picked = _spelt_out(pick.cells, evidence)
            if _share_read(picked) >= 0.5:
                take(pick, "pick")
                return verdicts.replace(NEITHER, None) * picked.replace(NEITHER, None)
    return verdicts


def _speaks_of_the_other_side(column: Column, sides: Sides) -> bool:
    """As a loser's name does, and "Won" under `Away result`."""
    if column.mostly(verdict_of_word):
        return not column.meaning.is_stated and sides.of(column.meaning) == 1
    return column.meaning.side == "loser"


def _reversed(verdicts: pl.Series) -> pl.Series:
    return verdicts.replace({1: -1, -1: 1})


def _share_read(verdicts: pl.Series) -> float:
    return int(verdicts.is_in([1, -1, DRAW]).sum()) / max(1, verdicts.count())


def _spelt_out(cells: pl.Series, evidence: Evidence) -> pl.Series:
    """Cells that name a side, or say won or lost."""
    # A letter's meaning depends on the others: D beside W and L, and A beside H.
    seen = set(cells.drop_nulls().str.to_lowercase().unique())
    has_home = "h" in seen or "home" in evidence.sides.seats[0][0].meaning.words
    letters = {"h": "home", "a": "away", "v": "away"} if has_home else {}
    letters |= {} if seen & {"w", "l", "h"} else {"d": "beat"}
    if pair := next((each for each in _LETTER_PAIRS if seen == {*each}), None):
        letters = dict(zip(pair, ("won", "lost"), strict=True))

    are_names = sum(is_name(cell) and bool(meaning_of(cell).unknown) for cell in seen) > 2

    def read(cell: str, first: Labels, second: Labels) -> int | None:
        one, other = (any(words(cell) <= words(e) for e in side if e) for side in (first, second))
        if (cell in first) != (cell in second):
            return 1 if cell in first else -1
        if are_names and one != other:  # even a surname such as Home or Won
            return one - other
        cell = letters.get(cell.lower(), cell)
        if (word := verdict_of_word(cell)) is not None:
            return word
        if (told := re.match(PAIRING, cell)) and (word := verdict_of_word(told[2] + ".")):
            return word * (side_named(told[1], first, second) or 0) or NEITHER
        if (note := read_note(cell, first, second)).ending or note.won:
            return note.won
        if _NO_VERDICT.fullmatch(cell):
            return None
        if not re.search(r"[^\W\d]", cell):
            return NEITHER
        meaning = meaning_of(cell)  # "Home", "Team 2"
        side = None if meaning.unknown or meaning.is_stated else evidence.sides.of(meaning)
        return (side_named(cell, first, second) or NEITHER) if side is None else 1 - 2 * side

    return evidence.each_row(read, cells, pl.Int8())


def _codes(column: Column) -> pl.Series | None:
    """A two-valued column as 1 and -1: yes and no, 1 and 2, 1 and 0, or 1 and -1."""
    cells = column.cells.str.to_lowercase().str.replace(r"^\+|[.,]0+$", "").str.replace("−", "-")
    codes = dict.fromkeys(YES, 1) | dict.fromkeys(NO, -1)
    if _heads_verdicts(column) and set(cells.drop_nulls()) == {"x"}:
        codes["x"] = 1
    if cells.is_in(["2", "-1"]).any():
        codes = {"1": 1, "2" if "2" in cells else "-1": -1, "0": DRAW, "x": DRAW}
    known = cells.replace_strict(codes, default=None, return_dtype=pl.Int8)
    enough = 1 if column.given else max(1, _NEARLY_ALL * cells.count())
    return known if known.count() >= enough else None


def _decoded(column: Column, codes: pl.Series, evidence: Evidence) -> pl.Series:
    """Codes speak of the side that the header names, and else of the first."""
    meaning = column.meaning
    side = _owner(column, evidence.sides)
    of_losses = meaning.side == "loser" or (
        side is not None and {"lost", "loss"} & {*meaning.words}
    )
    verdicts = -codes if (side == 1) != bool(of_losses) else codes
    # Under `Winner`, 0 and 1 may say no and yes, or count the players from 0.
    has_zeros = any(cell[0] == "0" for cell in column.sample) and DRAW not in codes
    if "winner" not in meaning.words or side is not None or not has_zeros:
        return verdicts
    agreement, _ = evidence.agreement(verdicts)
    if not evidence.scores_take_sides or abs(agreement) < 0.5:
        raise Unsettled(column, is_flag=True)
    return verdicts if agreement > 0 else -verdicts
