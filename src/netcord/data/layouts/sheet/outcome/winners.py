"""From two sides, a score and whatever else a row says, to a winner and a loser."""

import re

import polars as pl

from netcord.data.layouts.sheet.cells import DRAW, count_sets, verdict_of_word
from netcord.data.layouts.sheet.columns import Table, by_distinct
from netcord.data.layouts.sheet.outcome.counts import counted_verdicts, given_counts
from netcord.data.layouts.sheet.outcome.notes import (
    DRAWN,
    NOT_PLAYED,
    Labels,
    note_columns,
    read_note,
    side_named,
)
from netcord.data.layouts.sheet.outcome.unread import refuse_unread_verdicts, verdicts_of_sets
from netcord.data.layouts.sheet.outcome.verdicts import (
    NEITHER,
    Evidence,
    headed_verdicts,
    unheaded_verdicts,
)
from netcord.data.layouts.sheet.players.pairs import marked_winners
from netcord.data.layouts.sheet.players.sides import Sides
from netcord.data.ledger import Ledger
from netcord.data.scores import is_score, lead

_WORD = r"[WwLl]|(?i:won|win|lost|loss|lose)"
_WON_OR_LOST = re.compile(rf"^\(?({_WORD})\)?(?![\w/]|\.[oO])[\s,:.-]*|[\s,]+\(?({_WORD})\)?$")
_SAID = pl.Struct({"score": pl.String, "ending": pl.String, "won": pl.Int8})
_NOTE = pl.Struct({"ending": pl.String, "won": pl.Int8})
_MANY_REVERSED = 0.2


def weigh(
    table: Table, sides: Sides, score: pl.Series, labels: tuple[list[pl.Series], list[pl.Series]]
) -> pl.DataFrame:
    """Each row's bare `score`, its `lead`, the `ending` that words give, and who is said to have
    `won`. `disputed` is set where two columns differ on that."""
    cells = Evidence(sides, labels, pl.Series()).each_row(_read_score_cell, score, _SAID)
    score, ending, in_score = cells.struct.unnest()
    evidence = Evidence(sides, labels, by_distinct(lead, pl.Int8(), score))
    verdicts = _verdicts(table, evidence, score, in_score)
    notes = [
        evidence.each_row(lambda *row: read_note(*row)._asdict(), each, _NOTE).struct.unnest()
        for each in note_columns(table)
    ]
    whole = evidence.leads.is_not_null() & _is_full_length(score)
    # "Ann won" or "Ann withdrew" cannot outweigh a score played out, but "Ann retired" explains it.
    for ended, won in () if sides.stated else notes:
        explains = (_is_awarded(pl.lit(score)) & ended.is_not_null()) | ended.is_in(["RET", "DEF"])
        explains |= won.filter(ended.is_null()).count() > len(won) / 2  # where winners are kept
        verdicts.append(pl.select(pl.when(explains | ~whole).then(won)).to_series())
    is_open = all(each.count() <= len(each) / 2 for each in verdicts)
    if is_open and not evidence.scores_take_sides and "result" not in table.settled:
        refuse_unread_verdicts(table, evidence)
    decided = [pl.lit(each.replace(NEITHER, None)) for each in verdicts]
    nobody = pl.lit(None, pl.Int8)
    return pl.DataFrame({"score": score, "lead": evidence.leads, "whole": whole}).with_columns(
        ending=pl.coalesce(pl.lit(ending), *(pl.lit(each["ending"]) for each in notes)),
        won=pl.coalesce(nobody, *decided, *map(pl.lit, verdicts)),
        disputed=pl.max_horizontal(nobody, *decided) != pl.min_horizontal(nobody, *decided),
    )


