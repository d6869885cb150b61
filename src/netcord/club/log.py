"""The log of changes, and undo.

Triggers note how each row stood before it was inserted, updated or deleted. Undoing any change
puts those rows back, and is itself a change.
"""

import json
import sqlite3
from datetime import UTC, datetime
from typing import Any, NamedTuple

from netcord.club.store import LARGEST_ID, Store
from netcord.errors import NetcordError, require_whole
from netcord.messages import setting

LOGGED_TABLES = ("member", "name", "competition", "round", "entry", "fixture")
Row = dict[str, Any]
# How each row that a change touched stood after it is how the next edit found that row.
_TOUCHED_SINCE = """
    SELECT own.table_name, own.row_id, own.before, later.before, later.change
    FROM (SELECT table_name, row_id, before, min(id) FROM edit WHERE change = :change
          GROUP BY table_name, row_id) AS own
    JOIN edit AS later ON later.id = (
        SELECT min(id) FROM edit
        WHERE table_name = own.table_name AND row_id = own.row_id AND change > :change)
"""


class Change(NamedTuple):
    id: int
    """What `undo` takes."""
    at: datetime
    text: str
    undone: bool
    final: bool
    """Whether it can never be undone, as making a member anonymous cannot."""


def begin(store: Store) -> None:
    """Start a change, to which every edit in this transaction belongs."""
    at = datetime.now(UTC).isoformat(timespec="seconds")
    change = store.change = store.insert("change", at=at, summary="[]")
    for table in LOGGED_TABLES:
        old, new = (_as_json(store, table, row) for row in ("old", "new"))
        for event, row, before, condition in (
            ("INSERT", "new", "NULL", "1"),
            ("UPDATE", "old", old, f"{old} != {new}"),
            ("DELETE", "old", old, "1"),
        ):
            store.db.execute(
                f"CREATE TEMP TRIGGER {table}_{event} AFTER {event} ON {table} WHEN {condition} "
                "BEGIN INSERT INTO edit (change, table_name, row_id, before) "
                f"VALUES ({change}, '{table}', {row}.id, {before}); END"
            )


def finish(store: Store) -> Change | None:
    """Give a change its words. One that changed nothing is rolled back, and is None."""
    if not store.db.execute("SELECT 1 FROM edit WHERE change = ?", [store.change]).fetchone():
        store.db.execute("ROLLBACK")
        return None
    store.update("change", store.change, summary=json.dumps(store.summary, ensure_ascii=False))
    return changes(store, 1)[0]


def changes(store: Store, most: int) -> list[Change]:
    """The latest first."""
    sql = """SELECT id, at, summary, undone,
                    NOT EXISTS (SELECT 1 FROM edit WHERE change = change.id)
             FROM change ORDER BY id DESC LIMIT ?"""
    return [
        Change(
            id, datetime.fromisoformat(at), store.in_words(json.loads(summary)), *map(bool, flags)
        )
        for id, at, summary, *flags in store.db.execute(sql, [most]).fetchall()
    ]


def undo(store: Store, change: int | None) -> set[int]:
    """Put back what a change edited, and give the rounds whose entries or fixtures that touches."""
    undoing = store.change
    change = _latest(store, undoing) if change is None else change
    require_whole("change", change, 1, LARGEST_ID)
    sql = "SELECT summary, undone FROM change WHERE id = ? AND id < ?"
    if not (found := store.db.execute(sql, [change, undoing]).fetchone()):
        raise NetcordError(setting("change") + f" {change} is not in the log.")
    summary, undone = found
    if undone:
        return set()
    sql = "SELECT table_name, row_id, before FROM edit WHERE change = ? ORDER BY id DESC"
    if not (edits := store.db.execute(sql, [change]).fetchall()):
        raise NetcordError(
            f"Change {change} made a member anonymous, which cannot be undone.",
            "To undo an earlier one, give its number as " + setting("change") + ".",
        )
    refusal = (
        setting("change") + f" {change} ({store.in_words(json.loads(summary))}) cannot be undone, "
    )
    for table, row, first, after, later in store.db.execute(_TOUCHED_SINCE, {"change": change}):
        if (now := _row(store, table, row)) != _parsed(after) and (now or first):
            raise NetcordError(refusal + f"since change {later} builds on it.", "Undo that first.")
    rounds = set()
    try:
        for table, row, before in edits:
            now, earlier = _row(store, table, row), _parsed(before)
            if table in ("entry", "fixture") and (either := now or earlier):
                rounds.add(either["round"])
            _restore(store, table, row, now, earlier)
    except sqlite3.IntegrityError:
        cause = "since later changes build on it."
        raise NetcordError(refusal + cause, "Undo those first.") from None
    store.say("Undid: ", json.loads(summary))
    store.update("change", undoing, undoes=change)
    while change is not None:  # Undoing an undo brings back what it undid.
        store.db.execute("UPDATE change SET undone = NOT undone WHERE id = ?", [change])
        (change,) = store.db.execute("SELECT undoes FROM change WHERE id = ?", [change]).fetchone()
    return rounds & {id for (id,) in store.db.execute("SELECT id FROM round")}


def history(store: Store, table: str) -> list[tuple[str, int, Row]]:
    """Every state of a table's rows, with where it is kept: that table or `edit`, and an id."""
    now = f"SELECT '{table}', id, {_as_json(store, table, table)} FROM {table}"
    earlier = f"SELECT 'edit', id, before FROM edit WHERE table_name = '{table}' AND before NOTNULL"
    rows = store.db.execute(f"{now} UNION ALL {earlier}")
    return [(kept_in, id, json.loads(row)) for kept_in, id, row in rows]


def _latest(store: Store, before: int) -> int:
    sql = """SELECT id FROM change WHERE id < ? AND NOT undone AND undoes IS NULL
             ORDER BY id DESC LIMIT 1"""
    if not (found := store.db.execute(sql, [before]).fetchone()):
        raise NetcordError("There is nothing to undo.")
    return int(found[0])


def _restore(store: Store, table: str, id: int, now: Row | None, before: Row | None) -> None:
    if before is None:
        store.delete(table, [id])
    elif now is None:
        store.insert(table, **before)
    else:
        store.update(table, id, **{name: before[name] for name in now if name != "id"})


def _row(store: Store, table: str, id: int) -> Row | None:
    if table not in LOGGED_TABLES:
        raise NetcordError("The club file's log is damaged.", kind="file")
    found = store.db.execute(f"SELECT * FROM {table} WHERE id = ?", [id])
    row = found.fetchone()
    return row and dict(zip((column[0] for column in found.description), row, strict=True))


def _parsed(row: str | None) -> Row | None:
    return None if row is None else dict(json.loads(row))


def _as_json(store: Store, table: str, row: str) -> str:
    """SQL for a row as a JSON object."""
    columns = [each[1] for each in store.db.execute(f"PRAGMA table_info({table})")]
    return "json_object({})".format(", ".join(f"'{name}', {row}.{name}" for name in columns))
