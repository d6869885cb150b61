"""Who a column says won: by a name, a word, a code, a tick or the greater number."""

import re
from collections.abc import Callable
from typing import Any

import polars as pl

from netcord.data.frames import number
from netcord.data.layouts.sheet.apply.notes import Labels, Note, read_note, side_named
from netcord.data.layouts.sheet.apply.players import name_cells, players_of
from netcord.data.layouts.sheet.apply.scores import score_part
from netcord.data.tables.cells import (
    DRAW,
    NEITHER,
    NO,
    PAIRING,
    YES,
    is_name,
    letters_of,
    verdict_of_word,
    words,
)
from netcord.data.tables.columns import Column, Table, by_distinct, joined
from netcord.data.tables.headers import meaning_of
from netcord.data.tables.reading import PLAYER_FIELDS, Reading
from netcord.errors import NetcordError

_NO_VERDICT = re.compile(r"(?i)none|pending|vs?\.?|versus|[-–—?.*/ ]*|(complet|finish|play)(ed|e)")
# Won and lost in other languages. Each letter means something else beside any other.
LETTER_PAIRS = ("vd", "gp", "vp", "sn", "wv", "jn", "on", "○×")
_NOTE = pl.Struct({"ending": pl.String, "won": pl.Int8, "score": pl.String})
_NEEDS_NO_NAMES = r"^[\W\d]*\d\W+\d[\W\d]*$|^(?i:[wl]|won|lost|win|loss)\b[\W\d]*\d[\W\d]*$"


class Sides:
    """Who played, by a reading, and what each side goes by."""

    def __init__(self, table: Table, reading: Reading) -> None:
        self.cells = name_cells(table, reading)
        self.headers = [reading[side] for side in reading.sides]
        self.players: dict[str, pl.Series] = {}
        self.labels = []
        for side, own in zip(reading.sides, players_of(self.cells), strict=True):
            self.players |= {f"{side}_{each.name}": each for each in own}
            name, partner, _ = own
            pair = [partner, joined([name, partner])] if partner.count() else []
            known = reading.only(f"{side}_team", f"{side}_id").values()
            self.labels.append([name, *pair, *map(table.cells, known)])

    def each_row(
        self, read: Callable[[str, Labels, Labels], Any], cells: pl.Series, dtype: pl.DataType
    ) -> pl.Series:
        """Read each cell beside what its row's sides go by."""
        first, second = self.labels

        def work(cell: str | None, *labels: str | None) -> Any:
            one, other = labels[: len(first)], labels[len(first) :]
            return read(cell, (*one, self.headers[0]), (*other, self.headers[1])) if cell else None

        is_plain = cells.str.contains(_NEEDS_NO_NAMES).fill_null(True)
        labels = (each.set(is_plain, None) for each in (*first, *second))
        return by_distinct(work, dtype, cells, *labels)

    def notes(self, read: Callable[..., Note], cells: pl.Series) -> pl.DataFrame:
        return self.each_row(lambda *row: read(*row)._asdict(), cells, _NOTE).struct.unnest()


def sides_of(table: Table, reading: Reading) -> Sides:
    facts = (f"{side}_{fact}" for side in reading.sides for fact in ("team", "id"))
    fields = tuple(reading.only(*PLAYER_FIELDS, *facts).items())
    return table.cached(fields, lambda: Sides(table, reading))


def verdicts_of(table: Table, reading: Reading, sides: Sides) -> list[pl.Series]:
    """What each of the reading's columns says of who won, the most direct first."""
    found = [verdicts_in(each.cells, sides) for each in table.find(reading["result"])]
    if reading["pick"]:  # In a record of bets, Won and Lost speak of the player who was picked.
        picked = spelt_out(table.cells(reading["pick"]), sides).replace(NEITHER, None)
        found = [each.replace(NEITHER, None) * picked for each in found]
    found += [_reversed(verdicts_in(e.cells, sides)) for e in table.find(reading["loser_named"])]
    marks = reading.only("player1_won", "player2_won")
    numbers = [_numbers(table.cells(each)) for each in marks.values()]
    if numbers[1:] and any(each.count() for each in numbers):
        return [*found, _greater(*numbers)]
    for field, value in marks.items():
        columns, word = table.find_with_word(value)
        wins = (_wins(each, word, sides, blank_is_loss=len(marks) == 1) for each in columns)
        found += wins if field == "player1_won" else map(_reversed, wins)
    if (tally := score_part(table, reading, "sets")).count():
        # One set to none is a retirement's score if others go to two, and then names no winner.
        first, second = map(_numbers, tally.str.extract_groups(r"^(\d)\D+(\d)$").struct.unnest())
        most = pl.DataFrame([first, second]).max_horizontal()
        found.append(_greater(first, second).set((most < 2) & (most >= 2).any(), None))
    return found


