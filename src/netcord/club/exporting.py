"""A club's results and members as a workbook that netcord reads back."""

from dataclasses import dataclass

import polars as pl

from netcord.club import members
from netcord.club.store import Store
from netcord.data.layouts.club_export import ALWAYS, COLUMNS
from netcord.data.layouts.club_file import stored_rows
from netcord.description import Description, Section, Table
from netcord.results import Result
from netcord.spelling import PAIR
from netcord.wording import count


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Export(Result):
    results: pl.DataFrame
    """A row a result, as a sheet that `load` reads. The score is from the first player's side."""
    members: pl.DataFrame
    """member, status, level, sex and other spellings."""

    def describe(self) -> Description:
        results = Table("results", "Results", self.results, latest_last=True)
        return Description(
            f"{count(self.results.height, 'result')} and {count(self.members.height, 'member')}",
            [
                Section("results", tables=[results], wide=True),
                Section("members", tables=[Table("members", "Members", self.members)], detail=True),
            ],
            sheets={"Results": self.results, "Members": self.members},
        )


def export(store: Store, title: str) -> Export:
    rows = stored_rows(store.db)
    first, second = (
        pl.concat_str(f"{side}_name", f"{side}_partner_name", separator=PAIR, ignore_nulls=True)
        for side in ("winner", "loser")
    )
    winner = pl.when("second_won").then(second).when(~pl.col("undecided")).then(first)
    results = rows.with_columns(winner=winner).select(**COLUMNS)
    filled = [each.name for each in results if each.count() or each.name in ALWAYS]
    people = members.table(store).with_columns(pl.col("spellings").list.join("; "))
    return Export(title=title, results=results[filled], members=people)
