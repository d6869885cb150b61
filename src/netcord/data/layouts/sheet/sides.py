"""Which columns say who played, and on which side."""

import re
from dataclasses import dataclass, replace
from itertools import combinations

import polars as pl

from netcord.data.layouts.sheet.cells import PAIRING, is_name, is_number, words
from netcord.data.layouts.sheet.columns import Column, Table
from netcord.data.layouts.sheet.fields import field_meaning
from netcord.data.layouts.sheet.headers import Meaning

Seats = tuple[list[Column], list[Column]]
_PLAIN_WORDS = {"winner", "loser", "player", "opponent"}
_SAME = 0.8
_MOST_NAME_COLUMNS = 40


@dataclass(frozen=True)
class Sides:
    """Each side's one or two columns of names."""

    seats: Seats
    stated: bool = False
    """Whether the first side is the winner."""
    by_cells: bool = False
    """Whether no header vouches for them."""
    is_log: bool = False
    """Whether the first side is someone whom the table never names."""

    @property
    def fields(self) -> tuple[str, str]:
        return ("winner", "loser") if self.stated else ("player1", "player2")

    @property
    def is_headed(self) -> bool:
        """Whether the headers by themselves say that these are players."""
        seats = (each for side in self.seats for each in side[:1])
        return self.is_log or all(
            each.name and not each.meaning.unknown and each.headed for each in seats
        )

    @property
    def headers(self) -> tuple[str, str]:
        return self.seats[0][0].name, self.seats[1][0].name

    def of(self, meaning: Meaning) -> int | None:
        """The side, 0 or 1, that a header is about."""
        for side, seats in enumerate(self.seats):
            others = [each.meaning.side for each in self.seats[1 - side]]
            if (
                meaning.side
                and meaning.side == seats[0].meaning.side
                and meaning.side not in others
            ):
                return side
        if meaning.side:
            return int(meaning.side in ("loser", "second"))
        number = _side_number(meaning)
        return number - 1 if number in (1, 2) else None


def find_sides(table: Table, owner: str | None) -> Sides | None:
    """The sides that the headers name, or else those that the cells alone show.

    `owner` is what to call the keeper of a log that names only opponents.
    """
    _join_names(table)
    columns = [each for each in table.free() if each.meaning.may_name and _could_name(each)]
    for candidates in ([each for each in columns if each.meaning.names], columns):
        if sides := _by_headers(candidates):
            return sides
    sides = _in_one_column(table) or _of_a_log(table, columns, owner)
    return sides or _by_cells(table) or _by_ids(table)


def restates(column: Column, *others: Column) -> bool:
    """Whether each cell names someone in another column of its row, in whole or in part."""
    rows = pl.DataFrame({str(at): each.cells for at, each in enumerate((column, *others))})
    found = [
        any(words(cell) <= words(other) or words(other) <= words(cell) for other in row if other)
        for cell, *row in rows.drop_nulls("0").head(200).iter_rows()
    ]
    return bool(found) and sum(found) >= _SAME * len(found)


def _could_name(column: Column) -> bool:
    meaning = column.meaning
    if not column.sample:  # An empty column keeps its place only under a plain header.
        return bool(meaning.side or meaning.topic or meaning.partner)
    if column.given or column.share(is_name) >= 0.4:
        return True
    # Players may go by numbers, but under `Won` or `W1` numbers are counts.
    is_plain = column.headed and meaning.names and bool(_PLAIN_WORDS & {*meaning.words})
    return is_plain and column.mostly(is_number) and not column.has_counts


