"""What a reading makes of each row: who played, the score, and who is said to have won."""

from functools import partial

import polars as pl

from netcord.data.layouts.sheet.apply.notes import DRAWN, flag_as_note, read_note, read_score_cell
from netcord.data.layouts.sheet.apply.players import marked_winners, split_pairings
from netcord.data.layouts.sheet.apply.scores import awaits_tiebreak, score_cells, with_set_winners
from netcord.data.layouts.sheet.apply.verdicts import sides_of, spelt_out, verdicts_in, verdicts_of
from netcord.data.scores import lead, read_score, turned
from netcord.data.tables.cells import DRAW, NEITHER, count_sets, is_tick
from netcord.data.tables.columns import Table, by_distinct
from netcord.data.tables.reading import SET_NUMBERS, Reading

_OFTEN_LEVEL = 0.03


def outcomes(table: Table, reading: Reading) -> pl.DataFrame:
    """A row for each of the table's, with these columns beside each side's players:

    `score`, without words on who won. `winner_sign`: 1 or -1 for the side that the score shows
    winning. `whole`: whether it was played out. `ending`: what words say, such as RET. `won`: the
    verdict of the other cells. `disputed`: whether two of them differ. `by_tiebreak`: whether the
    verdict is that of a match tiebreak which the score lacks.
    """
    return table.cached(frozenset(reading.fields.items()), lambda: _outcomes(table, reading))


def _outcomes(table: Table, reading: Reading) -> pl.DataFrame:
    sides = sides_of(table, reading)
    ending, in_score, score = sides.notes(read_score_cell, score_cells(table, reading))
    score = _from_first_side(score, table, reading)
    signs = by_distinct(lead, pl.Int8(), score)
    whole = signs.is_not_null() & _is_full_length(score)
    by_notes = []
    for cells in _notes(table, reading):
        ended, won, _ = sides.notes(read_note, cells)
        # The RET of a score does not say who retired, so the match may still be called unfinished.
        ending = ending.fill_null(ended).set(ended.eq_missing("ABD"), "ABD")
        # "Ann withdrew" cannot outweigh a score played out, but "Ann retired" explains one.
        explains = is_awarded(pl.lit(score)) & ended.is_not_null() | ended.is_in(["RET", "DEF"])
        by_notes.append(pl.when(explains | ~whole).then(won))
    ending = ending.set(ending.is_null() & _draws(table, reading, score, ending), DRAWN)
    by_tiebreak = _side_named(table, reading, "tiebreak_winner").set(whole, None)
    if reading.names_winner:  # A drawn or unfinished match must stand under those headers too.
        stopped = pl.when(~whole & score.is_not_null()).then(ending)
        verdicts = [stopped.replace_strict({DRAWN: DRAW, "ABD": None}, default=1).cast(pl.Int8)]
    else:
        found = verdicts_of(table, reading, sides)
        if reading["players"]:
            found.append(spelt_out(split_pairings(table.cells(reading["players"]))[1], sides))
        marked = marked_winners(sides.cells[0][0], sides.cells[1][0])
        found += [_by_totals(score, table, reading), in_score, marked, by_tiebreak]
        verdicts = [*map(pl.lit, found), *by_notes]
    decided = [each.replace(NEITHER, None) for each in verdicts]
    return pl.DataFrame(sides.players).with_columns(
        score=score,
        winner_sign=signs,
        whole=whole,
        ending=ending,
        won=pl.coalesce(*decided, *verdicts),
        disputed=pl.max_horizontal(decided) != pl.min_horizontal(decided),
        by_tiebreak=by_tiebreak.is_not_null() & by_distinct(awaits_tiebreak, pl.Boolean(), score),
    )


def is_level(score: pl.Series) -> pl.Series:
    """Whether each score is a lone one such as 5-5."""
    first, second = score.str.extract_groups(r"^([1-9]\d?)\W+(\d+)$").struct.unnest()
    return (first == second).fill_null(False)


def _draws(table: Table, reading: Reading, score: pl.Series, ending: pl.Series) -> pl.Series:
    """The rows that a flag marks. Without one, timed matches are drawn when they end level."""
    if "drawn" in reading.fields or not reading.names_winner:
        return by_distinct(is_tick, pl.Boolean(), table.cells(reading["drawn"]))
    level = is_level(score) & ending.is_null() & _is_full_length(score)
    # A score that is always 8-8 went to a tiebreak, and 1-1 or 2-2 may count sets.
    varies = score.filter(level & ~score.str.contains(r"^[12]\D")).n_unique() > 1
    return level & (varies and level.sum() >= max(3, _OFTEN_LEVEL * score.count()))


def both_sides_win(rows: pl.DataFrame) -> bool:
    """Whether scores show the second side winning more often than by a slip of the pen."""
    signs = rows["winner_sign"]
    return int((signs == -1).sum()) > 0.1 * signs.count()


def is_awarded(score: pl.Expr) -> pl.Expr:
    """Whether a score is the 6-0 6-0 that leagues award for a walkover."""
    return score.str.replace_all(r"\D", "").str.contains(r"^((60)+|(06)+|0*)$")


def _from_first_side(score: pl.Series, table: Table, reading: Reading) -> pl.Series:
    if reading["score_from"] == "second":
        score = by_distinct(lambda cell: cell and turned(cell), pl.String(), score)
    winners = [_side_named(table, reading, f"set{number}_winner") for number in SET_NUMBERS]
    is_told = any(each.count() for each in winners)
    return by_distinct(with_set_winners, pl.String(), score, *winners) if is_told else score


def _by_totals(score: pl.Series, table: Table, reading: Reading) -> pl.Series:
    """Each side's games in all show which of them has the winner's share of a set-by-set score."""

    def verdict(cell: str | None, first: str | None, second: str | None) -> int | None:
        read = read_score(cell)
        games = [str(read.winner_games), str(read.loser_games)]
        return ((games == [first, second]) - (games == [second, first])) * (read.lead or 0) or None

    if not (reading["games_first"] and reading.only("score", "set1")):
        return table.blank().cast(pl.Int8)
    totals = (table.cells(reading[field]) for field in ("games_first", "games_second"))
    return by_distinct(verdict, pl.Int8(), score, *totals)


def _side_named(table: Table, reading: Reading, field: str) -> pl.Series:
    cells = table.cells(reading[field])
    named = verdicts_in(cells, sides_of(table, reading)) if cells.count() else cells.cast(pl.Int8)
    return named.replace([NEITHER, DRAW], None)


def _notes(table: Table, reading: Reading) -> list[pl.Series]:
    flags = (
        by_distinct(partial(flag_as_note, each.name), pl.String(), each.cells)
        for each in table.find(reading["retired"])
    )
    return [*flags, *(each.cells for each in table.used_by(reading.only("note", "result")))]


def _is_full_length(score: pl.Series) -> pl.Series:
    """A lone set is a whole match only where most are. Games in all never show a sure winner."""
    sets = by_distinct(lambda cell: count_sets(cell or ""), pl.Int32(), score)
    totals = score.str.contains(r"^(1[2-9]|[23]\d)\D|\D(1[2-9]|[23]\d)$").sum()
    lone = (sets == 1).sum()
    return sets >= (2 if (sets > 1).sum() > lone or totals > lone / 4 else 1)
