"""Serve and return traits, adjusted for opponent and event."""

from dataclasses import asdict, dataclass, replace
from functools import cached_property

import numpy as np
import polars as pl
from numpy.typing import ArrayLike, NDArray
from scipy.special import expit, logit

from netcord.cache import Frames, cached
from netcord.errors import NetcordError
from netcord.matches.period import Period
from netcord.methods.features import Floats
from netcord.methods.ridge_logistic import OneStepRefit, RidgeFit, fit_ridge_logistic
from netcord.methods.shrinkage import Population, fit_population
from netcord.style.serves import STEPS, Serves, gather_serves
from netcord.style.words import TRAITS

# Prior standard deviations, in log-odds, of a server, a returner, an event and a surface.
_SPREADS = np.array(
    [
        [0.16, 0.02, 0.05, 0.3],  # first_in
        [0.60, 0.28, 0.20, 1.0],  # ace
        [0.14, 0.12, 0.05, 0.3],  # first_rally_won
        [0.32, 0.05, 0.12, 0.3],  # double_fault
        [0.12, 0.12, 0.03, 0.3],  # second_rally_won
    ]
)
# Counts vary more than coin tosses do, because form and conditions change from match to match.
_DISPERSION = 1.3
_PRIOR_PLAYERS = 5
# In standard errors.
_TOLERANCE, _REFIT_TOLERANCE = 1e-3, 0.05


@dataclass(frozen=True, eq=False)
class StyleFit:
    """A fit of every step of a point, with traits measured against the `reference` players."""

    serves: Serves
    reference: NDArray[np.int64]
    offsets: Floats
    fits: tuple[RidgeFit, ...]
    fixed_population: Population | None = None

    @property
    def table(self) -> pl.DataFrame:
        """The matches drawn on, earlier ones included."""
        return self.serves.table

    def refit(self, weights: ArrayLike) -> "StyleFit":
        """The fit with each match of `table` counted `weights` times, starting from this one."""
        each = np.asarray(weights, float)
        if each.shape != (len(self.table),) or not (np.isfinite(each) & (each >= 0)).all():
            raise NetcordError(f"Give a weight of 0 or more to each of {len(self.table)} matches.")
        fits = _fit_steps(self.serves, self.offsets, _REFIT_TOLERANCE, np.tile(each, 2), self.fits)
        return replace(self, fits=fits, fixed_population=None)

    def resampled(self, weights: Floats) -> list["StyleFit"]:
        """A quick `refit` for each row of `weights`.

        Each is right to well within the sampling error, and is shrunk to this fit's population.
        """
        by_serve = np.tile(weights.T.astype(np.float32, order="C"), (2, 1))
        refits = zip(*(step.fits(by_serve) for step in self._one_step_refits), strict=True)
        return [replace(self, fits=fits, fixed_population=self._population) for fits in refits]

    def traits(self, keys: ArrayLike | None = None, *, keep_level: bool = False) -> pl.DataFrame:
        """A row a player and a column a trait, in standard deviations of the reference players.

        `keys` are the reference players by default. One without statistics gets the average.
        """
        count = len(self.reference)
        everyone = self.reference if keys is None else np.append(self.reference, keys)
        measured, precision = self._measurements(everyone)
        population = self._population
        serve, receive = np.split(population.shrink(measured, precision), 2, axis=1)
        mean_serve, mean_return = np.split(population.mean, 2)
        court = self._court_effects().mean(axis=0)
        traits, level = _traits(serve + mean_return + court, receive + mean_serve + court)

        traits, level = traits - traits[:count].mean(axis=0), level - level[:count].mean()
        if not keep_level:
            traits -= level[:, None] @ np.linalg.lstsq(level[:count, None], traits[:count])[0]
        traits /= np.maximum(traits[:count].std(axis=0, ddof=1), 1e-9)
        return pl.DataFrame(traits if keys is None else traits[count:], TRAITS, orient="row")

    def courts(self, event_keys: ArrayLike) -> pl.DataFrame:
        """How the average reference player would serve against an equal at each event.

        `court_speed` is 100 at the average of these events. Those without statistics are left out.
        """
        average = np.add(*np.split(self._population.mean, 2))
        chosen = np.isin(self.serves.events, event_keys)
        rates = _rates(self._court_effects()[chosen] + average)
        # A quarter puts the two on much the same spread across events.
        pace = logit(rates["won"]) + logit(rates["aces"]) / 4
        return pl.DataFrame(
            {
                "event_key": self.serves.events[chosen],
                "court_speed": 100 * np.exp(pace - pace.sum() / max(len(pace), 1)),
                "ace_rate": rates["aces"],
                "service_points_won": rates["won"],
            }
        )

    def expected_rates(self, usual: NDArray[np.bool_]) -> list[dict[str, Floats]]:
        """Each row of `serves` as it was, for its server against an average returner, and for its
        returner against an average server. Those two are on the average court of `usual` rows."""
        effects = np.column_stack([fit.effects for fit in self.fits])
        design, players = self.serves.design, len(self.serves.players)
        actual = self.offsets + design @ effects
        own = (design[:, at : at + players] @ effects[at : at + players] for at in (0, players))
        neutral = (each + (actual - each)[usual].mean(axis=0) for each in own)
        return [_rates(log_odds) for log_odds in (actual, *neutral)]

    @cached_property
    def _one_step_refits(self) -> list[OneStepRefit]:
        serves = self.serves
        steps = serves.successes, serves.trials, _penalties(serves), self.offsets
        return [
            OneStepRefit(fit, serves.design, *step)
            for fit, *step in zip(self.fits, *steps, strict=True)
        ]

    @cached_property
    def _population(self) -> Population:
        if self.fixed_population is not None:
            return self.fixed_population
        measured, precision = self._measurements(self.reference)
        return fit_population(measured, precision, _SPREADS[:, :2].T.ravel(), _PRIOR_PLAYERS)

    def _measurements(self, keys: NDArray[np.int64]) -> tuple[Floats, Floats]:
        """Effects on serve and then on return with the ridge undone, and their precisions."""
        players = self.serves.players
        place = np.searchsorted(players, keys).clip(max=len(players) - 1)
        columns = [(step, place + side * len(players)) for side in (0, 1) for step in self.fits]
        effects = np.column_stack([fit.effects[at] for fit, at in columns])
        information = np.column_stack([fit.information[at] for fit, at in columns])
        penalty = _DISPERSION / _SPREADS[:, :2].T.ravel() ** 2
        measured = effects * (information + penalty) / np.maximum(information, 1e-9)
        return measured, information / _DISPERSION * (players[place] == keys)[:, None]

    def _court_effects(self) -> Floats:
        """By event and step, the log-odds for players whose own effects are zero."""
        effects = np.column_stack([fit.effects for fit in self.fits])
        _, _, events, surfaces = np.split(effects, np.cumsum(self.serves.sizes)[:-1])
        return np.asarray(self.offsets + events + surfaces[self.serves.surfaces])


