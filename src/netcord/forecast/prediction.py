"""Who will win a match, by what score, and why."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from netcord.errors import NetcordError
from netcord.forecast.arguments import as_best_of, files_among
from netcord.forecast.cutoff import known_at
from netcord.forecast.fixtures import Fixture, Fixtures, read_fixtures
from netcord.forecast.links import unlinked_note
from netcord.forecast.parameters import Parameters, parameters_for
from netcord.forecast.set_scores import DAY_SPREAD, score_chances, score_names
from netcord.forecast.skills import Skills, skills_at
from netcord.matches.names import NEWCOMER, PlayerFinder
from netcord.matches.period import DateLike
from netcord.matches.table import Matches
from netcord.output import PathLike
from netcord.results import Result
from netcord.tennis.surfaces import as_surface

_ASKED = pl.Schema(
    {
        **{"player_a": pl.String, "player_b": pl.String, "surface": pl.String, "best_of": pl.Int8},
        **{"key_a": pl.Int64, "key_b": pl.Int64},
    }
)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Prediction(Result):
    table: pl.DataFrame
    """A row a match: player_a, player_b, surface, best_of, p_a, p_b; the chance of each score from
    A's side (sets_2_0, sets_2_1, ...); and by_level, by_surface, by_form and by_layoff, which add
    up to p_a - 0.5."""
    as_of: date | None

    @property
    def probability(self) -> float:
        """The chance that the first player wins, where one match was asked for."""
        if self.table.height != 1:
            raise NetcordError("There are several fixtures: their chances are in `table['p_a']`.")
        return float(self.table["p_a"].item())


def predict(
    matches: Matches,
    a: str,
    b: str,
    *,
    surface: str | None = None,
    best_of: int = 3,
    as_of: DateLike | None = None,
    parameters: Parameters | PathLike | None = None,
) -> Prediction:
    """The chance that `a` beats `b`, with set scores and reasons. A surname will usually do."""
    return predict_fixtures(
        matches, [(a, b)], surface=surface, best_of=best_of, as_of=as_of, parameters=parameters
    )


def predict_fixtures(
    matches: Matches,
    fixtures: Fixtures,
    *,
    surface: str | None = None,
    best_of: int = 3,
    as_of: DateLike | None = None,
    parameters: Parameters | PathLike | None = None,
) -> Prediction:
    """`predict` for each match in a file, a frame or a list of pairs of names.

    `surface` and `best_of` hold for the fixtures that do not give their own.
    """
    surface = None if surface is None else as_surface(surface)
    listed = read_fixtures(fixtures, surface, as_best_of(best_of))
    known = known_at(matches, as_of)
    finder = known.finder()
    asked = _with_players(listed, finder).with_row_index()
    skills = skills_at(known.matches, parameters_for(known.matches, parameters))
    alike = asked.sort("best_of").partition_by("surface", "best_of")
    table = pl.concat([_forecast(group, skills) for group in alike], how="diagonal").sort("index")
    reasons = pl.selectors.starts_with("by_")
    unlinked = unlinked_note(known.matches, asked["key_a"], asked["key_b"])
    first = listed[0]
    subject, conditions = f"{len(listed):,} fixtures", []
    if len(listed) == 1:
        subject = f"{table['player_a'].item()} v {table['player_b'].item()}"
        conditions = [first.surface, f"best of {first.best_of}"]
    return Prediction(
        title=f"{subject}: {known.describe(*conditions)}",
        notes=(*known.notes, *finder.notes, *unlinked),
        inputs=(*matches.inputs, *files_among(fixtures, parameters)),
        table=table.select(~reasons, reasons).drop("index", "key_a", "key_b"),
        as_of=known.day,
    )


def _with_players(fixtures: Sequence[Fixture], finder: PlayerFinder) -> pl.DataFrame:
    players = finder.find_sides(
        (name, each.place) for each in fixtures for name in (each.a, each.b)
    )
    rows = []
    for fixture in fixtures:
        a, b = players[fixture.a][0], players[fixture.b][0]
        if a.key == b.key != NEWCOMER:
            raise NetcordError(f"{fixture.place}: both players are {a.name}.".removeprefix(": "))
        rows.append((a.name, b.name, fixture.surface, fixture.best_of, a.key, b.key))
    return pl.DataFrame(rows, _ASKED, orient="row")


def _forecast(asked: pl.DataFrame, skills: Skills) -> pl.DataFrame:
    """Forecasts of matches that share a surface and a length."""
    surface, best_of = asked["surface"][0], asked["best_of"][0]
    match = (asked["key_a"].to_numpy(), asked["key_b"].to_numpy(), surface, best_of)
    win = skills.win_probability(*match)
    chances = score_chances(win, best_of, DAY_SPREAD[skills.matches.tour][best_of])
    scores = zip(score_names(best_of), chances.T, strict=True)
    reasons = skills.reasons(*match)
    # Reasons add up in logits. One factor a match turns them into chances that add up too.
    logit = reasons.sum_horizontal().to_numpy()
    per_logit = np.divide(win - 0.5, logit, out=np.full(len(win), 0.25), where=abs(logit) > 1e-6)
    return asked.with_columns(
        p_a=win,
        p_b=1 - win,
        **{f"sets_{won}_{lost}": column for (won, lost), column in scores},
        **{f"by_{reason.name}": reason.to_numpy() * per_logit for reason in reasons},
    )
