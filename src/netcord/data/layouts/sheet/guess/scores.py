"""Which cells may be the score. Each choice is weighed by how many legal scores it gives."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise, takewhile

from netcord.data.layouts.sheet.apply.scores import (
    LISTED_GAMES,
    MORE_OF_A_SCORE,
    awaits_tiebreak,
    score_cells,
)
from netcord.data.layouts.sheet.guess.facts import by_side, seat_headers
from netcord.data.layouts.sheet.guess.players import are_opposite
from netcord.data.layouts.sheet.guess.points import Doubt, Guess
from netcord.data.tables.cells import (
    A_TALLY,
    SPOILT_SCORE,
    count_sets,
    digits_of,
    is_counts,
    is_set,
    lone_score,
    score_within,
)
from netcord.data.tables.columns import Column, Table, headers_of
from netcord.data.tables.headers import Meaning
from netcord.data.tables.reading import TALLY_FIELDS, Fields, Reading

Halves = tuple[Sequence[Column], Sequence[Column]]
"""The first side's columns of games, set by set, and the second's."""
_HEADER_POINTS = {"score": 4, "set": 4, "sets": 3, "result": 2, "points": -3, "note": -5}
_BOTH_SIDES_GAMES = re.compile(SPOILT_SCORE + r"|\d ?[^\d (.,] ?\d|\d[., ][1-7]\b|^6[0-4]$")
_UNKNOWN = -8
_ALL_LEGAL = 14
_MOST_COLUMNS = 40


def score_guesses(table: Table, known: Fields, given: Fields) -> Iterator[Guess]:
    """`known` holds the players' fields, and those that the user has `given`."""
    players, own = seat_headers(table, known), Reading(given).score
    free = table.unused_by({field: name for field, name in known.items() if field not in own})
    options = [({}, 0.0), *_in_one_cell(free), *_a_cell_a_set(free), *_each_side(free, players)]
    if "players" in known and (spilt := [each for each in free if not each.headed]):
        options.append(({"score": headers_of(spilt)}, 0))  # Commas have split "A d. B 6-1, 6-2".
    unset = {field for field, header in given.items() if not header}
    options = [
        each for each in options if own.items() <= each[0].items() and not unset & {*each[0]}
    ]
    if own.keys() - {"tiebreak"}:
        options = [(own, 0), *(each for each in options if "score" not in each[0].keys() - own)]
    free = [] if any("tiebreak" in field for field in unset) else free
    guesses = [
        _weighed(table, known, each and each | _decider(table, each, free, players), header)
        for each, header in options
    ]
    finest = max([0, *(_detail(table, e.fields) for e in guesses if e.points > 0 and e.fields)])
    for each in (each for each in guesses if each.points > -6 or own):
        is_summary = bool(each.fields) and _detail(table, each.fields) < finest
        yield each._replace(points=each.points - 8 * is_summary)


def _weighed(table: Table, known: Fields, fields: Fields, header: float) -> Guess:
    cells = score_cells(table, Reading(known | fields))
    scores = Counter(cells.drop_nulls())
    legal = sum(_legality(cell) * count for cell, count in scores.items())
    # Single sets show that they are sets by ending on one number of games.
    ends = Counter(e[0] for e in map(lone_score, scores.elements()) if e and e[0] > e[1])
    legal += 0.4 * max((ends[end] + ends[end + 1] for end in ends if end > 3), default=0)
    share = legal / max(1, scores.total())
    filled = scores.total() / max(1, len(cells))
    points = header + _ALL_LEGAL * max(share, 0 if header >= 2 else -1) * (0.6 + 0.4 * filled)
    points += 3 * (header < 0 and share >= 0.55)
    headers = ", ".join(repr(each.name) for each in table.used_by(fields or known))
    doubt = Doubt(f"It is not clear that the score is under {headers}.", stops=True)
    return Guess(fields, points + 0.2 * len(fields), (doubt,) * (points < 0), share >= 0.55)


def _legality(cell: str) -> float:
    """1 for a match of several sets played out, down to -0.5 for what is no score."""
    score = score_within(cell)
    if not score.sets:
        return 0.3 if score.outcome != "unknown" or re.search(SPOILT_SCORE, cell) else -0.5
    if score.winner_games is None:  # sets won
        return 0.6 if max(score.sets[0]) > 1 and score.lead else 0.1
    if score.outcome == "unfinished":
        return 0.3
    return 1 if score.sets[1:] else 0.7 if score.outcome in ("retired", "defaulted") else 0.25


