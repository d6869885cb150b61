"""Each row's score as one text, however many cells it is spread over."""

import re
from functools import lru_cache
from itertools import zip_longest

import polars as pl

from netcord.data.layouts.sheet.apply.players import split_pairings
from netcord.data.scores import turned
from netcord.data.scores.spelling import is_level, written
from netcord.data.tables.cells import A_TIME, GAMES, count_sets, has_score, is_name, verdict_of_word
from netcord.data.tables.columns import Table, by_distinct, joined
from netcord.data.tables.reading import PLACES, SET_NUMBERS, Reading

MORE_OF_A_SCORE = (
    r"(?i)^([(\[]?\d\d? ?[-–:/] ?\d\d?[\d ()\[\]-]*([(\[]\pL.*)?)? ?(ret(\.|ired)?|def\.?|w/?o)?$"
)
"""What a comma in "6-4, 6-3" spills into the next column."""
LISTED_GAMES = re.compile(r"\d+([-/]\d+)+")
"""One side's games in each set: 6-4-7."""
_LABELS = re.compile(r'(?i)\bset ?[1-5] ?[:=]? +(?=\d+\W\d)|^="|"$')  # Set 1: 6-3, or ="6-3"
_SPACED = re.compile(r"([0-7] [0-7][ ,;]+)+\d\d? \d\d?")
_ONE_COUNT = re.compile(r"(\d{1,3})(?:\.0+)? ?(?:[(\[](\d{1,3})[)\]])?")
_A_SET = re.compile(r"(\d+) ?[-‐‑‒–—−:/] ?(\d+)( ?\([^)]*\))?")


def score_cells(table: Table, reading: Reading) -> pl.Series:
    """The fullest score that the reading's columns give for each row."""
    sets = joined([score_part(table, reading, f"set{number}") for number in SET_NUMBERS])
    tiebreak, *totals = (score_part(table, reading, part) for part in ("tiebreak", "games", "sets"))
    return by_distinct(_fullest, pl.String(), tiebreak, sets, _whole_score(table, reading), *totals)


def with_set_winners(score: str | None, *winners: int | None) -> str | None:
    """A score from the first side, given who won some of its sets. The other sets keep in step."""
    sets = list(_A_SET.finditer(score or ""))
    margins = (int(each[1]) - int(each[2]) for each in sets)
    agree = [margin * (won or 0) for margin, won in zip(margins, winners, strict=False)]
    rest = sum((each > 0) - (each < 0) for each in agree)
    turns = iter([(own or rest) < 0 for own in agree] + [rest < 0] * len(sets))
    return score and _A_SET.sub(lambda each: turned(each[0]) if next(turns) else each[0], score)


def awaits_tiebreak(score: str | None) -> bool:
    """Whether a score stops with the sets level."""
    found = written(score)
    return found is not None and not found.ending and len(found.sets) > 1 and is_level(found.sets)


def score_part(table: Table, reading: Reading, field: str) -> pl.Series:
    """A part of the score, from one column or from one for each side."""
    if halves := reading.only(*(f"{field}_{place}" for place in PLACES)):
        cells = (table.cells(halves.get(f"{field}_{place}", "")) for place in PLACES)
        return by_distinct(as_sets, pl.String(), *cells)
    return table.cells(reading[field])


def _whole_score(table: Table, reading: Reading) -> pl.Series:
    after_names = split_pairings(table.cells(reading["players"]))[3:] if reading["players"] else []
    parts = [*after_names, *(each.cells for each in table.find(reading["score"]))]
    first, *later = [each for each in parts if each.count()] or [table.blank()]
    spilt = (each.set(~each.str.contains(MORE_OF_A_SCORE).fill_null(False), None) for each in later)
    score = joined([first, *spilt])
    if reading["player1_won"].startswith(reading["score"] + ":"):  # A word for a win leads it.
        score = score.str.replace(r"^\p{L}+[\s,:.-]*", "")
    if reading["score_second"]:
        second = table.cells(reading["score_second"])
        score = by_distinct(_from_either_side, pl.String(), score, second)
    return score


def _from_either_side(first: str | None, second: str | None) -> str | None:
    """A score under each side or only under the winner; or each side's games, as 6-4-7."""
    if not first or not second:
        return first or (second and turned(second))
    is_listed = all(map(LISTED_GAMES.fullmatch, (first, second)))
    are_games = is_listed and first not in (second, turned(second))
    return as_sets(first, second) if are_games else first


@lru_cache(maxsize=2**14)
def _fullest(tiebreak: str | None, *accounts: str | None) -> str | None:
    filled = [_LABELS.sub("", A_TIME.sub(r"\1", each)) for each in accounts if each]
    if not filled:
        return None
    score = re.sub(r"(?<=\d)( 0+-0+)+\b", "", max(filled, key=_fullness))  # sets not played
    if _SPACED.fullmatch(score):
        score = re.sub(r"(\d+) (\d+)", r"\1-\2", score)
    if re.search(r"[^\W\d]", score) is None:  # One column may have the games, another the words.
        words = (re.sub(r"[^\w/ .]|\d", "", each).strip(" /.") for each in filled)
        score = " ".join([score, *filter(None, words)])
    # A tiebreak's column may also hold the points of a set's tiebreak.
    if tiebreak and GAMES.search(tiebreak) and awaits_tiebreak(score):
        score += " [" + A_TIME.sub(r"\1", tiebreak).strip("[]()") + "]"
    return score


def _fullness(account: str) -> tuple[bool, int, bool]:
    sets = count_sets(account)
    return sets > 0 and has_score(account), sets, re.search(r"\d", account) is not None


@lru_cache(maxsize=2**12)
def as_sets(first: str | None, second: str | None) -> str | None:
    """Each side's games, in one set or several, as a score. Words such as "ret" are kept."""
    if first == second == "-1":
        return None
    sets = []
    counts = (_ONE_COUNT.findall(cell or "") for cell in (first, second))
    for (won, points), (lost, other) in zip_longest(*counts, fillvalue=("?", "")):
        tiebreak = min(filter(None, (points, other)), key=int, default="")
        sets.append(f"{won}-{lost}" + (f"({tiebreak})" if tiebreak else ""))
    one, other = (re.sub(r"[\d(\[][\d ,;.()\[\]/-]*", "", cell or "") for cell in (first, second))
    if verdict := verdict_of_word(one) or -(verdict_of_word(other) or 0):
        one, other = "W" if verdict == 1 else "L", ""
    said = [each for each in dict.fromkeys((one, other)) if is_name(each) and each not in "xX"]
    return " ".join([*(each for each in sets if not said or "?" not in each), *said]) or None
