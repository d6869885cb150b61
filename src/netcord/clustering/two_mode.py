"""`cluster_entries`: the same models for any two-mode data, in the paper's own input form."""

from os import PathLike
from pathlib import Path

from netcord.clustering.comparison import compare_models
from netcord.clustering.fitting.models import fit_models
from netcord.clustering.fitting.modes import Choices, Mode, left_out_note
from netcord.clustering.inputs.entry_tables import Table, read_entry_tables
from netcord.clustering.result import Clustering


def cluster_entries(
    entries: Table,
    players: Table | None = None,
    events: Table | None = None,
    *,
    joint: bool = False,
    player_clusters: int | None = None,
    player_fuzziness: float | None = None,
    player_beta: float | None = None,
    event_clusters: int | None = None,
    event_fuzziness: float | None = None,
    event_beta: float | None = None,
    seed: int = 0,
) -> Clustering:
    """Fit the blockmodel to a list of entries, and fuzzy PAM to each mode that has attributes.

    Each table is a path, or a polars or pandas frame. The other arguments are those of `cluster`.
    There are no matches to resample, so stability is not measured.

    Args:
        entries: the columns `player` and `event`, or any two columns in that order.
        players: a column of names, then attributes: numbers, categories or both.
        events: the same for events.
    """
    player_choices = Choices("player", player_clusters, player_fuzziness, player_beta)
    event_choices = Choices("event", event_clusters, event_fuzziness, event_beta)
    tables = read_entry_tables(entries, players, events)
    rows, columns = (
        Mode.of(table[:, :1], table.drop(choices.mode), choices)
        for table, choices in ((tables.players, player_choices), (tables.events, event_choices))
    )
    models = fit_models(rows, columns, tables.entries, joint=joint, seed=seed)
    notes = [left_out_note(mode, mode.left_out) for mode in models.modes if mode.left_out]
    if models.fits:
        notes.append("Stability is not measured: that takes matches to resample.")
    given = (entries, players, events)
    return compare_models(
        models,
        title=f"Clusters of {rows.units.height:,} players and {columns.units.height:,} events",
        settings={"data": "entries", "joint": bool(joint)},
        notes=[*tables.notes, *notes],
        inputs=tuple(Path(table) for table in given if isinstance(table, str | PathLike)),
    )
