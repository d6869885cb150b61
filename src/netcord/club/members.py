"""Members and their names."""

import re
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import combinations

import polars as pl

from netcord.club.store import Side, Store, as_name, side_of
from netcord.data.players.keys import PLACEHOLDER
from netcord.data.players.names import folded
from netcord.data.players.similar_names import similar_keys
from netcord.errors import NetcordError, require_choice, require_number
from netcord.lists.entrants import Entry, tidy_name
from netcord.messages import setting
from netcord.spelling import PAIR, name_words, words_in
from netcord.wording import count, listed

MEMBERS = pl.Schema(
    {
        "member": pl.String(),
        "status": pl.String(),
        "level": pl.Float64(),
        "sex": pl.String(),
        "spellings": pl.List(pl.String),
    }
)
_HIGHEST_LEVEL = 100_000


def compared(names: Iterable[str]) -> list[str]:
    """Names as the reader of sheets compares them, so that both agree on who is who."""
    return pl.select(folded(pl.lit(pl.Series(names, dtype=pl.String)))).to_series().to_list()


class Members:
    """Finds and adds members by any of their spellings."""

    def __init__(self, store: Store) -> None:
        self.store = store
        rows = store.db.execute("SELECT text, member, id FROM name").fetchall()
        keys = compared([row[0] for row in rows])
        self._spellings = {key: row[1:] for key, row in zip(keys, rows, strict=True)}

    def spelled(self, keys: Iterable[str]) -> list[int | None]:
        """The member, if any, of each name in the form in which names are `compared`."""
        return [self._spellings[key][0] if key in self._spellings else None for key in keys]

    def exactly(self, name: str) -> int | None:
        return self.spelled(compared([name]))[0]

    def but_for_accents(self, name: str) -> int | None:
        """The only member whose name differs from this in accents and punctuation alone."""
        found = self._by_words.get(name_words(name), set())
        return min(found) if len(found) == 1 else None

    @cached_property
    def _by_words(self) -> dict[tuple[str, ...], set[int]]:
        found = defaultdict(set)
        for key, (member, _) in self._spellings.items():
            found[name_words(key)].add(member)
        return found

    def find(self, argument: str, typed: object) -> int:
        """The member with this spelling, or the only one whose name has these words."""
        name = as_name(argument, typed)
        if member := self.exactly(name):
            return member
        found = {own[0] for key, own in self._spellings.items() if words_in(name, key)}
        if len(found) == 1 and re.search(r"\w", name):
            return int(found.pop())
        names = listed(sorted(self.store.name([each]) for each in found), "or", most=5)
        cause = f"{name!r} could be {names}." if found else f"No member is called {name!r}."
        raise NetcordError(cause, kind="name").at(setting(argument))

    def side(self, argument: str, typed: object) -> Side:
        """A player, or a pair written as A / B."""
        name = as_name(argument, typed)
        parts = [name] if self.exactly(name) else tidy_name(name).split("/")
        side = side_of(*(self.find(argument, part) for part in parts))
        if len(side) > 2 or len(set(side)) < len(side):
            raise NetcordError(setting(argument) + f" takes a player or a pair, not {name!r}.")
        return side

    def sides(self, argument: str, names: Iterable[object]) -> list[Side]:
        """All players or all pairs, with nobody twice."""
        if not isinstance(names, Iterable):
            raise NetcordError(setting(argument) + " takes a list of names.")
        sides = [
            self.side(argument, each) for each in ([names] if isinstance(names, str) else names)
        ]
        require_apart(self.store, argument, sides)
        return sides

    def add(self, name: str, *, active: bool = True, **facts: object) -> int:
        member = self.store.insert("member", status="active" if active else "away", **facts)
        self.add_spelling(member, name, shown=True)
        return member

    def add_spelling(self, member: int, name: str, *, shown: bool = False) -> int:
        """The row of `name` with this spelling, which is added unless the member has it."""
        (key,) = compared([name])
        if key not in self._spellings:
            row = self.store.insert("name", member=member, text=name, shown=shown)
            self._spellings[key] = member, row
        return int(self._spellings[key][1])

    def free_name(self, argument: str, typed: object, member: int | None = None) -> str:
        """A name that can be given to this member, or to a new one."""
        name = as_name(argument, typed)
        if "/" in name or re.search(PLACEHOLDER, compared([name])[0]):
            raise NetcordError(setting(argument) + f" needs one person's name, not {name!r}.")
        if (owner := self.exactly(name)) not in (None, member):
            cause = f"{name!r} is already a name of the member {self.store.name([owner or 0])}."
            raise NetcordError(cause, kind="name").at(setting(argument))
        return name


