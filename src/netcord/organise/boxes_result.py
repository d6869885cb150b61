"""`Boxes`: a round's boxes and fixtures, and how they read."""

from dataclasses import dataclass

import polars as pl

from netcord.description import Column, Description, Section, Table, player
from netcord.organise import charts
from netcord.organise.notices import (
    SHEET_COLUMNS,
    rating_column,
    rating_terms,
    score_grid,
    shown_ratings,
    who_is_where,
)
from netcord.rating.club_scale import Scale
from netcord.rating.members import provisional_note
from netcord.results import Result, Saving
from netcord.spelling import PAIR
from netcord.wording import count

_FIXTURE_COLUMNS = (
    Column("Round", "{round}", "place"),
    player("Player A", "player_a"),
    player("Player B", "player_b"),
    Column("Player A’s chance", "{p_a:chance}"),
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Boxes(Result):
    SAVING = Saving(other_tables={"fixtures": "Write the fixtures alone to this file."})

    table: pl.DataFrame
    """box (1 is the top), player, rating, last_box, last_place and move (up, down, new or back).
    For a club, also club_rating and provisional."""
    fixtures: pl.DataFrame
    """box, round, player_a, player_b and p_a: everyone in a box meets everyone else once. Then
    date, score and winner, to be filled in."""
    departures: pl.DataFrame
    """player, earned, box and reason, of anyone whose box is not the one that promotion and
    relegation alone would give."""
    names: tuple[str, ...]
    """What the club calls each box."""
    labels: tuple[str, ...]
    """Each box as the club's sheet writes it, which the workbook's fixtures do too."""
    scale: Scale | None = None
    """That of `club_rating`."""
    chances: bool = False
    """Whether pages, workbooks and the terminal show `p_a`."""

    def describe(self) -> Description:
        fixtures = self.fixtures if self.chances else self.fixtures.drop("p_a")
        name = pl.col("box").replace_strict(dict(enumerate(self.names, 1)))
        label = pl.col("box").replace_strict(dict(enumerate(self.labels, 1)))
        rated = shown_ratings(self.table, self.scale).drop_nulls("rating")
        rated = rated.select("rating", name=pl.format("{}: {}", name, "player"))
        caption = "A box is even if its ratings are close."
        members = count(self.table.height, "pair" if PAIR in self.table["player"][0] else "player")
        return Description(
            f"The next round has {members} in {count(len(self.names), 'box', 'boxes')}",
            [
                who_is_where(self.table, name),
                *(self._box(number, fixtures) for number in range(1, len(self.names) + 1)),
                charts.apart(lambda: charts.ratings(rated, "The boxes", caption)),
            ],
            summary="Everyone in a box meets everyone else once.",
            terms=rating_terms(self.table, self.scale),
            sheets={"Boxes": self.table, "Fixtures": fixtures.with_columns(label)},
            sheet_columns=SHEET_COLUMNS,
        )

    def _box(self, number: int, fixtures: pl.DataFrame) -> Section:
        """A sheet for the notice board: the members, with a square for each score."""
        members, own = self.table.filter(box=number), fixtures.filter(box=number)
        shown, squares = score_grid(members)
        columns = [
            Column("No.", "{line}", "place"),
            player(),
            rating_column(self.scale),
            Column("Move", "{move:words}", "brief"),
            *squares,
        ]
        name, note = f"box-{number}", provisional_note(members)
        folded = bool(squares) and not self.chances
        tables = [
            Table(name, "", members, columns, note, shown=shown, fixed=True),
            Table(f"{name}-fixtures", "Fixtures", own, _FIXTURE_COLUMNS, fixed=True, folded=folded),
        ]
        return Section(name, self.names[number - 1], tables, wide=True, own_sheet=True)
