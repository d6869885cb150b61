"""The rows of a club file as records, within one transaction."""

import json
import sqlite3
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from netcord.club.rules import RULES_OF, Kind, Rules
from netcord.errors import NetcordError
from netcord.messages import setting
from netcord.spelling import PAIR, printable, words_in
from netcord.wording import listed

Side = tuple[int, ...]
"""A player's id, or a pair's two from the lower."""
Summary = list[str | int]
"""A change in words. A number is a row of `name`, so that the log itself holds no names."""
LONGEST_NAME = 200
LARGEST_ID = 2**63 - 1


def side_of(*members: int | None) -> Side:
    return tuple(sorted(each for each in members if each is not None))


def seated(side: Side, seat: str, partner: str) -> dict[str, int | None]:
    """A side as the values of two columns."""
    return {seat: side[0], partner: side[1] if len(side) > 1 else None}


class Competition(NamedTuple):
    id: int
    name: str
    kind: Kind
    rules: Rules


class Round(NamedTuple):
    """One edition of a competition: a month of boxes, a draw, an evening."""

    id: int
    competition: int
    name: str
    kind: Kind
    start: str | None
    closed: bool
    rules: Rules
    """Its competition's, or those that it was closed under."""


class Entry(NamedTuple):
    """A player, pair or team in a round. Positions run through the whole round, from 1."""

    id: int
    round: int
    division: str | None
    position: int
    member: int | None
    partner: int | None
    team: str | None
    seed: int | None
    withdrawn: bool
    sits_out: str | None

    @property
    def side(self) -> Side:
        return side_of(self.member, self.partner)


class Fixture(NamedTuple):
    """A match. It has been played if it has an `outcome`. The score is from side a's view."""

    id: int
    round: int
    division: str | None
    stage: str | None
    turn: int | None
    slot: int | None
    a: int
    a_partner: int | None
    a_team: str | None
    b: int
    b_partner: int | None
    b_team: str | None
    outcome: str | None
    winner: str | None
    day: str | None
    score: str | None
    format: str | None
    a_sets: int | None
    b_sets: int | None
    a_games: int | None
    b_games: int | None
    details: str | None

    @property
    def sides(self) -> tuple[Side, Side]:
        return side_of(self.a, self.a_partner), side_of(self.b, self.b_partner)

    @property
    def meeting(self) -> frozenset[Side]:
        return frozenset(self.sides)

    @property
    def winner_first(self) -> tuple[Side, Side]:
        return self.sides[::-1] if self.winner == "b" else self.sides


