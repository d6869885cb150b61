"""The skill model's parameters: their meaning, their limits, and the file that holds them."""

import json
from dataclasses import asdict, dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any, NamedTuple

from netcord.errors import NetcordError
from netcord.matches.table import Matches, Tour
from netcord.output import PathLike

FILE_FORMAT = "netcord forecast parameters"
FILE_VERSION = 1
DEFAULTS = Path(__file__).with_name("defaults")
_LARGEST_FILE = 100_000


class Range(NamedTuple):
    """A parameter's limits, and the standard deviation of the prior that tuning puts on it.

    A parameter that must be above zero is tuned as a logarithm, and `spread` is on that scale.
    """

    low: float
    high: float
    spread: float


def _within(start: float, low: float, high: float, spread: float) -> Any:
    return field(default=start, metadata={"range": Range(low, high, spread)})


@dataclass(frozen=True, kw_only=True)
class Parameters:
    """Skills are in logits of winning a best-of-three match; docs/methods/forecast.md has the rest.

    The values here are where tuning starts for a tour. `parameters_for` gives the tuned ones.
    """

    # What a score says
    game_weight: float = _within(8.0, 0, 30, 1)
    point_weight: float = _within(15.0, 0, 60, 3)
    point_game_weight: float = _within(1.5, -10, 30, 1)
    ace_weight: float = _within(2.0, -20, 20, 2)
    game_noise: float = _within(2.4, 0.5, 20, 0.15)
    point_noise: float = _within(2.2, 0.5, 20, 0.15)
    hindsight: float = _within(0.8, 0, 1.5, 0.3)
    # Newcomers
    newcomer_tour: float = _within(-2.0, -12, 12, 1)
    newcomer_lower: float = _within(-5.0, -12, 12, 1)
    newcomer_sd: float = _within(2.0, 0.1, 10, 0.3)
    ranked_sd: float = _within(1.0, 0.1, 10, 0.3)
    # Official rank
    rank_slope: float = _within(1.1, 0, 4, 0.3)
    rank_bend: float = _within(0.1, -0.3, 0.5, 0.05)
    rank_youth: float = _within(0.25, -2, 2, 0.2)
    rank_trust: float = _within(0.01, 0, 1, 0.02)
    rank_trust_unseen: float = _within(0.01, 0, 1, 0.02)
    rank_change: float = _within(0.15, -1, 1.5, 0.2)
    rank_blend: float = _within(0.1, -0.5, 1, 0.1)
    # Time
    drift_sd: float = _within(0.4, 0.01, 3, 0.3)
    youth_drift: float = _within(1.3, 0, 10, 0.7)
    growth: float = _within(0.4, -2, 3, 0.3)
    decline: float = _within(0.015, -0.2, 0.2, 0.02)
    form_sd: float = _within(0.45, 0, 3, 0.15)
    form_days: float = _within(45.0, 2, 1000, 0.5)
    # Surfaces
    clay_sd: float = _within(0.6, 0, 3, 0.2)
    grass_sd: float = _within(0.45, 0, 3, 0.15)
    practice: float = _within(0.5, -2, 3, 0.3)
    # Lay-offs
    rust: float = _within(1.0, -2, 5, 0.4)
    rust_matches: float = _within(12.0, 1, 200, 0.4)
    rust_kept: float = _within(0.88, 0, 0.98, 0.05)
    rust_sd: float = _within(0.6, 0, 3, 0.3)
    rebound: float = _within(0.05, -2, 2, 0.15)
    retirement: float = _within(0.2, -1, 2, 0.15)
    # The player and the occasion
    qualifier: float = _within(0.35, -2, 2, 0.2)
    qualifier_level: float = _within(0.1, -1, 1, 0.1)
    clutch: float = _within(1.0, -5, 8, 1)
    serve_edge: float = _within(3.0, -20, 20, 3)
    serve_damping: float = _within(1.0, -5, 5, 1)
    consistency: float = _within(0.8, -2, 3, 0.4)
    home: float = _within(0.2, -2, 2, 0.15)
    familiarity: float = _within(0.05, -1, 1, 0.05)
    head_to_head: float = _within(0.15, -2, 2, 0.15)
    best_of_five: float = _within(1.3, 1, 2, 0.15)
    adaptation: float = _within(0.0, 0, 10, 0.01)

    def __post_init__(self) -> None:
        for name, (low, high, _) in RANGES.items():
            value = getattr(self, name)
            if (
                isinstance(value, bool)
                or not isinstance(value, int | float)
                or not low <= value <= high
            ):
                raise NetcordError(
                    f"The parameter {name} must be a number from {low} to {high}, not {value!r}."
                )


