"""A skill model fitted to what was known on a day: what every kind of forecast starts from."""

import os
from collections.abc import Callable, Iterable
from dataclasses import replace
from datetime import date, timedelta
from functools import cached_property
from typing import Any, cast

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray

from netcord.errors import NetcordError
from netcord.forecast.arguments import TunedParameters
from netcord.forecast.conditions import Calendar
from netcord.forecast.models.base import Floats, Keys, SkillModel, Skills, logistic
from netcord.forecast.models.choice import model_for, parameters_for, walk_forward
from netcord.forecast.models.club import ClubModel, ClubSkills
from netcord.forecast.scoring import Scoring, is_tour_singles, scoring_for
from netcord.matches.arguments import AsOf
from netcord.matches.names import PlayerFinder, side_name
from netcord.matches.period import YEAR
from netcord.matches.schema import INFORMATIVE, SIDES
from netcord.matches.selection import Selection, Side
from netcord.matches.table import Matches, names_a_pair
from netcord.messages import Note, call
from netcord.methods.graphs import components
from netcord.output import as_path
from netcord.rating.members import MemberRatings, member_ratings
from netcord.skill.club.fitting import RECENT
from netcord.skill.club.traits import seat_columns
from netcord.skill.parameters import Parameters
from netcord.spelling import PAIR
from netcord.tennis.formats import Format
from netcord.tennis.match_model import win_in_format
from netcord.wording import day, listed

_MONTH = timedelta(days=365 / 12)
_AWAY = 3 * _MONTH


