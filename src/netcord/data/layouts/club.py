"""A club's own sheet: two names and a score, and perhaps a date, an event and a surface."""

import re
from collections.abc import Mapping

import polars as pl

from netcord.data import levels
from netcord.data.dates import DateOrder, read_dates
from netcord.data.frames import number, per_distinct, text
from netcord.data.layouts.club_scores import refuse_scores_as_dates, whole_score
from netcord.data.ledger import Ledger
from netcord.data.players import folded
from netcord.data.scores import read_score
from netcord.data.sheets import plain_header
from netcord.errors import NetcordError
from netcord.matches.schema import SIDES

_PARTS = ("_partner_name", "_rating", "_partner_rating", "_team")
_OPTIONAL = (
    *("winner", "date", "event", "surface", "round", "indoor", "best_of", "note"),
    *("kind", "partner", "division"),
    *(f"{side}{part}" for side in ("player1", "player2", *SIDES) for part in _PARTS),
    *("winner_id", "loser_id", "player1_id", "player2_id"),
)
_PAIR = r"[\p{L}.)] *(/|&|\+| and ) *\p{L}"
_NOT_PLAYED = r"(?i)^((not (yet )?|un|to be )played|postponed|cancell?ed|void|tb[acd]|vs?\.?)$"
_VERDICTS = (
    "^(1|a|w|won|win|y|yes|home|challenger|p(layer)? ?1)$",
    "^(2|b|l|lost|loss|n|no|away|defender|challenged|p(layer)? ?2)$",
)
_NO_VERDICT = r"^(draw|drawn|tie|tied|none|n/a|[^\p{L}]*)$"


def is_standings(sheet: pl.DataFrame, fields: Mapping[str, str]) -> bool:
    """Whether `Won` and `Lost` hold counts, as in a league table, and not names."""
    if plain_header(fields.get("loser", "")) not in ("l", "lost"):
        return False
    return bool(sheet[fields["loser"]].str.contains(r"^\d+$").any())


def is_doubles(sheet: pl.DataFrame, fields: Mapping[str, str]) -> bool:
    first, second = (pl.col(fields[name]) for name in _name_fields(fields))
    pairs = sheet.select(_are_pairs(first, second)).to_series().drop_nulls()
    return len(pairs) > 0 and pairs.all()


def read(
    sheet: pl.DataFrame,
    fields: Mapping[str, str],
    name: str,
    order: DateOrder | None,
    ledger: Ledger,
) -> pl.DataFrame:
    """Rows of `ROW_SCHEMA` from a sheet and the header of each of its fields."""
    first, second = _name_fields(fields)
    _refuse_tables_side_by_side(sheet, fields, name)
    rows = _by_field(sheet, fields).with_columns(file=pl.lit(name))
    refuse_scores_as_dates(rows, name)
    is_header = pl.all_horizontal(pl.col(each) == fields[each] for each in (first, second))
    rows = ledger.leave_out(rows, is_header, "header repeated")
    nameless = pl.col(first).is_null() | pl.col(second).is_null()
    rows = ledger.leave_out(rows, nameless, "player missing or unknown", pl.coalesce(first, second))
    doubles = _are_pairs(pl.col(first), pl.col(second)) | _marked_as_doubles()
    rows = ledger.leave_out(rows, doubles, "doubles")
    said = pl.coalesce("score", "note")
    rows = ledger.leave_out(rows, said.str.contains(_NOT_PLAYED), "not played", said)
    if first == "player1":
        rows = _with_verdicts(rows)
        if "winner" in fields:
            stranger = pl.col("named").is_null() & ~folded(text("winner")).str.contains(_NO_VERDICT)
            rows = ledger.leave_out(rows, stranger, "winner is neither player", pl.col("winner"))
        rows = _with_winners(rows, ledger)
    rows = _with_dates(rows, name, order, ledger)
    event = text("event").fill_null("Club matches")
    setting = text("surface").str.extract(r"(?i)(indoor|outdoor)")
    return rows.select(
        *("file", "line", "date", "score", "winner_id", "loser_id"),
        *(each for each in ("flipped", "undecided") if each in rows),
        **{f"{side}_name": side for side in SIDES},
        **{
            f"{side}{part}": number(cell, pl.Float32()) if "rating" in part else cell
            for side in SIDES
            for part in _PARTS
            for cell in [pl.col(f"{side}{part}")]
        },
        division="division",
        event=event,
        event_id=event,
        season=pl.col("date").dt.year(),
        level=pl.lit("club"),
        surface=levels.surface_of(text("surface")),
        indoor=pl.coalesce(levels.indoor_of(text("indoor")), levels.indoor_of(setting)),
        round=levels.round_of(text("round")),
        stage=pl.coalesce(levels.round_of(text("round")).cast(pl.String), folded(text("round"))),
        best_of=number(pl.col("best_of"), pl.Int8()),
    )


def _name_fields(fields: Mapping[str, str]) -> tuple[str, str]:
    return ("winner", "loser") if {"winner", "loser"} <= set(fields) else ("player1", "player2")


def _are_pairs(first: pl.Expr, second: pl.Expr) -> pl.Expr:
    return first.str.contains(_PAIR) & second.str.contains(_PAIR)


