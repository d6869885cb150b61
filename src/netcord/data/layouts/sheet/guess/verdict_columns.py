"""The columns that could say who won, each with the points that it has before it is tried."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from netcord.data.layouts.sheet.apply.outcomes import both_sides_win, outcomes
from netcord.data.layouts.sheet.apply.scores import awaits_tiebreak
from netcord.data.layouts.sheet.apply.verdicts import (
    LETTER_PAIRS,
    Sides,
    codes_in,
    share_read,
    sides_of,
    spelt_out,
)
from netcord.data.layouts.sheet.guess.facts import by_side, comes_in_runs, seat_headers
from netcord.data.layouts.sheet.guess.points import Guess
from netcord.data.scores import read_score
from netcord.data.tables.cells import A_TALLY, is_number, letters_of, verdict_of_word
from netcord.data.tables.columns import Column, Table, headers_of
from netcord.data.tables.headers import meaning_of
from netcord.data.tables.reading import Fields, Reading

HEADED, PLAIN_WORDS, UNKNOWN = 10, 4, -4
"""Points for a column that is headed as a verdict, that says W or L, and that only could be one."""
_MOST = 0.8
_WINS = re.compile("(?i: wins?)$| won$")
_MOST_COLUMNS = 100
# Headers that say little of what is under them.
_VAGUE = {None: UNKNOWN, "result": UNKNOWN, "note": -5, "kind": -5, "player": -6, "team": -6}


def verdict_options(table: Table, reading: Reading) -> Iterator[Guess]:
    """One is sure if its cells have just one meaning, as names and words do and 0 and 1 do not."""
    reusable = ("note", "kind", "occasion", "winner_id", "winner_team")
    used = {field: name for field, name in reading.fields.items() if field not in reusable}
    free = sorted(table.unused_by(used), key=lambda each: not heads_verdicts(each))
    free = [each for each in free[:_MOST_COLUMNS] if each.sample]
    options = [each for column in free for each in _of_one_column(table, reading, column)]
    results = sorted((e for e in options if "result" in e.fields), key=lambda each: -each.points)
    headed = [table.find(e.fields["result"])[0] for e in results if e.points >= HEADED]
    if headed[1:] and headed[0].all_cells.has_nulls():  # The next may fill its blanks.
        yield results[0]._replace(fields={"result": headers_of(headed)})
    yield from options
    yield from _of_bets(sides_of(table, reading), free, results)
    yield from _of_two_columns(table, reading, free)
    plain = outcomes(table, reading)
    if 2 * plain["score"].str.contains(r"^\p{L}").sum() > plain.height > 2 * plain["won"].count():
        for column in table.find(reading["score"])[:1]:  # an unknown word before each score
            yield from _either_way(column, HEADED)


def heads_verdicts(column: Column) -> bool:
    meaning = column.meaning
    if "".join(meaning.words) in LETTER_PAIRS:
        return {cell.lower() for cell in column.sample} == {*meaning.words}
    names_side = meaning.is_stated and meaning.topic in (None, "player", "team", "id")
    is_result = meaning.topic == "result" and not meaning.is_of_a_team
    return (names_side or is_result) and not (meaning.unknown or meaning.partner)


def _of_one_column(table: Table, reading: Reading, column: Column) -> Iterator[Guess]:
    meaning, name, is_headed = column.meaning, column.name, heads_verdicts(column)
    if _is_points(column):
        yield from (Guess({f"player{side}_won": name}, UNKNOWN) for side in (1, 2))
    if not (is_headed or column.has_names or len(column.sample) <= 12):
        return
    spelt, plain = spelt_out(column.cells, sides_of(table, reading)), outcomes(table, reading)
    # Of just two words, both must be known.
    enough = 1 if len(column.sample) == 2 < len(spelt) - 2 else 0.5 if is_headed else _MOST
    is_spelt = share_read(spelt) >= enough
    has_both = is_spelt and {1, -1} <= {*spelt}
    has_codes = column.has_only_ticks or share_read(codes_in(column.cells)) >= _MOST
    if is_headed and is_spelt and not _says_won(column):
        field = "loser_named" if meaning.side == "loser" else "result"
        yield Guess({field: name}, HEADED + 1 + (field == "result"), is_sure=True)
    elif is_headed and (is_spelt or has_codes):
        yield from _of_flags(table, reading, column)
    elif has_both and _says_won(column) and not meaning.is_of_a_team:
        yield Guess({"result": name}, PLAIN_WORDS, is_sure=True)
    elif is_spelt and meaning.topic in _VAGUE and column.has_names:
        settled = plain["whole"] | plain["won"].is_not_null()
        if 5 * settled.filter(spelt.is_not_null()).sum() < spelt.count() < settled.sum():
            # It names a player only where the score stops short.
            yield from (Guess({field: name}, 0.5) for field in ("tiebreak_winner", "retired"))
        elif has_both:
            yield Guess({"result": name}, UNKNOWN + 1, is_sure=True)
            yield Guess({"loser_named": name}, UNKNOWN, is_sure=True)
    elif column.mostly(A_TALLY.fullmatch) and meaning.topic in (None, "sets", "score", "result"):
        if _needs_sets_won(table, reading) and not meaning.is_of_a_team:
            yield Guess({"sets": name}, PLAIN_WORDS)
    elif is_headed:
        yield from _either_way(column, HEADED if share_read(spelt) else PLAIN_WORDS + 1)
    elif meaning.topic in _VAGUE and not _has_another_use(table, reading, column):
        is_free_text = not {"note", "comment", "remark"}.isdisjoint(meaning.words)
        yield from _either_way(column, _VAGUE[meaning.topic] - 1.8 * is_free_text)


def _says_won(column: Column) -> bool:
    """Whether the cells are words such as W, Lost or "Home win", and not names."""
    return {cell.lower() for cell in column.sample} in map(set, LETTER_PAIRS) or column.mostly(
        lambda cell: verdict_of_word(letters_of(cell)) is not None or _WINS.search(cell)
    )


def _of_flags(table: Table, reading: Reading, column: Column) -> Iterator[Guess]:
    """Words, codes and ticks speak of the side that their header names, and else of the first."""
    meaning, has_words = column.meaning, _says_won(column)
    owner = replace(meaning, side=None) if meaning.is_stated else meaning
    side = owner.side_among(seat_headers(table, reading.fields))
    says_lost = side is not None and not {"lost", "loss"}.isdisjoint(meaning.words)
    marks_losses = not has_words and (meaning.side == "loser" or says_lost)
    usual, other = (1, 2) if (side == 1) == marks_losses else (2, 1)
    has_zeros = not has_words and any(cell[0] == "0" for cell in column.sample)
    # Under `Winner`, 0 and 1 may say no and yes, or count the players from 0.
    is_open = has_zeros and "winner" in meaning.words and side is None and len(column.sample) < 3
    is_result = usual == 1 and side is None and not column.has_only_ticks
    field = "result" if is_result else f"player{usual}_won"
    yield Guess({field: column.name}, HEADED - is_open, is_sure=not has_zeros)
    if has_zeros:
        yield Guess({f"player{other}_won": column.name}, HEADED - 1 if is_open else -1)


def _either_way(column: Column, points: float) -> Iterator[Guess]:
    """A column that splits the rows in two, with each part as the first side's wins."""
    counts = Counter(letters_of(cell) for cell in column.sample.elements())
    two = dict(counts.most_common(2))
    is_split = len(two) == 2 and sum(two.values()) >= _MOST * counts.total()
    are_few = len(two) == 2 and column.mostly(is_number) and (is_split or {*counts} <= {*"0123"})
    if are_few or (column.has_only_ticks and column.cells.has_nulls()):
        yield from (Guess({f"player{side}_won": column.name}, points) for side in (1, 2))
    elif is_split and 2 * column.cells.count() > len(column.cells) and all(two):
        yield from (Guess({"player1_won": f"{column.name}:{word}"}, points) for word in two)


