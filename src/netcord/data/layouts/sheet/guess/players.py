"""Which columns may name the players, and how well each choice fits."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import combinations, pairwise, permutations

from netcord.data.layouts.sheet.apply.players import JOINT, split_pairings
from netcord.data.layouts.sheet.apply.shapes import NEXT_ROW
from netcord.data.layouts.sheet.guess.facts import comes_in_runs
from netcord.data.layouts.sheet.guess.points import Doubt, Guess
from netcord.data.tables.cells import A_TEAM, PAIRING, count_sets, is_number, is_person, words
from netcord.data.tables.columns import Column, Table, headers_of
from netcord.data.tables.headers import Meaning
from netcord.data.tables.reading import NEUTRAL, STATED, Fields

Seats = tuple[list[Column], list[Column]]
"""Each side's one or two columns of names."""
_A_CODE = re.compile("[A-Z]{1,3}")  # a nation or a hand, unless the players go by initials
_A_FLAG, _A_PAIRING = re.compile("(?i)[01ynwltf]"), re.compile(PAIRING)
_TWO_WORDS = re.compile(r"[^\W\d_]\.?,? [^\W\d_]")
_MAY_NAME_BOTH = re.compile(r"^[\d\W]{0,6}\D.*( .+ |[-–]).*[^\W\d_]")
_SPACED_DASH = re.compile(r"^\D+ [-–—] \D+$")
NO_PLAYERS = "No two columns clearly name the players."
_MOST_COLUMNS = 8
_PLAIN_WORDS = {"winner", "loser", "looser", "player", "opponent"}


def player_guesses(table: Table, given: Fields, keeper: str | None) -> Iterator[Guess]:
    """`keeper` is what to call the player whose log the table may be."""
    mains = {field: given[field] for field in (*STATED, *NEUTRAL) if given.get(field)}
    if given.get("players") or (given.get("log_of") and mains):
        yield Guess({}, is_sure=True)
        return
    keeper = given.get("log_of") or keeper
    chosen = {field: _as_one(table, table.find(headers)) for field, headers in mains.items()}
    free = table.unused_by(given)
    named = _with_whole_names(table, list(filter(_could_name, free))[:200])
    named = _each_once(table, sorted(named, key=lambda each: -_alone(each))[: 3 * _MOST_COLUMNS])
    columns = sorted([*chosen.values(), *named], key=lambda each: each.place)
    has_partners = not any(field.endswith("partner") for field in given)
    for size in (2, 3, 4) if has_partners else (2,):
        for some in () if given.get("log_of") else combinations(columns, size):
            if (seats := _two_sides(some)) and (fields := _fields(seats, chosen)):
                yield _weighed(table, fields, seats, columns)
    opponents = [each for each in columns if "opponent" in each.meaning.words or "log_of" in given]
    if keeper and not {"player1", *STATED} & {*mains}:
        yield from _logs(table, keeper, opponents, columns)
    if not mains and "players" not in given:
        yield from _in_one_cell(table, free)


def _could_name(column: Column) -> bool:
    meaning = column.meaning
    if not column.sample:  # An empty column keeps its place only under a plain header.
        return meaning.names and bool(meaning.side or meaning.topic or meaning.partner)
    # Players may go by numbers, but under `Won` or `W1` numbers are counts.
    is_plain = meaning.topic in (None, "player", "id") and not meaning.unknown
    by_number = is_plain and bool(_PLAIN_WORDS & {*meaning.words}) and column.mostly(is_number)
    are_games = column.has_counts and meaning.topic != "id"
    is_other = column.mostly(_A_FLAG.fullmatch) or column.mostly(_A_PAIRING.match)
    return not is_other and (column.has_names or (by_number and not are_games))


def _with_whole_names(table: Table, columns: list[Column]) -> list[Column]:
    """The columns, with each forename's joined to its surname's."""
    whole = list(columns)
    for first, last in permutations(columns, 2):
        are_parts = "forename" in first.meaning.words and "surname" in last.meaning.words
        if are_parts and first.meaning.seat == last.meaning.seat and {first, last} <= {*whole}:
            whole[whole.index(first)] = _as_one(table, [first, last])
            whole.remove(last)
    return whole