def settle(rows: pl.DataFrame, ledger: Ledger, *, stated: bool) -> pl.DataFrame:
    """The rows that hold a result, with `swap` if the second side goes first, and the `score`,
    `flipped` and `undecided` of `ROW_SCHEMA`."""
    won, lead, score, ending = map(pl.col, ("won", "lead", "score", "ending"))
    has_games = score.str.contains("[1-9]").fill_null(False)
    rows = ledger.leave_out(rows, (ending == NOT_PLAYED) & ~has_games, NOT_PLAYED, score)
    rows = ledger.leave_out(rows, won == NEITHER, "winner is neither player")
    rows = ledger.leave_out(rows, won.is_null() & score.is_null() & ending.is_null(), "no result")
    ledger.repair(rows, pl.col("disputed"), "columns differ on who won: the plainest is taken")
    from_winner = _is_from_winner(rows) or stated
    unplaced = won.is_null() & from_winner
    rows = ledger.leave_out(rows, unplaced, "score does not say who won", score)
    expected = pl.lit(1) if from_winner else won
    reversed_ = (pl.col("whole") & (lead == -expected) & ending.is_null()).fill_null(False)
    # Under Winner and Loser, a lone score that points the other way may be the names' mistake.
    count = rows.select(reversed_.sum()).item()
    if stated and (count < 2 or count < _MANY_REVERSED * rows.height):
        reversed_ = pl.lit(False)
    ledger.repair(rows, reversed_, "score written from the other side", score)
    return rows.with_columns(
        swap=(won == -1).fill_null(False),
        flipped=((expected == -1).fill_null(False) != reversed_),
        undecided=won.is_null() | (won == DRAW),
        score=_with_ending(),
    )


def _verdicts(
    table: Table, evidence: Evidence, score: pl.Series, in_score: pl.Series
) -> list[pl.Series]:
    """What each column says of who won, the most direct first."""
    if evidence.sides.stated:
        return [pl.repeat(1, len(in_score), dtype=pl.Int8, eager=True)]
    marked = marked_winners(*(side[0] for side in evidence.sides.seats))
    found = [*given_counts(table, evidence), *headed_verdicts(table, evidence), in_score, marked]
    if "result" in table.settled or any(each.count() > len(each) / 2 for each in found):
        return found
    if (hidden := unheaded_verdicts(table, evidence)) is None:
        hidden = counted_verdicts(table, evidence, score)
    if hidden is None and not evidence.scores_take_sides:
        hidden = verdicts_of_sets(table, evidence, score)
    return found if hidden is None else [*found, hidden]


def _read_score_cell(cell: str, first: Labels, second: Labels) -> dict[str, object]:
    """The score in a cell, apart from words such as W, "Ann won" or "Bea retired"."""
    won = None
    if found := _WON_OR_LOST.search(cell):
        won, cell = verdict_of_word(found[1] or found[2]), _WON_OR_LOST.sub("", cell)
    words = " ".join(re.findall(r"[^\W\d][\w/.'’-]*", cell))
    if not words:
        return {"score": cell or None, "ending": None, "won": won}
    note = read_note(words, first, second)
    named = note.won or (
        None if note.ending or is_score(cell) else side_named(words, first, second)
    )
    if named or note.ending == NOT_PLAYED:
        cell = " ".join(re.findall(r"[(\[]?\d[^\s,;]*", cell))
    return {"score": cell or None, "ending": note.ending, "won": won or named}


def _is_full_length(score: pl.Series) -> pl.Series:
    """A lone set is a whole match only where most are. Games in all are never a sure verdict."""
    sets = by_distinct(lambda cell: count_sets(cell or ""), pl.Int32(), score)
    totals = score.str.contains(r"^(1[2-9]|[23]\d)\D|\D(1[2-9]|[23]\d)$").sum()
    lone = (sets == 1).sum()
    return sets >= (2 if (sets > 1).sum() > lone or totals > lone / 2 else 1)


def _is_from_winner(rows: pl.DataFrame) -> bool:
    """Only the matches that the second side won can tell, and whole scores tell best."""
    second_won = rows.filter(won=-1)
    if (whole := second_won.filter("whole")).height:
        return int(whole["lead"].sum()) > 0
    return int(second_won.filter(pl.col("ending").is_null())["lead"].sum()) > 1


def _is_awarded(score: pl.Expr) -> pl.Expr:
    return score.str.replace_all(r"\D", "").str.contains(r"^((60)+|(06)+|0*)$")


def _with_ending() -> pl.Expr:
    score = pl.col("score")
    ending = pl.coalesce("ending", pl.when(pl.col("won") == DRAW).then(pl.lit(DRAWN)))
    # A whole score outweighs any note, unless it is the 6-0 6-0 that a walkover is awarded as.
    applies = (ending != NOT_PLAYED) & (~pl.col("whole") | (_is_awarded(score) & (ending == "W/O")))
    has_words = score.str.contains(r"(?i)[a-z]").fill_null(False)
    added = pl.when(applies & ~has_words).then(ending)
    return pl.concat_str(score, added, separator=" ", ignore_nulls=True).replace("", None)
