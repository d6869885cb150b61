"""The last columns that could say who won, where every score favours the first side."""

import re
from collections import Counter

import polars as pl

from netcord.data.layouts.sheet.cells import GAMES, YES, is_number, is_prose, words
from netcord.data.layouts.sheet.columns import Column, Table, by_distinct
from netcord.data.layouts.sheet.headers import meaning_of
from netcord.data.layouts.sheet.outcome.counts import is_change, midpoint
from netcord.data.layouts.sheet.outcome.notes import read_note
from netcord.data.layouts.sheet.outcome.verdicts import (
    Evidence,
    Unreadable,
    Unsettled,
    side_in_each_cell,
    take_sides,
)
from netcord.data.layouts.sheet.players.sides import Sides

# Words, in a header or a cell, for the circumstances of a match.
_CIRCUMSTANCES = re.compile(
    r"weather|conditions?|temp(erature)?|wind.?|sun(ny)?|rain.?|cloud.?|overcast|dry|wet|hot|cold"
    r"|wetter|m[eé]t[eé]o|clima|platz|terrain|pista|cancha|campo|baan|ort|lieu|lugar"
    r"|place|where|facility|ground|park|cent(re|er)|hall|arena|stadium|balls?|(flood)?lights?"
    r"|morning|afternoon|evening|night|(mon|tues|wednes|thurs|fri|satur|sun)day|weekday"
    r"|level|grade|section|men|women|ladies|mixed|boys|girls|juniors?|seniors?|friendly|fees?"
    r"|info|details?|description|memo|story|bemerkung(en)?|notiz(en)?|remarques?|notas?"
)
_OF_A_RESULT = (None, "result", "player", "team", "points", "score")
_MOST = 0.8


class OneSidesPoints(Unsettled):
    """A column of numbers, which may be greater where its side won."""


class Ticks(Unsettled):
    """A column of ticks and blanks, which may mark one side's wins."""


def verdicts_of_sets(table: Table, evidence: Evidence, score: pl.Series) -> pl.Series | None:
    """Whose side each score is from, by who is said to have won its sets: the winner's."""
    votes = {}
    for column in table.columns:
        number = next((n for owner, n in column.meaning.numbers if owner == "set"), None)
        if number and column.sample and column.taken_for in (None, f"set{number}"):
            if (won := side_in_each_cell(column, evidence)) is not None:
                margins = by_distinct(_set_winners, pl.List(pl.Int8), score)
                votes[column] = won * margins.list.get(number - 1, null_on_oob=True)
            elif not column.taken_for and "winner" in column.meaning.words:
                _refuse_unless_games(column)
    if not votes:
        return None
    total = pl.DataFrame({str(at): each for at, each in enumerate(votes.values())}).sum_horizontal()
    verdicts = total.sign().cast(pl.Int8).replace(0, None)
    if not take_sides(verdicts) and (-1 in evidence.leads or -1 not in verdicts):
        return None
    for column in votes:
        column.taken_for = "result"
    return verdicts * evidence.leads.fill_null(1)


def refuse_unread_verdicts(table: Table, evidence: Evidence) -> None:
    """Raises if a column that nothing explains could divide the rows into wins and losses."""
    if not evidence.leads.count():
        return
    points = [
        each
        for each in table.free("points", "rating")
        if not each.meaning.is_stated and (is_change(each) or _are_league_points(each))
    ]
    # With a column for each side, the two have been compared.
    if len({evidence.sides.of(each.meaning) or 0 for each in points}) == 1:
        for column in points:
            if midpoint(column) is not None:
                raise OneSidesPoints(column)
    for column in table.free(None, "result"):
        is_unknown = column.meaning.unknown or not column.headed
        if not is_unknown or _is_harmless(column, evidence.sides):
            continue
        if two_words(column) and column.cells.count() > len(column.cells) / 2:
            raise (OneSidesPoints if column.mostly(is_number) else Unreadable)(column)
        marks = {cell.lower() for cell in column.sample}
        if marks and marks <= {*YES, "x"} and column.cells.has_nulls():
            raise Ticks(column)


def two_words(column: Column) -> list[str]:
    """The two values that recur in nearly all of a column's cells, if there are such."""
    counts = Counter(cell.lower() for cell in column.sample).most_common(2)
    fill = sum(count for _, count in counts) >= max(3, _MOST * len(column.sample))
    return [word for word, _ in counts] if fill and counts[1:] else []


def _set_winners(score: str | None) -> list[int]:
    sets = GAMES.findall(re.sub(r"(?<=7.6|6.7) ?\(.*?\)", "", score or ""))
    games = (map(int, re.findall(r"\d+", each)) for each in sets)
    return [(first > second) - (first < second) for first, second in games]


def _refuse_unless_games(column: Column) -> None:
    has_games = column.mostly(GAMES.search) or column.share(re.compile("[3-9]").match) > 0
    if not has_games and len({*column.sample}) > 1:
        raise Unreadable(column)


def _are_league_points(column: Column) -> bool:
    is_small = column.mostly(re.compile(r"[-+]?\d\d?([.,]\d+)?").fullmatch)
    return column.meaning.topic == "points" and is_small


def _is_harmless(column: Column, sides: Sides) -> bool:
    def is_known(cell: str) -> bool:
        is_remark = is_prose(cell) or read_note(cell).ending is not None
        is_fact = meaning_of(cell).topic not in _OF_A_RESULT and len(cell) > 2
        return is_remark or is_fact or any(map(_CIRCUMSTANCES.fullmatch, words(cell)))

    is_named = any(map(_CIRCUMSTANCES.fullmatch, words(column.name) | {*column.meaning.words}))
    return is_named or column.mostly(is_known) or _groups_players(column, sides)


def _groups_players(column: Column, sides: Sides) -> bool:
    """Whether players who play again and again each keep to one value, as to a division."""
    seen = pl.concat(
        pl.DataFrame({"player": side[0].cells, "cell": column.cells}) for side in sides.seats
    ).drop_nulls()
    players = seen["player"].n_unique()
    return seen["cell"].n_unique() > 1 and seen.n_unique() == players <= seen.height / 2
