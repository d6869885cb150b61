"""Tables 1 to 8 of D'Urso, De Giovanni, Federico and Vitale, for the season in hand."""

from collections.abc import Iterator

import polars as pl

from netcord.clustering.result import Clustering
from netcord.reporting.tables import Column, Table, player, text

_STATISTICS = {"mean": "Mean", "sd": "Standard deviation", "max": "Highest", "min": "Lowest"}


def paper_tables(clustering: Clustering) -> list[Table]:
    """The tables that the clustering supports, in the paper's order."""
    makers = (_attributes, _silhouettes, _memberships, _densities, _contingencies)
    return [table for make in makers for table in make(clustering) if table.frame.height]


def _attributes(clustering: Clustering) -> Iterator[Table]:
    if clustering.attribute_summary is None:
        return
    columns = [text("Attribute", "label")]
    columns += [Column(heading, f"{{{name}:,.3f}}") for name, heading in _STATISTICS.items()]
    for number, side in ((1, "player"), (2, "event")):
        frame = clustering.attribute_summary.filter(side=side).drop("side")
        title = f"Table {number}. The attributes of {side}s"
        yield Table(f"table-{number}-{side}-attributes", title, frame, columns)


def _silhouettes(clustering: Clustering) -> Iterator[Table]:
    if clustering.silhouettes is None:
        return
    for number, side in ((3, "player"), (4, "event")):
        grid = clustering.silhouettes.filter(side=side)
        if grid.height:
            best = grid.filter("chosen").row(0, named=True)
            yield _crossed(
                f"table-{number}-{side}-silhouettes",
                f"Table {number}. The fuzzy silhouette of {side} clusters",
                grid.select(
                    row="clusters",
                    column=pl.format("Fuzziness {}", "fuzziness"),
                    value="silhouette",
                ),
                ("Clusters", ".3f"),
                f"Higher is better. Chosen: {best['clusters']} clusters at fuzziness "
                f"{best['fuzziness']:g}, with β = {best['beta']:.3g}.",
            )


def _memberships(clustering: Clustering) -> Iterator[Table]:
    for side, units in (("player", clustering.players), ("event", clustering.events)):
        if units is None:
            continue
        shares = [name for name in units.columns if name.startswith("membership_")]
        columns = {
            side: player() if side == "player" else text("Event", "event"),
            "block": text("Block", "block"),
            "cluster": text("Cluster", "cluster"),
            **{name: Column(f"In {name.split('_')[1]}", f"{{{name}:.2f}}") for name in shares},
            "stability": Column("Stability", "{stability:.0%}"),
        }
        present = [name for name in columns if name in units.columns]
        yield Table(
            f"table-5-{side}-memberships",
            f"Table 5. The block and cluster of every {side}",
            units.select(present),
            [columns[name] for name in present],
            f"Memberships add up to 1. Stability is the share of resampled seasons in which the "
            f"{side} stays in the same cluster."
            if shares
            else "",
        )


def _densities(clustering: Clustering) -> Iterator[Table]:
    if clustering.densities is not None:
        yield _crossed(
            "table-6-cluster-densities",
            "Table 6. How often clusters meet",
            clustering.densities.filter(model="cluster").select(
                row="event_group", column="Players " + pl.col("player_group"), value="density"
            ),
            ("Event cluster", ".1%"),
            "The share of all possible entries that were made. Fuzzy players and events are out.",
        )


def _contingencies(clustering: Clustering) -> Iterator[Table]:
    if clustering.contingency is None:
        return
    cells = clustering.contingency.filter(row_model="block", column_model="cluster")
    heading = ("Cluster " + pl.col("column")).replace("Cluster fuzzy", "Fuzzy")
    for number, side in ((7, "event"), (8, "player")):
        agreement = clustering.summary[f"{side}s"].get("adjusted_rand", {}).get("cluster_block")
        if agreement is not None:
            yield _crossed(
                f"table-{number}-{side}-contingency",
                f"Table {number}. {side.capitalize()}s by block and by cluster",
                cells.filter(side=side).select("row", column=heading, value="count"),
                ("Block", "d"),
                f"The adjusted Rand index is {agreement:.2f}: 0 is chance, and 1 full agreement.",
            )


def _crossed(name: str, title: str, cells: pl.DataFrame, look: tuple[str, str], note: str) -> Table:
    """Cells of row, column and value as a grid. `look` is the rows' heading and values' format."""
    heading, format = look
    grid = cells.pivot("column", index="row", values="value").rename({"row": heading})
    # A format string would read the point in "Fuzziness 1.05" as an attribute's.
    fields = {column: column.lower().replace(" ", "_").replace(".", "_") for column in grid.columns}
    columns = [text(heading, fields[heading])]
    columns += [Column(each, f"{{{fields[each]}:{format}}}") for each in grid.columns[1:]]
    return Table(name, title, grid.rename(fields), columns, note)
