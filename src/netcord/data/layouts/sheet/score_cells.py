"""The one score that a row may spread over many cells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

import polars as pl

from netcord.data.layouts.sheet.columns import (
    A_TIME,
    GAMES,
    Column,
    Table,
    by_distinct,
    count_sets,
    has_score,
    is_counts,
    take,
)
from netcord.data.layouts.sheet.facts import by_side
from netcord.data.layouts.sheet.fields import PLACES, SET_NUMBERS
from netcord.data.layouts.sheet.headers import Meaning
from netcord.data.layouts.sheet.sides import Sides
from netcord.errors import NetcordError

_PART_OF_SCORE = r"(?i)^([(\[]?\d+ ?[-–:/] ?\d+|ret|def|w/?o)"
_ONLY_A_SET = r"^[(\[]?\d\d? ?[-–:/] ?\d\d?[\d ()\]]*$"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# A spreadsheet keeps 6-3 as a day of this year.
_A_DATE = rf"(?i)\d-{_MONTH}|{_MONTH}-\d|\d{{4}}-\d\d-|\d[/.]\d\d?[/.]\d{{4}}|\b\d{{5}}\b"
_ONE_COUNT = re.compile(r"(\d+)(?:\.0+|,0+$)? ?(?:[(\[](\d+)[)\]])?")


def find_score(table: Table, sides: Sides) -> pl.Series | None:
    """Each row's score as one text, from the fullest account that the row gives of it."""
    in_sets = _joined(_sets(table, sides))
    in_games = _each_side(table, sides, "score", "games")
    in_one = _in_one_cell(table, needed=in_sets is None and in_games is None)
    accounts = [in_sets, in_one, in_games, _each_side(table, sides, "sets", "sets")]
    found = [each for each in accounts if each is not None]
    if not found:
        return None
    tiebreak = _tiebreak(table, sides)
    return by_distinct(
        _fullest, pl.String(), table.blank() if tiebreak is None else tiebreak, *found
    )


