"""A club file's format, and the only way to open one. docs/club-file.md explains both."""

import os
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from netcord.errors import NetcordError

VERSION = 2
APPLICATION_ID = int.from_bytes(b"NCRD")
WAIT_SECONDS = 60
# AUTOINCREMENT keeps an id from being used twice, so an old link never leads to another fixture.
SCHEMA = f"""
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};

CREATE TABLE member (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    status TEXT NOT NULL CHECK (status IN ('active', 'away', 'anonymous')),
    level REAL,
    sex TEXT
);
CREATE TABLE name (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    member INTEGER NOT NULL REFERENCES member,
    text TEXT NOT NULL UNIQUE COLLATE NOCASE,
    shown INTEGER NOT NULL
);
CREATE UNIQUE INDEX one_name_shown ON name (member) WHERE shown;

CREATE TABLE competition (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    name TEXT NOT NULL UNIQUE COLLATE NOCASE,
    kind TEXT NOT NULL,
    rules TEXT NOT NULL
);
CREATE TABLE round (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    competition INTEGER NOT NULL REFERENCES competition,
    name TEXT NOT NULL,
    kind TEXT NOT NULL,
    start TEXT,
    closed INTEGER NOT NULL,
    rules TEXT
);
CREATE UNIQUE INDEX one_round_open ON round (competition) WHERE NOT closed;

CREATE TABLE entry (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round INTEGER NOT NULL REFERENCES round,
    division TEXT,
    position INTEGER NOT NULL,
    member INTEGER REFERENCES member,
    partner INTEGER REFERENCES member,
    team TEXT,
    seed INTEGER,
    withdrawn INTEGER NOT NULL DEFAULT 0,
    sits_out TEXT,
    CHECK ((member IS NULL) != (team IS NULL))
);
CREATE INDEX entries_of_round ON entry (round, division);

CREATE TABLE fixture (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    round INTEGER NOT NULL REFERENCES round,
    division TEXT,
    stage TEXT,
    turn INTEGER,
    slot INTEGER,
    a INTEGER NOT NULL REFERENCES member,
    a_partner INTEGER REFERENCES member,
    a_team TEXT,
    b INTEGER NOT NULL REFERENCES member,
    b_partner INTEGER REFERENCES member,
    b_team TEXT,
    outcome TEXT,
    winner TEXT CHECK (winner IN ('a', 'b')),
    day TEXT,
    score TEXT,
    format TEXT,
    a_sets INTEGER,
    b_sets INTEGER,
    a_games INTEGER,
    b_games INTEGER,
    details TEXT,
    CHECK (a NOT IN (b, b_partner, a_partner) AND b NOT IN (a_partner, b_partner)),
    CHECK (a_partner != b_partner)
);
CREATE INDEX fixtures_of_round ON fixture (round, division);

CREATE TABLE change (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    at TEXT NOT NULL,
    summary TEXT NOT NULL,
    undoes INTEGER REFERENCES change,
    undone INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE edit (
    id INTEGER PRIMARY KEY,
    change INTEGER NOT NULL REFERENCES change,
    table_name TEXT NOT NULL,
    row_id INTEGER NOT NULL,
    before TEXT
);
CREATE INDEX edits_of_change ON edit (change);
CREATE INDEX edits_of_row ON edit (table_name, row_id);

CREATE TABLE setting (name TEXT PRIMARY KEY, value TEXT NOT NULL);
"""
# For each earlier version, what turns it into the next. The rows that `edit` keeps change too.
_MIGRATIONS = {
    1: (
        "ALTER TABLE round ADD COLUMN rules TEXT",
        """UPDATE round SET rules = (
            SELECT rules FROM competition WHERE id = round.competition AND round.closed)""",
        """UPDATE edit SET before = json_set(before, '$.rules', (
            SELECT rules FROM competition
            WHERE id = json_extract(before, '$.competition') AND json_extract(before, '$.closed')))
        WHERE table_name = 'round' AND before NOTNULL""",
    ),
}
# On POSIX, closing any descriptor of a file drops all the process's locks on it. So no thread may
# look at a club file's bytes while another has it open in SQLite.
IN_USE = threading.RLock()
_SQLITE = b"SQLite format 3\0"
# Messages name the file without its folder, since they can be shown on members' phones.
_DAMAGED = "{} is damaged, or is not a club file. Use your latest copy of it."
_CANNOT_WRITE = "Cannot write {}: it or its folder is read-only. Nothing was changed."
_MESSAGES = {
    sqlite3.SQLITE_FULL: "Cannot write {}: the disk is full. Nothing was changed.",
    sqlite3.SQLITE_IOERR: "Cannot use {}: the disk is full or has failed. Nothing was changed.",
    sqlite3.SQLITE_BUSY: "{} is in use by another program. Nothing was changed: try again.",
    sqlite3.SQLITE_READONLY: _CANNOT_WRITE,
    sqlite3.SQLITE_CANTOPEN: "Cannot open {}: check your permissions for it and its folder.",
    sqlite3.SQLITE_CORRUPT: _DAMAGED,
    sqlite3.SQLITE_NOTADB: "{} is not a club file.",
}