def fit_styles(period: Period, reference: ArrayLike) -> StyleFit:
    """Fit the period, and the earlier matches that help. `reference` holds player keys."""
    serves = gather_serves(period)
    offsets = logit((serves.successes.sum(axis=1) + 0.5) / (serves.trials.sum(axis=1) + 1))

    def fit() -> Frames:
        fits = zip(STEPS, _fit_steps(serves, offsets), strict=True)
        return {step: pl.DataFrame(asdict(each)) for step, each in fits}

    key = ("styles", period.matches.digest, period.known.digest, period.start, period.season)
    frames = cached(key, fit)
    fits = tuple(RidgeFit(*(column.to_numpy() for column in frames[step])) for step in STEPS)
    return StyleFit(serves, np.asarray(reference, np.int64), offsets, fits)


def _fit_steps(
    serves: Serves,
    offsets: Floats,
    tolerance: float = _TOLERANCE,
    weights: Floats | None = None,
    starts: tuple[RidgeFit, ...] | None = None,
) -> tuple[RidgeFit, ...]:
    design, successes, trials = serves.design, serves.successes, serves.trials
    if weights is not None:
        # A resample leaves out over a third of the rows, which then need no work.
        rows = np.flatnonzero(weights)
        design = design[rows]
        successes, trials = (each.take(rows, 1) * weights[rows] for each in (successes, trials))
    return tuple(
        fit_ridge_logistic(
            design,
            successes[step],
            trials[step],
            penalty,
            offset=offsets[step],
            start=None if starts is None else starts[step].effects,
            tolerance=tolerance,
        )
        for step, penalty in enumerate(_penalties(serves))
    )


def _penalties(serves: Serves) -> Floats:
    """By step and column of the design."""
    return np.repeat(_DISPERSION / _SPREADS**2, serves.sizes, axis=1)


def _rates(log_odds: Floats) -> dict[str, Floats]:
    """A server's usual statistics, from the log-odds of `STEPS`."""
    first_in, ace, first_rally, fault, second_rally = expit(log_odds).T
    first_won, second_won = ace + (1 - ace) * first_rally, (1 - fault) * second_rally
    return {
        "first_in": first_in,
        "aces": first_in * ace,
        "first_won": first_won,
        "double_faults": (1 - first_in) * fault,
        "second_won": second_won,
        "won": first_in * first_won + (1 - first_in) * second_won,
    }


def _traits(serving: Floats, returning: Floats) -> tuple[Floats, Floats]:
    """`TRAITS` in log-odds, and level: the share of points won on serve less the opponent's."""
    own, other = _rates(serving), _rates(returning)
    traits = (
        *(own[name] for name in ("first_won", "aces", "first_in", "second_won", "double_faults")),
        1 - other["won"],
        other["aces"],
    )
    return logit(np.column_stack(traits)), logit(own["won"]) - logit(other["won"])
