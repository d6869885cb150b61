"""Fitting every model to two sides and the entries between them."""

from dataclasses import dataclass
from string import ascii_uppercase

import polars as pl
from scipy import sparse

from netcord.clustering.network import entry_matrix
from netcord.clustering.sides import Side, SideFit, fit_side, obstacle, require_whole
from netcord.clustering.stability import Bootstrap, Stability, measure_stability
from netcord.errors import NetcordError
from netcord.methods.blockmodel import fit_blockmodel
from netcord.methods.distances import Indices, Space
from netcord.methods.joint import fit_joint


@dataclass(frozen=True, eq=False)
class CrispFit:
    """Each side's groups, as text, and the scores of the model that found them."""

    groups: dict[str, pl.Series]
    scores: dict[str, float]


@dataclass(frozen=True, eq=False)
class Models:
    """Everything fitted. `fits` and `stability` are by side; `crisp` has "block" and "joint"."""

    players: Side
    events: Side
    entries: pl.DataFrame
    matrix: sparse.csr_array
    fits: dict[str, SideFit]
    stability: dict[str, Stability]
    crisp: dict[str, CrispFit]
    seed: int
    notes: tuple[str, ...]

    @property
    def sides(self) -> tuple[Side, ...]:
        """The sides to show. Without a network there are no events to speak of."""
        return (self.players, self.events) if self.crisp else (self.players,)


def fit_models(
    players: Side,
    events: Side,
    entries: pl.DataFrame,
    *,
    joint: bool,
    seed: int,
    bootstrap: Bootstrap | None = None,
) -> Models:
    """Fit all that the data support, after refusing whatever was asked for and cannot be done."""
    require_whole("--seed", seed, 0)
    sides, matrix = (players, events), entry_matrix(entries, players.names, events.names)
    networked = min(matrix.shape) > 1 and matrix.nnz > 0
    reasons = {side.name: obstacle(side) for side in sides}
    notes = [reason for reason in reasons.values() if reason]
    if not networked:
        lack = "there is no network of entries, which takes two events and two players"
        if joint or reasons["player"]:
            raise NetcordError(f"Cannot fit {'the joint model' if joint else 'anything'}: {lack}.")
        notes = [f"Only players are clustered, by attributes alone: {lack}."]
    if joint and not any(side.attributes.width for side in sides):
        raise NetcordError(
            "--joint needs attributes as well as entries: give --players or --events."
        )

    spaces = {side.name: Space.of(side.features) for side in sides if not reasons[side.name]}
    crisp = {"block": _fit_blocks(matrix, seed)} if networked else {}
    if joint:
        crisp["joint"] = _fit_joint(matrix, players, events, seed)
    rows = (matrix if networked else matrix[:, :0], matrix.T.tocsr())
    fits: dict[str, SideFit] = {
        side.name: fit_side(side, spaces[side.name], own_rows, seed)
        for side, own_rows in zip(sides, rows, strict=True)
        if side.name in spaces
    }
    stability = measure_stability(sides, fits, bootstrap, seed) if bootstrap and fits else {}
    return Models(players, events, entries, matrix, fits, stability, crisp, seed, tuple(notes))


def _fit_blocks(matrix: sparse.csr_array, seed: int) -> CrispFit:
    blocks = fit_blockmodel(matrix, seed=seed)
    return CrispFit(
        {"player": _lettered(blocks.rows), "event": _lettered(blocks.columns)}, {"icl": blocks.icl}
    )


def _fit_joint(matrix: sparse.csr_array, players: Side, events: Side, seed: int) -> CrispFit:
    fit = fit_joint(matrix, players.features, events.features, seed=seed)
    groups = {"player": fit.rows, "event": fit.columns}
    return CrispFit(
        {side: "J" + pl.Series(own + 1).cast(pl.String) for side, own in groups.items()},
        {"objective": fit.objective, "icl": fit.icl},
    )


def _lettered(labels: Indices) -> pl.Series:
    """0, 1, … 25, 26 as A, B, … Z, AA: the paper's way to tell blocks from clusters."""

    def letters(number: int) -> str:
        return (letters(number // 26 - 1) if number >= 26 else "") + ascii_uppercase[number % 26]

    return pl.Series([letters(number) for number in range(labels.max() + 1)]).gather(labels)
