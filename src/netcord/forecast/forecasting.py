"""The forecaster, fitted once and asked many times, and the calls that fit one to ask it once."""

import polars as pl

from netcord.forecast.current_form import Form, current_form
from netcord.forecast.fitting import Fit
from netcord.forecast.knockout.draw_files import DrawSource
from netcord.forecast.knockout.draws import Draw, forecast_draw
from netcord.forecast.match.fixtures import Fixtures
from netcord.forecast.match.prediction import Prediction, forecast_fixtures
from netcord.forecast.models.choice import walk_forward
from netcord.forecast.models.parameters import Parameters
from netcord.matches.period import DateLike
from netcord.matches.table import Matches
from netcord.output import PathLike


class Forecaster(Fit):
    """What was known of every player on one day. A pair's name, as "A / B", implies doubles."""

    def predict(
        self, a: str, b: str, *, surface: str | None = None, best_of: int = 3
    ) -> Prediction:
        """The chance that `a` beats `b`, with set scores and reasons. A surname will usually do."""
        return self.predict_fixtures([(a, b)], surface=surface, best_of=best_of)

    def predict_fixtures(
        self, fixtures: Fixtures, *, surface: str | None = None, best_of: int = 3
    ) -> Prediction:
        """`predict` for each match in a file, a frame or a list of pairs of names.

        `surface` and `best_of` hold for the fixtures that do not give their own.
        """
        return forecast_fixtures(self, fixtures, surface, best_of)

    def draw(self, bracket: DrawSource, *, surface: str | None = None, best_of: int = 3) -> Draw:
        """Exact odds for a draw: a file, or a list of its lines.

        The lines are names in bracket order, BYE or Qualifier, and results such as "A d. B".
        """
        return forecast_draw(self, bracket, surface, best_of)

    def form(self, *, surface: str | None = None, player: str | None = None) -> Form:
        """Everyone who has played in the last 52 weeks, by skill; or one `player`'s history."""
        return current_form(self, surface, player)

    def walk_forward(self) -> pl.DataFrame:
        """For each row of `matches.table`, the winner's chance and both skills before the match."""
        return walk_forward(self.matches, self.parameters)

    def __repr__(self) -> str:
        return f"<Forecaster: {self.describe()}>"


def forecaster(
    matches: Matches,
    *,
    as_of: DateLike | None = None,
    parameters: Parameters | PathLike | None = None,
) -> Forecaster:
    """Fit the skill model to the matches played by `as_of`, to ask it any number of questions.

    >>> model = netcord.forecaster(netcord.demo())
    >>> first, second, *_ = model.form().table["player"]
    >>> model.predict(first, second).probability > 0.5
    True
    """
    model = Forecaster(matches, as_of, parameters)
    model.prepare()
    return model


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
    return Forecaster(matches, as_of, parameters).predict(a, b, surface=surface, best_of=best_of)


def predict_fixtures(
    matches: Matches,
    fixtures: Fixtures,
    *,
    surface: str | None = None,
    best_of: int = 3,
    as_of: DateLike | None = None,
    parameters: Parameters | PathLike | None = None,
) -> Prediction:
    """`predict` for each match in a file, a frame or a list of pairs of names."""
    return Forecaster(matches, as_of, parameters).predict_fixtures(
        fixtures, surface=surface, best_of=best_of
    )


def draw(
    matches: Matches,
    bracket: DrawSource,
    *,
    surface: str | None = None,
    best_of: int = 3,
    as_of: DateLike | None = None,
    parameters: Parameters | PathLike | None = None,
) -> Draw:
    """Each player's chance of reaching each round of a draw: a file, or a list of its lines."""
    return Forecaster(matches, as_of, parameters).draw(bracket, surface=surface, best_of=best_of)


def form(
    matches: Matches,
    *,
    as_of: DateLike | None = None,
    surface: str | None = None,
    player: str | None = None,
    parameters: Parameters | PathLike | None = None,
) -> Form:
    """Everyone who has played in the last 52 weeks, by current skill; or one `player`'s history."""
    return Forecaster(matches, as_of, parameters).form(surface=surface, player=player)