def _marked_as_doubles() -> pl.Expr:
    label = pl.concat_str("kind", "event", separator=" ", ignore_nulls=True).str.to_lowercase()
    has_partner = pl.col("partner").str.contains(r"(?i)^(n/?a|none|no|\W+)$").not_()
    return has_partner | (label.str.contains(r"\bdoubles\b") & ~label.str.contains("singles"))


def _refuse_tables_side_by_side(sheet: pl.DataFrame, fields: Mapping[str, str], name: str) -> None:
    repeated = {found[1] for each in sheet.columns if (found := re.fullmatch(r"(.+)_\d+", each))}
    names = {fields[each] for each in _name_fields(fields)}
    if names <= repeated and repeated & {fields.get("score"), fields.get("set1")}:
        raise NetcordError(
            f"{name} has tables of matches side by side. Put them one below another, or on sheets "
            "of their own."
        )


def _by_field(sheet: pl.DataFrame, fields: Mapping[str, str]) -> pl.DataFrame:
    """The sheet with its columns named by field, and the whole score in one."""
    columns = {field: sheet[header] for field, header in fields.items()}
    # Beside a score, a `Result` column says who won.
    results = [each for each in sheet if plain_header(each.name) in ("result", "wl", "winloss")]
    if results and results[0].name != fields.get("score"):
        columns.setdefault("winner", results[0])
    absent = {field: pl.lit(None, pl.String) for field in _OPTIONAL if field not in columns}
    columns |= {"score": whole_score(sheet, fields), "line": sheet["line"]}
    return pl.DataFrame(columns).with_columns(**absent)


def _with_verdicts(rows: pl.DataFrame) -> pl.DataFrame:
    """Add whom the sheet has `named` as the winner: 1 the first player, -1 the second."""
    verdict, first, second = (folded(text(each)) for each in ("winner", "player1", "player2"))

    def which(is_first: pl.Expr, is_second: pl.Expr) -> pl.Expr:
        return (is_first.cast(pl.Int8) - is_second.cast(pl.Int8)).replace(0, None)

    def part_of(name: pl.Expr) -> pl.Expr:
        return (" " + name + " ").str.contains(" " + verdict + " ", literal=True)

    return rows.with_columns(
        named=pl.coalesce(
            which(verdict == first, verdict == second),
            which(*map(verdict.str.contains, _VERDICTS)),
            which(part_of(first), part_of(second)),
        )
    )


def _with_winners(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Turn two players into a winner and a loser, by a winner column or else by the score."""
    rows = per_distinct(rows, ["score"], _leads)
    named, lead, played = pl.col("named"), pl.col("lead"), pl.col("played")
    # Some sheets that name the winner also write their scores from the winner's side.
    from_winner = rows.select(lead.filter(named == -1).sum() > 0).item()
    unusual = (named == -1) & (lead == (-1 if from_winner else 1))
    ledger.repair(rows, unusual, "score written from the other side", pl.col("score"))
    won = named if from_winner else pl.coalesce(named, lead)
    rows = rows.with_columns(won=won, undecided=won.is_null())
    unknown = pl.col("undecided")
    rows = ledger.leave_out(rows, unknown & pl.col("score").is_null(), "no result")
    no_games = unknown & (~played | from_winner)
    rows = ledger.leave_out(rows, no_games, "score does not say who won", pl.col("score"))
    ledger.repair(rows, unknown, "winner not known: games count, no win", pl.col("score"))
    # With no winner, the order of the names decides, so that either spelling is the same match.
    swap = (pl.col("won") == -1).fill_null(folded(pl.col("player1")) > folded(pl.col("player2")))
    return rows.with_columns(
        flipped=swap & (unusual.fill_null(False) == from_winner),
        **{
            f"{side}{part}": pl.when(swap).then(f"{other}{part}").otherwise(f"{own}{part}")
            for side, own, other in (
                ("winner", "player1", "player2"),
                ("loser", "player2", "player1"),
            )
            for part in ("", "_id", *_PARTS)
        },
    )


def _leads(distinct: pl.DataFrame) -> pl.DataFrame:
    """Who won by each score (1 the first, -1 the second), and whether it has games."""
    leads = []
    for score in map(read_score, distinct["score"]):
        margin = (score.winner_sets or 0) - (score.loser_sets or 0)
        decided = margin != 0 and score.outcome in ("completed", "unknown")
        played = bool(score.winner_games or score.loser_games)
        leads.append(((1 if margin > 0 else -1) if decided else None, played))
    return pl.DataFrame(leads, {"lead": pl.Int8, "played": pl.Boolean}, orient="row")


def _with_dates(
    rows: pl.DataFrame, name: str, order: DateOrder | None, ledger: Ledger
) -> pl.DataFrame:
    rows = read_dates(rows.rename({"date": "date_text"}), name, order)
    unread = rows.filter(pl.col("date").is_null(), pl.col("date_text").is_not_null())
    if unread.height * 2 > rows["date_text"].count():
        line, cell = unread.select("line", "date_text").row(0)
        raise NetcordError(
            f"{name}, line {line}: {cell[:40]!r} is not a date with a day, month and year. Write "
            "dates as 2026-04-14, or ignore them with --columns date=."
        )
    if rows["date"].count():
        ledger.repair(rows, pl.col("date").is_null(), "no readable date", pl.col("date_text"))
    return rows
