"""A club's own sheet: two names and a score, and perhaps a date, an event and a surface."""

from collections.abc import Mapping

import polars as pl

from netcord.data import levels
from netcord.data.audit import Ledger
from netcord.data.dates import DateOrder, read_dates
from netcord.data.frames import first_match, number, per_distinct, text
from netcord.data.players import folded
from netcord.data.schema import SIDES
from netcord.data.scores import read_score
from netcord.data.sheets import UNNAMED, plain_header
from netcord.errors import NetcordError

_OPTIONAL = (
    *("winner", "date", "event", "surface", "round", "indoor", "best_of", "note"),
    *("winner_id", "loser_id", "player1_id", "player2_id"),
)
_PAIR = r"\w.*(/|&|\+| and ).*\w"
_PART_OF_SCORE = r"(?i)^([(\[]?\d+ ?[-–:/] ?\d+|ret|def|w/?o)"
_NOTED_ENDINGS = {"RET": r"^ret(\.|'?d|ired|irement)?\b", "W/O": r"^(w/?o|walk ?over)\b"}
_VERDICTS = {
    "first": "^(1|a|w|won|win|y|yes|home|p(layer)? ?1)$",
    "second": "^(2|b|l|lost|loss|n|no|away|p(layer)? ?2)$",
}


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
    rows = _by_field(sheet, fields).with_columns(file=pl.lit(name))
    is_header = pl.all_horizontal(pl.col(each) == fields[each] for each in (first, second))
    rows = ledger.leave_out(rows, is_header, "header repeated")
    nameless = pl.col(first).is_null() | pl.col(second).is_null()
    rows = ledger.leave_out(rows, nameless, "player missing or unknown", pl.coalesce(first, second))
    rows = ledger.leave_out(rows, _are_pairs(pl.col(first), pl.col(second)), "doubles")
    if first == "player1":
        rows = _with_winners(rows, ledger)
    rows = _with_dates(rows, name, order, ledger)
    event = text("event").fill_null("Club matches")
    setting = text("surface").str.extract(r"(?i)(indoor|outdoor)")
    return rows.select(
        *("file", "line", "date", "score", "winner_id", "loser_id"),
        *(each for each in ("flipped", "undecided") if each in rows),
        **{f"{side}_name": side for side in SIDES},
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


def _by_field(sheet: pl.DataFrame, fields: Mapping[str, str]) -> pl.DataFrame:
    """The sheet with its columns named by field, and the whole score in one."""
    columns = {field: sheet[header] for field, header in fields.items()}
    # Beside a score, a `Result` column says who won.
    results = [each for each in sheet if plain_header(each.name) in ("result", "wl", "winloss")]
    if results and results[0].name != fields.get("score"):
        columns.setdefault("winner", results[0])
    # The commas of an unquoted 6-4, 6-3 spill the later sets into columns without a header.
    spilt = []
    if "score" in fields:
        for column in sheet.get_columns()[sheet.columns.index(fields["score"]) + 1 :]:
            if not column.name.startswith(UNNAMED):
                break
            spilt.append(f"spilt_{column.name}")
            columns[spilt[-1]] = column
    rows = pl.DataFrame({**columns, "line": sheet["line"]}).with_columns(
        **{field: pl.lit(None, pl.String) for field in _OPTIONAL if field not in columns}
    )
    return rows.with_columns(score=_score(fields, spilt))


def _score(fields: Mapping[str, str], spilt: list[str]) -> pl.Expr:
    def joined(*parts: pl.Expr) -> pl.Expr:
        return pl.concat_str(parts, separator=" ", ignore_nulls=True).replace("", None)

    sets = []
    for each in (f"set{n}" for n in range(1, 6)):
        if {f"{each}_first", f"{each}_second"} <= set(fields):
            first, second = pl.col(f"{each}_first"), pl.col(f"{each}_second")
            sets.append(pl.coalesce(first + "-" + second, first, second))
        elif each in fields:
            sets.append(pl.col(each))
    if sets and "tiebreak" in fields:
        sets.append("[" + pl.col("tiebreak").str.strip_chars("[]()") + "]")
    spellings = [joined(*sets)] if sets else []
    if "score" in fields:
        rest = (pl.when(pl.col(each).str.contains(_PART_OF_SCORE)).then(each) for each in spilt)
        spellings.append(joined(pl.col("score"), *rest))
    score = pl.coalesce(spellings)
    has_ending = score.str.contains("[A-Za-z]").fill_null(False)
    return joined(score, pl.when(~has_ending).then(first_match(pl.col("note"), _NOTED_ENDINGS)))


def _with_winners(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """Turn two players into a winner and a loser, by a winner column or else by the score."""
    rows = per_distinct(rows, ["score"], _leads)
    named, lead, played = pl.col("named"), pl.col("lead"), pl.col("played")
    verdict = folded(text("winner"))
    rows = rows.with_columns(
        named=pl.when(verdict == folded(text("player1")))
        .then(1)
        .when(verdict == folded(text("player2")))
        .then(-1)
        .otherwise(
            first_match(verdict, _VERDICTS).replace_strict(
                {"first": 1, "second": -1}, default=None, return_dtype=pl.Int8
            )
        )
    )
    # Some sheets that name the winner also write every score from the winner's side.
    from_winner = rows.select(lead.filter(named == -1).sum() > 0).item()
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
        flipped=swap & (not from_winner),
        **{
            f"{side}{part}": pl.when(swap).then(f"{other}{part}").otherwise(f"{own}{part}")
            for side, own, other in (
                ("winner", "player1", "player2"),
                ("loser", "player2", "player1"),
            )
            for part in ("", "_id")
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