class Store:
    def __init__(self, db: sqlite3.Connection) -> None:
        self.db = db
        self.change = 0
        """The change that this transaction makes, if it has begun one."""
        self.summary: Summary = []
        """What the log will say of it."""
        self._names: dict[int, tuple[int, str]] = {}

    def insert(self, table: str, **values: object) -> int:
        marks = ", ".join("?" * len(values))
        sql = f"INSERT INTO {table} ({', '.join(values)}) VALUES ({marks})"
        return self.db.execute(sql, [*values.values()]).lastrowid or 0

    def update(self, table: str, row: int, /, **values: object) -> None:
        columns = ", ".join(f"{name} = ?" for name in values)
        self.db.execute(f"UPDATE {table} SET {columns} WHERE id = ?", [*values.values(), row])
        if table == "name":
            self._names.clear()

    def delete(self, table: str, rows: Iterable[int]) -> None:
        self.db.executemany(f"DELETE FROM {table} WHERE id = ?", [(row,) for row in rows])

    def name(self, side: Iterable[int]) -> str:
        """A player's name, or a pair's as "A / B"."""
        return PAIR.join(sorted(self._shown(member)[1] for member in side))

    def mention(self, side: Iterable[int]) -> Summary:
        """A player or a pair, for the log."""
        rows = sorted(map(self._shown, side), key=lambda row: row[1])
        parts: Summary = [part for name_id, _ in rows for part in (PAIR, name_id)]
        return parts[1:]

    def say(self, *parts: str | Summary) -> None:
        self.summary = [
            each for part in parts for each in ([part] if isinstance(part, str) else part)
        ]

    def in_words(self, summary: Summary) -> str:
        # A name whose member was removed again is found in the log.
        sql = """SELECT text FROM name WHERE id = :id UNION ALL
                 SELECT json_extract(before, '$.text') FROM edit
                 WHERE table_name = 'name' AND row_id = :id AND before NOTNULL"""
        return "".join(
            part if isinstance(part, str) else self.db.execute(sql, {"id": part}).fetchone()[0]
            for part in summary
        )

    def setting(self, name: str, default: Any) -> Any:
        found = self.db.execute("SELECT value FROM setting WHERE name = ?", [name]).fetchone()
        return json.loads(found[0]) if found else default

    def set_setting(self, name: str, value: object) -> None:
        self.db.execute("DELETE FROM setting WHERE name = ?", [name])
        if value is not None:
            self.db.execute("INSERT INTO setting VALUES (?, ?)", [name, json.dumps(value)])

    def keep_header(self, field: str, header: str | None) -> None:
        """Remember a sheet's word for `stored_header`, unless the club has one already."""
        if header:
            values = [f"{field} header", json.dumps(header)]
            self.db.execute("INSERT OR IGNORE INTO setting VALUES (?, ?)", values)

    def members_who_are(self, status: str) -> list[int]:
        rows = self.db.execute("SELECT id FROM member WHERE status = ? ORDER BY id", [status])
        return [member for (member,) in rows]

    def competitions(self) -> list[Competition]:
        rows = self.db.execute("SELECT id, name, kind, rules FROM competition ORDER BY id")
        return [
            Competition(id, name, kind, Rules(**json.loads(own))) for id, name, kind, own in rows
        ]

    def competition(self, name: str | None) -> Competition:
        """The one with this name, or the only one with these words in its name."""
        known, typed = self.competitions(), " ".join(str(name or "").split())
        found = [each for each in known if each.name.casefold() == typed.casefold()]
        found = found or [each for each in known if words_in(typed, each.name)]
        if len(found) == 1:
            return found[0]
        if not known:
            raise NetcordError("The club has no competitions yet.", kind="name")
        choices = listed([each.name for each in found or known], "or", most=12)
        if not typed:
            remedy = f"Choose {choices} with " + setting("competition") + "."
            raise NetcordError("The club has several competitions.", remedy, kind="name")
        raise NetcordError(setting("competition") + f" is {choices}, not {typed!r}.", kind="name")

    def competition_of(self, round: Round) -> Competition:
        return next(each for each in self.competitions() if each.id == round.competition)

    def rounds(self, competition: Competition) -> list[Round]:
        """From the first to the latest."""
        return self._rounds_where("competition", competition.id)

    def round(self, id: int) -> Round:
        return self._rounds_where("round.id", id)[0]

    def close(self, round: Round) -> None:
        """A closed round keeps its rules, so that a later change leaves its table alone."""
        rules = stored_rules(self.competition_of(round).kind, round.rules)
        self.update("round", round.id, closed=True, rules=rules)

    def open_round(self, competition: Competition) -> Round:
        rounds = self.rounds(competition)
        if not rounds or rounds[-1].closed:
            raise NetcordError(f"{competition.name} has no round under way.", "Start one first.")
        return rounds[-1]

    def entries(self, round: Round, division: str | None = None) -> list[Entry]:
        return [*map(Entry._make, self._of_round("entry", round, division, "position, id"))]

    def fixtures(self, round: Round, division: str | None = None) -> list[Fixture]:
        return [*map(Fixture._make, self._of_round("fixture", round, division, "turn, slot, id"))]

    def fixture(self, id: int) -> Fixture:
        is_id = isinstance(id, int) and 0 < id <= LARGEST_ID
        row = is_id and self.db.execute("SELECT * FROM fixture WHERE id = ?", [id]).fetchone()
        if not row:
            raise NetcordError(
                setting("fixture") + f" {id!r} is not a fixture. The plan may have changed."
            )
        return Fixture._make(row)

    def add_fixture(self, round: Round, a: Side, b: Side, /, **values: object) -> int:
        sides: Mapping[str, object] = seated(a, "a", "a_partner") | seated(b, "b", "b_partner")
        return self.insert("fixture", round=round.id, **sides, **values)

    def add_entry(self, round: Round, side: Side, position: int, **values: object) -> None:
        members: Mapping[str, object] = seated(side, "member", "partner")
        self.insert("entry", round=round.id, position=position, **members, **values)

    def _rounds_where(self, column: str, value: int) -> list[Round]:
        sql = f"""SELECT round.id, competition, round.name, round.kind, start, closed,
                         coalesce(round.rules, competition.rules)
                  FROM round JOIN competition ON competition.id = competition
                  WHERE {column} = ? ORDER BY closed DESC, start, round.id"""
        rows = self.db.execute(sql, [value])
        return [Round._make((*row, Rules(**json.loads(rules)))) for *row, rules in rows]

    def _of_round(
        self, table: str, round: Round, division: str | None, order: str
    ) -> sqlite3.Cursor:
        within = "" if division is None else "AND division = :division"
        sql = f"SELECT * FROM {table} WHERE round = :round {within} ORDER BY {order}"
        return self.db.execute(sql, {"round": round.id, "division": division})

    def _shown(self, member: int) -> tuple[int, str]:
        if member not in self._names:
            sql = "SELECT id, text FROM name WHERE member = ? AND shown"
            self._names[member] = self.db.execute(sql, [member]).fetchone()
        return self._names[member]


def stored_rules(kind: Kind, rules: Rules) -> str:
    """Defaults are stored too, so that a later netcord's defaults change no competition."""
    return json.dumps({name: getattr(rules, name) for name in RULES_OF[kind]})


def as_name(argument: str, text: object) -> str:
    """A name as it is stored: on one line, with single spaces."""
    name = " ".join(text.split()) if isinstance(text, str) else ""
    is_text = printable(name) == name == name.encode(errors="replace").decode()
    if not 0 < len(name) <= LONGEST_NAME or not is_text:
        raise NetcordError(setting(argument) + f" needs a name of 1 to {LONGEST_NAME} characters.")
    return name
