"""`similar`: the players nearest to one player in style."""

from dataclasses import dataclass, replace
from typing import Annotated

import polars as pl

from netcord.cache import Frames, cached
from netcord.description import Column, Description, Section, Table, player, text
from netcord.matches.arguments import PlayerName
from netcord.matches.names import PlayerFinder
from netcord.matches.sample import MinMatches, with_default_season
from netcord.matches.selection import ALL, Selection
from netcord.matches.table import Matches
from netcord.options import Hint, Usual
from netcord.questions import question
from netcord.results import Result
from netcord.style.charts import neighbours
from netcord.style.seasons import measured_seasons, styles_by_season, styles_in_season_of
from netcord.style.traits import LEVEL_NOTES, KeepLevel, distances, require_measurable
from netcord.style.words import TRAITS, shared_words


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Similar(Result):
    """Players in order of nearness to one player's style."""

    table: pl.DataFrame
    """rank, player, season, matches, distance, shared, then the traits. `distance` is the root
    mean square difference of traits, in standard deviations."""
    profile: pl.DataFrame
    """One row on the player asked about: player, season, style in words, then the traits."""
    keep_level: bool
    """Whether the traits are against all regulars, not players of the same strength."""

    def describe(self) -> Description:
        own, nearest = self.profile.row(0, named=True), self.table.row(0, named=True)
        several_seasons = (self.table["season"] != own["season"]).any() if own["season"] else False
        columns = [
            Column("Rank", "{rank}", "place"),
            player(),
            *[Column("Season", "{season}")] * several_seasons,
            Column("Distance", "{distance:.2f}", strong=True),
            text("In common", "shared"),
        ]
        median = self.table["distance"][self.table.height // 2]
        note = f"Distances are in standard deviations. The median player’s is {median:.2f}."
        section = Section(
            "nearest",
            tables=[Table("nearest", "", self.table, columns, note, top=10)],
            figures=lambda: [neighbours(self.profile, self.table, keep_level=self.keep_level)],
        )
        when = f" in {nearest['season']}" * several_seasons
        return Description(
            f"{nearest['player']}{when} is nearest in style to {own['player']}",
            [section],
            summary=f"{own['player']} against the other regular players: {own['style']}.",
        )


@question
def similar(
    matches: Matches,
    name: PlayerName,
    *,
    among: Annotated[Selection, Hint(without=("player", "against"))] = ALL,
    all_seasons: Usual[bool] = False,
    keep_level: KeepLevel = True,
    min_matches: MinMatches = 10,
) -> Similar:
    """Rank a season's regular players by how near their serve and return traits are to a player's.

    The season is by default the latest in which the player has enough matches with serve
    statistics. Traits are measured on the chosen matches alone, such as those on clay.

    Args:
        name: anyone with serve statistics, a regular or not. A surname will usually do.
        all_seasons: search every season, and list each player once, in their nearest season.

    >>> netcord.similar(netcord.demo(), "Castroni").table.columns[:6]
    ['rank', 'player', 'season', 'matches', 'distance', 'shared']
    """
    require_measurable(matches, min_matches)
    usual = with_default_season(matches, among, min_matches).apply(matches, last_52_weeks=True)
    finder = PlayerFinder(usual.known, usual.period.matches)
    who = finder.find(name)
    own = styles_in_season_of(matches, who, among, min_matches)
    profile = own.profiles([who.key], keep_level=keep_level)
    others = own.profiles(keep_level=keep_level)
    if all_seasons := bool(all_seasons and own.season):
        every = _regulars_of_every_season(matches, among, min_matches, bool(keep_level))
        others = pl.concat([others, every.filter(pl.col("season") != own.season)])
    notes = [*finder.notes, LEVEL_NOTES[bool(keep_level)]]
    if (played := profile["measured"].item()) < min_matches:
        notes.append(f"{who.name} has serve statistics for only {played} of these matches.")
    scope = own.sample.selected.scope + ", among all seasons" * all_seasons
    return Similar(
        title=f"Nearest in style to {who.name}, {scope}",
        notes=tuple(notes),
        table=_ranked(profile, others.filter(pl.col("key") != who.key), keep_level),
        profile=profile.select("player", "season", "style", *TRAITS),
        keep_level=bool(keep_level),
    )


def _regulars_of_every_season(
    matches: Matches, among: Selection, min_matches: int, keep_level: bool
) -> pl.DataFrame:
    """Their profiles, which are the same whoever is asked about."""

    def measure() -> Frames:
        fitted = styles_by_season(matches, measured_seasons(matches, among), among, min_matches)
        return {"profiles": pl.concat(each.profiles(keep_level=keep_level) for each in fitted)}

    key = ("styles", matches.digest, replace(among, season=None), min_matches, keep_level)
    return cached(key, measure)["profiles"]


def _ranked(profile: pl.DataFrame, others: pl.DataFrame, keep_level: bool) -> pl.DataFrame:
    table = others.with_columns(distance=distances(profile, others)[0])
    table = table.sort("distance", "player", "season").unique(
        "key", keep="first", maintain_order=True
    )
    own = profile.row(0, named=True)
    shared = [shared_words(own, other, keep_level=keep_level) for other in table.to_dicts()]
    return table.select(
        pl.int_range(1, pl.len() + 1).alias("rank"),
        *("player", "season", "matches", "distance"),
        pl.Series("shared", shared, pl.String),
        *TRAITS,
    )