def is_database(path: Path) -> bool:
    """Whether a file is in SQLite's format, whatever its name."""
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        return False
    try:
        with IN_USE, path.open("rb") as file:
            return file.read(len(_SQLITE)) == _SQLITE
    except OSError:
        return False


def empty_file() -> bytes:
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(SCHEMA)
        return db.serialize()


@contextmanager
def transaction(path: Path, *, write: bool = False) -> Iterator[sqlite3.Connection]:
    """The file as it stands at one moment. What is written is on disk when the block ends.

    A file of an earlier version is migrated with its first change. Until then, a copy is read.
    """
    with _connection(path) as db, ExitStack() as copies:
        db.execute("BEGIN IMMEDIATE" if write else "BEGIN")
        if (version := _version(db, path.name)) < VERSION:
            db = db if write else copies.enter_context(_copy_in_memory(db))
            _migrate(db, version)
        yield db
        if db.in_transaction:
            db.execute("COMMIT")


def compact(path: Path) -> None:
    """Write the file afresh, so that nothing deleted is left in its unused space."""
    with _connection(path) as db:
        db.execute("VACUUM")


@contextmanager
def _connection(path: Path) -> Iterator[sqlite3.Connection]:
    if not os.path.isfile(path):  # noqa: PTH113 (never raises)
        raise NetcordError(f"There is no club file called {path.name} in that folder.", kind="file")
    address = f"{path.absolute().as_uri()}?mode=rw"
    try:
        with (
            IN_USE,
            closing(sqlite3.connect(address, WAIT_SECONDS, isolation_level=None, uri=True)) as db,
        ):
            # The default rollback journal, unlike WAL, leaves the file whole between writes.
            for pragma in ("synchronous = EXTRA", "foreign_keys = ON", "secure_delete = ON"):
                db.execute(f"PRAGMA {pragma}")
            yield db
    except sqlite3.DatabaseError as error:
        code = getattr(error, "sqlite_errorcode", 0) & 0xFF
        if code not in _MESSAGES:
            raise
        raise NetcordError(_MESSAGES[code].format(path.name), kind="file") from error


def _copy_in_memory(db: sqlite3.Connection) -> closing[sqlite3.Connection]:
    copy = sqlite3.connect(":memory:", isolation_level=None)
    copy.deserialize(db.serialize())
    return closing(copy)


def _migrate(db: sqlite3.Connection, version: int) -> None:
    for earlier in range(version, VERSION):
        for statement in _MIGRATIONS[earlier]:
            db.execute(statement)
    db.execute(f"PRAGMA user_version = {VERSION}")


def _version(db: sqlite3.Connection, file: str) -> int:
    application, version = (
        db.execute(f"PRAGMA {name}").fetchone()[0] for name in ("application_id", "user_version")
    )
    if application != APPLICATION_ID or version < 1:
        raise NetcordError(f"{file} is not a club file.")
    if version > VERSION:
        raise NetcordError(
            f"{file} was written by a newer netcord: its format is version {version}, and this "
            f"one reads up to version {VERSION}.",
            "Update netcord to open it. The file has not been changed.",
        )
    return int(version)
