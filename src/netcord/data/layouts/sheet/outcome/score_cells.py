"""The one score that a row may spread over many cells."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import zip_longest

import polars as pl

from netcord.data.layouts.sheet.cells import (
    A_TIME,
    GAMES,
    count_sets,
    has_score,
    is_counts,
    is_name,
    is_set,
    verdict_of_word,
)
from netcord.data.layouts.sheet.columns import Column, Table, by_distinct, take
from netcord.data.layouts.sheet.facts import by_side
from netcord.data.layouts.sheet.fields import PLACES, SET_NUMBERS
from netcord.data.layouts.sheet.headers import Meaning
from netcord.data.layouts.sheet.players.sides import Sides
from netcord.data.scores import lead
from netcord.data.scores.spelling import turned
from netcord.errors import NetcordError

_PART_OF_SCORE = r"(?i)^([(\[]?\d+ ?[-–:/] ?\d+|ret|def|w/?o)"
_ONLY_A_SET = r"^[(\[]?\d\d? ?[-–:/] ?\d\d?[\d ()\]]*$"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
# A spreadsheet keeps 6-3 as a day of this year.
_A_DATE = rf"(?i)\d-{_MONTH}|{_MONTH}-\d|\d{{4}}-\d\d-|\d[/.]\d\d?[/.]\d{{4}}|\b\d{{5}}\b"
_SPACED = re.compile(r"([0-7] [0-7][ ,;]+)+\d\d? \d\d?")
_ONE_COUNT = re.compile(r"(\d{1,3})(?:\.0+|,0+$)? ?(?:[(\[](\d{1,3})[)\]])?")


def find_score(table: Table, sides: Sides) -> pl.Series | None:
    """Each row's score as one text, from the fullest account that the row gives of it."""
    in_sets = _joined(_sets(table, sides))
    in_games = _each_side(table, sides, "games", "score", "result")
    in_games = _under_each_side(table, sides) if in_games is None else in_games
    in_one = _in_one_cell(table, needed=in_sets is None and in_games is None)
    tally = _tally(table, sides)
    if all(each is None for each in (in_sets, in_one, in_games, tally)):
        return None
    parts = (_tiebreak(table, sides), tally, in_sets, in_one, in_games)
    return by_distinct(_fullest, pl.String(), *(table.blank() if e is None else e for e in parts))


