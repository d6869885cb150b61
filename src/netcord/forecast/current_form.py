"""Who is playing best now."""

from dataclasses import dataclass
from datetime import date

import polars as pl

from netcord.description import Column, Description, Section, Table, interval, player
from netcord.description.terms import TERMS
from netcord.errors import NetcordError
from netcord.forecast.fitting import Fit
from netcord.forecast.form_charts import form_panels
from netcord.matches.arguments import PlayerName, Surface
from netcord.matches.event_dates import estimated_day_notes
from netcord.matches.names import NEWCOMER, PlayerFinder, side_name
from netcord.matches.period import YEAR
from netcord.methods.normal import Z_90
from netcord.options import Usual
from netcord.rating.club_scale import Scale
from netcord.rating.members import CLUB_COLUMNS, MemberRatings, member_ratings, provisional_note
from netcord.results import Result
from netcord.skill.club.fitting import RECENT
from netcord.tennis.surfaces import as_surface
from netcord.wording import listed, ordinal

_INTERVAL = {
    "low": pl.col("rating") - Z_90 * pl.col("sd"),
    "high": pl.col("rating") + Z_90 * pl.col("sd"),
}
RATING = Column("Form", "{rating:.0f}", strong=True)
INTERVAL = interval("Interval (90%)", "", ".0f")
CHANGE = Column(f"Change in {RECENT.days // 7} weeks", "{change:+.0f}")
_COLUMNS = (
    Column("Rank", "{rank}", "place"),
    *(player(), RATING, INTERVAL, CHANGE),
    Column("Peak", "{peak:.0f}", detail=True),
    Column("Peak date", "{peak_date:date}", "brief", detail=True),
    Column("Last played", "{last_played:date}", "brief", detail=True),
)
_SCALE = "A player 100 points ahead wins about 64% of matches."


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Form(Result):
    table: pl.DataFrame
    """rank, player, rating, low, high (90%), change (in 13 weeks), peak, peak_date, matches,
    last_played, id, key. For a club, also what its pages show: club_rank, club_rating,
    club_rating_low, club_rating_high and provisional."""
    history: pl.DataFrame
    """Those players' player, date, rating, low, high and key after each day of their results, on
    `as_of`, and 13 weeks before it. A result's day is its `played_by`, as for a cut-off."""
    as_of: date | None
    """The day by which the last result was played."""
    surface: str | None
    player: str | None
    """The player or pair asked for, if any. The history is then the main frame."""
    members: MemberRatings | None = None

    def tables(self) -> dict[str, pl.DataFrame]:
        return ({"history": self.history} if self.player else {}) | super().tables()

    def main_table(self) -> pl.DataFrame:
        """Without the `key`, which holds only within one load of the data."""
        return super().main_table().drop("key")

    def describe(self) -> Description:
        if self.members:
            return self._for_members(self.members)
        ranking = Table("form", "", self.table.drop("key"), _COLUMNS)
        sections = [
            Section("chart", figures=lambda: [form_panels(self.history, self.table["key"])]),
            Section("form", tables=[ranking]),
        ]
        if self.player:
            sections.append(Section("history", tables=self._history_tables()))
        return Description(self._headline(), sections, terms={"Form": f"{TERMS['Form']} {_SCALE}"})

    def _for_members(self, members: MemberRatings) -> Description:
        scale, rows = members.scale, members.in_order(self.table)
        saved, shown = rows.drop("key"), scale.converted(rows)
        *_, change = form_columns(scale)
        columns = [*members.columns(), scale.interval(), change, _COLUMNS[-1]]
        ranking = Table("form", "", saved, columns, provisional_note(rows), shown=shown)
        history = scale.converted(self.history)
        sections = [
            Section("chart", figures=lambda: [form_panels(history, rows["key"], scale.form)]),
            Section("form", tables=[ranking]),
        ]
        if self.player:
            sections.append(Section("history", tables=self._history_tables(scale)))
        return Description(
            members.headline(rows, self._where, named=bool(self.player)),
            sections,
            terms=members.scale.terms,
            sheets={} if self.player else {"Table": saved},
            sheet_columns=[RATING, *members.sheet_columns()],
        )

    @property
    def _where(self) -> str:
        return f" on {self.surface}" if self.surface else ""

    def _headline(self) -> str:
        where = self._where
        if self.player:
            return listed(
                [
                    f"{name} is rated {rating:.0f}{where}"
                    + (f" ({ordinal(rank)} among active players)" if rank else "")
                    for rank, name, rating in self.table.select("rank", "player", "rating").rows()
                ]
            )
        best = self.table.filter(rank=1)["player"].to_list()
        verb = "has" if len(best) == 1 else "share"
        return f"{listed(best, most=3)} {verb} the best form{where}" if best else ""

    def _history_tables(self, scale: Scale | None = None) -> list[Table]:
        history = self.history.drop("key").sort("date", maintain_order=True)
        history = scale.converted(history) if scale else history
        columns = [Column("Date", "{date:date}", "brief"), player(), *form_columns(scale)[:2]]
        tables = [Table("history", "After each day’s results", history, columns, latest_last=True)]
        year = pl.col("date").dt.year()
        if history.select(year.n_unique()).item() > 1:
            ends = history.filter(pl.struct("player", year).is_last_distinct())
            tables.insert(0, Table("years", "At the end of each year", ends, columns, fixed=True))
        return tables