def _has_another_use(table: Table, reading: Reading, column: Column) -> bool:
    """Whether a column names circumstances, or goes with the day, event, player or score."""
    cells, plain = column.cells.to_list(), outcomes(table, reading)
    topics = {meaning_of(cell).topic for cell, _ in column.sample.most_common(2) if len(cell) > 2}
    is_lopsided = max(Counter(cells).values(), default=0) > 0.92 * len(cells)
    is_sorted = len(cells) > 11 and comes_in_runs(column, 6)
    if topics - {None, "result", "player", "team"} or is_lopsided or is_sorted:
        return True
    players = [name for side in reading.sides for name in plain[f"{side}_name"]]
    scores = map(read_score, plain["score"])
    sets = [(frozenset(each[3:5]), frozenset(each[5:7])) for each in scores]  # and tiebreaks
    facts = [table.cells(e).to_list() for e in reading.only("date", "event", "round").values()]
    for groups in (players, sets, *facts):
        counts = Counter(zip(groups, cells * 2, strict=False))
        usual = {group: count for (group, _), count in counts.most_common()[::-1]}
        repeats = counts.total() - len(usual)
        if repeats >= 12 and sum(usual.values()) - len(usual) >= 0.95 * repeats:
            return True
    return False


def _is_points(column: Column) -> bool:
    """A league's points for the match, or a gain or loss of rating."""
    meaning = column.meaning
    has_losses = any(cell[0] in "-−" for cell in column.sample)
    is_change = meaning.topic in ("rating", "points", None) and has_losses
    is_small = meaning.topic == "points" and not meaning.unknown and column.has_counts
    varies = len(column.sample) > 1 and column.mostly(is_number)
    return (is_change or is_small) and varies and not meaning.is_stated


