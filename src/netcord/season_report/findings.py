"""Running every analysis that the data support, and recording why the others are left out."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from functools import cached_property
from importlib import import_module
from typing import Any

import polars as pl

from netcord.clustering.result import Clustering
from netcord.errors import ConvergenceError, NetcordError
from netcord.forecast.arguments import TunedParameters
from netcord.forecast.current_form import Form
from netcord.forecast.forecasting import Forecaster
from netcord.matches.period import Period
from netcord.matches.sample import Sample, select_sample
from netcord.matches.selection import Selection
from netcord.matches.table import Matches
from netcord.messages import Note
from netcord.methods.threads import in_threads
from netcord.organise.standings import Standings, standings
from netcord.rating.club_scale import Scale
from netcord.rating.members import MemberRatings
from netcord.rating.rules import enough_matches
from netcord.rating.season import Ratings, rate
from netcord.records.official_ranking import RankingComparison, compare_with_ranking, rated_players
from netcord.records.runs import Runs, runs
from netcord.records.upsets import Upsets, upsets
from netcord.season_report.clusters import paper_clusters, style_clusters
from netcord.season_report.period import last_played
from netcord.style.traits import Styles, styles

_MOST_CARDS = 2000
_ESSENTIAL = ("form", "upsets")


@dataclass(frozen=True, kw_only=True, eq=False)
class Findings:
    """The analyses of a report. One that the data cannot support is None, with its `errors`."""

    min_matches: int
    tuned: bool
    model: Forecaster
    ratings: Ratings
    form: Form
    upsets: Upsets
    ranking: RankingComparison | None
    runs: Runs | None
    doubles: Ratings | None
    standings: Standings | None
    regulars: Sample | None
    styles: Styles | None
    paper: Clustering | None
    """The clusters by the paper's raw percentages, and its blocks."""
    style: Clustering | None
    """The clusters by style."""
    errors: dict[str, NetcordError]

    @property
    def period(self) -> Period:
        return self.ratings.selected.period

    @property
    def known(self) -> Matches:
        return self.period.known

    @property
    def counted(self) -> Matches:
        """The period's matches that pass the filters, at the levels that are rated."""
        return self.ratings.matches

    @property
    def enough(self) -> int:
        return enough_matches(self.known)

    @property
    def as_of(self) -> date | None:
        return last_played(self.known)

    @cached_property
    def rated(self) -> pl.DataFrame:
        rated = rated_players(self.ratings)
        return self.members.in_order(rated) if self.members else rated

    @property
    def members(self) -> MemberRatings | None:
        """A club's ratings. None for a tour."""
        return self.ratings.members

    @property
    def scale(self) -> Scale | None:
        return self.members.scale if self.members else None

    def on_scale(self, form: pl.DataFrame) -> pl.DataFrame:
        """A frame of form, as the report shows it."""
        return self.scale.converted(form) if self.scale else form

    @cached_property
    def lead_group(self) -> int:
        """Of groups that never meet, the one to lead with: the top division's, or the largest."""
        if self.standings is None:
            return 1
        top = self.standings.table.filter(table=1)[self.standings.name_column]
        groups = self.rated.filter(pl.col("player").is_in(list(top)))["group"]
        return int(groups[0]) if len(groups) else 1

    @property
    def players(self) -> pl.DataFrame:
        """key and player of everyone with a card, best first."""
        return self.rated.select("key", "player").head(_MOST_CARDS)

    @cached_property
    def has_events(self) -> bool:
        return self.counted.table["event"].n_unique() > 1

    @cached_property
    def history(self) -> pl.DataFrame:
        """Form within the period."""
        start, history = self.period.start, self.on_scale(self.form.history)
        return history.filter(pl.col("date") >= start) if start else history

    @cached_property
    def left_out(self) -> dict[str, Note]:
        """Why the "map", the "courts" or the "network" is missing, where a reader may expect it."""
        is_club, has_map = self.known.tour == "club", bool(self.style or self.paper)
        if is_club and not has_map:
            return {}
        if self.known.is_doubles:
            return {"map": self._note("Styles, clusters and court speeds are for singles only.")}
        notes = {}
        if not has_map:
            notes["map"] = self._note("The map of players is left out.", "paper")
        elif not self.style:
            text = "Players are grouped by raw percentages, which show strength more than style."
            notes["map"] = self._note(text, "style")
        if not is_club and (self.styles is None or self.styles.events.height < 2):
            notes["courts"] = self._note("Court speeds need serve statistics from two events.")
        if self.paper is None or self.paper.densities is None:
            notes["network"] = self._note("Blocks need regular players who enter different events.")
        return notes

    def _note(self, text: str, analysis: str = "") -> Note:
        """For whoever asked. A page gives the text where the part would have been."""
        if error := self.errors.get(analysis):
            return Note(f"{text} {error.text}", error.remedy, kind="input")
        return Note(text, kind="input")


def analyse(
    known: Matches, among: Selection, parameters: TunedParameters, min_matches: int, seed: int
) -> Findings:
    """Run the library's analyses on the matches that were `known` at the period's end."""
    ratings, model = rate(known, among=among), Forecaster(known, parameters=parameters)
    # Given no dates, lists of records would cover all the data, not the last 52 weeks.
    dated = among if among.season else replace(among, start=ratings.selected.period.start)
    # A round that began before the period is shown whole.
    undated = replace(among, season=None, start=None, end=None)
    is_club = known.tour == "club"
    # The slowest come first, so that the cores finish together.
    steps: dict[str, Callable[[], Any]] = {
        "paper": lambda: paper_clusters(known, among, min_matches, seed),
        "form": model.form,
        "style": lambda: style_clusters(known, among, min_matches, seed),
        "upsets": lambda: upsets(known, among=dated, parameters=model.parameters),
        "styles": lambda: styles(known, among=among, min_matches=min_matches),
        "standings": lambda: standings(known, among=undated, latest=True) if is_club else None,
        "doubles": lambda: None if known.is_doubles else rate(known.doubles(), among=among),
        "ranking": lambda: compare_with_ranking(ratings, enough_matches(known)),
        "runs": lambda: runs(known, among=dated),
        "regulars": lambda: select_sample(known, among, min_matches),
    }
    errors = {}

    def attempt(name: str) -> Any:
        try:
            return steps[name]()
        except NetcordError as error:
            if name in _ESSENTIAL or isinstance(error, ConvergenceError):
                raise
            errors[name] = error  # The arguments are sound, so the data must fall short.
            return None

    # This loads numba and much of SciPy, which two threads cannot safely import at once.
    import_module("netcord.clustering.fitting.models")
    results = in_threads(attempt, list(steps), "Analysing the season")
    return Findings(
        min_matches=min_matches,
        tuned=parameters is not None,
        model=model,
        ratings=ratings,
        errors=errors,
        **dict(zip(steps, results, strict=True)),
    )