def _by_headers(columns: list[Column]) -> Sides | None:
    stated = [each for each in columns if each.meaning.is_stated]
    neutral = _players([each for each in columns if not each.meaning.is_stated])
    winners, losers = (
        _players([each for each in stated if each.meaning.side == side])
        for side in ("winner", "loser")
    )
    by_verdict = _checked((winners, losers))
    if by_verdict and winners[0].given and losers[0].given:
        return Sides(by_verdict, stated=True)
    if seats := _checked(_two_sides(neutral)):
        are_players = by_verdict is None or (
            restates(winners[0], *seats[0], *seats[1])
            or (_is_player(seats[0][0]) and not _is_player(winners[0]))
        )
        if are_players:
            return Sides(seats)
    # "Winner, Opponent" and "Player, Lost to" state a winner too.
    others = [each for each in neutral if each.meaning.topic != "team"]
    seats = by_verdict or (_checked((winners or others, losers or others)) if stated else None)
    return Sides(seats, stated=True) if seats else None


def _is_player(column: Column) -> bool:
    return column.meaning.topic == "player" or "name" in column.meaning.words


def _players(columns: list[Column]) -> list[Column]:
    """Without the columns that name teams beside their players, or a player twice."""
    if sum(each.given and not each.meaning.partner for each in columns) == 2:
        return [each for each in columns if each.given or each.meaning.partner]
    for column in [each for each in columns if _is_team(each, columns)]:
        column.meaning = replace(column.meaning, topic="team")
    people = [each for each in columns if each.meaning.topic != "team" or each.given]
    one_side = all(each.meaning.is_stated for each in columns)
    if sum(not each.meaning.partner for each in people) >= (1 if one_side else 2):
        columns = people
    kept: list[Column] = []
    for column in sorted(columns, key=lambda each: (not each.given, not each.meaning.numbers)):
        if not any(restates(column, each) for each in kept):
            kept.append(column)
    return sorted(kept, key=lambda each: each.place)


def _is_team(column: Column, columns: list[Column]) -> bool:
    """`Home` is a team beside `Home player`, and with `Away` beside `Player 1` and `Player 2`."""
    side, numbers, partner = column.meaning.seat
    if not side or numbers or partner or column.given or _is_player(column):
        return False
    players = [each.meaning for each in columns if _is_player(each) and not each.meaning.partner]
    both_sides = {"first", "second"} <= {each.meaning.side for each in columns}
    unsided = sum(not each.side for each in players)
    return any(each.side == side and not each.numbers[1:] for each in players) or (
        both_sides and unsided > 1
    )


def _side_number(meaning: Meaning) -> int | None:
    """In `Player 2 Team 1` and in `A2`, the side is 1."""
    numbers = [each for each in meaning.numbers if each[0] != "set"]
    if [owner for owner, _ in numbers] != ["player", "letter"]:
        numbers.sort(key=lambda each: each[0] not in ("team", "letter"))
    return numbers[0][1] if numbers else None


def _two_sides(columns: list[Column]) -> Seats:
    worded = {each.meaning.side for each in columns} - {None}
    if len(worded) == 2:
        columns = [each for each in columns if each.meaning.side or each.meaning.partner]
    mains = [each for each in columns if not each.meaning.partner]
    numbers = {_side_number(each.meaning) for each in mains}
    if not worded and None in numbers and {1, 2} <= numbers:
        mains = [each for each in mains if each.meaning.numbers]
        numbers.remove(None)
    repeated = len(mains) == 4 and len({each.meaning.seat for each in mains}) < 4
    seats: Seats = ([], [])
    side = 0
    for column in columns:
        number = _side_number(column.meaning)
        if column.meaning.side:
            side = int(column.meaning.side == "second")
        elif column.meaning.partner:
            side = number - 1 if number in (1, 2) and not worded else side
        elif column not in mains:
            continue
        elif worded:
            side = int(worded == {"first"})
        elif numbers == {1, 2} and not (repeated and _side_number(mains[1].meaning) == 2):
            side = int(number == 2)
        else:
            side = int(mains.index(column) >= len(mains) / 2) if len(mains) in (2, 4) else 0
        seats[side].append(column)
    return seats


