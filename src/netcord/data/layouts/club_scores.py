"""The one score that a row of a club's sheet may spread over many cells."""

import re
from collections.abc import Mapping

import polars as pl

from netcord.data.frames import first_match
from netcord.data.sheets import UNNAMED
from netcord.errors import NetcordError

_PART_OF_SCORE = r"(?i)^([(\[]?\d+ ?[-–:/] ?\d+|ret|def|w/?o)"
_ONLY_A_SET = r"^[(\[]?\d\d? ?[-–:/] ?\d\d?[\d ()\]]*$"
_NOTED_ENDINGS = {
    "RET": r"^ret(\.|'?d|ired|irement)?\b",
    "W/O": r"^(w/?o|walk ?over|no[ -]?show|forfeit(ed)?|default(ed)?|conceded)\b",
}
# A spreadsheet keeps 6:3 as a time on its day zero, and 6-3 as a day of this year.
_A_TIME = r"(?:1899-12-3[01] )?\b(\d\d?:\d\d):00\b(?: AM)?"
_MONTH = "(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)"
_A_DATE = rf"(?i)\d-{_MONTH}|{_MONTH}-\d|\d{{4}}-\d\d-|\d[/.]\d\d?[/.]\d{{4}}|\b\d{{5}}\b"


def whole_score(sheet: pl.DataFrame, fields: Mapping[str, str]) -> pl.Series:
    """Each row's score as one text, with the ending that its note gives."""
    in_sets = _joined(*(_cell(sheet, fields, f"set{number}") for number in range(1, 6)))
    in_one = _joined(_cell(sheet, fields, "score"), *_spilt_sets(sheet, fields))
    # Score 1 and Score 2 may be each player's games, or the first two of several sets.
    later = [pl.col(each) for each in sheet.columns if re.fullmatch("(?i)score ?[3-5]", each)]
    in_games = _joined(_cell(sheet, fields, "games"), *later)
    score = pl.coalesce(in_sets, pl.when(in_one.str.contains(r"\d")).then(in_one), in_games, in_one)
    tiebreak = _cell(sheet, fields, "tiebreak").str.strip_chars("[]()")
    told = score.str.contains(tiebreak, literal=True).fill_null(False)
    score = _joined(score, pl.when(~told).then("[" + tiebreak + "]")).str.replace_all(_A_TIME, "$1")
    has_ending = score.str.contains("[A-Za-z]").fill_null(False)
    ending = pl.when(~has_ending).then(first_match(_cell(sheet, fields, "note"), _NOTED_ENDINGS))
    return sheet.select(score=_joined(score, ending)).to_series()


def refuse_scores_as_dates(rows: pl.DataFrame, name: str) -> None:
    """Scores such as 6-0 survive a spreadsheet, so rating only the survivors would mislead."""
    spoilt = rows.filter(pl.col("score").str.contains(_A_DATE))
    if spoilt.height > max(2, rows["score"].count() // 5):
        line, score = spoilt.select("line", "score").row(0)
        raise NetcordError(
            f"{name}: a spreadsheet has turned {spoilt.height:,} scores into dates, as in line "
            f"{line} ({score[:40]}). Format the score columns as text, and type those again."
        )


def _joined(*parts: pl.Expr) -> pl.Expr:
    return pl.concat_str(parts, separator=" ", ignore_nulls=True).replace("", None)


def _cell(sheet: pl.DataFrame, fields: Mapping[str, str], field: str) -> pl.Expr:
    """A field's text. Where each player's games have a column, the two are put together."""
    headers = [fields[each] for each in (f"{field}_first", f"{field}_second") if each in fields]
    if len(headers) < 2:
        if field not in fields:
            return pl.lit(None, pl.String)
        headers = [fields[field], *_other_half(sheet, fields[field])]
    return pl.concat_str(map(pl.col, headers), separator="-", ignore_nulls=True).replace("", None)


def _other_half(sheet: pl.DataFrame, header: str) -> list[str]:
    """The second player's games, if a header is merged over two columns of them or repeated."""
    repeats = [each for each in sheet.columns if re.fullmatch(rf"{re.escape(header)}_\d+", each)]
    beside = [each for each in _after(sheet, header)[:1] if each.startswith(UNNAMED)]
    other = [*repeats, *beside][:1]
    numbers = (sheet[each].str.contains(r"^\d\d?$").mean() for each in (header, *other))
    return other if all(isinstance(share, float) and share > 0.5 for share in numbers) else []


def _spilt_sets(sheet: pl.DataFrame, fields: Mapping[str, str]) -> list[pl.Expr]:
    """The commas of an unquoted 6-4, 6-3 spill the later sets into the columns that follow."""
    spilt: list[pl.Expr] = []
    for header in _after(sheet, fields["score"]) if "score" in fields else ():
        if header != fields.get("note") and not header.startswith(UNNAMED):
            break
        pattern = _PART_OF_SCORE if header.startswith(UNNAMED) else _ONLY_A_SET
        spilt.append(pl.when(pl.col(header).str.contains(pattern)).then(pl.col(header)))
    return spilt


def _after(sheet: pl.DataFrame, header: str) -> list[str]:
    return sheet.columns[sheet.columns.index(header) + 1 : -1]