RANGES: dict[str, Range] = {each.name: each.metadata["range"] for each in fields(Parameters)}

# A club's members differ far more than professionals, by an amount that `adaptation` learns.
# Whatever only tour results have shown to matter is off until tuning finds it in the club's own.
_TOUR_ONLY = (
    *("newcomer_tour", "newcomer_lower", "youth_drift", "growth", "decline"),
    *("rank_slope", "rank_bend", "rank_youth", "rank_trust", "rank_trust_unseen", "rank_change"),
    *("rank_blend", "practice", "rust", "rust_sd", "rebound", "retirement", "qualifier"),
    *("qualifier_level", "clutch", "serve_edge", "serve_damping", "consistency", "home"),
    *("familiarity", "head_to_head"),
)
CLUB = Parameters(
    game_weight=9.0,
    game_noise=2.3,
    hindsight=0.5,
    ranked_sd=2.0,
    form_sd=0.2,
    clay_sd=0.3,
    grass_sd=0.3,
    best_of_five=1.25,
    adaptation=1.0,
    **dict.fromkeys(_TOUR_ONLY, 0.0),
)


def starting_point(tour: Tour) -> Parameters:
    """Where tuning starts, and what it is drawn back to."""
    return CLUB if tour == "club" else Parameters()


def parameters_for(matches: Matches, given: Parameters | PathLike | None = None) -> Parameters:
    """The ATP, WTA or club defaults, or those given: as they are, or in a file from `tune`."""
    if isinstance(given, Parameters):
        return given
    if given is not None:
        return read_parameters(given)
    return CLUB if matches.tour == "club" else read_parameters(DEFAULTS / f"{matches.tour}.json")


def tuned_seasons(matches: Matches, given: Parameters | PathLike | None = None) -> range:
    """The seasons that `parameters_for`'s choice was fitted to, where its file names this tour."""
    if isinstance(given, Parameters) or (given is None and matches.tour == "club"):
        return range(0)
    path = DEFAULTS / f"{matches.tour}.json" if given is None else Path(given)
    match _read_file(path).get("fitted_to"):
        case {"data": matches.label, "seasons": [int(first), int(last)]}:
            return range(first, last + 1)
    return range(0)


def encode_parameters(parameters: Parameters, fitted_to: dict[str, Any]) -> bytes:
    """The contents of a parameter file. `fitted_to` says what data they came from."""
    content = {
        "format": FILE_FORMAT,
        "version": FILE_VERSION,
        "fitted_to": fitted_to,
        "parameters": asdict(parameters),
    }
    return json.dumps(content, indent=2).encode() + b"\n"


def read_parameters(path: PathLike) -> Parameters:
    """The parameters in a file that `netcord tune` wrote."""
    values = _read_file(Path(path))["parameters"]
    for name in values:
        if name not in RANGES:
            hint = "".join(f" Is it {near}?" for near in get_close_matches(name, RANGES, n=1))
            raise NetcordError(f"{path} has an unknown parameter, {name!r}.{hint}")
    if missing := [name for name in RANGES if name not in values]:
        raise NetcordError(f"{path} lacks {', '.join(missing)}. Make it again with `netcord tune`.")
    try:
        return Parameters(**values)
    except NetcordError as error:
        raise NetcordError(f"{path}: {error}") from None


def _read_file(path: Path) -> dict[str, Any]:
    foreign = f"{path} is not a parameter file from `netcord tune`"
    try:
        with path.open("rb") as file:
            content = json.loads(file.read(_LARGEST_FILE))
    except OSError as error:
        raise NetcordError(f"Cannot read {path}: {error.strerror}.") from None
    except (ValueError, RecursionError) as error:
        raise NetcordError(f"{foreign}: it is not valid JSON ({error}).") from None
    if not isinstance(content, dict) or content.get("format") != FILE_FORMAT:
        raise NetcordError(f"{foreign}.")
    if content.get("version") != FILE_VERSION:
        raise NetcordError(
            f"{path} is of version {content.get('version')!r}, and this netcord reads version "
            f"{FILE_VERSION}. Make it again with `netcord tune`."
        )
    if not isinstance(content.get("parameters"), dict):
        raise NetcordError(f"{foreign}: it has no parameters.")
    return content
