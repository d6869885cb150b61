"""The columns that describe a match or a player, or that remark on how a match ended."""

import re
from collections.abc import Iterator, Mapping, Sequence

import polars as pl

from netcord.data.layouts.sheet.apply.matches import format_in
from netcord.data.layouts.sheet.apply.notes import read_note
from netcord.data.layouts.sheet.apply.outcomes import is_level
from netcord.data.layouts.sheet.apply.scores import score_cells
from netcord.data.layouts.sheet.apply.verdicts import share_read, sides_of, spelt_out, verdicts_in
from netcord.data.layouts.tour_sheets import A_LEVEL, A_TOUR
from netcord.data.tables.cells import NO, YES, is_number, is_tick
from netcord.data.tables.columns import Column, Table, by_distinct, headers_of
from netcord.data.tables.headers import Meaning
from netcord.data.tables.reading import SEAT_FACTS, SIDE_FACTS, STATED, Fields, Reading
from netcord.matches.schema import SERVE_STATISTICS
from netcord.tennis.prices import is_price
from netcord.tennis.surfaces import SURFACES

_DISCIPLINE = re.compile(r"(?i)(\w+'?s |mixed )?(singles|doubles)( ?#?\d)?")
_A_DIGIT = re.compile(r"\d")
_IS_UNIX_TIME = re.compile(r"1\d{9}(\d{3})?").fullmatch
_A_DRAW = {"draw", "drawn", "tie", "tied"}
_A_SEX = re.compile("(?i)[mwf]")
# Facts that their cells show, under any header that says nothing else.
_BY_CELLS = {
    "surface": rf"(?i)(\W*(in|out)doors?\W*|\w+\W+)?({'|'.join(SURFACES)})\b.{{0,12}}",
    "indoor": r"(?i)(in|out)doors?",
    "unit": r"(?i)sets?|games?|points?|((match|super) )?tie[ -]?break(er)?",
    "tour": A_TOUR,
    "level": A_LEVEL,
}
_VAGUE = (None, "court", "kind", "event", "tour", "level", "set", "sets")
_BY_HEADER = (
    *("surface", "indoor", "event", "division", "round", "best_of", "minutes"),
    *("time", "year", "month", "day", "week", "season"),
)


def seat_headers(table: Table, fields: Mapping[str, str]) -> list[Meaning]:
    """What the headers over the two sides' names say."""
    reading = Reading(fields)
    columns = (table.find(reading[side]) for side in reading.sides)
    return [each[0].meaning if each else Meaning() for each in columns]


def by_side(columns: Sequence[Column], players: list[Meaning]) -> tuple[Column, Column] | None:
    """Of columns on one topic, the first side's and the second's."""
    placed = {
        side: [each for each in columns if each.meaning.side_among(players) == side]
        for side in (0, 1, None)
    }
    unplaced = [each for each in placed[None] if not each.meaning.partner]
    if not placed[0] and not placed[1] and len(unplaced) == 2:  # as in Name, Score, Name, Score
        is_alike = unplaced[0].meaning.stem == unplaced[1].meaning.stem
        return (unplaced[0], unplaced[1]) if is_alike else None
    first, second = placed[0] or unplaced, placed[1]  # as in Rank, Opponent rank
    return (first[0], second[0]) if first and second else None


def facts_of(table: Table, known: Fields) -> Fields:
    """A column for each fact that the table has, among those that `known` leaves unused."""
    free = [each for each in table.unused_by(known) if not _marks_draws(each, table, known)]
    free.sort(key=lambda each: (not each.sample, len(each.meaning.unknown)))
    found, used = {}, set[Column]()
    for field, columns in (*_of_players(table, free, known), *_of_match(free)):
        columns = [each for each in columns if each not in used]
        columns = columns if field in ("kind", "occasion") else columns[:1]
        if columns and field not in known and field not in found:
            found[field] = headers_of(columns)
            used.update(columns)
    if "date" not in known | found and "occasion" not in known:
        # Without dates, whatever changes only now and then may tell a rematch from a repeat.
        unknown = [each for each in free if each.meaning.topic is None and each not in used]
        if cycles := [each for each in unknown[:20] if comes_in_runs(each, 2)]:
            found["occasion"] = headers_of([*table.find(found.get("occasion", "")), *cycles])
    return found