def _checked(seats: Seats) -> Seats | None:
    """The seats, partners last, if they are one or two a side and nobody plays themselves."""
    first, second = (sorted(side, key=lambda each: each.meaning.partner) for side in seats)
    if not all(0 < len(side) <= 2 and not side[0].meaning.partner for side in (first, second)):
        return None
    if {first[0].meaning.topic, second[0].meaning.topic} == {"player", "team"} and not any(
        (*first[0].meaning.seat, *second[0].meaning.seat)
    ):
        return None  # a player and that player's team
    same = (first[0].cells == second[0].cells).drop_nulls()
    return None if len(same) > 2 and same.sum() > len(same) / 3 else (first, second)


def _join_names(table: Table) -> None:
    """A forename's column takes in the surname's beside it."""
    for given in [each for each in table.columns if "forename" in each.meaning.words]:
        surnames = [
            each
            for each in table.free("player")
            if "surname" in each.meaning.words and each.meaning.seat == given.meaning.seat
        ]
        if surnames:
            parts = pl.concat_str(given.cells, surnames[0].cells, separator=" ", ignore_nulls=True)
            given.cells = pl.select(parts.replace("", None)).to_series()
            surnames[0].taken_for = "surname"


def _in_one_column(table: Table) -> Sides | None:
    """Cells such as "Ann v Bea" and "Ann d. Bea 6-3 6-2", as columns of their own."""
    for column in table.free(None, "result", "player", "score", "versus"):
        if column.mostly(lambda cell: re.match(PAIRING, cell)):
            first, verb, second, score = column.cells.str.extract_groups(PAIRING).struct.unnest()
            column.taken_for = "players"
            parts = {"player1": first, "player2": second, "result": verb, "score": score}
            new = [
                Column("", column.place, field_meaning(field), cells)
                for field, cells in parts.items()
                if cells.count()
            ]
            at = table.columns.index(column) + 1
            table.columns[at:at] = new
            return Sides(([new[0]], [new[1]]))
    return None


def _of_a_log(table: Table, columns: list[Column], owner: str | None) -> Sides | None:
    opponents = [each for each in columns if "opponent" in each.meaning.words]
    opponents = _players([each for each in opponents if each.meaning.names])
    partners = [each for each in columns if each.meaning.partner and not each.meaning.side]
    if owner is None or not 0 < len(opponents) < 3 or _by_cells(table, shared=True):
        return None
    keeper = Column("", -1, field_meaning("player1"), table.blank().fill_null(owner))
    table.columns.insert(0, keeper)
    return Sides(([keeper, *partners[:1]], opponents), is_log=True)


def _by_cells(table: Table, *, shared: bool = False) -> Sides | None:
    """Players meet in two columns that have names in common, but never in one row.

    Unless names must be `shared`, it is enough that no other column could hold them.
    """
    named = (each for each in table.free(None, "player", "team") if each.has_names)
    columns = [each for each in named if not each.meaning.is_stated][:_MOST_NAME_COLUMNS]
    varied = [each for each in columns if len(set(each.sample)) > 1]
    columns = varied if varied[1:] else columns
    pairs = [
        (one, other)
        for one, other in combinations(columns, 2)
        if ((len(columns) == 2 and not shared) or set(one.sample) & set(other.sample))
        and (one.cells == other.cells).sum() <= len(one.cells) // 50
    ]
    if not pairs:
        return None
    one, other = max(pairs, key=lambda pair: min(len(set(each.sample)) for each in pair))
    seats = _checked(([one], [other]))
    return Sides(seats, by_cells=True) if seats else None


def _by_ids(table: Table) -> Sides | None:
    """Players who are known by numbers alone."""
    columns = [
        each
        for each in table.free("id", "player", None)
        if each.meaning.names or (each.meaning.topic == "id" and any(each.meaning.seat))
    ]
    columns = [each for each in columns if _PLAIN_WORDS & {*each.meaning.words}]
    return _by_headers(columns) if len(columns) > 1 else None
