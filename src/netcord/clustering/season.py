"""`cluster`: a season's players and events in groups, from match files."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Annotated, NamedTuple, Unpack

import polars as pl

from netcord.clustering.fitting.modes import Mode, left_out_note
from netcord.clustering.inputs.attributes import (
    FROM_SCORES,
    event_facts,
    event_tally,
    player_tally,
    sample_rows,
)
from netcord.clustering.result import Clustering
from netcord.clustering.settings import Choices, Joint, Settings
from netcord.errors import NetcordError, require_whole
from netcord.matches.arguments import Seed
from netcord.matches.sample import AmongRegulars, MinMatches, Sample, select_sample
from netcord.matches.selection import ALL
from netcord.matches.table import Matches
from netcord.messages import setting
from netcord.methods.features import Floats
from netcord.options import Hint, Usual
from netcord.questions import question
from netcord.spelling import separated
from netcord.statistics.definitions import find_statistics
from netcord.statistics.rows import why_unknown
from netcord.statistics.statistic import Statistic
from netcord.style.model import StyleFit, fit_styles
from netcord.style.traits import LEVEL_NOTES, style_sample

if TYPE_CHECKING:
    from netcord.clustering.fitting.models import Models
    from netcord.clustering.fitting.stability import Columns, Reweighting


class _Measured(NamedTuple):
    """The attributes that come from play, and the matches behind them."""

    players: pl.DataFrame
    events: pl.DataFrame
    matches: pl.DataFrame
    reweighted: "Reweighting"


# The share of units for which an attribute must be known. It is higher for players, whose missing
# values must be estimated, than for events, where Gower's distance skips them.
_PLAYER_COVERAGE, _EVENT_COVERAGE = 0.8, 0.5
_MAX_RESAMPLES = 10_000
_SETS = ("paper", "style")


@question
def cluster(
    matches: Matches,
    *,
    among: AmongRegulars = ALL,
    attributes: Usual[Annotated[str | Iterable[str], Hint(placeholder="NAME,...")]] = "paper",
    joint: Joint = False,
    min_matches: MinMatches = 10,
    resamples: int = 100,
    players_only: Annotated[bool, Hint(python_only=True)] = False,
    seed: Seed = 0,
    **settings: Unpack[Settings],
) -> Clustering:
    """Cluster players and events by spatial fuzzy PAM, and their entries by a blockmodel.

    The season is by default the latest with enough matches; for a club, the last 52 weeks. Unless
    levels are chosen, only main draws at the highest level in the data count.

    Args:
        attributes: paper, for raw percentages; style, for traits that allow for opponent, event
            and level; or any statistics of players, as in aces_per_game,break_rate.
        resamples: how often to resample the matches and refit, to test the clusters; 0 for never.
        players_only: leave out the events' clusters and the blocks, which is quicker.

    >>> found = netcord.cluster(netcord.demo(), player_clusters=3, resamples=0)
    >>> found.groups.filter(side="player", model="cluster")["group"].to_list()
    ['1', '2', '3']
    """
    from netcord.clustering.comparison import compare_models
    from netcord.clustering.fitting.models import fit_models
    from netcord.clustering.fitting.stability import Bootstrap

    basis = ",".join(separated(attributes)).lower()
    statistics = [] if basis in _SETS else find_statistics(basis, *_SETS)
    require_whole("resamples", resamples, 0, _MAX_RESAMPLES)
    if players_only and joint:
        clash = setting("joint") + " fits events too, unlike " + setting("players_only") + "."
        raise NetcordError(clash, kind="usage")
    player_choices, event_choices = Choices.of("player", settings), Choices.of("event", settings)

    if basis == "style":
        sample = style_sample(matches, among, min_matches)
    else:
        sample = _measured_sample(select_sample(matches, among, min_matches), statistics)
    named = sample.selected.rows_of_named(sample.players)["player"].item() if among.player else None
    facts = event_facts(sample, matches.tour, simulated=matches.simulated)
    source = _style_measure if basis == "style" else partial(_paper_measure, statistics)
    player_table, event_table, measured, reweighted = source(sample)
    calendar = sample.events.select(
        "event", "date", *facts["surface", "nation", "category"], "event_key"
    )
    players = Mode.of(sample.players, player_table, player_choices, _PLAYER_COVERAGE)
    events = Mode.of(calendar, event_table.hstack(facts), event_choices, _EVENT_COVERAGE)
    bootstrap = Bootstrap(measured, reweighted, resamples, facts.columns) if resamples else None
    models = fit_models(
        players,
        events,
        sample.entries,
        joint=joint,
        seed=seed,
        bootstrap=bootstrap,
        players_only=players_only,
    )

    notes = [*sample.notes, *_attribute_notes(models, facts, resamples, chosen=bool(statistics))]
    if basis == "style":
        notes.append(LEVEL_NOTES[False])
    period = sample.selected.period
    counts = " and ".join(f"{mode.units.height} {mode.name}s" for mode in models.modes)
    recorded = {
        "data": matches.label,
        "season": period.season and int(period.season),
        "from": period.start and str(period.start),
        "to": period.end and str(period.end),
        "filters": sample.selected.filters,
        "attributes": ",".join(each.name for each in statistics) or basis,
        "joint": bool(joint),
        "min_matches": int(min_matches),
        "resamples": int(resamples),
    }
    title = f"Clusters of {counts}, {sample.selected.scope}"
    return replace(compare_models(models, title, recorded, notes), named=named)


def _measured_sample(sample: Sample, statistics: Sequence[Statistic]) -> Sample:
    """If most of the players have the statistics, the others are left out."""
    table = player_tally(sample, statistics).table()
    for each in statistics:
        if not table[each.name].count():
            raise NetcordError(why_unknown(each, sample_rows(sample, [each])))
    needed = [each.name for each in statistics] or ["ace_rate"]
    measured = table.select(pl.all_horizontal(pl.col(needed).is_not_null())).to_series()
    if measured.all() or measured.sum() < _PLAYER_COVERAGE * len(measured):
        return sample
    lacking = ", ".join(sample.players["player"].filter(~measured))
    few = "figures" if statistics else "serve statistics"
    notes = (*sample.notes, f"Left out, with too few {few}: {lacking}.")
    return replace(sample, players=sample.players.filter(measured), notes=notes)


def _paper_measure(statistics: Sequence[Statistic], sample: Sample) -> _Measured:
    players, events = player_tally(sample, statistics), event_tally(sample)
    tallies = {"player": players, "event": events}

    def reweighted(weights: Floats, modes: Sequence[str]) -> Iterator[list["Columns"]]:
        return ([tallies[mode].reweighted(counts) for mode in modes] for counts in weights)

    return _Measured(players.table(), events.table(), sample.table, reweighted)


def _style_measure(sample: Sample) -> _Measured:
    styles, keys = fit_styles(sample.period, sample.players["key"]), sample.events["event_key"]

    def table(fit: StyleFit, mode: str) -> pl.DataFrame:
        if mode == "player":
            return fit.traits()
        courts = keys.to_frame().join(fit.courts(keys), "event_key", "left", maintain_order="left")
        return courts.drop("event_key")

    def reweighted(weights: Floats, modes: Sequence[str]) -> Iterator[list["Columns"]]:
        return ([table(fit, mode).to_dict() for mode in modes] for fit in styles.resampled(weights))

    return _Measured(table(styles, "player"), table(styles, "event"), styles.table, reweighted)


def _attribute_notes(
    models: "Models", facts: pl.DataFrame, resamples: int, *, chosen: bool
) -> Iterator[str]:
    for mode in models.modes:
        if mode.left_out:
            by_name = chosen and mode.name == "player"
            yield left_out_note(mode, mode.left_out if by_name else _left_out(mode, facts))
    if "ace_rate" in models.players.left_out and not chosen:
        yield "With too few serve statistics, player clusters show level rather than style."
    if resamples and "event" in models.fits and "event" not in models.resampled:
        yield "Event clusters are not resampled, as none of their attributes comes from play."


def _left_out(mode: Mode, facts: pl.DataFrame) -> Iterator[str]:
    """The attributes left out. If all those of serve and return are, they are named as one."""
    others, names = {*FROM_SCORES, *facts.columns}, list(mode.left_out)
    if set(mode.attributes.columns) <= others:
        names = [name for name in names if name in others]
        yield f"the {len(mode.left_out) - len(names)} that need serve statistics"
    tiers_unknown = 0 < facts["category"].count() < _EVENT_COVERAGE * facts.height
    for name in names:
        explain = name == "category" and tiers_unknown
        yield "category (the files give it only for the largest events)" if explain else name