def verdicts_in(cells: pl.Series, sides: Sides) -> pl.Series:
    """A column's names and words, or its codes if more of those can be read."""
    return max(spelt_out(cells, sides), codes_in(cells), key=share_read)


def share_read(verdicts: pl.Series) -> float:
    return int((verdicts != NEITHER).sum()) / max(1, verdicts.count())


def spelt_out(cells: pl.Series, sides: Sides) -> pl.Series:
    """The verdicts of cells that name a side, or say won or lost."""
    players = [meaning_of(each) for each in sides.headers]
    # A letter's meaning depends on the others: D beside W and L, and A beside H.
    seen = {cell.lower() for cell in cells.drop_nulls().unique(maintain_order=True).head(500)}
    has_home = "h" in seen or any("home" in each.words for each in players)
    letters = {"h": "home", "a": "away", "v": "away"} if has_home else {}
    letters |= {} if seen & {"w", "l", "h"} else {"d": "beat"}
    if pair := next((each for each in LETTER_PAIRS if seen == {*each}), None):
        letters = dict(zip(pair, ("won", "lost"), strict=True))
    are_names = sum(is_name(cell) and bool(meaning_of(cell).unknown) for cell in seen) > 2

    def read(cell: str, first: Labels, second: Labels) -> int | None:
        # A name outweighs a word, even a surname such as Home or Won.
        for is_named in (cell.__eq__, lambda name: are_names and words(cell) <= words(name)):
            one, other = (any(map(is_named, filter(None, side[:-1]))) for side in (first, second))
            if one != other:
                return one - other
        cell = letters.get(cell.lower(), cell)
        if (word := verdict_of_word(letters_of(cell))) is not None:
            return word
        if (told := re.match(PAIRING, cell)) and (word := verdict_of_word(told[2] + ".")):
            return word * (side_named(told[1], first, second) or 0) or NEITHER
        if (note := read_note(cell, first, second)).ending or note.won:
            return note.won
        if _NO_VERDICT.fullmatch(cell):
            return None
        if not re.search(r"[^\W\d]", cell):
            return NEITHER
        meaning = meaning_of(cell)  # "Home win", "Team 2"
        side = None if meaning.unknown or meaning.is_stated else meaning.side_among(players)
        if side is None:
            return side_named(cell, first, second) or NEITHER
        return (1 - 2 * side) * (-1 if {"lost", "loss"} & {*meaning.words} else 1)

    return sides.each_row(read, cells, pl.Int8())


def codes_in(cells: pl.Series) -> pl.Series:
    """The verdicts of yes and no, 1 and 0, 1 and 2, or 1 and -1."""
    cells = cells.str.to_lowercase().str.replace(r"^\+|[.,]0+$", "").str.replace("−", "-")
    codes = dict.fromkeys(YES, 1) | dict.fromkeys(NO, -1)
    if cells.is_in(["2", "-1"]).any():
        codes = {"1": 1, "2" if "2" in cells else "-1": -1, "0": DRAW, "x": DRAW}
    return by_distinct(lambda cell: codes.get(cell, NEITHER) if cell else None, pl.Int8(), cells)


def _wins(column: Column, word: str, sides: Sides, *, blank_is_loss: bool) -> pl.Series:
    """1 where a column shows a win by its side, and -1 where it shows a loss."""
    if word:
        cells = by_distinct(lambda cell: cell and letters_of(cell), pl.String(), column.cells)
        cells = cells.str.replace(r" (ret\w*|w/?o)\.?$", "").replace("", None)
        if column.whole is None and word not in cells and cells.n_unique() > 1:
            raise NetcordError(f"No cell under {column.name!r} says {word!r}.")
        # The commonest other word is that for a loss. Any third, such as "ret.", gives no verdict.
        losses = cells.filter(cells != word).mode().sort().head(1)
        verdicts = {word: 1} | dict.fromkeys(losses, -1)
        return cells.replace_strict(verdicts, default=None, return_dtype=pl.Int8)
    if column.has_only_ticks:
        return column.cells.is_not_null().cast(pl.Int8).replace(0, -1 if blank_is_loss else None)
    values = _numbers(column.cells)
    if len(distinct := values.drop_nulls().unique().sort()) > 1 and {*distinct} - {1, 0, -1}:
        middle = 0 if distinct[0] < 0 < distinct[-1] else (distinct[0] + distinct[-1]) / 2
        return _greater(values - middle, values * 0)
    return verdicts_in(column.cells, sides)


def _numbers(cells: pl.Series) -> pl.Series:
    return pl.select(number(pl.lit(cells.str.replace("−", "-")), pl.Float64())).to_series()


def _greater(first: pl.Series, second: pl.Series) -> pl.Series:
    margin = first.fill_null(0) - second.fill_null(0)
    return margin.sign().cast(pl.Int8, strict=False).replace(0, None)


def _reversed(verdicts: pl.Series) -> pl.Series:
    return verdicts.replace({1: -1, -1: 1})
