"""Tables with several rows a match: one for each side or set, or a second for the partners."""

from dataclasses import replace

import polars as pl

from netcord.data.layouts.sheet.cells import is_counts, is_set
from netcord.data.layouts.sheet.columns import Column, Table
from netcord.data.layouts.sheet.fields import PLACES, SEAT_FACTS, SIDE_FACTS
from netcord.data.layouts.sheet.players.sides import Sides
from netcord.data.ledger import Ledger

_NEARLY_ALL = 0.9
_OF_A_SIDE = ("set", "sets", "score", "result", *SEAT_FACTS, *SIDE_FACTS)
_OF_A_MATCH = ("date", "event", "round", "occasion")


def as_one_row_a_match(table: Table) -> Table:
    """The table with each two rows made one, if they prove to be matches; else as it is."""
    players = [each for each in table.columns if _names_players(each)]
    games = [each for each in table.free("set", "score") if each.mostly(is_counts)]
    has_sides = any(each.meaning.side for each in games)  # as in a table of games won and lost
    if len(players) != 1 or not games or has_sides or table.rows.height % 2:
        return table
    first, second = _halves(games[0].cells)
    sets = (first + "-" + second).drop_nulls()
    shared = (_halves(each.cells) for each in table.free(*_OF_A_MATCH))
    if sum(map(is_set, sets)) <= 0.8 * len(sets) or any((a != b).any() for a, b in shared):
        return table
    columns = []
    for column in table.columns:
        halves = _halves(column.cells)
        if column in players or _is_of_a_side(column):
            columns += [
                Column(column.name, column.place, replace(column.meaning, side=side), cells)
                for side, cells in zip(PLACES, halves, strict=True)
            ]
        else:
            cells = halves[0].fill_null(halves[1])
            columns.append(Column(column.name, column.place, column.meaning, cells))
    return replace(table, columns=columns, rows=table.rows.gather_every(2))


def with_partners_below(table: Table, sides: Sides) -> Sides:
    """The sides with their partners, if every other row holds nothing but two more names."""
    seats = [column for side in sides.seats for column in side]
    others = [_halves(each.cells) for each in table.columns if each not in seats]
    if len(seats) > 2 or table.rows.height % 2 or any(below.count() for _, below in others):
        return sides
    players = list(zip(*(half for each in seats for half in _halves(each.cells)), strict=True))
    # With only names and scores, a few rows could as well be fixtures yet to be played.
    is_proved = len(players) > 3 or sum(not above.has_nulls() for above, _ in others) > 1
    if not others or not is_proved or any(len({*each} - {None}) < 4 for each in players):
        return sides
    partners = [Column("", e.place, e.meaning, _halves(e.cells)[1]) for e in seats]
    table.rows = table.rows.gather_every(2)
    for column in table.columns:
        column.cells = _halves(column.cells)[0]
    return replace(sides, seats=([seats[0], partners[0]], [seats[1], partners[1]]))


def join_rows_of_sets(table: Table, sides: Sides) -> None:
    """Make one row of a match's, where a column counts its sets and the players stay the same."""
    counter = next((each for each in table.free("sets") if _counts_sets(each)), None)
    if counter is None:
        return
    starts = counter.cells == "1"
    names = (each.cells for side in sides.seats for each in side)
    if any((each != each.shift()).filter(~starts).any() for each in names):
        return
    counter.taken_for = "set"
    match = starts.cum_sum().alias("match")
    for column in table.columns:
        cells = pl.col("cells").drop_nulls()
        # The last set's winner is the match's.
        joined = cells.str.join(" ") if column.meaning.topic == "score" else cells.last()
        rows = pl.DataFrame([match, column.cells.alias("cells")])
        by_match = rows.group_by("match", maintain_order=True).agg(joined)
        column.cells = by_match["cells"].replace("", None)
    table.rows = table.rows.filter(starts)


def _counts_sets(column: Column) -> bool:
    if column.meaning.words[0] != "set" or any(column.meaning.seat):
        return False
    numbers = column.cells.cast(pl.Int8, strict=False)
    goes_on = (numbers == 1) | (numbers == numbers.shift(fill_value=0) + 1)
    return not numbers.has_nulls() and goes_on.all() and 2 in numbers


def once_from_both_sides(rows: pl.DataFrame, sides: Sides, ledger: Ledger) -> pl.DataFrame:
    """Where nearly every match is listed under each of its players, keep the winner's row."""
    if sides.stated:
        return rows
    first, second = (pl.col(f"{field}_name") for field in sides.fields)
    lost = pl.coalesce("won", "lead") == -1
    match = pl.struct(
        *("date", "event", "round"),
        winner=pl.when(lost).then(second).otherwise(first),
        loser=pl.when(lost).then(first).otherwise(second),
        figures=pl.col("score").str.extract_all(r"\d").list.sort().list.join(""),
    ).hash()
    rows = rows.with_columns(lost=lost, match=match)
    mirrored = pl.col("lost").sum().over("match") * 2 == pl.len().over("match")
    # With neither dates nor scores, home and away legs look the same.
    is_told = (
        rows["date"].count()
        or rows["score"].count()
        or "opponent" in sides.seats[1][0].meaning.words
    )
    if not is_told or rows.select(mirrored.sum()).item() < max(4, _NEARLY_ALL * rows.height):
        return rows
    return ledger.leave_out(rows, mirrored & pl.col("lost"), "repeated match", first)


def _names_players(column: Column) -> bool:
    return column.meaning.names and column.meaning.topic != "team" and column.has_names


def _is_of_a_side(column: Column) -> bool:
    return column.meaning.topic in _OF_A_SIDE and "match" not in column.meaning.words


def _halves(cells: pl.Series) -> tuple[pl.Series, pl.Series]:
    return cells.gather_every(2), cells.gather_every(2, 1)
