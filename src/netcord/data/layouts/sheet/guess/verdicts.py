"""Weighing each thing that may say who won by its fit with the scores."""

from collections import Counter
from collections.abc import Iterator
from math import log2

import polars as pl

from netcord.data.layouts.sheet.apply.outcomes import both_sides_win, outcomes
from netcord.data.layouts.sheet.guess.points import SURE, Guess
from netcord.data.layouts.sheet.guess.verdict_columns import HEADED, PLAIN_WORDS, verdict_options
from netcord.data.tables.cells import NEITHER
from netcord.data.tables.columns import Table
from netcord.data.tables.reading import TALLY_FIELDS, VERDICT_FIELDS, Fields, Reading

# How often a score points away from the stated winner in a sheet that is read rightly.
_SLIP, _SLIP_IN_PART_SCORE = 0.03, 0.2
_MOST_OPTIONS = 16
_TELLING_ROWS = 16  # More rows add no points, or a few slips would outweigh any header.


def verdict_guesses(table: Table, reading: Reading, given: Fields) -> Iterator[Guess]:
    """Each column that could say who won, and none, with the side that the scores are then from."""
    is_settled = reading.names_winner or bool(given.keys() & VERDICT_FIELDS)
    plain = outcomes(table, reading)
    if is_settled or 2 * plain["won"].count() > plain.height:
        yield _weighed(table, reading, Guess({}, (HEADED + 2) * reading.names_winner, is_sure=True))
    else:
        yield Guess({})
    if not plain["won"].count() and _is_away_first(table, reading) and "score_from" not in given:
        yield Guess({"score_from": "second"})
    options = [] if is_settled else verdict_options(table, reading)
    for option in sorted(options, key=lambda each: -each.points)[:_MOST_OPTIONS]:
        yield _weighed(table, reading, option)


def _weighed(table: Table, reading: Reading, option: Guess) -> Guess:
    rows = outcomes(table, reading | option.fields)
    fits = _fits(rows, _sides_of_score(table, reading, option))
    side, fit = max(fits.items(), key=lambda each: each[1])
    if option.is_sure and option.points >= HEADED:
        fit = max(fit, -2)  # A stated winner beats the score.
    elif option.points < 0 and both_sides_win(outcomes(table, reading)):
        # Who won the first set, or was the favourite, also tends to go with the score.
        agrees = rows.filter("whole").select(pl.col("won") == pl.col("winner_sign")).to_series()
        fit = fit - 3 if agrees.sum() >= 0.98 * max(1, agrees.count()) else -99
    fit -= 2 * HEADED * (2 * (rows["won"] == NEITHER).sum() > rows["won"].count())
    points = min(option.points + fit, max(option.points, SURE))
    fields = option.fields | ({} if side == "first" else {"score_from": side})
    return Guess(fields, points, is_sure=points >= PLAIN_WORDS)


def _is_away_first(table: Table, reading: Reading) -> bool:
    """Under Away and Home, in that order, people write a score from either side."""
    seats = table.used_by(reading.only("player1", "player2"))
    is_shared = reading["set1"] or (reading["score"] and not reading["score_second"])
    is_second = len(seats) == 2 and seats[0].place > seats[1].place
    return bool(is_shared) and is_second and "home" in seats[0].meaning.words


def _sides_of_score(table: Table, reading: Reading, option: Guess) -> dict[str, float]:
    """The sides that scores could be written from, each with its points."""
    if side := reading["score_from"]:  # `outcomes` has turned those from the second side.
        return {"winner" if side == "winner" else "first": 0}
    columns = table.used_by(reading.score)
    # Games in all, beside each side's sets, are each side's too.
    are_totals = not reading["set1"] and not any(each.has_match_scores for each in columns)
    by_winner = -4 if are_totals and option.fields.keys() & TALLY_FIELDS else -1
    sides = {"first": 0.0} | ({} if reading.names_winner else {"winner": by_winner})
    return sides | ({"second": -2} if option.is_sure else {})


def _fits(rows: pl.DataFrame, sides: dict[str, float]) -> dict[str, float]:
    """How much better the verdicts explain the scores than chance or a habit of the sheet does."""
    judged = rows.filter(pl.col("won").abs() == 1).drop_nulls("winner_sign")
    cases = Counter(judged["won", "winner_sign", "whole"].rows())
    total = cases.total()
    scale = min(1, _TELLING_ROWS / max(1, total))

    def likelihood(side: str) -> float:
        found = 0.0
        for (won, sign, whole), count in cases.items():
            slip = _SLIP if whole else _SLIP_IN_PART_SCORE
            expected = {"first": won, "second": -won, "winner": 1}[side]
            found += count * log2(1 - slip if sign == expected else slip)
        return found * scale

    # The habit is that of naming the winner first.
    unexplained = max(-total * scale, likelihood("winner") - SURE)
    return {side: points + likelihood(side) - unexplained for side, points in sides.items()}
