"""The two sides of a table, and how headers divide its columns of names between them."""

from dataclasses import dataclass, replace

import polars as pl

from netcord.data.layouts.sheet.cells import words
from netcord.data.layouts.sheet.columns import Column
from netcord.data.layouts.sheet.headers import Meaning

Seats = tuple[list[Column], list[Column]]
_SAME = 0.8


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
        worded = [side[0].meaning.side for side in self.seats]
        if meaning.side in worded and meaning.side:
            return worded.index(meaning.side)
        if meaning.side:
            return int(meaning.side in ("loser", "second"))
        number = _side_number(meaning)
        return number - 1 if number in (1, 2) else None


def restates(column: Column, *others: Column) -> bool:
    """Whether each cell names someone in another column of its row, in whole or in part."""
    rows = pl.DataFrame({str(at): each.cells for at, each in enumerate((column, *others))})
    rows = rows.filter(pl.any_horizontal(pl.exclude("0").is_not_null()))
    found = [
        any(words(cell) <= words(other) or words(other) <= words(cell) for other in row if other)
        for cell, *row in rows.drop_nulls("0").head(200).iter_rows()
    ]
    return bool(found) and sum(found) >= _SAME * len(found)


def by_headers(columns: list[Column]) -> Sides | None:
    stated = [each for each in columns if each.meaning.is_stated]
    neutral = players_among([each for each in columns if not each.meaning.is_stated])
    winners, losers = (
        players_among([each for each in stated if each.meaning.side == side])
        for side in ("winner", "loser")
    )
    by_verdict = checked((winners, losers))
    if by_verdict and winners[0].given and losers[0].given:
        return Sides(by_verdict, stated=True)
    if seats := checked(_two_sides(neutral)):
        are_players = by_verdict is None or (
            restates(winners[0], *seats[0], *seats[1])
            or (_is_player(seats[0][0]) and not _is_player(winners[0]))
        )
        if are_players:
            return Sides(seats)
    # "Winner, Opponent" and "Player, Lost to" state a winner too.
    others = [each for each in neutral if each.meaning.topic != "team"]
    if not by_verdict and (seats := checked((winners or others, losers or others))) and stated:
        by_verdict = None if (seats[0][0].cells == seats[1][0].cells).any() else seats
    return Sides(by_verdict, stated=True) if by_verdict else None


def _is_player(column: Column) -> bool:
    return column.meaning.topic == "player" or "name" in column.meaning.words


def players_among(columns: list[Column]) -> list[Column]:
    """Without the columns that name teams beside their players, or a player twice."""
    if sum(each.given and not each.meaning.partner for each in columns) == 2:
        return [each for each in columns if each.given or each.meaning.partner]
    for column in [each for each in columns if _is_team(each, columns)]:
        column.meaning = replace(column.meaning, topic="team")
    people = [each for each in columns if each.meaning.topic != "team" or each.given]
    one_side = all(each.meaning.is_stated for each in columns)
    if sum(not each.meaning.partner for each in people) >= (1 if one_side else 2):
        columns = people

    def doubt(column: Column) -> tuple[bool, bool, int, bool]:
        blanks = column.cells.null_count()
        return not column.given, not column.meaning.numbers, blanks, not _is_player(column)

    kept: list[Column] = []
    for column in sorted(columns, key=doubt):
        if not any(restates(column, each) for each in kept):
            kept.append(column)
    return sorted(kept, key=lambda each: each.place)


def _is_team(column: Column, columns: list[Column]) -> bool:
    """`Home` is a team beside `Home player`, and with `Away` beside `Player 1` and `Player 2`."""
    side, numbers, partner = column.meaning.seat
    if not side or numbers or partner or column.given or _is_player(column):
        return False
    named = [each for each in columns if _is_player(each) and not each.meaning.partner]
    if any(restates(column, each) for each in named):
        return False
    players = [each.meaning for each in named]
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
    """Columns by their words, as Home; else by their numbers; else in halves, by their order.

    A partner with neither word nor number belongs to the player before.
    """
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


def checked(seats: Seats) -> Seats | None:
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