def _needs_sets_won(table: Table, reading: Reading) -> bool:
    """Sets won say who won, unless the games of each set already do."""
    plain = outcomes(table, reading)
    level = sum(map(awaits_tiebreak, plain["score"]))
    return not both_sides_win(plain.filter("whole")) or level > 0.1 * plain.height


def _of_two_columns(table: Table, reading: Reading, free: list[Column]) -> Iterator[Guess]:
    """Each side's ticks, points, sets or games."""

    def pair(first: str, second: str, columns: list[Column]) -> Fields:
        found = by_side(columns, seat_headers(table, reading.fields))
        return {first: found[0].name, second: found[1].name} if found else {}

    ticks = [each for each in free if heads_verdicts(each) and each.has_only_ticks]
    counts = [each for each in free if each.has_counts and not each.meaning.unknown]
    sets, games = ([e for e in counts if e.meaning.topic == topic] for topic in ("sets", "score"))
    if fields := pair("player1_won", "player2_won", ticks):
        yield Guess(fields, HEADED + 1)
    if fields := pair("player1_won", "player2_won", list(filter(_is_points, free))):
        # Points for a match take only a few values, unlike a player's total so far.
        are_few = all(len(e.sample) <= min(5, e.sample.total() / 3) for e in table.used_by(fields))
        yield Guess(fields, PLAIN_WORDS if are_few else UNKNOWN + 2)
    if (fields := pair("sets_first", "sets_second", sets)) and _needs_sets_won(table, reading):
        yield Guess(fields, PLAIN_WORDS)
    fields = pair("games_first", "games_second", games)
    if fields and not reading["games_first"] and not both_sides_win(outcomes(table, reading)):
        yield Guess(fields, PLAIN_WORDS - 1)


def _of_bets(sides: Sides, free: list[Column], results: list[Guess]) -> Iterator[Guess]:
    """Won and Lost may speak of whichever player another column names."""
    words = {each.name for each in free if _says_won(each)}
    worded = [each for each in results if each.fields["result"] in words]
    named = [each for each in free if each.meaning.topic in ("pick", None) and each.has_names]
    for column in (e for e in named if worded and not (e.name in words or heads_verdicts(e))):
        picks = spelt_out(column.cells, sides)
        if share_read(picks) >= 0.5 and -1 in picks:
            points = worded[0].points + (4 if column.meaning.topic else -1)
            yield Guess(worded[0].fields | {"pick": column.name}, points)