def _each_once(table: Table, columns: list[Column]) -> list[Column]:
    """The first few columns, but none that name the same people again, as short names do."""

    def doubt(column: Column) -> float:
        has_opposite = any(are_opposite(column, e) for e in columns if e is not column)
        return 8 * column.blank_share - _alone(column) - 2 * has_opposite

    kept: list[Column] = []
    for each in sorted(columns, key=doubt):
        alike = (other for other in kept if other.meaning.is_stated == each.meaning.is_stated)
        if len(kept) < _MOST_COLUMNS and all(_same_share(table, e, each) < 0.9 for e in alike):
            kept.append(each)
    return kept


def _as_one(table: Table, columns: list[Column]) -> Column:
    first, name = columns[0], headers_of(columns)
    return replace(first, name=name, cells=table.cells(name), whole=None) if columns[1:] else first


def _two_sides(columns: Sequence[Column]) -> Seats | None:
    """Columns by their words, as Home; else by their numbers; else in halves, by their order.

    A partner with neither word nor number belongs to the player before.
    """
    worded = {each.meaning.side for each in columns} - {None}
    mains = [each for each in columns if not each.meaning.partner]
    numbers = [each.meaning.side_number for each in mains]
    # The numbers may count partners, as in Red 1, Red 2, Blue 1, Blue 2.
    are_vague = len({e.meaning.words for e in mains}) < 4 or any(e.meaning.unknown for e in mains)
    count_partners = numbers == [1, 2, 1, 2] and are_vague
    seats: Seats = ([], [])
    side = 0
    for column in columns:
        number = column.meaning.side_number
        if column.meaning.side:
            side = int(column.meaning.side in ("second", "loser"))
        elif column.meaning.partner and number in (1, 2) and not worded:
            side = number - 1
        elif column.meaning.partner:
            side = 0 if len(columns) == 3 and _has_pairs(mains[-1]) else side
        elif len(worded) == 1:
            side = int(bool(worded & {"first", "winner"}))
        elif not worded:
            by_number = {*numbers} == {1, 2} and not count_partners
            side = int(number == 2 if by_number else mains.index(column) >= len(mains) / 2)
        seats[side].append(column)
    if len(columns) == 2 and not all(seats):
        seats = ([columns[0]], [columns[1]])
    first, second = (sorted(side, key=lambda each: each.meaning.partner) for side in seats)
    sizes = {len(side) + any(map(_has_pairs, side)) for side in (first, second)}
    is_even = len(first) == len(second) or sizes == {2} or len(mains) < len(columns)
    return (first, second) if is_even and 0 < len(first) < 3 and 0 < len(second) < 3 else None


def _has_pairs(column: Column) -> bool:
    return column.share(JOINT.search) > 0.1


def _fields(seats: Seats, chosen: dict[str, Column]) -> Fields | None:
    """The seats as fields, if they can agree with those that the user has chosen."""
    by_header = any(side[0].meaning.is_stated for side in seats)
    sides = STATED if ({*STATED} & {*chosen} if chosen else by_header) else NEUTRAL
    for ordered in (seats, seats[::-1]):
        fields = {
            side + suffix: column.name
            for side, own in zip(sides, ordered, strict=True)
            for suffix, column in zip(("", "_partner"), own, strict=False)
        }
        if all(fields.get(field, column.name) == column.name for field, column in chosen.items()):
            return fields
    return None


def _logs(
    table: Table, keeper: str, opponents: list[Column], columns: list[Column]
) -> Iterator[Guess]:
    """A log names only its keeper's opponents, and perhaps a partner."""
    own = Column("", -1, Meaning("player", words=("player",)), table.blank().fill_null(keeper))
    partners = [each for each in columns if each.meaning.partner and not each.meaning.side]
    for size in (1, 2):
        for others in combinations(opponents, size):
            seats = ([own, *partners[:1]], list(others))
            fields = {"log_of": keeper, **(_fields(seats, {"player1": own}) or {})}
            guess = _weighed(table, {f: name for f, name in fields.items() if name}, seats, columns)
            meet = any(_recurs(each, seats[1]) for each in {*columns} - {*seats[0], *others})
            yield guess._replace(points=guess.points + 1 - _alone(own) - 4 * meet)