class Fit:
    """Matches and the models fitted to them. Each is fitted once, when it is first needed."""

    def __init__(
        self, matches: Matches, as_of: AsOf = None, parameters: TunedParameters = None
    ) -> None:
        self.matches = Selection(end=as_of).apply(matches).known
        """The matches that had been played by `as_of`."""
        self.as_of: date | None = (self.matches.span or [None])[-1]
        """The last date among them, which is the day that the skills are estimated for."""
        files = (
            [as_path(parameters).absolute()] if isinstance(parameters, str | os.PathLike) else []
        )
        self.inputs, self.credits = (*matches.inputs, *files), matches.credits
        self._given = parameters

    @cached_property
    def parameters(self) -> Parameters:
        return parameters_for(self.matches, self._given)

    @cached_property
    def skills(self) -> Skills:
        """Win chances for arrays of keys, their reasons, and ratings."""
        return self._model.skills(self.parameters, self.as_of)

    def recent_skills(self) -> Skills | None:
        """The skills of 13 weeks before the last result. None if there were no results then.

        Ask this before `skills`, and one pass over the matches gives both.
        """
        today = self.matches.last_day
        if not today or not (before := self.matches.up_to(today - RECENT)):
            return None
        # A club's fit may have kept them.
        if isinstance(self._model, ClubModel):
            is_kept = isinstance(self.skills, ClubSkills) and today == self.as_of
            kept = cast(ClubSkills, self.skills).earlier() if is_kept else None
            return kept or Fit(before, parameters=self.parameters).skills
        replay = self._model.replay(self.parameters)
        earlier = replay(before, before.span and before.span[1])
        if "skills" not in vars(self):
            self.skills = replay(self.matches, self.as_of)
        return earlier

    @cached_property
    def member_ratings(self) -> MemberRatings | None:
        """The ratings that a club's pages show. None for a tour."""
        if self.matches.tour != "club":
            return None
        return member_ratings(self.matches, ratings=self.skills.ratings())

    @cached_property
    def scoring(self) -> Scoring:
        """The point model's constants."""
        return scoring_for(self.matches, self._past_forecasts)

    @cached_property
    def calendar(self) -> Calendar:
        """Finds an event's surface and format by its name."""
        return Calendar(self.matches)

    def nearest_format(self, rules: Format) -> Format:
        """The format to ask the skill model about. A tour's knows only best of three and five."""
        return Format(max(rules.best_of, 3)) if is_tour_singles(self.matches) else rules

    def win_chances(self, a: ArrayLike, b: ArrayLike, surface: str | None, rules: Format) -> Floats:
        """The chance that `a` beats `b` under any rules. Keys broadcast.

        The point model carries a chance from the `nearest_format` to the one asked about.
        """
        nearest = self.nearest_format(rules)
        win = self.skills.win_probability(a, b, surface, nearest)
        if nearest == rules:
            return win
        serve_sum, spread = self.serve_sums(a, b, surface).ravel(), self.scoring.spread
        return win_in_format(win.ravel(), nearest, rules, serve_sum, spread).reshape(win.shape)

    def serve_sums(self, a: ArrayLike, b: ArrayLike, surface: str | None) -> Floats:
        """The sum of the two sides' chances of winning a point on serve."""
        return self.scoring.serve_sum(self.skills.serve_sum(a, b, surface), surface)

    def earlier_fits(self) -> Callable[[date], "Fit"]:
        """A function from a day to the fit to the matches played before it. For one thread.

        Days that are asked about in order share one pass over the matches.
        """
        replay = self._model.replay(self.parameters)

        def before(first: date) -> Fit:
            if not len(earlier := self.matches.up_to(first - timedelta(days=1))):
                raise NetcordError("The data have no earlier results to forecast this from.")
            fit = Fit(earlier, parameters=self._given)
            fit.skills = replay(fit.matches, fit.as_of)
            return fit

        return before

    @property
    def notes(self) -> tuple[str, ...]:
        """What a reader of any of these forecasts should know."""
        if self._given is None:
            return ()
        if model_for(self.matches, self.parameters) is not model_for(self.matches):
            remedy = "Make new ones with " + call("tune") + "."
            return (Note("The parameters are for an older, less accurate model.", remedy),)
        source = self.parameters.fitted_to.get("data", self.matches.label)
        if source == self.matches.label:
            return ()
        return (f"The parameters were tuned on {source} matches, not {self.matches.label}.",)

    def implied_by(self, *names: str) -> "Fit":
        """The fit to the doubles, if any of these names is a pair's."""
        return self._doubles if names_a_pair(*names) and not self.matches.is_doubles else self

    def finder(self) -> PlayerFinder:
        """Finds players by name, preferring those of the last three years."""
        return self._finder.fresh()

    def keys(self, sides: Iterable[Side]) -> Keys:
        """Players, or in doubles pairs, as `skills` takes them."""
        keys = []
        for side in sides:
            self.check_size(side)
            keys.append([player.key for player in side] if self.matches.is_doubles else side[0].key)
        return np.array(keys, np.int64)

    def check_size(self, side: Side) -> None:
        """Refuse a player alone in doubles."""
        if len(side) != 1 + self.matches.is_doubles:
            raise NetcordError(f"{side_name(side)} needs a partner: write a pair as 'A / B'.")

    def describe(self, *conditions: str | None) -> str:
        """The end of a title, as in 'ATP, clay, results to 27 November 2023'."""
        until = f"results to {day(last)}" if (last := self.matches.last_day) else None
        return ", ".join(filter(None, [self.matches.label, *conditions, until]))

    def absence_notes(self, keys: ArrayLike) -> tuple[str, ...]:
        """A note on each of these players who has no match in the last three months."""
        names = self.matches.players["player"]
        return tuple(
            f"{names[key]} has no match in the data since {day(last)}."
            for key in dict.fromkeys(np.ravel(keys).tolist())
            if (last := self._away_since(key))
        )

    def months_away(self, keys: Keys) -> Floats:
        """For each side, the whole months since its last match if three or more, and else NaN.

        A pair has those of the partner who has been away longer.
        """
        since = map(self._away_since, keys.ravel().tolist())
        months = [(self.as_of - last) // _MONTH if self.as_of and last else None for last in since]
        return np.asarray(np.fmax.reduce(np.array(months, float).reshape(len(keys), -1), axis=1))

    def unlinked_note(self, a: ArrayLike, b: ArrayLike) -> tuple[str, ...]:
        """A warning if no chain of matches joins some player in `a` to the counterpart in `b`.

        Keys broadcast, and negative ones are ignored.
        """
        pairs = np.stack(np.broadcast_arrays(np.asarray(a), np.asarray(b)), axis=-1).reshape(-1, 2)
        pairs = pairs[(pairs >= 0).all(axis=1)]
        apart = pairs[self.groups[pairs[:, 0]] != self.groups[pairs[:, 1]]]
        if not len(apart):
            return ()
        one, other = self.matches.players["player"].gather(apart[0])
        return (
            f"No chain of matches links {one} to {other}, so the gap between them rests only on "
            "the order of their divisions and on any ratings given.",
        )

    def partner_notes(self, keys: ArrayLike) -> tuple[str, ...]:
        """A note on those of these players who have only ever played doubles with each other."""
        if not self.matches.is_doubles:
            return ()
        from netcord.rating.season import inseparable  # Slow to import.

        among = pl.col("key", "partner").cast(pl.Int64).is_in(np.ravel(keys).tolist())
        pairs = inseparable(self.matches).filter(pl.any_horizontal(among))
        first, second = (self.matches.players["player"].gather(column) for column in pairs)
        note = (
            "Doubles results cannot tell apart players who only ever played together, so each "
            f"one's own skill is uncertain: {listed((first + PAIR + second).to_list(), most=3)}."
        )
        return (note,) if pairs.height else ()

    def _away_since(self, key: int) -> date | None:
        if key in self._active or key < 0:
            return None
        row = self._away["key"].index_of(key)
        return None if row is None else self._away["last_played"][row]

    def _past_forecasts(self) -> pl.DataFrame:
        """A club's fit has already made them, and a second pass would double its time."""
        logits = self.skills.past_logits if isinstance(self.skills, ClubSkills) else None
        if logits is None:
            return walk_forward(self.matches, self.parameters)
        return pl.DataFrame({"p_winner": logistic(logits), "serve_sum": np.nan}).fill_nan(None)

    @cached_property
    def _model(self) -> SkillModel[Any]:
        return model_for(self.matches, self.parameters)(self.matches)

    @cached_property
    def _doubles(self) -> "Fit":
        if self.matches.tour == "club" and self.matches.other_discipline.is_empty():
            return _PairsFromSingles(self)
        return Fit(self.matches.doubles(), parameters=self._given)

    @cached_property
    def _finder(self) -> PlayerFinder:
        recent = (pl.lit(self.as_of, pl.Date) - pl.col("date") < 3 * YEAR).fill_null(True)
        return PlayerFinder(self.matches, self.matches.filter(recent), newcomers=True)

    @cached_property
    def _active(self) -> set[int]:
        """Who has played in the last three months: far quicker to find than `_away`."""
        recent = pl.col("played_by") > pl.lit(self.as_of, pl.Date) - _AWAY
        keys = pl.col(seat_columns("key", self.matches.is_doubles))
        played = self.matches.table.lazy().filter(recent, INFORMATIVE).select(keys).collect()
        return set(pl.concat(played.get_columns()))

    @cached_property
    def _away(self) -> pl.DataFrame:
        """key and last_played, for those who have been away for three months."""
        away = pl.lit(self.as_of, pl.Date) - pl.col("last_played") >= _AWAY
        return self.skills.careers.filter(away)

    @cached_property
    def groups(self) -> NDArray[np.intp]:
        """By key, the number of the player's connected group. Official ranks connect everyone."""
        size = self.matches.players.height
        if self.matches.table["winner_rank"].count():
            return np.zeros(size, np.intp)
        met = self.matches.filter(INFORMATIVE).appearances()
        ends = met["key"].to_numpy(), met["opponent"].to_numpy()
        if self.matches.is_doubles:
            ends = np.tile(ends[0], 2), np.append(ends[1], met["partner"])
        return components(*ends, size)


class _PairsFromSingles(Fit):
    """For a club with no doubles results: a pair has the mean of its players' singles skills."""

    def __init__(self, singles: Fit) -> None:
        # With each player as their own partner, the singles have the shape of doubles.
        partners = {f"{side}_partner_key": f"{side}_key" for side in SIDES}
        table = singles.matches.table.with_columns(**partners)
        super().__init__(replace(singles.matches, table=table, is_doubles=True))
        self._singles, self.inputs = singles, singles.inputs

    @cached_property
    def skills(self) -> Skills:
        return replace(self._singles.skills, matches=self.matches)

    @cached_property
    def scoring(self) -> Scoring:
        return self._singles.scoring

    @property
    def notes(self) -> tuple[str, ...]:
        return (
            *self._singles.notes,
            "There are no doubles results, so pairs are rated from singles.",
        )

    def describe(self, *conditions: str | None) -> str:
        return self._singles.describe(*conditions)
