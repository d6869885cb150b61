"""`netcord cluster`: groups of players and events, by attributes and by who enters what."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from netcord.cli import terminal
from netcord.cli.options import End, Season, Seed
from netcord.cli.source import Source, reads_matches
from netcord.errors import NetcordError
from netcord.wording import listed, setting

if TYPE_CHECKING:
    from netcord.clustering.result import Clustering
    from netcord.clustering.types import Types

Folder = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="DIR", help="Write every table to this folder."),
]
Seasons = Annotated[
    str | None,
    typer.Option(
        metavar="FIRST-LAST", help="Fit types of player once over these seasons: 3 by default."
    ),
]
Attributes = Annotated[
    Literal["paper", "style"] | None,
    typer.Option(
        case_sensitive=False,
        help="paper: raw percentages (the default). style: traits adjusted for opponent, event "
        "and level.",
    ),
]
Joint = Annotated[
    bool, typer.Option("--joint", help="Also fit one model to attributes and entries together.")
]
MinMatches = Annotated[
    int | None, typer.Option(metavar="N", help="Matches that a player needs: 10 by default.")
]
Resamples = Annotated[
    int | None, typer.Option(metavar="N", help="Refits that measure stability: 100 by default.")
]
Clusters = Annotated[
    int | None, typer.Option(metavar="N", help="By default the best of 2 to 5, by silhouette.")
]
Fuzziness = Annotated[
    float | None, typer.Option(metavar="M", help="1 is crisp. By default the best of 1.05 to 1.2.")
]
Beta = Annotated[
    float | None,
    typer.Option(metavar="B", help="The pull of shared entries. By default automatic."),
]
Blocks = Annotated[
    int | None, typer.Option(metavar="N", help="By default the number with the highest ICL.")
]
Weights = Annotated[
    str | None,
    typer.Option(metavar="COLUMN=N,...", help="With --entries: attributes' weights, if not 1."),
]
Balance = Annotated[
    bool | None,
    typer.Option(
        help="With --entries: make numbers and categories count alike. By default they do, "
        "except the paper's own attributes."
    ),
]
Entries = Annotated[
    Path | None, typer.Option(metavar="FILE", help="In place of DATA: a table of player, event.")
]
AttributeFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="With --entries: a table of name, attributes.")
]
_FOR_TYPES = ("end", "min_matches", "player_clusters", "player_fuzziness", "player_beta", "seed")
_SHOWN_CHANGES = 10
_STABILITY_KEY = """
overlap: how far a cluster keeps its members when the matches are resampled, from 0 to 1.
recovered: how often that reaches 0.75. If seldom, the cluster is part of a continuum, not a type.
fuzzy: those who lie between clusters, and are in no cluster's size."""


@reads_matches
def cluster(
    source: Source,
    season: Season = None,
    seasons: Seasons = None,
    end: End = None,
    output: Folder = None,
    attributes: Attributes = None,
    joint: Joint = False,
    min_matches: MinMatches = None,
    resamples: Resamples = None,
    player_clusters: Clusters = None,
    player_fuzziness: Fuzziness = None,
    player_beta: Beta = None,
    event_clusters: Clusters = None,
    event_fuzziness: Fuzziness = None,
    event_beta: Beta = None,
    player_blocks: Blocks = None,
    event_blocks: Blocks = None,
    entries: Entries = None,
    players: AttributeFile = None,
    events: AttributeFile = None,
    weights: Weights = None,
    balance: Balance = None,
    seed: Seed = 0,
) -> None:
    """Group players and events by their play and their entries."""
    import netcord
    from netcord.clustering.folders import output_folder
    from netcord.clustering.types import Types, cluster_seasons

    folder = None if output is None else output_folder(output)
    settings: dict[str, Any] = {
        "player_clusters": player_clusters,
        "player_fuzziness": player_fuzziness,
        "player_beta": player_beta,
        "event_clusters": event_clusters,
        "event_fuzziness": event_fuzziness,
        "event_beta": event_beta,
        "player_blocks": player_blocks,
        "event_blocks": event_blocks,
        "joint": joint,
        "seed": seed,
    }
    of_matches = _given(
        season=season,
        seasons=seasons,
        end=end,
        attributes=attributes,
        min_matches=min_matches,
        resamples=resamples,
    )
    result: Clustering | Types
    if entries is None:
        if _given(players=players, events=events, weights=weights, balance=balance):
            raise NetcordError(
                "--players, --events, --weights and --balance go with --entries, which is missing."
            )
        if seasons is None:
            result = netcord.cluster(source.load(), **of_matches, **settings)
        else:
            options = _for_types(_given(**of_matches, **settings))
            result = cluster_seasons(source.load(), **options)
    elif of_matches or source != Source():
        given = listed([*map(setting, of_matches)] or ["DATA or the options that read it"], "or")
        raise NetcordError(f"--entries takes the place of matches, so it cannot go with {given}.")
    else:
        result = netcord.cluster_entries(
            entries, players, events, weights=_weights(weights), balance=balance, **settings
        )

    terminal.say(*result.notes)
    if folder is not None:
        result.save(folder)
    if isinstance(result, Types):
        _show_types(result)
    else:
        _show_digest(result)
    if folder is None:
        terminal.say("Add -o DIR to save every table.")
    else:
        terminal.say(f"Wrote the tables to {folder}. Its summary.json says what each one holds.")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _for_types(options: dict[str, Any]) -> dict[str, Any]:
    """Types come from players' style traits alone, so some options have no meaning for them."""
    implied = {"attributes": "style", "joint": False, "resamples": 0}
    options = {name: value for name, value in options.items() if implied.get(name) != value}
    if others := [setting(name) for name in options if name not in ("seasons", *_FOR_TYPES)]:
        raise NetcordError(
            f"--seasons types players by style, and takes no {listed(others, 'or')}."
        )
    return options


