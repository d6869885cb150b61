"""A club file's results as rows of `ROW_SCHEMA`."""

import json
import sqlite3
from pathlib import Path

import polars as pl

from netcord.data.club_file import transaction
from netcord.data.files import NoResultsYet
from netcord.data.layouts.layout import Layout, Options, TableRows
from netcord.data.ledger import Ledger
from netcord.data.rows import ROW_SCHEMA, with_sides_exchanged
from netcord.matches.schema import SERVE_STATISTICS, SIDES
from netcord.tennis.formats import Format

SEATS = {"a": "winner", "a_partner": "winner_partner", "b": "loser", "b_partner": "loser_partner"}
"""A fixture's seats, and a row's when the first side has won."""
DETAILS = {
    **{name: name for name in ("event", "league_round", "surface", "indoor", "minutes")},
    **{f"{a}_{fact}": f"{b}_{fact}" for a, b in SEATS.items() for fact in ("rating", "rank")},
    **{
        f"{side}_{fact}": f"{SEATS[side]}_{fact}"
        for side in "ab"
        for fact in ("odds", *SERVE_STATISTICS)
    },
}
"""What a fixture's `details` may keep of an imported row, with the row's column for each."""
_COLUMNS = {
    "line": ("fixture.id", pl.UInt32),
    "competition": ("competition.name", pl.String),
    "round_name": ("round.name", pl.String),
    **{name: (name, pl.String) for name in ("division", "stage", "day", "score", "format")},
    **{name: (name, pl.String) for name in ("winner", "details", "a_team", "b_team")},
    **{seat: (seat, pl.Int64) for seat in SEATS},
}
_RESULTS = f"""
    SELECT {", ".join(source for source, _ in _COLUMNS.values())} FROM fixture
    JOIN round ON round.id = fixture.round JOIN competition ON competition.id = round.competition
    WHERE outcome IS NOT NULL ORDER BY day, fixture.id
"""
_STATED_ROUNDS = """
    SELECT ?, fixture.id, competition.id,
        dense_rank() OVER (ORDER BY competition.id, closed DESC, start, round.id),
        json_extract(coalesce(round.rules, competition.rules), '$.points'),
        json_extract(coalesce(round.rules, competition.rules), '$.tiebreaks'),
        json_extract(competition.rules, '$.promote'), json_extract(competition.rules, '$.size')
    FROM fixture
    JOIN round ON round.id = fixture.round JOIN competition ON competition.id = round.competition
    WHERE outcome IS NOT NULL
"""
_MEMBERS = "SELECT member, text, level FROM name JOIN member ON member.id = member WHERE shown"


def stored_members(db: sqlite3.Connection) -> pl.DataFrame:
    schema = {"id": pl.Int64, "name": pl.String, "level": pl.Float32}
    return pl.DataFrame(db.execute(_MEMBERS).fetchall(), schema, orient="row")


def stored_rows(db: sqlite3.Connection) -> pl.DataFrame:
    """Each result with its fixture's first side as "winner", and `second_won` if it was not."""
    schema = {name: dtype for name, (_, dtype) in _COLUMNS.items()}
    rows = pl.DataFrame(db.execute(_RESULTS).fetchall(), schema, orient="row")
    members = stored_members(db)
    kinds = {
        name: pl.String() if ROW_SCHEMA[column].base_type() in (pl.Categorical, pl.Enum) else dtype
        for name, column in DETAILS.items()
        for dtype in [ROW_SCHEMA[column]]
    }
    details = rows["details"].fill_null("{}").str.json_decode(pl.Struct(kinds)).struct.unnest()
    rows = rows.hstack(details.rename(DETAILS))
    # A starting level stands in for a rating only where no result gives the member one.
    rated = pl.concat(rows[own].filter(rows[f"{seat}_rating"] > 0) for own, seat in SEATS.items())
    members = members.with_columns(pl.when(~pl.col("id").is_in(rated.implode())).then("level"))
    for own, seat in SEATS.items():
        name, level = (
            rows[own].replace_strict(members["id"], fact, default=None, return_dtype=fact.dtype)
            for fact in members["name", "level"]
        )
        rows = rows.with_columns(name.alias(f"{seat}_name"), pl.coalesce(f"{seat}_rating", level))
    return rows.with_columns(
        event=_event(),
        league_round=pl.coalesce("league_round", "round_name"),
        date=pl.col("day").str.to_date("%Y-%m-%d"),
        second_won=pl.col("winner").eq_missing("b"),
        undecided=pl.col("winner").is_null(),
        **{f"{side}_team": f"{own}_team" for own, side in zip("ab", SIDES, strict=True)},
    )


def _event() -> pl.Expr:
    """A result that was entered here takes the event that a sheet gave to others of its round.

    A sheet that names no event has each box for one.
    """
    event, round = pl.col("event"), ("competition", "round_name")
    given = pl.when(event != pl.col("competition")).then(event)
    box = pl.when((given == pl.col("division")).any().over(round)).then("division")
    return pl.coalesce(given, box, given.drop_nulls().first().over(round), "competition")


def stored_header(db: sqlite3.Connection, field: str) -> str:
    """The club's own header over its "division" or "rating", which may name a box or a scale."""
    found = db.execute("SELECT value FROM setting WHERE name = ?", [f"{field} header"]).fetchone()
    return str(json.loads(found[0])) if found else ""


def read(path: Path, name: str, _options: Options, ledger: Ledger) -> TableRows:
    with transaction(path) as db:
        rows, stated = stored_rows(db), db.execute(_STATED_ROUNDS, [name]).fetchall()
        headers = {stored_header(db, field): field for field in ("division", "rating")}
    headers.pop("", None)
    ledger.stated_rounds += stated
    if rows.is_empty():
        raise NoResultsYet(f"No matches found: {path.name} holds no results yet.")
    lengths = {each: Format.parse(each).best_of for each in rows["format"].drop_nulls().unique()}
    rows = with_sides_exchanged(rows, pl.col("second_won")).with_columns(
        flipped="second_won",
        event_id="event",
        season=pl.col("date").dt.year(),
        level=pl.lit("club"),
        round="stage",
        best_of=pl.col("format").replace_strict(lengths, default=None, return_dtype=pl.Int8),
        occasion=pl.col("line").cast(pl.String),  # No result in the file repeats another.
    )
    return TableRows({"club": rows}, "sheet", headers)


LAYOUT: Layout[Path] = Layout(recognise=lambda _tab, _options: (), read=read)