def _in_one_cell(table: Table, columns: list[Column]) -> Iterator[Guess]:
    """Columns whose cells name both sides."""
    some = [each for each in columns if each.mostly(_MAY_NAME_BOTH.search)][: 3 * _MOST_COLUMNS]
    halves = {
        each: [Column("", each.place, Meaning(), e, False) for e in split_pairings(each.cells)[::2]]
        for each in some
    }
    split = {e: own for e, own in halves.items() if own[0].cells.count() >= 0.6 * e.cells.count()}
    for column, (first, second) in split.items():
        guess = _weighed(table, {"players": column.name}, ([first], [second]), [])
        has_verb = column.mostly(_A_PAIRING.match)
        # Two columns of "Ann - Bea", with the same people in both, hold pairs of partners.
        has_partners = column.meaning.names or any(
            _recurs(first, own) > 0.5 and _same_share(table, column, other) < 0.5
            for other, own in split.items()
        )
        is_shown = guess.is_sure or column.mostly(_SPACED_DASH.search) or column.mostly(count_sets)
        if has_verb or (is_shown and not has_partners):
            of_teams = column.meaning.topic in ("event", "league", "team")
            points = guess.points + (-4 if of_teams else 5 if has_verb else 2)
            yield guess._replace(points=points, is_sure=has_verb or guess.is_sure)


def _weighed(table: Table, fields: Fields, seats: Seats, named: list[Column]) -> Guess:
    mains = first, second = seats[0][0], seats[1][0]
    everyone = [*seats[0], *seats[1]]
    others = [each for each in named if each not in everyone]
    points = sum(_alone(each) + 2 * _recurs(each, everyone) for each in mains)
    points += sum(_as_partner(side[1], side[0], list(mains)) for side in seats if side[1:])
    if len(everyone) == 4:  # A match has both partners or neither.
        points -= 8 * abs(seats[0][1].blank_share - seats[1][1].blank_share)
    points -= sum(20 * _same_share(table, *pair) for pair in combinations(everyone, 2))
    points -= 5 * sum(each.meaning.partner for each in mains)
    points -= 3 * (first.blank_share + second.blank_share)
    doubts: tuple[Doubt, ...] = ()
    for each in (each for each in others if each.meaning.names):
        shares = [_same_share(table, each, seat) for seat in everyone]
        # Beside two players, a winner and a loser only say which of them won.
        if sum(shares) > 0.8 and each.meaning.is_stated != first.meaning.is_stated:
            points += -2 if first.meaning.is_stated else 4 * (max(shares) < 0.9)
        elif sum(shares) < 0.2 and _recurs(each, everyone) == 1:
            doubts += (Doubt(f"{each.name!r} also names players, but was not read."),)
            points -= 3
    if is_opposite := are_opposite(*mains):
        points += 2
    else:
        points -= 4 * sum(any(are_opposite(each, other) for other in named) for each in mains)
    # Two teams meet on row after row, while other columns name the players who do.
    pairings = list(zip(first.cells, second.cells, strict=True))
    again = sum(one == other and all(one) for one, other in pairwise(pairings))
    points -= 8 * again / max(1, len(pairings) - 1) * (len(others) > 1)
    is_a_club = "opponent" in second.meaning.words and comes_in_runs(second, 5) and again < 2
    are_teams = any(each.share(A_TEAM.search) > 0.3 for each in mains) or is_a_club
    doubts += (Doubt("Some of its players' names look like those of teams."),) * are_teams
    has_side = any(each.meaning.side for each in mains)
    are_headed = all(each.meaning.names for each in mains) and (is_opposite or has_side)
    are_headed &= second.name != first.name + NEXT_ROW  # Any list has a next row.
    is_sure = are_headed or len({*first.sample} & {*second.sample}) > 1
    are_unlike = not is_sure and abs(_looks(first) - _looks(second)) > 0.7 and bool(first.name)
    doubts += (Doubt(NO_PLAYERS, stops=True),) * are_unlike
    return Guess(fields, points - 4 * are_unlike, doubts, is_sure)


