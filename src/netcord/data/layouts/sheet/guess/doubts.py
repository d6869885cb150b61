"""Reasons to doubt the matches that a reading gives, whatever the headers say."""

import re
from collections.abc import Iterator

import polars as pl

from netcord.data.layouts.sheet.apply.outcomes import both_sides_win, outcomes
from netcord.data.layouts.sheet.guess.points import Doubt
from netcord.data.layouts.sheet.guess.verdict_columns import heads_verdicts
from netcord.data.tables.cells import A_TEAM, NEITHER, count_sets, has_score, is_set, lone_score
from netcord.data.tables.columns import Table
from netcord.data.tables.reading import Reading

NO_RESULT = "No column gives a score or says who won."
FIRST_SIDE_WINS = "No column says who won. By the scores, the side named first nearly always did."
_TOO_MANY_FOR_CHANCE = 8
_FIGURES = re.compile(r"\d\D+\d")


def doubts_about(table: Table, reading: Reading) -> Iterator[Doubt]:
    yield from _shortfalls(outcomes(table, reading), reading)
    rows = outcomes(table, reading).drop_nulls([f"{side}_name" for side in reading.sides])
    won, signs, unused = rows["won"], rows["winner_sign"], table.unused_by(reading.fields)
    for each in () if rows["score"].count() else unused:
        is_headed = each.meaning.topic in ("score", "set") and each.mostly(_FIGURES.search)
        if is_headed or (not each.meaning.topic and each.mostly(is_set)):
            yield Doubt(f"No score was read, though {each.name!r} may hold one.")
    if not (reading.score or reading.verdicts or won.count() or signs.count()):
        yield Doubt(NO_RESULT, stops=True)
    names = [name for side in reading.sides for name in rows[f"{side}_name"]]
    if _are_team_ties(table, reading, rows, {*names}):
        yield Doubt("Its scores look like those of ties between teams, not of matches.", stops=True)
    # Standings name each player once, beside the games won and lost.
    totals = table.used_by(reading.only("games_second", "sets_second"))
    has_losses = not reading.names_winner and any("lost" in each.meaning.words for each in totals)
    if has_losses and 4 < len(names) == len({*names}):
        yield Doubt("It looks like a table of standings, not of matches.", stops=True)
    if 2 * won.count() <= rows.height and signs.count():
        headed = (each for each in unused if heads_verdicts(each) and len(each.sample) > 1)
        if unread := [each.name for each in headed if not each.mostly(count_sets)]:
            text = f"{unread[0]!r} may say who won, but what its cells mean is not clear."
            yield Doubt(text, stops=not both_sides_win(rows))
        elif signs.count() >= _TOO_MANY_FOR_CHANCE and not both_sides_win(rows):
            yield Doubt(FIRST_SIDE_WINS)


def _shortfalls(rows: pl.DataFrame, reading: Reading) -> Iterator[Doubt]:
    """What over a quarter of the results lack, though any sheet has a few slips."""
    rows = rows.filter(pl.col("score").str.contains("[1-9]") | pl.col("won").is_not_null())
    first, second = (pl.col(f"{side}_size") for side in reading.sides)
    unread = [each for each in rows["score"].drop_nulls().unique() if not has_score(each)]
    is_bye = pl.col("score").is_null() & ((first == 0) != (second == 0))
    lacks = {
        "one or two players on each side": ((first != second) | ~first.is_between(1, 2)) & ~is_bye,
        "a winner": pl.coalesce("won", "winner_sign", NEITHER) == NEITHER,
        "a score that can be read": pl.col("score").is_in(unread),
    }
    for what, count in rows.select(**lacks).sum().row(0, named=True).items():
        if count > max(3, rows.height / 4):
            yield Doubt(f"About {count / rows.height:.0%} of its results lack {what}.")


def _are_team_ties(table: Table, reading: Reading, rows: pl.DataFrame, names: set[str]) -> bool:
    """A tie's score counts its matches, as 4-3 and 5-2 do, and is seldom that of a set."""
    ties = [each for each in map(lone_score, rows["score"]) if each and sum(each) <= 9]
    are_sets = 2 * sum(high == 6 for high, _ in ties) >= len(ties)
    are_pairs = rows[f"{reading.sides[0]}_partner_name"].count()
    if len(ties) < max(3, 0.8 * rows["score"].count()) or are_sets or are_pairs:
        return False
    by_names = sum(A_TEAM.search(each) is not None for each in names) > 0.2 * len(names)
    by_header = any(e.meaning.topic == "team" for e in table.used_by(reading.only(*reading.sides)))
    # Short sets end at 4 too, but never at 5-2 or 7-0.
    no_sets = sum(high > 4 and high != 6 and high - low > 2 for high, low in ties)
    are_full_names = sum(" " in each for each in names) > 0.8 * len(names)
    by_scores = no_sets >= 0.15 * len(ties) and not are_full_names
    are_long = sum(high > 3 for high, _ in ties) >= 0.8 * len(ties)
    return by_names or (are_long and (by_header or by_scores))
