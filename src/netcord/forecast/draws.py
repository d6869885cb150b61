"""Each player's chance of reaching each round of a knock-out draw."""

from dataclasses import dataclass
from datetime import date

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcord.errors import NetcordError
from netcord.forecast.arguments import as_best_of, files_among
from netcord.forecast.bracket import reach_chances
from netcord.forecast.cutoff import known_at
from netcord.forecast.draw_files import DrawSource, Entrant, Played, read_draw
from netcord.forecast.links import unlinked_note
from netcord.forecast.parameters import Parameters, parameters_for
from netcord.forecast.skills import QUALIFIER, skills_at
from netcord.matches.names import NEWCOMER, Player, PlayerFinder, name_words
from netcord.matches.period import DateLike
from netcord.matches.table import Matches
from netcord.output import PathLike
from netcord.results import Result
from netcord.tennis.surfaces import as_surface

_TITLE_LINES = 3
_LAST_ROUNDS = {8: "QF", 4: "SF", 2: "F", 1: "title"}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Draw(Result):
    table: pl.DataFrame
    """line, player, seed and the chance of reaching each of `rounds`, the favourite first."""
    rounds: tuple[str, ...]
    """The rounds after the first, as in R16, QF, SF, F, title."""
    as_of: date | None


def draw(
    matches: Matches,
    bracket: DrawSource,
    *,
    surface: str | None = None,
    best_of: int = 3,
    as_of: DateLike | None = None,
    parameters: Parameters | PathLike | None = None,
) -> Draw:
    """Exact odds for a draw: a file, or a list of its lines.

    The lines are names in bracket order, BYE or Qualifier, and results so far such as "A d. B".
    """
    surface, best_of = None if surface is None else as_surface(surface), as_best_of(best_of)
    written = read_draw(bracket)
    known = known_at(matches, as_of)
    finder = known.finder()
    entrants, titles = _without_title(written.entrants, finder)
    players = _players(entrants, finder)
    wins = _rounds_won(written.results, players, finder)
    skills = skills_at(known.matches, parameters_for(known.matches, parameters))

    present = np.array([player is not None for player in players])
    keys = np.array([player.key if player else NEWCOMER for player in players])
    beats = skills.win_probability(keys[:, None], keys[None, :], surface, best_of)
    reach = reach_chances(beats, present, wins)[:, 1:]
    places = [len(keys) >> played for played in range(1, reach.shape[1] + 1)]
    rounds = tuple(_LAST_ROUNDS.get(left, f"R{left}") for left in places)
    table = pl.DataFrame(
        {
            "line": range(1, len(keys) + 1),
            "player": [player.name if player else None for player in players],
            "seed": pl.Series([each.seed for each in entrants], dtype=pl.Int16),
            **dict(zip(rounds, reach.T, strict=True)),
        }
    ).filter(present)
    return Draw(
        title=f"Draw of {table.height}: {known.describe(surface, f'best of {best_of}')}",
        notes=(
            *known.notes,
            *titles,
            *finder.notes,
            *unlinked_note(known.matches, keys.max(), keys),
        ),
        inputs=(*matches.inputs, *files_among(bracket, parameters)),
        table=table.sort(rounds[::-1], descending=True, maintain_order=True),
        rounds=rounds,
        as_of=known.day,
    )


def _without_title(
    entrants: list[Entrant], finder: PlayerFinder
) -> tuple[list[Entrant], list[str]]:
    """The lines of a full bracket, and a note on each line above it that names nobody."""
    count = len(entrants)
    extra = count - 2 ** (count.bit_length() - 1)
    above = entrants[:extra]
    if extra > _TITLE_LINES or any(e.kind != "player" or finder.knows(e.name) for e in above):
        size = 2 ** count.bit_length()
        raise NetcordError(
            f"The draw has {count} lines, not {size // 2} or {size}. Write BYE next to each player "
            "who has one, a result as 'Winner d. Loser', and # before a heading."
        )
    if sum(entrant.kind != "bye" for entrant in entrants[extra:]) < 2:
        raise NetcordError("A draw needs at least two players.")
    return entrants[extra:], [f"{each.place}: passed over as a title." for each in above]


def _players(entrants: list[Entrant], finder: PlayerFinder) -> list[Player | None]:
    """The player on each line, or None for a bye."""
    named = [entrant for entrant in entrants if entrant.kind == "player"]
    found = finder.find_sides((entrant.name, entrant.place) for entrant in named)
    seen = set()
    for entrant in named:
        player = found[entrant.name][0]
        if player.key in seen and player.key != NEWCOMER:
            raise NetcordError(
                f"{entrant.place}: {player.name} is in the draw twice. "
                "Write a result as 'Winner d. Loser'."
            )
        seen.add(player.key)
    unnamed = {"bye": None, "qualifier": Player(QUALIFIER, "Qualifier")}
    return [
        found[each.name][0] if each.kind == "player" else unnamed[each.kind] for each in entrants
    ]


def _rounds_won(
    results: list[Played], players: list[Player | None], finder: PlayerFinder
) -> NDArray[np.int64]:
    """How many rounds each line is known to have come through.

    Two lines can meet in one round only, so a result also says that both players got that far.
    """
    wins = np.zeros(len(players), np.int64)
    for result in results:
        try:
            winner, loser = (_line_of(name, players, finder) for name in result.names)
            if winner == loser:
                raise NetcordError("a player cannot beat himself or herself.")
            meeting = (winner ^ loser).bit_length()
            _advance(wins, loser, meeting - 1, players)
            _advance(wins, winner, meeting, players)
        except NetcordError as error:
            raise NetcordError(f"{result.place}: {error}") from None
    return wins


def _advance(wins: NDArray[np.int64], line: int, rounds: int, players: list[Player | None]) -> None:
    for other in map(int, np.flatnonzero(wins)):
        if other != line and (other ^ line).bit_length() <= min(rounds, wins[other]):
            both = " and ".join(player.name for each in (line, other) if (player := players[each]))
            raise NetcordError(f"this and an earlier result put both {both} through to one place.")
    wins[line] = max(wins[line], rounds)


def _line_of(name: str, players: list[Player | None], finder: PlayerFinder) -> int:
    """The line of a name in a result. It need only be clear within the draw."""
    keys, words = finder.candidates(name), set(name_words(name)) - {"new"}
    entered = {line: player for line, player in enumerate(players) if player}
    lines = [line for line, player in entered.items() if player.key in keys] or [
        line for line, player in entered.items() if words <= set(name_words(player.name))
    ]
    if len(lines) == 1:
        return lines[0]
    if not lines:
        raise NetcordError(f"{name!r} is not in the draw.")
    which = " or ".join(f"{entered[line].name} (line {line + 1})" for line in lines[:4])
    raise NetcordError(f"{name!r} could be {which}. Name the player in full, in the draw too.")