def _alone(column: Column) -> float:
    """What a column's header and cells say for its holding players."""
    meaning = column.meaning
    if meaning.topic == "team":
        header = 1.0
    elif meaning.names:
        is_plain = meaning.topic == "player" or {*meaning.words} & {*_PLAIN_WORDS, "name"}
        header = 5 if is_plain else 3
    elif meaning.may_name:
        header = 2 if meaning.topic == "player" else 0.5
    else:
        header = 0 if meaning.topic in (None, "pick") else -1 if meaning.topic == "id" else -6
    is_constant = len(column.sample) == 1 < column.sample.total() and not meaning.names
    by_cells = _looks(column) - 4 * column.share(A_TEAM.search) - 2 * is_constant
    return header + (by_cells if column.sample else -1)


def _looks(column: Column) -> float:
    """Up to 1 for names of one word, and 2 for names of several."""
    return column.share(is_person) + column.share(_TWO_WORDS.search)


def are_opposite(one: Column, other: Column) -> bool:
    """Whether two headers are each other's counterparts, as Home and Away or P1 and P2 are."""
    a, b = one.meaning, other.meaning
    if a.is_stated != b.is_stated or a.partner != b.partner or (a.side and a.side == b.side):
        return False
    if a.side or b.side:
        is_plain = a.names and b.names and (a.topic == "team") == (b.topic == "team")
        return a.numbers == b.numbers and ({*a.stem} ^ {*b.stem} <= {"player"} or is_plain)
    return a.stem == b.stem and (a.numbers != b.numbers or (a.names and bool(a.words)))


def _recurs(column: Column, seats: list[Column]) -> float:
    """From 0 to 1, as more of a column's names are found in the other seats too."""
    others = {name for each in seats if each is not column for name in each.sample}
    shared = len(others & {*column.sample})
    return min(1, shared / 4, 4 * shared / max(1, len(column.sample)))


def _same_share(table: Table, one: Column, other: Column) -> float:
    """The share of rows in which two columns name the same person, in whole or in part."""

    def work() -> float:
        rows = [(a, b) for a, b in zip(one.cells, other.cells, strict=True) if a and b]
        return sum(_are_one_person(*row) for row in rows) / max(1, len(rows))

    return table.cached((one, other), work)


def _are_one_person(one: str, other: str) -> bool:
    """A. Ash may be Ann Ash, but not B. Ash; nor is Member 3 short for Member 14."""
    if (own := words(one)).isdisjoint(theirs := words(other)):
        return False
    a, b = ({word for word in each if word[1:] or word.isdigit()} or each for each in (own, theirs))
    return own <= theirs or theirs <= own if a == b else a <= b or b <= a


def _as_partner(partner: Column, player: Column, seats: list[Column]) -> float:
    own, main = partner.meaning, player.meaning
    if own.partner and own.names:
        return 5 if partner.sample else 2
    if _alone(partner) < 0 or own.topic == "team" != main.topic:
        return -8
    # A nation or club is shared by several players, and is the same in each one's every match.
    pairs = {(a, b) for a, b in zip(player.cells, partner.cells, strict=True) if a and b}
    is_shared = len(pairs) == len({a for a, _ in pairs}) > len({b for _, b in pairs})
    codes = max(0, partner.share(_A_CODE.fullmatch) - player.share(_A_CODE.fullmatch))
    points = 4 * _recurs(partner, seats) - 10 * codes
    if own.words and own.stem == main.stem and (own.numbers or own.words == main.words):
        return points + 5 - 2 * is_shared
    is_beside = abs(partner.place - player.place) <= 1
    unlike = abs(_looks(partner) - _looks(player))
    return points - 2 + is_beside - 3 * is_shared - 2 * unlike - 3 * partner.share(A_TEAM.search)
