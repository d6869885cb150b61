"""`apply`: a table and a reading in, and the matches out as rows of `ROW_SCHEMA`."""

import polars as pl

from netcord.data import levels
from netcord.data.dates import DateOrder
from netcord.data.frames import number, text
from netcord.data.layouts.sheet.apply.dates import with_dates
from netcord.data.layouts.sheet.apply.notes import DRAWN, NOT_PLAYED, VOID
from netcord.data.layouts.sheet.apply.outcomes import is_awarded, outcomes
from netcord.data.layouts.sheet.apply.shapes import one_row_a_match
from netcord.data.ledger import Ledger
from netcord.data.players import folded
from netcord.data.prices import with_decimal_odds
from netcord.data.rows import ROW_SCHEMA
from netcord.data.tables.cells import A_TALLY, DRAW, NEITHER, SPOILT_SCORE, digits_of
from netcord.data.tables.columns import Table, by_distinct
from netcord.data.tables.reading import MATCH_FIELDS, NEUTRAL, STATED, Reading
from netcord.errors import NetcordError
from netcord.matches.schema import SIDES
from netcord.tennis.formats import Format

_OCCASIONS = ("time", "year", "month", "day", "week", "season", "occasion")
_MANY_REVERSED = 0.2
_MOST, _NEARLY_ALL = 0.5, 0.9
_MANY_SURNAMES = 0.25
_LONGEST_LABEL = 8  # words


def apply(
    table: Table, reading: Reading, name: str, order: DateOrder | None, ledger: Ledger
) -> pl.DataFrame:
    """The matches that a reading finds in a table. `ledger` is told of every other row.

    The rows also have the `tour_text`, `level_text` and `round_text` of the sheet.
    """
    table = one_row_a_match(table, reading)
    facts = [f for f in reading.fields if f.startswith(tuple(f"{s}_" for s in STATED + NEUTRAL))]
    rows = outcomes(table, reading).with_columns(
        *table.rows["line", "heading"],
        **{field: table.cells(reading[field]) for field in (*MATCH_FIELDS, *facts)},
        file=pl.lit(name),
    )
    rows = rows.with_columns(pl.col("division").fill_null(table.rows["division"]))
    _refuse_scores_as_dates(rows, name)
    for reason in sorted(table.skipped["reason"].unique()) if table.skipped.height else ():
        skipped = table.skipped.with_columns(file=pl.lit(name))
        ledger.leave_out(skipped, pl.col("reason") == reason, reason, pl.col("detail"))
    rows = _with_two_sides(rows, table, reading, ledger)
    rows = _with_results(_in_their_units(rows, ledger), reading, ledger)
    rows = with_dates(rows, name, order, ledger, table.cells(reading["date"]))
    rows = _once_from_both_sides(rows, reading, ledger)
    rows = rows.select(
        *("file", "line", "date", "score", "flipped", "undecided"),
        **_each_side(rows, reading),
        **_circumstances(rows, table.title),
    )
    return with_decimal_odds(rows, ledger)