def remarks_of(table: Table, known: Fields) -> Fields:
    """The columns that tell how matches ended, or who won a set or the match tiebreak."""
    sides, found, notes, flags = sides_of(table, Reading(known)), {}, [], []
    for column in table.unused_by(known) + table.find(known.get("kind", "")):
        meaning = column.meaning
        number = next((n for owner, n in meaning.numbers if owner == "set" and n < 6), None)
        if _marks_draws(column, table, known):
            found["drawn"] = column.name
        elif meaning.topic == "ending":
            flags.append(column)
        elif meaning.topic == "tiebreak" or (meaning.topic == "set" and number):
            is_headed = meaning.side == "winner"
            read = (verdicts_in if is_headed else spelt_out)(column.cells, sides)
            if share_read(read) >= 0.8 and not (meaning.topic == "tiebreak" and number):
                found[f"{meaning.topic}{number or ''}_winner"] = column.name
        elif meaning.topic in (None, "note", "result", "kind"):
            cells = column.all_cells.drop_nulls().unique(maintain_order=True).head(400)
            is_headed = meaning.topic == "note" and not meaning.unknown
            if is_headed or any(read_note(cell).ending for cell in cells):
                notes.append(column)
    found |= {field: headers_of(own) for field, own in (("note", notes), ("retired", flags)) if own}
    return {field: headers for field, headers in found.items() if field not in known}


def _is_flag(column: Column) -> bool:
    """Whether it holds only yes and no. Numbers and letters could also name boxes or rounds."""
    return bool(column.sample) and all(e[1:] and e.lower() in YES | NO for e in column.sample)


def _marks_draws(column: Column, table: Table, known: Fields) -> bool:
    """Whether it ticks just the level scores, and is not headed as a tiebreak or a retirement."""
    if len(column.sample) > 2 or column.meaning.topic not in (None, "league", "result"):
        return False
    ticked = by_distinct(is_tick, pl.Boolean(), column.cells)
    is_shown = ticked.sum() >= (1 if _A_DRAW & {*column.meaning.words} else 3)
    return is_shown and ticked.equals(is_level(score_cells(table, Reading(known))))


def comes_in_runs(column: Column, length: float) -> bool:
    """Whether a column's values change, but last for this many rows on average."""
    runs = column.cells.rle_id().n_unique()
    return 1 < runs <= len(column.cells) / length


def _of_match(free: list[Column]) -> Iterator[tuple[str, list[Column]]]:
    plain = [each for each in free if not any(each.meaning.seat) and not each.meaning.unknown]
    plain = [each for each in plain if each.meaning.topic == "indoor" or not _is_flag(each)]
    plain.sort(key=lambda each: (not each.sample, len(each.meaning.words)))
    yield "date", _dates(free)
    yield from ((field, [e for e in plain if e.meaning.topic == field]) for field in _BY_HEADER)
    yield "event", [each for each in plain if each.meaning.topic == "league"]
    # In French, a `tour` is a round.
    yield "round", [e for e in plain if e.meaning.words == ("tour",) and e.has_counts]
    vague = [each for each in free if each.meaning.topic in _VAGUE and not each.meaning.side]
    for field, pattern in _BY_CELLS.items():
        yield field, [each for each in vague if each.mostly(re.compile(pattern).fullmatch)]
    yield "tour", [e for e in plain if e.meaning.topic == "tour" and e.mostly(_A_SEX.fullmatch)]
    kinds = [each for each in plain if each.meaning.topic == "kind"]
    yield "format", [each for each in kinds if len(each.sample) < 20 and each.share(format_in)]
    yield "kind", kinds + [e for e in free if e not in kinds and e.mostly(_DISCIPLINE.fullmatch)]
    numbering = [each for each in free if each.meaning.stem in (("id",), ("line",))]
    weeks = [each for each in plain if each.meaning.topic == "week"]
    yield "occasion", [each for each in numbering if not any(each.meaning.seat)] + weeks


