"""Saving a result of many tables as a folder."""

import json
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import polars as pl

from netcord.charting.figure import Figure
from netcord.errors import NetcordError
from netcord.output import PathLike, as_path, encode_table, write_files
from netcord.results import Result

SUMMARY_FILE = "summary.json"
# What summary.json says of each file, with its place in the paper.
_CONTENTS = {
    "players": "Each player's groups (Table 5)",
    "events": "Each event's groups (Table 5)",
    "entries": "Who entered what (Figure 1)",
    "groups": "Each group's name, size, medoid and stability",
    "player_attributes": "The players' attributes",
    "event_attributes": "The events' attributes",
    "attribute_summary": "Each attribute's mean, SD and range (Tables 1 and 2)",
    "silhouettes": "Each combination of settings tried (Tables 3 and 4)",
    "separation": "Each attribute's share of what separates the clusters",
    "solutions": "The best partition for each number of clusters",
    "medoid_profiles": "The medoids' attributes (Figures 3 and 4)",
    "group_means": "Each group's mean attributes (Figures 5 and 6)",
    "densities": "Edge densities between groups (Figure 2 and Table 6)",
    "contingency": "Overlap between the models' groups (Tables 7 and 8)",
    "player_similarities": "The cosine similarity of every two players' entries (the matrix B)",
    "event_similarities": "The cosine similarity of every two events' entries (the matrix B)",
    "types": "Each type's name, size, medoid and mean traits",
    "paths": "Each player's types, season by season",
    "changes": "Each move from firmly one type to firmly another",
    "shares": "Each type's share of each season's regulars",
    "agreement": "How well two seasons' types agree, by the years between them",
    "type-traits": "A chart of what marks each type",
    "type-shares": "A chart of the types' shares over time",
    "type-paths": "A chart of the busiest players' paths",
}


def output_folder(path: PathLike) -> Path:
    """`path` as a folder to save in. Call it before the work, to refuse a file early."""
    folder = as_path(path)
    if folder.exists() and not folder.is_dir():
        raise NetcordError(f"Cannot write to {folder}: it is a file, and clusters need a folder.")
    return folder


def save_folder(
    result: Result,
    path: PathLike,
    tables: Mapping[str, pl.DataFrame],
    summary: Mapping[str, Any],
    figures: Iterable[Figure] = (),
) -> None:
    """Write tables, charts and a summary, and remove what an earlier run wrote and this lacks."""
    folder = output_folder(path)
    contents = {f"{name}.csv": encode_table(table, "csv") for name, table in tables.items()}
    contents |= {f"{figure.name}.svg": _svg(figure, result) for figure in figures}
    stale = [folder / name for name in _earlier_files(folder) - set(contents)]
    files = {name: _CONTENTS[Path(name).stem] for name in contents}
    about = {"title": result.title, **summary, "notes": result.notes, "files": files}
    contents[SUMMARY_FILE] = (json.dumps(about, indent=2, ensure_ascii=False) + "\n").encode()
    write_files({folder / name: data for name, data in contents.items()}, inputs=result.inputs)
    sources = [source for source in result.inputs if source.exists()]
    for file in stale:
        if file.is_file() and not any(file.samefile(source) for source in sources):
            file.unlink()


def _svg(figure: Figure, result: Result) -> bytes:
    from vl_convert import vegalite_to_svg

    return vegalite_to_svg(figure.standalone(result.title, *result.credits)).encode()


def _earlier_files(folder: Path) -> set[str]:
    """The files that an earlier run's summary lists. Nothing else in the folder is ours."""
    try:
        listed = json.loads((folder / SUMMARY_FILE).read_bytes())["files"]
        return {f"{name}.{ending}" for name in _CONTENTS for ending in ("csv", "svg")} & set(listed)
    except (OSError, ValueError, KeyError, TypeError):
        return set()