def _detail(table: Table, fields: Fields) -> int:
    """0 for the sets won, 1 for games in all beside a fuller score, and 2 for the score itself."""
    whole = table.find(fields.get("score", ""))[:1]
    if fields.keys() & TALLY_FIELDS or any(each.mostly(A_TALLY.fullmatch) for each in whole):
        return 0
    others = table.unused_by(fields)
    is_lone = "games_first" in fields or any(each.mostly(lone_score) for each in whole)
    fuller = (
        e.has_match_scores or (e.meaning.words == ("score",) and e.mostly(is_set)) for e in others
    )
    return 1 if is_lone and any(fuller) else 2


def _header_points(meaning: Meaning) -> float:
    points = _HEADER_POINTS.get(meaning.topic or "", _UNKNOWN if meaning.topic is None else -11)
    return points - 6 * meaning.is_of_a_team - 4 * bool(meaning.unknown) if points > 0 else points


def _in_one_cell(columns: list[Column]) -> Iterator[tuple[Fields, float]]:
    """A column of whole scores, with any later ones into which its commas have spilt."""
    for at, column in enumerate(columns):
        meaning = column.meaning
        is_headed = meaning.topic == "score" and not any(meaning.seat) and not column.has_counts
        is_spoilt = meaning.topic == "result" and column.mostly(re.compile(SPOILT_SCORE).search)
        if not (is_headed or is_spoilt or column.share(count_sets) > 0.2) or meaning.topic == "set":
            continue
        if any(are_opposite(column, e) and _are_two_figures(column, e) for e in columns):
            continue
        after = takewhile(lambda e: not e.headed or e.meaning.topic == "note", columns[at + 1 :])
        later = (e for e in after if not (e.headed and column.mostly(lambda c: count_sets(c) > 1)))
        spilt = [each for each in later if each.all_cells.str.contains(MORE_OF_A_SCORE).any()]
        yield {"score": headers_of([column, *spilt])}, _header_points(meaning)


def _are_two_figures(one: Column, other: Column) -> bool:
    """Whether two columns give unrelated figures, as two sets or two won-lost records do.

    Two columns of one match's score have the same digits in each row.
    """
    rows = [(a, b) for a, b in zip(one.cells, other.cells, strict=True) if a and b]
    figures = [map(digits_of, row) for row in rows if all(map(count_sets, row))]
    return 2 * sum(a != b for a, b in figures) > len(rows)


def _a_cell_a_set(columns: list[Column]) -> Iterator[tuple[Fields, float]]:
    """Columns that are numbered alike, and then all that hold a set whatever their headers."""
    groups = defaultdict(list)
    for each in columns:
        topic, has_one = each.meaning.topic, each.mostly(lambda cell: count_sets(cell) == 1)
        has_games = not each.sample or each.share(_BOTH_SIDES_GAMES.search) > 0.2
        if topic == "set" and (has_one or (has_games and not each.meaning.side)):
            groups["set"].append(each)
        elif has_one and topic in ("score", "sets", "result") and each.meaning.numbers:
            groups[topic].append(each)
        if has_one and topic in (None, "set") and each.mostly(is_set):
            groups[""].append(each)
    # A headed score beside the sets may have words that they lack, such as "ret".
    beside = [e for e in columns if e.meaning.stem == ("score",) and not any(e.meaning.seat)]
    beside = [e for e in beside if not e.has_counts and not e.mostly(A_TALLY.fullmatch)]
    for topic, group in groups.items():
        group.sort(key=lambda each: each.meaning.seat[1] if topic else ())
        if group[1:] or topic == "set":
            fields = {f"set{number}": each.name for number, each in enumerate(group[:5], 1)}
            fields |= {"score": beside[0].name} if beside else {}
            yield fields, _header_points(group[0].meaning)


def _each_side(columns: list[Column], players: list[Meaning]) -> Iterator[tuple[Fields, float]]:
    """Each side's games in columns of their own, or a whole score under each side."""
    groups, unknown = defaultdict(list), []
    # Partners may each be given their pair's games.
    copies = {b for a, b in pairwise(columns) if len(b.sample) > 1 and a.cells.equals(b.cells)}
    for each in (e for e in columns if e not in copies or e.meaning.topic == "set"):
        meaning = each.meaning
        is_plain = meaning.topic in ("set", "score", "sets") or (meaning.side and meaning.numbers)
        has_games = each.has_counts or each.mostly(is_counts) or (is_plain and not each.sample)
        if has_games and (meaning.topic in (None, "player", "set") or "set" in meaning.words):
            unknown.append(each)
        if meaning.topic in (None, *_HEADER_POINTS) and (has_games or each.mostly(count_sets)):
            stem = tuple(word for word in meaning.stem if word not in ("player", "p", "team"))
            groups[meaning.topic, stem, len(meaning.numbers), bool(has_games)].append(each)
    for (topic, _, _, has_games), group in groups.items():
        header = _header_points(group[0].meaning)
        if topic is None and group[2:] and not group[0].meaning.unknown and group[0].headed:
            header = 0  # W1, L1, W2, L2
        if has_games and {cell for each in group for cell in each.sample} != {"0", "1"}:
            yield from ((_fields(each, topic), header) for each in _split(group, players))
        elif len(group) == 2 and topic != "set" and not all(e.mostly(is_set) for e in group):
            are_listed = all(each.mostly(LISTED_GAMES.fullmatch) for each in group)
            for (first,), (second,) in _split(group, players):
                if are_listed or not _are_two_figures(first, second):
                    yield {"score": first.name, "score_second": second.name}, header + 3.5
    for size in (2, 4, 6, 8, 10):
        for at in range(min(len(unknown), _MOST_COLUMNS) - size + 1):
            for halves in _by_place(unknown[at : at + size]):
                sets = enumerate(zip(*halves, strict=True))
                fits = (_could_be_a_set(*pair, may_be_last=number > 1) for number, pair in sets)
                if (size > 2 or len(unknown) < 8) and all(fits):
                    yield _fields(halves, None), _UNKNOWN


