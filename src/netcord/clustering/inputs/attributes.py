"""The paper's 21 player and 18 event attributes: ratios of season totals, and facts of events."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np
import polars as pl
from scipy import sparse

from netcord.clustering.inputs.venues import look_up_venues
from netcord.matches.sample import MAIN_CIRCUIT, Sample
from netcord.matches.table import Tour
from netcord.methods.features import Floats
from netcord.statistics.definitions import STATISTICS
from netcord.statistics.rows import rows_for
from netcord.statistics.statistic import Statistic

_ENOUGH_MATCHES = 5
_FACTS = ("category", "draw_size", "surface", "setting", "nation")
FROM_SCORES = ("matches_won", "games_won", "sets_won", "tiebreaks_won")
"""The player attributes that need no serve statistics."""


# The paper's names, and the statistics that they mean where those go by another name.
_RATES = {
    "matches_won": "win_rate",
    "games_won": "game_win_rate",
    "sets_won": "set_win_rate",
    "tiebreaks_won": "tiebreak_win_rate",
    "service_games_won": "hold_rate",
    "return_games_won": "break_rate",
}
_OF_PLAYERS = (
    *("matches_won", "points_won", "games_won", "sets_won", "tiebreaks_won", "service_games_won"),
    *("return_games_won", "first_serves_in", "first_serve_won", "second_serve_won"),
    *("aces_per_game", "ace_rate", "double_fault_rate", "break_points_faced_per_game"),
    *("break_points_saved", "first_return_won", "second_return_won", "return_points_won"),
    *("aced_rate", "break_chances_per_game", "break_points_converted"),
)
_OF_EVENTS = (
    *("first_serves_in", "first_serve_won", "second_serve_won", "service_points_won"),
    *("service_games_won", "aces", "ace_rate", "aces_per_game", "double_fault_rate"),
    *("double_faults_per_game", "aces_per_double_fault", "break_points_faced_per_game"),
    "break_points_saved",
)


def paper_attributes() -> set[str]:
    """The names of the paper's attributes, of players and of events."""
    return {*_OF_PLAYERS, *_OF_EVENTS, *_FACTS}


@dataclass(frozen=True, eq=False)
class Tally:
    """What each match adds to each unit's ratios, so that a resample needs only new weights."""

    names: list[str]
    owners: sparse.csr_array
    """Units × appearances. Each match appears twice: for its winner, then for its loser."""
    parts: Floats
    """Appearances × the sums that the ratios are made of."""
    starts: list[int]
    """Each ratio's numerator, then its denominator, is the product of the sums from here on."""
    scale: Floats
    """Units × ratios: 1 for a rate, the count that turns a mean into a total, NaN if unknown."""

    def table(self) -> pl.DataFrame:
        return pl.DataFrame(self._ratios(self.owners), self.names, orient="row", nan_to_null=True)

    def reweighted(self, weights: Floats) -> dict[str, Floats]:
        """The columns of `table`, counting each of the sample's matches `weights` times."""
        owners = self.owners.copy()
        owners.data = np.tile(weights, 2)[owners.indices]
        return dict(zip(self.names, self._ratios(owners).T, strict=True))

    def _ratios(self, owners: sparse.csr_array) -> Floats:
        products = np.multiply.reduceat(owners @ self.parts, self.starts, axis=1)
        above, below = products[:, ::2], products[:, 1::2]
        return np.asarray(above * self.scale / np.where(below > 0, below, np.nan))


def player_tally(sample: Sample, statistics: Sequence[Statistic] = ()) -> Tally:
    """Of the statistics given, or else of the paper's."""
    named = {each.name: each for each in statistics} or _in_the_paper(_OF_PLAYERS)
    return _tally(sample, named, "key", sample.players["key"], per_match=1)


def event_tally(sample: Sample) -> Tally:
    keys = sample.events["event_key"]
    return _tally(sample, _in_the_paper(_OF_EVENTS), "event_key", keys, per_match=2)


def event_facts(sample: Sample, tour: Tour, *, simulated: bool) -> pl.DataFrame:
    """The five attributes that do not come from play. A file's own indoor flag is preferred."""
    # A town's Challenger or club event need not be in the hall, or the country, of its tour event.
    listed = sample.circuit == MAIN_CIRCUIT and not simulated
    venues = look_up_venues(sample.events, tour if listed else None)
    setting = pl.col("indoor").replace_strict({True: "indoor", False: "outdoor"}, default=None)
    return sample.events.select(
        "category",
        "draw_size",
        pl.col("surface").cast(pl.String),
        setting=setting.fill_null(venues["setting"]),
        nation=venues["nation"],
    )


def sample_rows(sample: Sample, statistics: Iterable[Statistic]) -> pl.DataFrame:
    """The winners' appearances in the sample's matches, in its order, and then the losers'."""
    selected, rows = sample.selected.for_sides(), sample.table["row"]
    matches = selected.matches.filter(selected.matches.rows.is_in(rows.implode()))
    narrowed = replace(selected, period=replace(selected.period, matches=matches))
    places = matches.rows.search_sorted(rows)
    return rows_for(narrowed, statistics, "event_key")[pl.concat([places, places + len(matches)])]


def _in_the_paper(names: Sequence[str]) -> dict[str, Statistic]:
    return {name: STATISTICS[_RATES.get(name, name)] for name in names}


def _tally(
    sample: Sample, statistics: Mapping[str, Statistic], owner: str, keys: pl.Series, per_match: int
) -> Tally:
    views = sample_rows(sample, statistics.values())
    units = views[owner].replace_strict(keys, range(len(keys)), default=-1).to_numpy()
    rows = np.flatnonzero(units >= 0)
    owners = sparse.csr_array((np.ones(len(rows)), (units[rows], rows)), (len(keys), len(views)))
    played = np.diff(owners.indptr)

    parts: list[Floats] = []
    starts, scales = [], []
    for each in statistics.values():
        own = [views.select(part.cast(pl.Float64)).to_numpy()[:, 0] for part in each.parts()]
        is_known = np.isfinite(own[0])
        known = owners @ is_known
        if each.is_rate:
            scale = np.where(
                known >= np.minimum(_ENOUGH_MATCHES * per_match, played / 2), 1, np.nan
            )
        elif each.kind == "count":
            own, scale = [own[0], is_known], np.where(known >= 0.8 * played, known, np.nan)
        else:  # A best value is taken as it stands in every resample.
            best = keys.to_frame().join(
                views.group_by(owner).agg(each.total()), owner, "left", maintain_order="left"
            )
            own, scale = [is_known, is_known], best[each.name].cast(pl.Float64).to_numpy()
        starts += [len(parts), len(parts) + len(own) // 2]
        parts += own
        scales.append(scale)
    sums = np.nan_to_num(np.column_stack(parts))
    return Tally(list(statistics), owners, sums, starts, np.column_stack(scales))
