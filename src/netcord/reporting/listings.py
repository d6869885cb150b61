"""The page's plain tables: ratings, form, traits, courts, blocks and files."""

from pathlib import PureWindowsPath

import polars as pl

from netcord.clustering.result import Clustering
from netcord.rating.season import Ratings
from netcord.records.official_ranking import rated_players
from netcord.reporting.findings import Findings
from netcord.reporting.tables import Column, Table, player, text
from netcord.style.traits import Styles
from netcord.style.words import TRAIT_WORDS


def ratings_table(ratings: Ratings) -> Table:
    frame = rated_players(ratings).drop("key", "matches", "baseline_share")
    columns = [
        Column("Rank", "{rank}"),
        player(),
        Column("Melo", "{melo:.2f}"),
        Column("90% Melo", "{melo_low:.2f}–{melo_high:.2f}"),
        Column("90% rank", "{rank_low}–{rank_high}"),
        Column("Melog", "{melog:.1f}"),
        Column("z", "{z:.1f}"),
        Column("Matches", "{matches_won}–{matches_lost}"),
        Column("Games", "{games_won}–{games_lost}"),
    ]
    if frame["events"].n_unique() > 1:
        columns.append(Column("Events", "{events}"))
    if frame["group"].n_unique() > 1:
        columns.append(Column("Group", "{group}"))
    return Table("ratings", "Every rated player", frame, columns, " ".join(ratings.notes))


def form_table(found: Findings) -> Table:
    frame = found.form.table.join(found.players, "player", "semi", maintain_order="left")
    frame = frame.select("player", "rating", "low", "high", "change")
    columns = [
        player(),
        Column("Form", "{rating:.0f}"),
        Column("90% interval", "{low:.0f}–{high:.0f}"),
    ]
    if frame["change"].count():
        columns.append(Column("Change in 13 weeks", "{change:+z.0f}"))
    return Table("form", "Form at the end of the period", frame, columns)


def traits_table(styles: Styles) -> Table:
    columns = [Column(words.label, f"{{{trait}:+z.1f}}") for trait, words in TRAIT_WORDS.items()]
    note = "Standard deviations from the average regular player of the same level."
    frame = styles.players.drop("key")
    return Table("traits", "Every regular player’s traits", frame, [player(), *columns], note)


def courts_table(styles: Styles) -> Table:
    columns = [
        text("Event", "event"),
        text("Surface", "surface"),
        Column("Speed", "{court_speed:.0f}"),
        Column("Aces", "{ace_rate:.1%}"),
        Column("Service points won", "{service_points_won:.1%}"),
    ]
    note = "Rates are those of the average regular player against an equal."
    frame = styles.events.drop("event_key")
    return Table("court-speed", "Every event’s court speed", frame, columns, note)


def blocks_table(clustering: Clustering) -> Table:
    frame = clustering.groups.filter(model="block").select(
        block=pl.format("{}s {}", pl.col("side").str.to_titlecase(), "group"),
        name="name",
        size="size",
    )
    columns = [
        Column("Block", "{block}", "brief"),
        text("What marks it", "name"),
        Column("Size", "{size}"),
    ]
    return Table("blocks", "The blocks", frame, columns)


def file_tables(found: Findings) -> list[Table]:
    """The files that hold the period's matches, without their folders, and the rows not used."""
    audit = found.known.audit
    used = pl.col("file").is_in(
        found.period.matches.table["file"].cast(pl.String).unique().implode()
    )
    files = audit.files.filter(used).drop("tour")
    # Windows paths take both kinds of slash.
    names = [PureWindowsPath(file).name for file in files["file"]]
    counts = [
        Column(name.replace("_", " ").capitalize(), f"{{{name}:,}}")
        for name in ("read", "used", "repaired", "left_out")
    ]
    reasons = audit.rows.filter(used).group_by("action", "reason").len("rows")
    tables = [
        Table(
            "files",
            "Rows in the files that hold these matches",
            files.with_columns(file=pl.Series(names, dtype=pl.String)),
            [text("File", "file"), *counts],
        ),
        Table(
            "rows",
            "Rows repaired or left out",
            reasons.sort("action", "rows", "reason", descending=[False, True, False]),
            [text("Reason", "reason"), text("What was done", "action"), Column("Rows", "{rows:,}")],
            "The command netcord check lists each of them.",
        ),
    ]
    return [table for table in tables if table.frame.height]