def require_apart(store: Store, argument: str, sides: list[Side]) -> None:
    seen: set[int] = set()
    for side in sides:
        if twice := seen.intersection(side):
            raise NetcordError(setting(argument) + f" has {store.name([min(twice)])} twice.")
        if len(side) != len(sides[0]):
            raise NetcordError(setting(argument) + " has both players and pairs.")
        seen.update(side)


def alike_names(store: Store, members: Iterable[int]) -> list[tuple[str, str]]:
    """Those with alike names who have never been in one match, and so may be one person."""
    words = {member: name_words(store.name([member])) for member in members}
    alike = {(min(two), max(two)) for two in similar_keys(words)}
    sql = "SELECT a, a_partner, b, b_partner FROM fixture WHERE outcome NOTNULL"
    for seats in store.db.execute(sql) if alike else ():
        alike.difference_update(combinations(side_of(*seats), 2))
    return sorted((store.name([one]), store.name([other])) for one, other in alike)


def checked_facts(**given: object) -> dict[str, object]:
    """Those of a member's level, sex and being active that are given, as they are stored."""
    facts = {name: value for name, value in given.items() if value is not None}
    if "level" in facts:
        require_number("level", facts["level"], 0, _HIGHEST_LEVEL)
        facts["level"] = round(float(str(facts["level"])), 4) or None
    if "sex" in facts:
        require_choice("sex", facts["sex"], ("f", "m"))
    if "active" in facts:
        facts["status"] = "active" if facts.pop("active") else "away"
    return facts


def add_listed(store: Store, entries: Iterable[Entry], *, guests: bool) -> None:
    members, added = Members(store), 0
    for entry in entries:
        facts = checked_facts(level=entry.rating, sex=entry.sex)
        store.keep_header("rating", entry.scale)
        for name in entry.name.removesuffix("(new)").split(PAIR):
            if not members.exactly(name.strip()):
                members.add(members.free_name("names", name), active=not guests, **facts)
                added += 1
    store.say(f"Added {count(added, 'guest' if guests else 'member')}")


def change(store: Store, typed: str, facts: dict[str, object], spelling: str | None) -> None:
    members = Members(store)
    member = members.find("member", typed)
    if facts:
        store.update("member", member, **facts)
    if spelling is not None:
        members.add_spelling(member, members.free_name("spelling", spelling, member))
    if [*facts] == ["status"] and spelling is None:
        store.say("Marked ", store.mention([member]), f" as {facts['status']}")
    else:
        what = listed([*facts, *["spellings"] * (spelling is not None)])
        store.say(f"Changed the {what} of ", store.mention([member]))


def table(store: Store) -> pl.DataFrame:
    others: dict[int, list[str]] = {}
    for member, text in store.db.execute("SELECT member, text FROM name WHERE NOT shown"):
        others.setdefault(member, []).append(text)
    rows = [
        (store.name([id]), status, level, sex, others.get(id, []) * (status != "anonymous"))
        for id, status, level, sex in store.db.execute("SELECT * FROM member").fetchall()
    ]
    return pl.DataFrame(rows, MEMBERS, orient="row").sort("member")


def rename(store: Store, typed: str, new_name: str) -> None:
    members = Members(store)
    member = members.find("member", typed)
    name, before = members.free_name("name", new_name, member), store.mention([member])
    row = members.add_spelling(member, name)
    store.db.execute("UPDATE name SET shown = 0 WHERE member = ? AND id != ?", [member, row])
    store.update("name", row, text=name, shown=True)
    store.say("Renamed ", before, " to ", [row])