def _dates(free: list[Column]) -> list[Column]:
    """The day of the match, before that of its event or of the form that reported it."""

    def doubt(column: Column) -> tuple[bool, bool, bool]:
        is_shown = column.has_dates or column.meaning.words == ("date",)
        of_another = bool({"timestamp", "tourney", "event"} & {*column.meaning.words})
        return not is_shown, column.meaning.topic != "date", of_another

    headed = [each for each in free if each.meaning.topic == "date" and not any(each.meaning.seat)]
    headed = [each for each in headed if each.share(_A_DIGIT.search) and not each.has_counts]
    columns = [e for e in headed if e.has_dates or e.mostly(_IS_UNIX_TIME) or not e.meaning.unknown]
    columns += [e for e in free if e.meaning.topic in (None, "day", "time", "week") and e.has_dates]
    return sorted(columns, key=doubt)


def _of_players(
    table: Table, free: list[Column], known: Fields
) -> Iterator[tuple[str, list[Column]]]:
    reading, players = Reading(known), seat_headers(table, known)
    seats = {seat: e[0] for seat, name in reading.players.items() if (e := table.find(name))}
    for fact in (*SEAT_FACTS, *SIDE_FACTS):
        columns = [each for each in free if _suits(each, fact)]
        stated = [each for each in columns if each.meaning.is_stated and not reading.names_winner]
        own = [each for each in columns if each not in stated]
        found = dict(zip(STATED, by_side(stated, players) or (), strict=False))
        if fact in SEAT_FACTS and len(seats) > 2:
            found |= _each_seat(own, seats)
        else:
            mains = [each for each in own if not each.meaning.partner]
            found |= zip(reading.sides, by_side(mains, players) or (), strict=False)
        if fact != "id" or _ids_recur(found, seats):
            yield from ((f"{seat}_{fact}", [column]) for seat, column in found.items())


def _suits(column: Column, fact: str) -> bool:
    meaning = column.meaning
    if fact == "team" and meaning.topic is None:  # `Home` beside `Home player`
        return meaning.names and not meaning.is_stated and column.has_names
    if meaning.topic != fact or (meaning.unknown and fact != "rating"):
        return False
    if fact == "points" and column.has_counts:
        return False  # a league's points for the match, not a ranking's
    if fact in ("id", "nation", "team"):
        return fact != "id" or "team" not in meaning.words
    if fact in SERVE_STATISTICS:
        return column.mostly(re.compile(r"\d+(\.0)?").fullmatch)
    is_change = fact != "odds" and any(cell[0] in "-−" for cell in column.sample)
    fits = column.mostly(is_price if fact == "odds" else is_number) and not is_change
    return fits or not column.sample


def _each_seat(columns: list[Column], seats: dict[str, Column]) -> dict[str, Column]:
    """In doubles, a player's fact has the same marks as the name, or stands just after it."""
    free, found = list(columns), {}
    for seat, names in sorted(seats.items(), key=lambda each: each[1].place):
        alike = [each for each in free if each.meaning.seat == names.meaning.seat]
        beside = [e for e in free if e.place == names.place + 1 and not any(e.meaning.seat)]
        for column in (alike or beside)[:1]:
            free.remove(column)
            found[seat] = column
    return found


def _ids_recur(ids: dict[str, Column], names: dict[str, Column]) -> bool:
    """Whether ids come again when names do. If not, they number rows or entries, not people."""
    seats = [(ids[seat], names[seat]) for seat in ids if seat in names]
    rows = (row for id_, name in seats for row in zip(id_.all_cells, name.all_cells, strict=True))
    both = [row for row in rows if all(row)]
    distinct, people = (len({row[at] for row in both}) for at in (0, 1))
    return distinct <= 1.5 * people and not (distinct == len(both) > people + 2)