def _weights(text: str | None) -> dict[str, float]:
    pairs = [pair.rpartition("=") for pair in text.split(",")] if text else []
    try:
        return {column.strip(): float(weight) for column, _, weight in pairs}
    except ValueError:
        raise NetcordError(f"--weights takes COLUMN=N, as in age=2,town=0.5: {text!r}.") from None


def _show_digest(result: "Clustering") -> None:
    terminal.show(result.title)
    for mode in ("player", "event"):
        if fit := result.summary[f"{mode}s"].get("fuzzy_pam"):
            heading = (
                f"{mode.capitalize()} clusters: fuzziness {fit['fuzziness']:g}, "
                f"β {fit['beta']:.3g}, silhouette {fit['silhouette']:.3f}, {fit['fuzzy']} fuzzy"
            )
            _show_groups(result, heading, model="cluster", side=mode)
            _show_separation(result, mode)
    if result.groups["overlap"].count():
        terminal.show(_STABILITY_KEY)
    if fit := result.summary.get("blockmodel"):
        _show_groups(result, f"Blocks, from entries alone: ICL {fit['icl']:.3f}", model="block")
    if fit := result.summary.get("joint"):
        _show_groups(result, f"Joint groups: objective {fit['objective']:.3f}", model="joint")


def _show_groups(result: "Clustering", heading: str, **which: str) -> None:
    groups = result.groups.filter(**which).drop(*which).rename({"group": which["model"]})
    used = [column.name for column in groups.iter_columns() if column.count()]
    terminal.show()
    terminal.show_table(groups.select(used), heading, {"recovered": ".0%"})


def _show_separation(result: "Clustering", mode: str) -> None:
    assert result.separation is not None
    shares = result.separation.filter(side=mode).select("attribute", "share").rows()
    parts = [f"{attribute} {share:.0%}" for attribute, share in shares]
    terminal.show(f"Shares of the separation: {listed(parts, most=5)}.")


def _show_types(result: "Types") -> None:
    number = {"top_cluster": "number"}
    terminal.show_table(result.types[:, :5].rename(number), result.title)
    shares = result.shares.pivot("top_cluster", index="season", values="share")
    terminal.show_table(shares, "\nShare of each type", dict.fromkeys(shares.columns[1:], ".0%"))
    moves = result.changes.head(_SHOWN_CHANGES).select("player", "distance")
    moves = moves.unique("player", keep="first", maintain_order=True).join(
        result.paths.select("player", "path"), "player", maintain_order="left"
    )
    changed = f"{result.changes['player'].n_unique():,} of {result.paths.height:,} players"
    terminal.show_table(moves, f"\n{changed} changed type. The longest moves:")
    terminal.show_table(result.agreement, "\nAgreement between seasons: 0 by chance, 1 at most")
