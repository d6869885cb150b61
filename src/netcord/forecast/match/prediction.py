"""Who will win a match, by what score, and why."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl

from netcord.errors import NetcordError
from netcord.forecast.arguments import as_best_of, files_among
from netcord.forecast.fitting import Fit
from netcord.forecast.match.fixtures import Fixtures, read_fixtures
from netcord.forecast.match.set_scores import DAY_SPREAD, score_chances, score_names
from netcord.forecast.models.base import REASONS, Keys, Skills
from netcord.matches.names import NEWCOMER, side_name
from netcord.results import Result
from netcord.tennis.formats import Format
from netcord.tennis.surfaces import as_surface

_ASKED = pl.Schema(
    {"player_a": pl.String, "player_b": pl.String, "surface": pl.String, "best_of": pl.Int8}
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


def forecast_fixtures(
    fit: Fit, fixtures: Fixtures, surface: str | None, best_of: int
) -> Prediction:
    """Forecast each fixture. `surface` and `best_of` hold for those that do not give their own."""
    surface = None if surface is None else as_surface(surface)
    listed = read_fixtures(fixtures, surface, as_best_of(best_of))
    names = [(name, each.place) for each in listed for name in (each.a, each.b)]
    fit = fit.implied_by(*(name for name, _ in names))
    finder = fit.finder()
    sides = finder.find_sides(names)
    for each in listed:
        for player in set(sides[each.a]) & set(sides[each.b]):
            if player.key != NEWCOMER:
                message = f"{each.place}: both players are {player.name}."
                raise NetcordError(message.removeprefix(": "))
    a, b = fit.keys(sides[each.a] for each in listed), fit.keys(sides[each.b] for each in listed)
    rows = [
        (side_name(sides[each.a]), side_name(sides[each.b]), each.surface, each.best_of)
        for each in listed
    ]
    asked = pl.DataFrame(rows, _ASKED, orient="row").with_row_index()
    alike = asked.sort("best_of").partition_by("surface", "best_of")
    table = pl.concat([_forecast(group, a, b, fit.skills) for group in alike], how="diagonal")
    subject, conditions = f"{len(listed):,} fixtures", []
    if len(listed) == 1:
        subject = f"{table['player_a'].item()} v {table['player_b'].item()}"
        conditions = [listed[0].surface, f"best of {listed[0].best_of}"]
    reasons = [f"by_{reason}" for reason in REASONS]
    return Prediction(
        title=f"{subject}: {fit.describe(*conditions)}",
        notes=(*finder.notes, *fit.absence_notes([a, b]), *fit.unlinked_note(a, b), *fit.notes),
        inputs=(*fit.inputs, *files_among(fixtures)),
        table=table.sort("index").select(pl.exclude("index", *reasons), *reasons),
        as_of=fit.as_of,
    )


def _forecast(asked: pl.DataFrame, a: Keys, b: Keys, skills: Skills) -> pl.DataFrame:
    """Forecasts of matches that share a surface and a length."""
    surface, best_of = asked["surface"][0], asked["best_of"][0]
    rows = asked["index"].to_numpy()
    match = (a[rows], b[rows], surface, Format(best_of))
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
