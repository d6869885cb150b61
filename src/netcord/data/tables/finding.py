"""Finding a tab's tables: under titles and rosters, one below another, or side by side."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import compress, islice, pairwise

import polars as pl

from netcord.data.dates import A_WHOLE_DATE
from netcord.data.sheets import plain_header
from netcord.data.tables.cells import count_sets, has_score, is_person, is_prose, words
from netcord.data.tables.columns import Column, Table
from netcord.data.tables.headers import Meaning, meaning_of
from netcord.data.tabs.records import cell_fields
from netcord.data.tabs.tab import Tab, column_names

DIVISION = r"(?i)\b(division|div|box|group|flight|pool)\b"
_OF_NAMES = (None, "player", "team")
_RESULT_TOPICS = {"score", "set", "sets", "result"}
# A number or a date, but not "1st set", nor a set's number.
_DATA = r"^\W*([WL]\W+)?(\d\d|\d\W+\d|[06-9]$)"
_LIKELY_WORD = r"(?i)win|los|won|player|opp|home|away|team|score|result|set|date"
_BLANKS = ["NA", "N/A", "n/a", "NaN", "nan", "NULL", "null", "None", "-", "--", "–", "—"]
_DITTOS = ['"', "''", "“", "”", "〃", "ditto"]
_SEPARATORS = ["-", "–", ":", "/"]
_BESIDE_A_DATE = rf"^{A_WHOLE_DATE}[\s,:;|–-]+|[\s,:;|(–-]+(on )?{A_WHOLE_DATE}\)?$"
_NAMES_OR_SCORE = r"\p{L}{2}.* (vs?\.?|[-–]) .*\p{L}{2}|\b[0-7][-–:/][0-7]\b"
_A_MATCH_IN_WORDS = (
    r"\p{L}.* (vs?|d|def|bt|beat)\.? .*\p{L}|\p{L}.*\b\d\d? ?[-–:/x] ?\d\d?([^-/\d]|$)"
)
_A_LIST = re.compile(r"""\[['"(\[]|\(['"]|\(\d+, \d+\)|\{[^:]*\}$""")
_OF_A_MATCH = (None, "versus", "player", "score", "result", "note")
_MOST_HEADERS = 5_000
_MOST_NAMED = 30


def is_header(cells: Sequence[str], columns: Mapping[str, str]) -> bool:
    """Whether a row names two sides and says that results follow."""
    in_prose = any(is_prose(cell) and not cell.endswith(("?", ")")) for cell in cells)
    if sum(map(bool, cells)) < 2 or _has_data(cells) or in_prose:
        return False
    given = {plain_header(header): field for field, header in columns.items()} | {"": ""}
    meanings = [meaning_of(given.get(plain_header(cell), cell)) for cell in cells]
    names = [each for each in meanings if each.names and not "".join(each.words).isdigit()]
    return len(names) >= 2 and (
        any(each.topic in _RESULT_TOPICS for each in meanings)
        or {"winner", "loser"} <= {each.side for each in names}
        or (len(names) > 2 and any("winner" in each.words for each in names))
    )


def likeness_to_match(record: Mapping[str, str | None]) -> int:
    """2 for a record with two sides and a score, 1 if it only says who won, and else 0."""
    cells = [(meaning_of(header), cell) for header, cell in record.items() if cell]
    names = [meaning for meaning, cell in cells if is_person(cell) and meaning.topic in _OF_NAMES]
    seats = {each.seat for each in names if each.may_name and any(each.seat)}
    has_sides = len(seats) > 1 or any(side == "second" for side, _, _ in seats)
    if any(count_sets(cell) > 1 and has_score(cell) for _, cell in cells):
        return 2 * (has_sides or len(names) > 1)
    topics = {"result" if each.is_stated else each.topic for each, _ in cells}
    has_games = any(e.topic == "set" or (e.topic == "score" and count_sets(c)) for e, c in cells)
    return has_sides * (2 if has_games else bool(topics & _RESULT_TOPICS))


def find_tables(tab: Tab, columns: Mapping[str, str]) -> list[Table]:
    """A tab's tables. `columns` may name their headers, or give the header's line."""
    cells = tab.text
    line = int(columns["header"]) if columns.get("header") else None
    headers = _header_rows(cells, columns) if line is None else []
    headers = headers or _one_header(tab, line)
    # Each row belongs to the header above it, and headers that are alike make one table.
    kinds = list(dict.fromkeys(tuple(header) for _, header in headers))
    starts = {lines[-1]: kinds.index(tuple(header)) for lines, header in headers if lines}
    kind = pl.col("line").replace_strict(starts, default=None).forward_fill() if starts else 0
    cells = cells.with_columns(
        kind=kind, is_header=pl.col("line").is_in([at for lines, _ in headers for at in lines])
    )
    return [
        table
        for number, header in enumerate(kinds)
        for block in _blocks(header, cells.filter(kind=number), columns)
        for table in _by_columns_of_names(_table(cells, number, header, block, tab.title))
    ]


def _by_columns_of_names(table: Table) -> list[Table]:
    """Two tables, if the same people are named in some columns or else in others.

    That is how forms and programs often keep singles beside doubles.
    """
    gappy = (each for each in table.columns if each.meaning.may_name and each.cells.has_nulls())
    named = [each for each in islice(gappy, _MOST_NAMED) if each.has_names]
    for column in named:
        filled = column.cells.is_not_null()
        others = [each for each in named if not each.cells.filter(filled).count()]
        own = [each for each in named if not each.cells.filter(~filled).count()]
        people = [{w for e in some for c in e.sample for w in words(c)} for some in (own, others)]
        if own[1:] and others[1:] and len(people[0] & people[1]) > 1:
            return [table.part(filled), replace(table.part(~filled), skipped=pl.DataFrame())]
    return [table]


def _one_header(tab: Tab, line: int | None) -> list[tuple[tuple[int, ...], list[str]]]:
    """The header at a given line, or else the likeliest, with its repeats; or no header."""
    cells = tab.text
    if line is None:
        naming = tab.header(lambda row: len(_names(row)) > 1 and not _has_data(row))
        line, row = naming or tab.likely_header()
        below = cells.filter(pl.col("line") > line).head(_MOST_HEADERS).drop("line")
        # Players' names recur further down, but among other cells.
        recurs = below.select(pl.sum_horizontal(pl.all().is_in(row))).to_series()
        has_result = any(count_sets(e) and meaning_of(e).topic not in _RESULT_TOPICS for e in row)
        has_figures = (
            below.select(pl.all().str.contains(r"\d").mean() > 0.9).fill_null(False).row(0)
        )
        heads_figures = any(re.fullmatch(r"\D+", cell) for cell in compress(row, has_figures))
        has_players = recurs.is_in([1, 2]).sum() > 2 and not heads_figures
        is_match = _has_data(row) or (not naming and (has_result or has_players))
        if is_match and tab.headers is None:
            return [((), [""] * len(row))]
    found = cells.filter(line=line).drop("line")
    if found.is_empty():
        return [((), [""] * found.width)]
    header = [cell or "" for cell in found.row(0)]
    # A repeat may differ in its first cell, which names a match or a division.
    same = found.columns[sum(map(bool, header[1:])) > 1 :]
    alike = cells.join(found, on=same, how="semi", nulls_equal=True)["line"]
    return [((each,), header) for each in sorted(alike) if each >= line]


def _has_data(cells: Sequence[str]) -> bool:
    return any(re.match(_DATA, cell) for cell in cells)


def _header_rows(
    cells: pl.DataFrame, columns: Mapping[str, str]
) -> list[tuple[tuple[int, ...], list[str]]]:
    """Each header's lines, of which it may have two, and its words for each column."""
    text = pl.exclude("line")
    wordy = ~pl.any_horizontal(text.str.contains(_DATA).fill_null(False))
    wordy &= pl.sum_horizontal(text.is_not_null()) > 1
    likely = pl.any_horizontal(text.str.contains(_LIKELY_WORD)).fill_null(False)
    near_top = pl.int_range(pl.len()) < _MOST_HEADERS // 100
    chosen = wordy & (likely | likely.shift(1) | near_top)
    rows = {
        line: [cell or "" for cell in row]
        for line, *row in cells.filter(chosen).head(_MOST_HEADERS).iter_rows()
    }
    found: list[tuple[tuple[int, ...], list[str]]] = []
    for line, row in rows.items():
        if found and line in found[-1][0]:
            continue
        both = _merged(row, rows[line + 1], columns) if line + 1 in rows else None
        if both and (is_header(both, columns) or is_header(row, columns)):
            found.append(((line, line + 1), both))
        elif is_header(row, columns):
            found.append(((line,), row))
    return found


def _merged(upper: list[str], lower: list[str], columns: Mapping[str, str]) -> list[str] | None:
    """Two rows as one header, where cells of the upper stand over several of the lower."""
    filled = [cell for cell in lower if cell]
    spans = any(below and not above for above, below in zip(upper, lower, strict=True))
    meanings = [meaning_of(cell) for cell in filled]
    known = sum(not each.unknown for each in meanings) > len(filled) / 2
    known |= any(each.topic == "set" for each in meanings)
    is_whole = is_header(lower, columns) and len(set(filled)) == len(filled)
    if not spans or not known or is_whole:
        return None
    both, over = [], ""
    for above, below in zip(upper, lower, strict=True):
        has_own_topic = meaning_of(below).topic in ("date", "event", "round", "note", "surface")
        over = above or (over if below and not has_own_topic else "")
        both.append(" ".join(dict.fromkeys(filter(None, (over, below)))))
    return both


def _blocks(header: Sequence[str], cells: pl.DataFrame, columns: Mapping[str, str]) -> list[range]:
    """The columns of each table under a header row."""
    width = len(header)
    empty = [not header[at] and not cells[:, at + 1].count() for at in range(width)]
    first = next(filter(None, header), None)
    starts = [at for at in range(1, width) if header[at] == first or empty[at - 1] > empty[at]]
    edges = [0]
    for start, end in pairwise([*starts, width]):
        is_list = any(
            meaning_of(cell).seat == (None, (), False) for cell in _names(header[start:end])
        )
        if is_header(header[edges[-1] : start], columns) and (
            is_header(header[start:], columns) or (is_list and empty[start - 1])
        ):
            edges.append(start)
    return [range(*each) for each in pairwise([*edges, width])]


def _names(header: Sequence[str]) -> list[str]:
    return [cell for cell in header if meaning_of(cell).names and not cell.isdigit()]


def _table(
    cells: pl.DataFrame, kind: int, header: Sequence[str], block: range, title: str
) -> Table:
    own = [cells.columns[at + 1] for at in block]
    filled = pl.sum_horizontal(pl.col(own).is_not_null())
    # Where matches are lines of text, those fill one cell too.
    is_line = pl.coalesce(own).str.contains(_A_MATCH_IN_WORDS).fill_null(False)
    is_text = is_line.sum() > (filled > 1).sum() / 2
    has_columns = sum(cells[each].count() > 1 for each in own) > 1
    lone = (
        (filled == 1)
        & ~pl.col("is_header")
        & pl.when(is_text).then(~is_line).otherwise(has_columns)
    )
    heading = pl.when(lone).then(pl.coalesce(own))
    rows = cells.with_columns(
        reason=pl.when("is_header")
        .then(pl.lit("header repeated"))
        .when(lone)
        .then(pl.lit("heading")),
        is_title=pl.col("is_header").shift(-1, fill_value=False),
        heading=heading.forward_fill(),
        division=pl.when(heading.str.contains(DIVISION)).then(heading).forward_fill(),
    ).filter(filled > 0, kind=kind)
    rows = rows.slice(int(rows["is_header"].head(1).sum()))
    titles = (pl.col("reason") == "heading") & pl.col("is_title")
    skipped = (
        rows.drop_nulls("reason").filter(~titles).select("line", "reason", detail=pl.coalesce(own))
    )
    rows = rows.filter(pl.col("reason").is_null())
    # In 6 | - | 3, the dash has a column of its own.
    kept = [at for at in block if header[at] or not _is_separator(rows[:, at + 1])]
    cell = pl.col([cells.columns[at + 1] for at in kept])
    above = cell.replace(_DITTOS, None).forward_fill()
    text = rows.select(
        pl.when(cell.is_in(_DITTOS)).then(above).otherwise(cell).replace(_BLANKS, None)
    )
    names = column_names(list(header))
    found = list(_columns(text, [names[at] for at in kept], [header[at] for at in kept]))
    return Table(found, rows.select("line", "heading", "division"), skipped, title)


def _is_separator(cells: pl.Series) -> bool:
    return cells.count() > 0 and cells.drop_nulls().is_in(_SEPARATORS).all()


def _columns(text: pl.DataFrame, names: list[str], header: list[str]) -> Iterator[Column]:
    left = None
    for at, cells in enumerate(text):
        meaning, cells = meaning_of(header[at]), _without_list_marks(cells)
        column = Column(names[at], at, meaning, cells, bool(meaning.words))
        if not column.headed and left and _shares_header(left, column):
            column.meaning = left.meaning
        if header[at] or cells.count():
            yield from _unnested(column) or _with_date_apart(column)
        left = column


def _unnested(column: Column) -> list[Column]:
    """A column for each field, where a database has saved JSON in the cells."""
    if not re.match(r"""\[?\{["']""", column.cells.drop_nulls().first() or ""):  # type: ignore[arg-type]
        return []
    fields = cell_fields(column.cells, column.name)
    return [Column(name, column.place, meaning_of(name), cells) for name, cells in fields.items()]


def _with_date_apart(column: Column) -> list[Column]:
    """Two columns for one whose cells have a date before or after a match's names or score."""
    first = column.cells.drop_nulls().head(1)
    if column.meaning.topic not in _OF_A_MATCH or not first.str.contains(_BESIDE_A_DATE).any():
        return [column]
    rest = column.cells.str.replace(_BESIDE_A_DATE, "")
    if not rest.str.contains(_NAMES_OR_SCORE).mean() > 0.8:  # type: ignore[operator]
        return [column]
    dates = column.cells.str.extract(A_WHOLE_DATE, 0)
    name = f"{column.name} date"
    return [replace(column, cells=rest), Column(name, column.place, Meaning("date"), dates)]


def _without_list_marks(cells: pl.Series) -> pl.Series:
    """Programs save a pair as ['Ann', 'Bea'] or {Ann,Bea}, and a score as [[6, 3], [6, 4]]."""
    if not _A_LIST.match(cells.drop_nulls().first() or ""):  # type: ignore[arg-type]
        return cells
    sets = cells.str.replace_all(r"[(\[](\d+), ?(\d+)[)\]]", "$1-$2")
    pairs = sets.str.replace_all(r"""(\D)['"], ?['"](\D)""", "$1 / $2")
    pairs = pairs.str.replace(r"^(\{[^\d,]+),(\D+\})$", "$1 / $2")
    marks = r"""^[\[({]['"]?|['"],?\)$|['"]?[\]}]$|['"], ?['"]"""
    return pairs.str.replace_all(marks, " ").str.strip_chars()


def _shares_header(left: Column, right: Column) -> bool:
    """Whether one header is merged over both columns."""
    if left.meaning.topic in _RESULT_TOPICS:
        return left.has_counts and right.has_counts
    has_names = left.has_names and right.has_names and right.mostly(lambda cell: cell[1:])
    return left.headed and left.meaning.may_name and has_names