def _refuse_scores_as_dates(rows: pl.DataFrame, name: str) -> None:
    """Scores such as 6-0 survive a spreadsheet, so rating only the survivors would mislead."""
    spoilt = rows.select("line", "score").filter(pl.col("score").str.contains(SPOILT_SCORE))
    if spoilt.height > max(2, rows["score"].count() // 5):
        line, cell = spoilt.row(0)
        raise NetcordError(
            f"{name}: a spreadsheet has turned {spoilt.height:,} scores into dates, as in line "
            f"{line} ({cell[:40]}). Format the score columns as text, and type those again."
        )


def _with_two_sides(
    rows: pl.DataFrame, table: Table, reading: Reading, ledger: Ledger
) -> pl.DataFrame:
    names, partners, sizes = (
        [pl.col(f"{side}_{part}") for side in reading.sides]
        for part in ("name", "partner_name", "size")
    )
    rows = rows.with_columns(unnamed=table.cells(reading[reading.sides[0]]).is_null())
    nameless = names[0].is_null() | names[1].is_null()
    rows = ledger.leave_out(rows, nameless, "player missing or unknown", pl.coalesce(names))
    if reading["log_of"]:
        reason = "only opponents are named: the player is called by the file's or tab's name"
        ledger.repair(rows, pl.col("unnamed"), reason, names[0])
    elif not reading["players"]:
        ledger.repair(rows, pl.col("unnamed"), "blank name: taken from the row above", names[0])
    rows = ledger.leave_out(rows, pl.max_horizontal(sizes) > 2, "more than two players a side")
    rows = _with_partners_joined(rows, reading, ledger)
    for side, other in (reading.sides, reading.sides[::-1]):
        rows = _with_partners_apart(rows, side, other, ledger)
    labels = ("kind", "event", "division", pl.lit(table.title))
    label = pl.concat_str(labels, separator=" ", ignore_nulls=True)
    is_doubles = label.str.contains(r"(?i)\bdoubles\b") & ~label.str.contains("(?i)singles")
    are_two = partners[0].is_null() & partners[1].is_null()
    # An event's long title may only mention its doubles, so there a singles player is believed.
    singles = pl.concat(name.filter(are_two & ~is_doubles) for name in names).implode()
    is_aside = pl.col("event").fill_null("").str.count_matches(r"\S+") > _LONGEST_LABEL
    alone = is_doubles & are_two & ~(is_aside & (names[0].is_in(singles) | names[1].is_in(singles)))
    return ledger.leave_out(rows, alone, "doubles without the partners' names", names[0])


def _with_partners_joined(rows: pl.DataFrame, reading: Reading, ledger: Ledger) -> pl.DataFrame:
    """A doubles match may be listed once under each partner, against the same pair."""
    name, partner, *others = (f"{s}{seat}_name" for s in reading.sides for seat in ("", "_partner"))
    alone = pl.col(partner).is_null() & pl.col(others[1]).is_not_null()
    if not rows.select(alone.any()).item():
        return rows
    match = pl.struct(*others, "date", "score", "won", alone)
    is_pair = alone & (pl.len().over(match) == 2) & (pl.col(name).n_unique().over(match) == 2)
    rows = rows.with_columns(
        pl.when(is_pair).then(pl.col(name).last().over(match)).otherwise(partner).alias(partner),
        listed=is_pair & ~match.is_first_distinct(),
    )
    return ledger.leave_out(rows, pl.col("listed"), "also listed under the partner", pl.col(name))


def _with_partners_apart(rows: pl.DataFrame, side: str, other: str, ledger: Ledger) -> pl.DataFrame:
    """Corley / Corley are two players. A whole name written twice is more likely a slip."""
    name, partner, id_ = (pl.col(f"{side}_{part}") for part in ("name", "partner_name", "id"))
    if f"{side}_id" in rows and f"{side}_partner_id" not in rows:  # That id is the pair's.
        rows = rows.with_columns(pl.when(partner.is_null()).then(id_))
    has_id = id_.is_not_null() if f"{side}_id" in rows else pl.lit(False)
    meet_a_pair = pl.col(f"{other}_name") != pl.col(f"{other}_partner_name")
    # Where many go by one word, Vega Ruiz is a surname too.
    is_one_word = ~name.str.contains(" ")
    is_surname = is_one_word | (is_one_word.mean() > _MANY_SURNAMES)
    alike = (name == partner) & is_surname & meet_a_pair & ~has_id
    ledger.repair(rows, alike, "partners of one name: told apart as (1) and (2)", name)
    return rows.with_columns(
        pl.when(alike).then(seat + f" ({number})").otherwise(seat)
        for number, seat in enumerate((name, partner), 1)
    )


def _with_results(rows: pl.DataFrame, reading: Reading, ledger: Ledger) -> pl.DataFrame:
    """The rows that hold a result, with the `score`, `flipped` and `undecided` of `ROW_SCHEMA`."""
    won, sign, score, ending = map(pl.col, ("won", "winner_sign", "score", "ending"))
    has_games = score.str.contains("[1-9]").fill_null(False)
    rows = ledger.leave_out(rows, ending.is_in([NOT_PLAYED, VOID]) & ~has_games, NOT_PLAYED, score)
    rows = ledger.leave_out(rows, ending == VOID, "marked void or cancelled", score)
    rows = ledger.leave_out(rows, won == NEITHER, "winner is neither player")
    rows = ledger.leave_out(rows, won.is_null() & score.is_null() & ending.is_null(), "no result")
    ledger.repair(rows, pl.col("disputed"), "two columns disagree on who won: the first is used")
    from_winner = reading["score_from"] == "winner"
    rows = ledger.leave_out(rows, won.is_null() & from_winner, "score does not say who won", score)
    expected = pl.lit(1) if from_winner else won
    is_reversed = (pl.col("whole") & (sign == -expected) & ending.is_null()).fill_null(False)
    # Under Winner and Loser, a lone score that points the other way may be the names' mistake.
    count = rows.select(is_reversed.sum()).item()
    if reading.names_winner and (count < 2 or count < _MANY_REVERSED * rows.height):
        is_reversed = pl.lit(False)
    ledger.repair(rows, is_reversed, "score written from the other side", score)
    said = pl.coalesce(ending, pl.when(won == DRAW).then(pl.lit(DRAWN)))
    # A whole score outweighs any note, unless it is what a walkover is awarded as.
    applies = (said != NOT_PLAYED) & (~pl.col("whole") | (is_awarded(score) & (said == "W/O")))
    # A score may have its own words. And 1-1 in sets is a draw already: a word would make it games.
    is_told = score.str.contains("(?i)[a-z]") | (said == DRAWN) & score.str.contains(r"^[12].[12]$")
    applies &= ~is_told.fill_null(False)
    added = pl.when("by_tiebreak").then(_match_tiebreak(expected)).when(applies).then(said)
    return rows.with_columns(
        flipped=((expected == -1).fill_null(False) != is_reversed),
        undecided=won.is_null() | (won == DRAW),
        score=pl.concat_str(score, added, separator=" ", ignore_nulls=True).replace("", None),
    )


def _in_their_units(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """A row may say what a lone score counts. Points are no games, and a tiebreak is one."""
    score, sign, unit = pl.col("score"), pl.col("winner_sign"), pl.col("unit").str.to_lowercase()
    is_lone = score.str.contains(r"^\d+\W+\d+$")
    in_points = is_lone & unit.str.starts_with("point")
    is_tiebreak = is_lone & unit.str.contains("break") & sign.is_not_null()
    ledger.repair(rows, is_tiebreak, "only a tiebreak was played: one game", score)
    tiebreak = pl.when(is_tiebreak).then(_match_tiebreak(sign))
    few_games = unit.str.starts_with("game") & score.str.contains(f"^{A_TALLY.pattern}$")
    return rows.with_columns(
        score=pl.coalesce(tiebreak, pl.when(in_points).then(score + " points"), score),
        # Points cannot be read as a score later on, so they must name the winner now.
        won=pl.col("won").fill_null(pl.when(in_points).then(sign)),
        format=pl.when(few_games).then(pl.lit("timed")).otherwise("format"),
    )


def _match_tiebreak(won: pl.Expr) -> pl.Expr:
    return pl.when(won == 1).then(pl.lit("[1-0]")).otherwise(pl.lit("[0-1]"))


def _once_from_both_sides(rows: pl.DataFrame, reading: Reading, ledger: Ledger) -> pl.DataFrame:
    """Where most matches are listed under each of its players, keep the winner's row."""
    first, second = (pl.col(f"{side}_name") for side in reading.sides)
    lost = pl.coalesce("won", "winner_sign") == -1
    # With neither dates nor scores, home and away legs look the same.
    is_told = rows["date"].count() or rows["score"].count() or "opp" in reading["player2"].lower()
    enough = _MOST if rows["score"].count() else _NEARLY_ALL
    if not is_told or 2 * rows.select(lost.sum()).item() < enough * rows.height:
        return rows
    match = pl.struct(
        *("date", "event", "round"),
        winner=pl.when(lost).then(second).otherwise(first),
        loser=pl.when(lost).then(first).otherwise(second),
        figures=by_distinct(digits_of, pl.String(), rows["score"]),
    ).hash()
    rows = rows.with_columns(lost=lost, match=match)
    mirrored = pl.col("lost").sum().over("match") * 2 == pl.len().over("match")
    if rows.select(mirrored.sum()).item() < max(4, enough * rows.height):
        return rows
    return ledger.leave_out(rows, mirrored & pl.col("lost"), "repeated match", first)


def _each_side(rows: pl.DataFrame, reading: Reading) -> dict[str, pl.Expr]:
    """The players' columns, turned so that the winner's come first."""
    # Where the score is to decide, the second side's win will turn every column again.
    turns = {
        STATED: pl.col("undecided") & (pl.col("winner_sign") == -1),
        reading.sides: (pl.col("won") == -1).fill_null(False),
    }
    found = {}
    for fields, turn in turns.items():
        for side, field, other in zip(SIDES, fields, fields[::-1], strict=True):
            for fact in (each.removeprefix(field) for each in rows.columns):
                is_ranking = fact in ("_points", "_partner_points")
                own = side + (fact.replace("points", "rank_points") if is_ranking else fact)
                if fact.startswith("_") and own in ROW_SCHEMA:
                    turned = pl.col(other + fact) if other + fact in rows else None
                    cell = pl.when(turn).then(turned).otherwise(field + fact)
                    is_number = ROW_SCHEMA[own].is_numeric() and fact != "_odds"
                    found[own] = number(cell, ROW_SCHEMA[own]) if is_number else text(cell)
    return found


def _circumstances(rows: pl.DataFrame, title: str) -> dict[str, pl.Expr]:
    named_season = pl.when(pl.col("season").str.contains(r"\p{L}")).then(text("season"))
    event = pl.coalesce(text("event"), named_season, text("division"), pl.lit("Club matches"))
    setting = text("surface").str.extract(r"(?i)(indoor|outdoor|int[eé]rieur)")
    known_round = levels.round_of(text("round"))
    undated = pl.col("date").is_null()
    # A dated match in two tabs is one match. With no date and no score, nothing shows a repeat.
    apart = (
        pl.when(pl.col("heading").n_unique() > 1).then("heading"),
        pl.when(undated).then(pl.lit(title)),
        pl.when(undated & pl.col("score").is_null()).then("line"),
    )
    occasion = pl.concat_str(*_OCCASIONS, *apart, separator=" ", ignore_nulls=True)
    league_round = pl.concat_str("year", "month", "round", "week", separator=" ", ignore_nulls=True)
    return {
        "event": event,
        "event_id": event,
        "division": text("division"),
        "league_round": pl.coalesce(
            league_round.replace("", None), pl.when(undated).then("heading")
        ),
        "season": pl.col("date").dt.year(),
        "level": pl.lit("club"),
        "surface": levels.surface_of(text("surface")),
        "indoor": pl.coalesce(levels.indoor_of(text("indoor")), levels.indoor_of(setting)),
        "round": known_round,
        "stage": pl.coalesce(known_round.cast(pl.String), folded(text("round"))),
        "occasion": folded(occasion.str.strip_chars()).replace("", None),
        "best_of": number(pl.col("best_of"), pl.Int8()),
        "minutes": number(pl.col("minutes"), pl.Int16()),
        "format": pl.lit(by_distinct(format_in, pl.String(), rows["format"])),
        **{f"{field}_text": pl.col(field) for field in ("tour", "level", "round")},
    }


def format_in(cell: str | None) -> str | None:
    """The rules that a cell states, if it states any."""
    try:
        return str(Format.parse(cell)) if cell and not cell.isdigit() else None
    except NetcordError:
        return None
