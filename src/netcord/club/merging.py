"""Making two names one person's, in a club file or a sheet, unless they are shown to be two."""

import sqlite3

import polars as pl

from netcord.club.members import Members
from netcord.club.store import Store
from netcord.data.rows import SEATS
from netcord.errors import NetcordError
from netcord.matches.table import Matches
from netcord.messages import setting
from netcord.spelling import name_words


def merge(store: Store, typed: str, typed_into: str) -> set[int]:
    """Give one member's names, places and results to another. Gives the rounds to settle."""
    members = Members(store)
    spare, kept = members.find("member", typed), members.find("into", typed_into)
    if spare == kept:
        return set()
    store.say("Merged ", store.mention([spare]), " into ", store.mention([kept]))
    names, both = f"{store.name([spare])} and {store.name([kept])}", {"spare": spare, "kept": kept}
    sql = """SELECT own.id, own.round, kind FROM entry AS own JOIN entry AS other USING (round)
             JOIN round ON round.id = own.round
             WHERE :spare IN (own.member, own.partner) AND :kept IN (other.member, other.partner)"""
    second_places = store.db.execute(sql, both).fetchall()
    if any(kind == "knockout" for _, _, kind in second_places):
        raise _two_people(names, "draw").at(setting("into"))
    store.delete("entry", [entry for entry, _, _ in second_places])
    seats = "(a, a_partner, b, b_partner)"
    sql = f"DELETE FROM fixture WHERE outcome IS NULL AND :spare IN {seats} AND :kept IN {seats}"
    store.db.execute(sql, both)
    columns = {"fixture": seats.strip("()").split(", "), "entry": ["member", "partner"]}
    try:
        for table, column in ((table, each) for table, own in columns.items() for each in own):
            store.db.execute(f"UPDATE {table} SET {column} = :kept WHERE {column} = :spare", both)
    except sqlite3.IntegrityError:
        raise _two_people(names, "match").at(setting("into")) from None
    store.db.execute("UPDATE name SET member = :kept, shown = 0 WHERE member = :spare", both)
    store.db.execute(
        """UPDATE member AS own SET level = coalesce(own.level, spare.level),
               sex = coalesce(own.sex, spare.sex),
               status = iif(own.status = 'away' AND spare.status = 'active', 'active', own.status)
           FROM (SELECT * FROM member WHERE id = :spare) AS spare WHERE own.id = :kept""",
        both,
    )
    store.delete("member", [spare])
    return {round for _, round, _ in second_places}


def require_mergeable(spelling: str, name: str, matches: Matches) -> None:
    """Refuse a spelling that is nobody's, and two names whose match together would be lost."""
    players = matches.players.select("key", "player", "id").rows()
    own, other = (
        [
            key
            for key, player, id in players
            if name_words(each) in map(name_words, (player, player.removesuffix(f" ({id})")))
        ]
        for each in (spelling, name)
    )
    if name_words(spelling) and not own:
        raise NetcordError(f"Nobody in these results is written as {spelling.strip()!r}.")
    seats = pl.col(f"{seat}_key" for seat in SEATS)
    one, two = (pl.any_horizontal(seats.is_in(keys)) for keys in (own, other))
    both = pl.concat([matches.table, matches.other_discipline]).filter(one, two)
    if own != other and both.height:
        raise _two_people(
            f"{spelling.strip()} and {name.strip()}",
            f"match, on line {both['line'][0]}",
            "If that line is wrong, correct it in your own file.",
        )


def _two_people(names: str, where: str, remedy: str = "") -> NetcordError:
    return NetcordError(f"{names} are in the same {where}, so they are two people.", remedy)
