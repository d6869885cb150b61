"""Running every analysis that the data support, and recording why the others are left out."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, TypeVar

import polars as pl

from netcord.clustering.result import Clustering
from netcord.clustering.season import cluster
from netcord.errors import ConvergenceError, NetcordError
from netcord.forecast.form import Form, form
from netcord.forecast.parameters import Parameters
from netcord.forecast.skills import skills_at, walk_forward
from netcord.matches.schema import SIDES
from netcord.matches.table import Matches
from netcord.progress import track
from netcord.rating.season import Ratings, rate
from netcord.reporting.head_to_head import Forecasts, pairwise_forecasts
from netcord.reporting.scope import Scope
from netcord.reporting.tables import MOST_ROWS
from netcord.style.serves import HAS_STATISTICS
from netcord.style.traits import Styles, styles

T = TypeVar("T")


@dataclass(frozen=True, kw_only=True, eq=False)
class Findings:
    """What the report says. An analysis that is None has its reason in `left_out`, by name."""

    scope: Scope
    ratings: Ratings | None
    paper: Clustering | None
    style: Clustering | None
    styles: Styles | None
    form: Form
    played: pl.DataFrame
    """The window's matches, with the winner's `chance` beforehand and `experience`: the fewer of
    the two players' earlier matches."""
    left_out: dict[str, str]
    parameters: Parameters

    @cached_property
    def players(self) -> pl.DataFrame:
        """key and player of everyone on the page, best first."""
        if self.ratings:
            return self.ratings.details.select("key", "player").head(MOST_ROWS)
        keys = pl.concat(self.played[f"{side}_key"] for side in SIDES)
        present = self.scope.known.players.filter(pl.col("key").is_in(keys.implode()))
        ranked = self.form.table.join(present, "player", maintain_order="left")
        return ranked.select("key", "player").head(MOST_ROWS)

    @cached_property
    def counted(self) -> pl.DataFrame:
        """The window's matches at the levels that are rated."""
        return self.ratings.matches.table if self.ratings else self.played

    @cached_property
    def has_events(self) -> bool:
        return self.counted["event"].n_unique() > 1

    @cached_property
    def appearances(self) -> pl.DataFrame:
        """Each counted match from the side of each of `players`, in playing order."""
        matches, names = self.counted, self.scope.known.players["player"]
        sides = pl.concat(
            matches.with_row_index("order").select(
                *("order", "event_key", "date"),
                pl.col("round", "score", "outcome", "level").cast(pl.String),
                key=f"{own}_key",
                opponent=names.gather(matches[f"{other}_key"]),
                won=pl.lit(own == "winner"),
            )
            for own, other in (SIDES, SIDES[::-1])
        )
        return sides.join(self.players, "key").sort("order", "key")

    @cached_property
    def history(self) -> pl.DataFrame:
        """Form within the window."""
        start = self.scope.window.start
        return self.form.history.filter(pl.col("date") >= start) if start else self.form.history

    @cached_property
    def forecasts(self) -> Forecasts:
        skills = skills_at(self.scope.known, self.parameters)
        return pairwise_forecasts(skills, self.players["key"], self.counted)


def investigate(scope: Scope, parameters: Parameters, min_matches: int, seed: int) -> Findings:
    """Run the library's analyses on what was known at the window's end."""
    known, season, left_out = scope.known, scope.window.season, dict[str, str]()

    def optional(name: str, analysis: Callable[[], T]) -> T | None:
        try:
            return analysis()
        except ConvergenceError:
            raise
        except NetcordError as lack:  # The arguments are sound, so it is the data that fall short.
            left_out[name] = str(lack)
            return None

    def clusters(attributes: Literal["paper", "style"]) -> Clustering:
        window = scope.window.matches
        _require_more_than_strength(window, window.table["event"].n_unique() > 1)
        found = cluster(
            known, season=season, attributes=attributes, min_matches=min_matches, seed=seed
        )
        blocks = found.groups.filter(side="player", model="block")
        _require_more_than_strength(window, blocks.height > 1)
        return found

    steps: dict[str, Callable[[], Any]] = {
        "ratings": lambda: optional("ratings", lambda: rate(known, season=season)),
        "styles": lambda: optional(
            "styles", lambda: styles(known, season=season, min_matches=min_matches)
        ),
        "paper": lambda: optional("paper", lambda: clusters("paper")),
        "style": lambda: optional("style", lambda: clusters("style")),
        "form": lambda: form(known, parameters=parameters),
        "played": lambda: _with_chances(known, parameters).filter(scope.within),
    }
    results = {name: steps[name]() for name in track(steps, "Analysing the season", len(steps))}
    return Findings(scope=scope, left_out=left_out, parameters=parameters, **results)


def _require_more_than_strength(matches: Matches, schedules_differ: bool) -> None:
    if not schedules_differ and not matches.table.select(HAS_STATISTICS.any()).item():
        raise NetcordError(
            "With no serve statistics, and little to tell the players’ schedules apart, clusters "
            "would only repeat the ratings."
        )


def _with_chances(matches: Matches, parameters: Parameters) -> pl.DataFrame:
    table = matches.table
    in_order = pl.Series("key", table.select("winner_key", "loser_key").to_numpy().ravel())
    earlier = in_order.to_frame().select(pl.int_range(pl.len()).over("key")).to_series()
    return table.with_columns(
        chance=walk_forward(matches, parameters),
        experience=earlier.to_numpy().reshape(-1, 2).min(axis=1),
    )