def refuse_scores_as_dates(scores: pl.Series, lines: pl.Series, name: str) -> None:
    """Scores such as 6-0 survive a spreadsheet, so rating only the survivors would mislead."""
    spoilt = scores.str.contains(_A_DATE).arg_true()
    if len(spoilt) > max(2, scores.count() // 5):
        raise NetcordError(
            f"{name}: a spreadsheet has turned {len(spoilt):,} scores into dates, as in line "
            f"{lines[spoilt[0]]} ({scores[spoilt[0]][:40]}). Format the score columns as text, and "
            "type those again."
        )


def _fullest(tiebreak: str | None, *accounts: str | None) -> str | None:
    filled = [A_TIME.sub(r"\1", each) for each in accounts if each]
    if not filled:
        return None
    score = max(filled, key=lambda each: (count_sets(each), bool(re.search(r"\d", each))))
    if re.search(r"[^\W\d]", score) is None:  # One column may have the games, another the words.
        words = (re.sub(r"[^\w/ .]|\d", "", each).strip(" /.") for each in filled)
        score = " ".join([score, *filter(None, words)])
    sets = [tuple(map(int, re.findall(r"\d+", each))) for each in GAMES.findall(score)]
    is_level = sum((first > second) - (first < second) for first, second in sets) == 0
    # A tiebreak's column may also hold the points of a set's tiebreak.
    if tiebreak and GAMES.search(tiebreak) and sets and is_level:
        score += " [" + A_TIME.sub(r"\1", tiebreak).strip("[]()") + "]"
    return score


def _set_number(column: Column) -> int | None:
    """The set that a column is about: `Set 2`, `P1 Set 2`, `W2`, `Home score 2` or `Game 2`."""
    meaning = column.meaning
    counted = [number for owner, number in meaning.numbers if owner == "set"]
    loose = [number for owner, number in meaning.numbers if not owner]
    if meaning.topic == "set":
        return next(iter(counted or loose), None)
    has_side = meaning.side or len(loose) < len(meaning.numbers)
    is_set = column.has_counts if has_side else meaning.topic and 0 < column.sets_a_cell < 1.5
    return loose[0] if len(loose) == 1 and (is_set or not column.sample) else None


def _without_set(meaning: Meaning, number: int) -> Meaning:
    numbers = list(meaning.numbers)
    numbers.remove(("set", number) if ("set", number) in numbers else ("", number))
    return replace(meaning, numbers=tuple(numbers))


def _sets(table: Table, sides: Sides) -> Iterator[pl.Series]:
    columns = [each for each in table.free("set", "score", None) if not each.meaning.unknown]
    numbered = {each: _set_number(each) for each in columns}
    for number in SET_NUMBERS:
        own = [each for each in columns if numbered[each] == number]
        halves = {
            replace(each, meaning=_without_set(each.meaning, number)): each
            for each in own
            if each.has_counts or each.given or not each.sample
        }
        if pair := by_side(list(halves), sides):
            yield _paired(halves[pair[0]], halves[pair[1]], f"set{number}")
        elif (
            whole := [
                each for each in own if len(each.meaning.numbers) == 1 and not each.meaning.side
            ]
        ) and (whole[0].sample or whole[0].meaning.topic == "set"):
            yield take(whole[0], f"set{number}")


def _each_side(table: Table, sides: Sides, topic: str, field: str) -> pl.Series | None:
    def fits(column: Column) -> bool:
        has_counts = column.has_counts or (
            column.could_hold(is_counts) and not column.has_match_scores
        )
        return has_counts and not column.meaning.unknown

    columns = list(filter(fits, table.free(topic, *(["result"] if topic == "score" else []))))
    pair = by_side(columns, sides)
    return _paired(*pair, field) if pair else None


def _tiebreak(table: Table, sides: Sides) -> pl.Series | None:
    columns = [
        each
        for each in table.free("tiebreak")
        if not each.meaning.unknown
        and not any(n < 3 for o, n in each.meaning.numbers if o == "set")
    ]
    if pair := by_side([each for each in columns if each.has_counts], sides):
        return _paired(*pair, "tiebreak")
    whole = [
        each
        for each in columns
        if each.could_hold(GAMES.search) and each.meaning.seat[1] in ((), (3,))
    ]
    return take(whole[0], "tiebreak") if whole else None


def _in_one_cell(table: Table, *, needed: bool) -> pl.Series | None:
    def could_be(column: Column) -> bool:
        if column.meaning.topic not in ("score", "result", "sets"):
            return needed and column.has_match_scores
        if column.meaning.unknown:
            return column.has_match_scores
        is_plain = column.meaning.topic == "score" and not any(column.meaning.seat)
        has_games = column.share(lambda cell: count_sets(cell) or re.search(_A_DATE, cell)) > 0.2
        return column.given or has_games or (is_plain and (needed or not column.has_counts))

    columns = list(filter(could_be, table.free("score", "result", "sets", "note", None)))
    if needed and not columns:  # A lone set could be a record or a time, but not every time.
        columns = [each for each in table.free(None) if each.share(_is_a_set) > 0.8]
    if not columns or ("score" in table.settled and not any(each.given for each in columns)):
        return None
    column = max(
        columns,
        key=lambda each: (
            each.given,
            each.sets_a_cell > 1.2,
            each.share(has_score) > 0.5,
            each.meaning.topic == "score",
        ),
    )
    return _joined([take(column, "score"), *_spilt_sets(table, column)])


def _is_a_set(cell: str) -> bool:
    found = re.fullmatch(r"(\d\d?)[-–](\d\d?)", cell)
    return found is not None and 6 <= max(map(int, found.groups())) <= 10


def _spilt_sets(table: Table, score: Column) -> Iterator[pl.Series]:
    """The commas of an unquoted 6-4, 6-3 spill the later sets into the columns that follow."""
    for column in table.after(score):
        if column.taken_for or (column.headed and column.meaning.topic != "note"):
            return
        spilt = column.cells.str.contains(_ONLY_A_SET if column.headed else _PART_OF_SCORE)
        if spilt.any():
            column.taken_for = None if column.headed else "score"
            yield column.cells.set(~spilt.fill_null(False), None)


def _paired(first: Column, second: Column, field: str) -> pl.Series:
    for column, place in zip((first, second), PLACES, strict=True):
        take(column, f"{field}_{place}")
    return by_distinct(_as_sets, pl.String(), first.cells, second.cells)


def _as_sets(first: str | None, second: str | None) -> str | None:
    """Each side's games, in one set or several, as a score. Words such as "ret" are kept."""
    sets = []
    counts = (_ONE_COUNT.findall(cell or "") for cell in (first, second))
    for (won, points), (lost, other) in zip_longest(*counts, fillvalue=("?", "")):
        tiebreak = min(filter(None, (points, other)), key=int, default="")
        sets.append(f"{won}-{lost}" + (f"({tiebreak})" if tiebreak else ""))
    words = dict.fromkeys(re.findall(r"[^\W\d]+(?:/\w)?", f"{first or ''} {second or ''}"))
    if words.keys() & {"W", "L", "w", "l"}:  # They speak of their own side, which is lost here.
        words = dict.fromkeys(
            ["W" if (first or "")[:1] in ("W", "w") or (second or "")[:1] in ("L", "l") else "L"]
        )
    return " ".join([*(each for each in sets if not words or "?" not in each), *words]) or None


def _joined(parts: Iterable[pl.Series]) -> pl.Series | None:
    if not (cells := [each.alias(str(at)) for at, each in enumerate(parts)]):
        return None
    joined = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True).replace("", None)
    return pl.DataFrame(cells).select(joined).to_series()