def _split(columns: list[Column], players: list[Meaning]) -> list[Halves]:
    """The ways to share columns between the sides: by a mark in their headers, or by place."""
    if len(columns) % 2 or len(columns) > 10:
        return []
    if len(columns) == 2 and (pair := by_side(columns, players)):
        return [([pair[0]], [pair[1]])]
    ordered = sorted(columns, key=lambda each: each.meaning.seat[1])
    marks = [("side", [Meaning(side=each.meaning.side) for each in ordered])]
    for at, (owner, _) in enumerate(columns[0].meaning.numbers):
        marks.append((owner, [Meaning(numbers=(each.meaning.numbers[at],)) for each in ordered]))
    found: list[Halves] = []
    for owner, own in marks:
        second = [e for e, mark in zip(ordered, own, strict=True) if mark.side_among(players)]
        if owner != "set" and len({*own}) == 2 and 2 * len(second) == len(columns):
            found.append(([each for each in ordered if each not in second], second))
            if owner:  # A bare number may count sides or sets, but `Player 2` is a side.
                return found[-1:]
    return found or _by_place(columns)


def _by_place(columns: list[Column]) -> list[Halves]:
    """Set by set, or side by side."""
    half = len(columns) // 2
    return [(columns[::2], columns[1::2]), (columns[:half], columns[half:])]


def _could_be_a_set(first: Column, second: Column, *, may_be_last: bool) -> bool:
    """A last set may be a match tiebreak, written as 1-0."""
    games = [(a, b) for a, b in zip(first.cells, second.cells, strict=True) if a and b]
    played = [f"{a}-{b}" for a, b in games if a[0].isdigit() and (a, b) != ("0", "0")]
    fits = sum(is_set(each) or (may_be_last and each in ("1-0", "0-1")) for each in played)
    return fits >= len(played) / 2


def _fields(halves: Halves, topic: str | None) -> Fields:
    parts = [f"set{number}" for number in range(1, len(halves[0]) + 1)]
    parts = parts if parts[1:] else ["sets" if topic == "sets" else "games"]
    return {
        field: column.name
        for part, first, second in zip(parts, *halves, strict=True)
        for field, column in ((f"{part}_first", first), (f"{part}_second", second))
    }


def _decider(table: Table, fields: Fields, columns: list[Column], players: list[Meaning]) -> Fields:
    """A headed tiebreak; or under any header, games that are given just where sets are level."""
    level = [*map(awaits_tiebreak, score_cells(table, Reading(fields)))]

    def settles(column: Column) -> bool:
        filled = [own for own, cell in zip(level, column.cells, strict=True) if cell]
        return any(level) and sum(filled) >= max(0.9 * len(filled), 0.5 * sum(level))

    def is_headed(meaning: Meaning) -> bool:
        early = any(owner == "set" and number < 3 for owner, number in meaning.numbers)
        return meaning.topic == "tiebreak" and not early and not meaning.unknown

    free = [each for each in table.unused_by(fields) if each in columns]
    headed = [e for e in free if is_headed(e.meaning) and (e.has_counts or e.mostly(count_sets))]
    found = headed or [*filter(settles, free[:_MOST_COLUMNS])]
    parts = {field.partition("_")[0] for field in fields}
    part = "set3" if parts == {"set1", "set2"} and not headed else "tiebreak"
    if whole := [each for each in found if each.mostly(count_sets)]:
        return {part: whole[-1].name}
    counts = [each for each in found if each.has_counts]
    halves = [each.name for each in by_side(counts, players) or counts]
    return {f"{part}_first": halves[0], f"{part}_second": halves[1]} if len(halves) == 2 else {}