def refuse_scores_as_dates(scores: pl.Series, lines: pl.Series, name: str) -> None:
    """Scores such as 6-0 survive a spreadsheet, so rating only the survivors would mislead."""
    spoilt = scores.str.contains(_A_DATE).arg_true()
    if len(spoilt) > max(2, scores.count() // 5):
        raise NetcordError(
            f"{name}: a spreadsheet has turned {len(spoilt):,} scores into dates, as in line "
            f"{lines[spoilt[0]]} ({scores[spoilt[0]][:40]}). Format the score columns as text, and "
            "type those again."
        )


def _fullest(tiebreak: str | None, tally: str | None, *accounts: str | None) -> str | None:
    filled = [A_TIME.sub(r"\1", each) for each in (*accounts, tally) if each]
    if not filled:
        return None
    score = max(filled, key=_fullness)
    if _SPACED.fullmatch(score):
        score = re.sub(r"(\d+) (\d+)", r"\1-\2", score)
    if tally and score != tally and GAMES.fullmatch(score) and (won := lead(tally)):
        return f"{'W' if won == 1 else 'L'} {score}"  # Sets win a match, not most games in all.
    if re.search(r"[^\W\d]", score) is None:  # One column may have the games, another the words.
        words = (re.sub(r"[^\w/ .]|\d", "", each).strip(" /.") for each in filled)
        score = " ".join([score, *filter(None, words)])
    sets = [tuple(map(int, re.findall(r"\d+", each))) for each in GAMES.findall(score)]
    is_level = sum((first > second) - (first < second) for first, second in sets) == 0
    # A tiebreak's column may also hold the points of a set's tiebreak.
    if tiebreak and GAMES.search(tiebreak) and sets and is_level:
        score += " [" + A_TIME.sub(r"\1", tiebreak).strip("[]()") + "]"
    return score


def _fullness(account: str) -> tuple[bool, int, bool]:
    sets = count_sets(account)
    return sets > 0 and has_score(account), sets, re.search(r"\d", account) is not None


def _set_number(column: Column) -> int | None:
    """The set that a column is about: `Set 2`, `P1 Set 2`, `W2`, `Home score 2` or `Game 2`."""
    meaning = column.meaning
    counted = [number for owner, number in meaning.numbers if owner == "set"]
    loose = [number for owner, number in meaning.numbers if not owner]
    if meaning.topic == "set":
        return next(iter(counted or loose), None)
    if meaning.side or len(loose) < len(meaning.numbers):
        fits = column.has_counts and column.share(lambda cell: re.match(r"1?\d\b", cell)) > 0.9
    else:
        fits = column.mostly(lambda cell: count_sets(cell) == 1)
    return loose[0] if len(loose) == 1 and (fits or not column.sample) else None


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
        whole = [each for each in own if each.meaning.seat == (None, (number,), False)]
        whole = [each for each in whole if each.sample or each.meaning.topic == "set"]
        whole = [each for each in whole if not each.mostly(verdict_of_word)]
        if pair := by_side(list(halves), sides):
            yield _paired(halves[pair[0]], halves[pair[1]], f"set{number}")
        elif whole:
            yield take(whole[0], f"set{number}")


def _each_side(table: Table, sides: Sides, field: str, *topics: str) -> pl.Series | None:
    """Each side's games or sets in all, or its games set by set in one cell."""
    columns = [
        each
        for each in table.free(*topics)
        if not each.meaning.unknown and (each.has_counts or each.could_hold(is_counts))
        if each.meaning.topic != "result" or not (each.given or {*each.sample} <= {"0", "1"})
    ]
    pair = by_side(sorted(columns, key=lambda each: not each.given), sides)
    return _paired(*pair, field) if pair and not all(e.mostly(_is_packed) for e in pair) else None


def _under_each_side(table: Table, sides: Sides) -> pl.Series | None:
    """A score from each side or only beside the winner; or each side's games, as 6-4-7."""
    columns = [
        each
        for each in table.free("score")
        if any(each.meaning.seat) and not each.meaning.unknown and each.mostly(count_sets)
    ]
    if len(columns) != 2 or not (pair := by_side(columns, sides)):
        return None

    def score(first: str | None, second: str | None) -> str | None:
        if not first or not second:
            return first or (second and turned(second))
        is_listed = all(re.fullmatch(r"\d+(-\d+)+", each) for each in (first, second))
        if is_listed and first not in (second, turned(second)):
            return _as_sets(first.replace("-", " "), second.replace("-", " "))
        return first

    return by_distinct(score, pl.String(), *(take(each, "score") for each in pair))


def _is_packed(cell: str) -> bool:
    return count_sets(cell) > 1


def _tally(table: Table, sides: Sides) -> pl.Series | None:
    """The sets that each side won, as in 2-1."""
    for column in table.free("sets", "score", "result"):
        is_tally = column.mostly(re.compile(r"[0-3] ?[-–:] ?[0-3]").fullmatch)
        if is_tally and not column.given and not column.meaning.is_of_a_team:
            return take(column, "sets")
    return _each_side(table, sides, "sets", "sets")


def _tiebreak(table: Table, sides: Sides) -> pl.Series | None:
    def may_decide(meaning: Meaning) -> bool:
        early = any(owner == "set" and number < 3 for owner, number in meaning.numbers)
        return not early and not meaning.unknown

    columns = [each for each in table.free("tiebreak") if may_decide(each.meaning)]
    if pair := by_side([each for each in columns if each.has_counts], sides):
        return _paired(*pair, "tiebreak")
    whole = [each for each in columns if each.could_hold(GAMES.search)]
    return take(whole[-1], "tiebreak") if whole else None


def _in_one_cell(table: Table, *, needed: bool) -> pl.Series | None:
    """The column of whole scores. One without a header for them is looked for only if `needed`."""
    if "score" in table.settled:
        columns = [each for each in table.free("score") if each.given]
    else:
        free = [
            each for each in table.free("score", "result", "sets", "note", None) if not each.given
        ]
        columns = [each for each in free if _could_be_scores(each, needed=needed)]
        # A lone set could be a record or a time, but not in every row.
        columns = columns or [each for each in free if needed and each.share(is_set) > 0.8]
    if not columns:
        return None
    column = max(columns, key=_likelihood)
    return _joined([take(column, "score"), *_spilt_sets(table, column)])


def _could_be_scores(column: Column, *, needed: bool) -> bool:
    meaning = column.meaning
    if meaning.topic in ("note", None) or meaning.unknown:
        return column.has_match_scores and (needed or meaning.topic == "score")
    if column.share(lambda cell: count_sets(cell) or re.search(_A_DATE, cell)) > 0.2:
        return True
    return meaning.topic == "score" and not any(meaning.seat) and (needed or not column.has_counts)


def _likelihood(column: Column) -> tuple[bool, ...]:
    several_sets, is_named = column.sets_a_cell > 1.2, column.meaning.topic == "score"
    return several_sets, column.share(has_score) > 0.5, is_named


def _spilt_sets(table: Table, score: Column) -> Iterator[pl.Series]:
    """Later sets in the columns that follow, where the commas of 6-4, 6-3 may also spill them."""
    for column in table.after(score):
        is_note = column.headed and column.meaning.topic == "note"
        goes_on = score.sets_a_cell <= 1 and column.meaning.topic in (None, "score", "set")
        is_more = not column.headed or (goes_on and column.mostly(is_set))
        if column.taken_for or not (is_note or is_more):
            return
        spilt = column.cells.str.contains(_ONLY_A_SET if is_note else _PART_OF_SCORE)
        if spilt.any():
            column.taken_for = None if is_note else "score"
            yield column.cells.set(~spilt.fill_null(False), None)
        elif column.sample and not is_note:
            return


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
    one, other = (re.sub(r"[\d(\[][\d ,;.()\[\]]*", "", cell or "") for cell in (first, second))
    if verdict := verdict_of_word(one) or -(verdict_of_word(other) or 0):
        one, other = "W" if verdict == 1 else "L", ""
    said = list(dict.fromkeys(filter(is_name, (one, other))))
    return " ".join([*(each for each in sets if not said or "?" not in each), *said]) or None


def _joined(parts: Iterable[pl.Series]) -> pl.Series | None:
    if not (cells := [each.alias(str(at)) for at, each in enumerate(parts)]):
        return None
    joined = pl.concat_str(pl.all(), separator=" ", ignore_nulls=True).replace("", None)
    return pl.DataFrame(cells).select(joined).to_series()
