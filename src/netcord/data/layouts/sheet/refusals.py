"""Stopping to ask, with the header that was found and a setting that would read the table."""

from netcord.data.layouts.layout import NotResults
from netcord.data.layouts.sheet.columns import Column, Table, count_sets
from netcord.data.layouts.sheet.sides import Sides, restates
from netcord.data.layouts.sheet.verdicts import Unsettled
from netcord.errors import NetcordError
from netcord.wording import listed, setting

_HEADERS_SHOWN = 16


def no_sides(table: Table, name: str) -> NotResults:
    names = [
        each.name
        for each in table.columns
        if each.has_names and each.meaning.topic in (None, "player", "team")
    ]
    cause = "has no two columns that name the players"
    fix = "A sheet needs both sides of each match, in a row or a grid."
    if len(names) > 1:
        fix = _either(table, names[0], names[1])
    elif names:
        fix += " To a player's own log, add a column with that player's name."
    return NotResults(_message(table, name, cause, fix), has_scores=_has_scores(table))


def no_result(table: Table, sides: Sides, name: str) -> NotResults:
    first, second = (side[0].name for side in sides.seats)
    fix = _either(table, first, second)
    cause = "has no column that gives a score or says who won"
    return NotResults(_message(table, name, cause, fix), has_scores=_has_scores(table))


def unproven(table: Table, sides: Sides, name: str) -> NotResults:
    first, second = (side[0].name for side in sides.seats)
    cause = f"does not show whether {first!r} or {second!r} won"
    fix = _either(table, first, second)
    return NotResults(_message(table, name, cause, fix), has_scores=_has_scores(table))


def unsettled(table: Table, sides: Sides, name: str, doubt: Unsettled) -> NetcordError:
    header, first = doubt.column.name, sides.seats[0][0].name
    known = _if_unheaded(sides)
    if doubt.field == "result":
        fix = (
            f"If it does, say {setting('columns', known | {'result': header})}; if not, "
            f"{setting('columns', known | {'result': ''})}."
        )
    else:
        fix = (
            f"If 1 means that {first!r} won, say {setting('columns', known | {'player1_won': header})}; "
            f"if 0 does, {setting('columns', known | {'player2_won': header})}."
        )
    cause = f"has a column, {header!r}, that may say who won in a way that the scores cannot prove"
    return NetcordError(_message(table, name, cause, fix))


def refuse_unread_players(table: Table, sides: Sides, name: str) -> None:
    """Two more columns of players would make these doubles."""
    if any(len(side) > 1 for side in sides.seats) or any(
        "partner" in each for each in table.settled
    ):
        return
    seats = [side[0] for side in sides.seats]
    players = {cell for each in seats for cell in each.sample}
    others = [
        each
        for each in table.free(None, "player")
        if each.has_names and len(set(each.sample)) > 1 and not restates(each, *seats)
    ]
    known = [
        each for each in others if each.meaning.names or each.share(players.__contains__) > 0.2
    ]
    beside = [each for each in others if any(each in table.after(seat)[:1] for seat in seats)]
    for found in (known, beside if all(map(_varies_like_players, beside)) else []):
        if len(found) > 1:
            everyone = sorted([*seats, *found[:2]], key=lambda each: each.place)
            order = everyone if sides.by_cells else [seats[0], found[0], seats[1], found[1]]
            fields = [f"{side}{seat}" for side in sides.fields for seat in ("", "_partner")]
            doubles = {field: each.name for field, each in zip(fields, order, strict=True)}
            fix = (
                f"If they are partners, say {setting('columns', doubles)}; if not, "
                f"{setting('columns', _if_unheaded(sides) | {'partner': ''})}."
            )
            cause = (
                f"has more players than it explains, in {listed([repr(e.name) for e in found[:2]])}"
            )
            raise NetcordError(_message(table, name, cause, fix))


def _varies_like_players(column: Column) -> bool:
    return column.mostly(lambda cell: len(cell) > 2 and not cell.isupper() and "/" not in cell)


def _if_unheaded(sides: Sides) -> dict[str, str]:
    names = (side[0].name for side in sides.seats)
    return dict(zip(sides.fields, names, strict=True)) if sides.by_cells else {}


def _either(table: Table, first: str, second: str) -> str:
    scores = [each for each in table.columns if each.mostly(count_sets)]
    score = {"score": max(scores, key=lambda each: each.sets_a_cell).name} if scores else {}
    counts = [each.name for each in table.columns if each.has_counts and each.meaning.topic is None]
    if not score and len(counts) == 2:
        score = dict(zip(("games_first", "games_second"), counts, strict=True))
    stated = setting("columns", {"winner": first, "loser": second} | score)
    either = setting(
        "columns", {"player1": first, "player2": second} | (score or {"score": "HEADER"})
    )
    return f"If {first!r} always won, say {stated}; if the score decides, {either}."


def _has_scores(table: Table) -> bool:
    return any(each.has_match_scores for each in table.columns)


def _message(table: Table, name: str, cause: str, fix: str) -> str:
    headers = [each.name[:30] for each in table.columns if each.name]
    shown = ", ".join(headers[:_HEADERS_SHOWN]) + (", …" if headers[_HEADERS_SHOWN:] else "")
    return f"{name} {cause}. Its headers are: {shown}. {fix}"
