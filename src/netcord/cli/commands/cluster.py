"""`netcord cluster`: groups of players and events, by attributes and by who enters what."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from netcord.cli import terminal
from netcord.cli.options import End, Season, Seed
from netcord.cli.source import Source, reads_matches
from netcord.errors import NetcordError

if TYPE_CHECKING:
    from netcord.clustering.result import Clustering

Folder = Annotated[
    Path | None,
    typer.Option("--output", "-o", metavar="DIR", help="Write every table to this folder."),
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
Entries = Annotated[
    Path | None, typer.Option(metavar="FILE", help="In place of DATA: a table of player, event.")
]
AttributeFile = Annotated[
    Path | None, typer.Option(metavar="FILE", help="With --entries: a table of name, attributes.")
]
_STABILITY_KEY = """
overlap: how far a cluster keeps its members when the matches are resampled, from 0 to 1.
recovered: how often that reaches 0.75. If seldom, the cluster is part of a continuum, not a type.
fuzzy: those who lie between clusters, and are in no cluster's size."""


@reads_matches
def cluster(
    source: Source,
    season: Season = None,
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
    entries: Entries = None,
    players: AttributeFile = None,
    events: AttributeFile = None,
    seed: Seed = 0,
) -> None:
    """Group players and events by their play and their entries."""
    import netcord
    from netcord.clustering.result import output_folder

    folder = None if output is None else output_folder(output)
    settings: dict[str, Any] = {
        "player_clusters": player_clusters,
        "player_fuzziness": player_fuzziness,
        "player_beta": player_beta,
        "event_clusters": event_clusters,
        "event_fuzziness": event_fuzziness,
        "event_beta": event_beta,
        "joint": joint,
        "seed": seed,
    }
    of_matches = _given(
        season=season, end=end, attributes=attributes, min_matches=min_matches, resamples=resamples
    )
    if entries is None:
        if players or events:
            raise NetcordError("--players and --events go with --entries, which is missing.")
        result = netcord.cluster(source.load(), **of_matches, **settings)
    elif of_matches or source != Source():
        raise NetcordError(
            "--entries takes the place of DATA and --demo, and of the options that choose matches."
        )
    else:
        result = netcord.cluster_entries(entries, players, events, **settings)

    terminal.say(*result.notes)
    if folder is not None:
        result.save(folder)
    _show_digest(result)
    if folder is None:
        terminal.say("Add -o DIR to save every table.")
    else:
        terminal.say(f"Wrote the tables to {folder}. Its summary.json says what each one holds.")


def _given(**options: Any) -> dict[str, Any]:
    return {name: value for name, value in options.items() if value is not None}


def _show_digest(result: "Clustering") -> None:
    terminal.show(result.title)
    for side in ("player", "event"):
        if fit := result.summary[f"{side}s"].get("fuzzy_pam"):
            heading = (
                f"{side.capitalize()} clusters: fuzziness {fit['fuzziness']:g}, "
                f"β {fit['beta']:.3g}, silhouette {fit['silhouette']:.3f}, {fit['fuzzy']} fuzzy"
            )
            _show_groups(result, heading, model="cluster", side=side)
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