def form_columns(scale: Scale | None) -> tuple[Column, Column, Column]:
    """The rating, its interval and its change: for a club, in a frame converted to its scale."""
    if scale is None:
        return RATING, INTERVAL, CHANGE
    return (
        Column(scale.heading, f"{{rating:{scale.form}}}", strong=True),
        interval(INTERVAL.heading, "", scale.form),
        Column(CHANGE.heading, f"{{change:+{scale.form}}}"),
    )


def form(
    fit: Fit, *, surface: Usual[Surface] = None, player: Usual[PlayerName | None] = None
) -> Form:
    """Rank everyone who has played in the last 52 weeks by current skill, with intervals.

    Args:
        surface: rate everyone for a match on this surface.
        player: show this player's or pair's history.

    >>> table = netcord.form(netcord.demo(), surface="clay").table
    >>> table["rating"].is_sorted(descending=True), (table["low"] < table["high"]).all()
    (True, True)
    """
    surface = None if surface is None else as_surface(surface)
    fit = fit if player is None else fit.implied_by(player)
    recent = fit.recent_skills()
    matches, skills, today = fit.matches, fit.skills, fit.matches.last_day
    ratings = _ranked(skills.ratings(surface), today)
    members = member_ratings(matches, ratings=ratings)
    ratings = members.added_to(ratings) if members else ratings

    notes, name = fit.notes, None
    if player is None:
        ratings = ratings.drop_nulls("rank")
        keys = ratings.sort("rank", "key")["key"]
        notes = (*notes, *fit.unlinked_note(keys.head(1), keys))
    else:
        finder = PlayerFinder(matches)
        side = finder.find_side(player)
        for each in side:
            if each.key == NEWCOMER or each.key not in ratings["key"]:
                kind = "doubles" if matches.is_doubles else "singles"
                raise NetcordError(f"{each.name} has played no {kind} match, so has no history.")
        ratings = ratings.filter(pl.col("key").is_in([each.key for each in side]))
        notes, name = (*notes, *finder.notes), side_name(side)

    earlier = recent.ratings(surface) if recent else ratings.clear()
    history = _history(skills.history(surface), earlier, ratings, today)
    best = history.sort("rating", descending=True, maintain_order=True).unique("key", keep="first")
    names = matches.players.select("key", "player", "id")
    table = (
        ratings.join(names, "key")
        .join(best.select("key", peak="rating", peak_date="date"), "key", "left")
        .join(earlier.select("key", earlier="rating"), "key", "left")
        .sort("rank", "key")
        .select(
            "rank",
            "player",
            "rating",
            **_INTERVAL,
            change=pl.col("rating") - pl.col("earlier"),
            peak="peak",
            peak_date="peak_date",
            matches="matches",
            last_played="last_played",
            id="id",
            key="key",
            **{name: name for name in CLUB_COLUMNS if members},
        )
    )
    return Form(
        title=f"{name or 'Current form'}: {fit.describe(surface)}",
        notes=(*notes, *fit.partner_notes(ratings["key"]), *estimated_day_notes(matches)),
        table=table,
        history=history.join(names, "key", maintain_order="left")
        .select("player", "date", "rating", **_INTERVAL, key="key")
        .sort("player", maintain_order=True),
        as_of=today,
        surface=surface,
        player=name,
        members=members,
    )


def _ranked(ratings: pl.DataFrame, day: date | None) -> pl.DataFrame:
    """Add `rank`, which is null for the inactive."""
    active = (pl.lit(day, pl.Date) - pl.col("last_played") < YEAR).fill_null(True)
    return ratings.with_columns(rank=pl.when(active).then("rating").rank("min", descending=True))


def _history(
    steps: pl.DataFrame, earlier: pl.DataFrame, ratings: pl.DataFrame, day: date | None
) -> pl.DataFrame:
    """Each player's last rating of each date, ending with today's. Undated matches are steps."""
    shown = pl.col("key").is_in(ratings["key"].implode())
    steps, earlier = steps.filter(shown), earlier.filter(shown)
    # Where a player's events overlap, a rating holds the results of both, so takes the later day.
    steps = steps.with_columns(pl.col("date").cum_max().over("key"))
    if day is None:
        steps = steps.filter(~pl.col("key").is_last_distinct())
    elif earlier.height:
        # The rating that `change` is measured from is a point too, so that the two agree.
        then = earlier.select("key", pl.lit(day - RECENT).alias("date"), "rating", "sd")
        steps = pl.concat([steps, then]).sort("date", maintain_order=True)
    today = ratings.select("key", pl.lit(day, pl.Date).alias("date"), "rating", "sd")
    last_of_day = pl.struct("key", "date").is_last_distinct() | pl.col("date").is_null()
    return pl.concat([steps, today]).filter(last_of_day)
