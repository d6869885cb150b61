"""What the organiser's notices share: ratings, scores to fill in, and chances only if asked."""

from typing import Annotated

import polars as pl

from netcord.description import Column, Section, Table, text, won_lost
from netcord.description.terms import TERMS
from netcord.matches.table import Matches
from netcord.options import Hint
from netcord.rating.club_scale import Scale
from netcord.spelling import NEW_MARK

ResultsSoFar = Matches | None
"""None on the first day. A command with no DATA then takes none, and not what was downloaded."""
Chances = Annotated[bool, Hint("Show each match's chances on the page, sheet or screen.")]
TO_FILL_IN = {"date": pl.lit(None, pl.Date), "score": pl.lit(None, pl.String)}
SCORE = Column("Score", "", "blank")
SHEET_COLUMNS = (Column("Date", "{date:date}"), Column("Score (A’s games first)", "{score:text}"))
RATINGS = pl.selectors.by_name("club_rating", "provisional", require_all=False)
PLAIN_NAME = pl.col("player").str.replace_all(NEW_MARK.pattern, "")
_LARGEST_GRID = 16


def who_is_where(members: pl.DataFrame, box_name: pl.Expr) -> Section:
    """Every box and its players, on one sheet."""
    where = members.group_by(box=box_name, maintain_order=True).agg(
        players=PLAIN_NAME.str.join(", ")
    )
    columns = [text("Box", "box", "brief"), text("Players", "players")]
    table = Table("who-is-where", "", where, columns, fixed=True)
    return Section("who-is-where", "Who is where", [table], detail=True)


def score_grid(members: pl.DataFrame) -> tuple[pl.DataFrame, list[Column]]:
    """A box's members, numbered under `line`, and the columns of a printed square for each score.

    A box that is too large for one sheet gets no squares.
    """
    lines = range(1, members.height + 1 if members.height <= _LARGEST_GRID else 0)
    line = pl.int_range(1, pl.len() + 1)
    own_squares = {f"v{at}": pl.when(line == at).then(pl.lit("×")) for at in lines}
    cells = members.with_columns(PLAIN_NAME, line=line, **own_squares)
    return cells, [text(str(at), f"v{at}", "square") for at in lines]


def record_columns(rows: pl.DataFrame, *, teams: bool, sets: bool = True) -> list[Column]:
    """A league table's columns, from matches played to points. A club night has no `sets`."""
    ties = Column("Ties", "{ties_won}–{ties_drawn}–{ties_lost}", detail=True)
    of_sets = Column("Sets", "{sets_won}–{sets_lost}", detail=True, unless_zero=True)
    scored = "Games" if sets else "For–against"
    return [
        Column("Played", "{played}", detail=True),
        won_lost(rows),
        *([ties] if teams else []),
        *([of_sets] if sets else []),
        Column(scored, "{games_won}–{games_lost}", detail=True, unless_zero=True),
        Column("Points", "{points:g}", strong=True),
    ]


def rating_column(scale: Scale | None) -> Column:
    return scale.column() if scale else Column("Form", "{rating:.0f}")


def rating_terms(table: pl.DataFrame, scale: Scale | None) -> dict[str, str]:
    """What the ratings mean, unless they are only those that the list gave."""
    if not table["rating"].count():
        return {}
    return scale.terms if scale else {"Form": TERMS["Form"]}


def shown_ratings(table: pl.DataFrame, scale: Scale | None) -> pl.DataFrame:
    """The table with the ratings that its readers see under `rating`, for a chart."""
    return table.with_columns(rating="club_rating") if scale else table
