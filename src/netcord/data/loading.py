"""The way in: `load` and `check`."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any, cast, get_args

import polars as pl

from netcord.data.aliases import read_aliases
from netcord.data.assembly import assemble
from netcord.data.dates import DateOrder
from netcord.data.files import find_files
from netcord.data.frames import as_frame, is_frame
from netcord.data.layouts import tour as tour_layout
from netcord.data.layouts.club_headers import check_columns
from netcord.data.ledger import Ledger
from netcord.data.reading import Reader
from netcord.data.sheets import parse_sheets
from netcord.errors import NetcordError
from netcord.matches.audit import OTHER_TOUR, Audit
from netcord.matches.table import Matches, Tour
from netcord.output import PathLike
from netcord.wording import setting

Data = PathLike | pl.DataFrame | pl.LazyFrame | Iterable[Any]
Aliases = PathLike | Mapping[str, str]

_CREDITS = {
    "Sackmann": "Data: Jeff Sackmann / Tennis Abstract, CC BY-NC-SA 4.0.",
    "TennisMyLife": "Data: TennisMyLife, for non-commercial analysis; not to be redistributed.",
    "tennis-data": "Results and odds: tennis-data.co.uk, under that site's terms.",
}


def load(
    data: Data,
    *,
    tour: str | None = None,
    columns: Mapping[str, str] | None = None,
    aliases: Aliases | None = None,
    dates: DateOrder | None = None,
) -> Matches:
    """One tour's singles matches, each once and in playing order, with an audit of every row.

    `data` is a file, a folder, a polars or pandas frame, or a list of these. Layouts are recognised
    from their columns. `tour` ("atp" or "wta") chooses when both are there. `columns` maps a field
    to a sheet's header, as in {"winner": "Sieger"}. `aliases` maps a spelling to the name that it
    stands for, or is a file of two such columns. `dates` ("day-first" or "month-first") says how
    to read 03/04/2026.
    """
    reader, merges = _read(data, tour, columns, aliases, dates)
    chosen = _chosen_tours(reader)
    if len(chosen) > 1:
        kinds = " and ".join("a club's" if each == "club" else each.upper() for each in chosen)
        apart = ", or give the club's sheet alone" if "club" in chosen else ""
        choices = " or ".join(setting("tour", each) for each in chosen if each != "club")
        raise NetcordError(f"The data hold {kinds} matches. Choose with {choices}{apart}.")
    assembled = assemble(reader.take_rows(chosen[0]), merges, reader.ledger)
    audit = reader.ledger.audit(assembled.files, reader.inputs)
    if assembled.table.is_empty():
        raise _nothing_usable(audit)
    return Matches(
        **assembled._asdict(),
        tour=cast(Tour, chosen[0]),
        audit=audit,
        inputs=audit.inputs,
        credits=tuple(line for name, line in _CREDITS.items() if name in audit.files["layout"]),
    )


def check(
    data: Data,
    *,
    tour: str | None = None,
    columns: Mapping[str, str] | None = None,
    aliases: Aliases | None = None,
    dates: DateOrder | None = None,
) -> Audit:
    """What `load` does with every row. Unless `tour` is given, all tours are accounted for."""
    reader, merges = _read(data, tour, columns, aliases, dates)
    used = [
        assemble(reader.take_rows(each), merges, reader.ledger).files
        for each in _chosen_tours(reader)
    ]
    return reader.ledger.audit(pl.concat(used), reader.inputs)


def verify_layout(content: bytes, name: str) -> int:
    """The number of matches in a TennisMyLife singles file. Raises if it is anything else."""
    rows = tour_layout.read_clean(content, name)
    if rows is None:
        sheet = next(iter(parse_sheets(content, name).values()))
        rows = tour_layout.read(sheet, name, None, Ledger())
    return rows.height


def _read(
    data: Data,
    tour: str | None,
    columns: Mapping[str, str] | None,
    aliases: Aliases | None,
    dates: DateOrder | None,
) -> tuple[Reader, dict[str, str]]:
    if tour is not None and str(tour).lower() not in ("atp", "wta"):
        raise NetcordError(f"{tour!r} is not a tour: choose atp or wta.")
    if dates is not None and dates not in get_args(DateOrder):
        raise NetcordError(f"{dates!r} is not an order of dates: choose day-first or month-first.")
    reader = Reader(tour=tour and tour.lower(), columns=check_columns(columns or {}), dates=dates)
    paths, frames = _paths_and_frames(data)
    files = find_files(paths)
    if aliases is not None and not isinstance(aliases, Mapping):
        reader.inputs.append(Path(aliases))
        own = Path(aliases).resolve()
        if any(named and file.resolve() == own for file, named in files.items()):
            raise NetcordError(
                f"{aliases} is given both as results and as {setting('aliases')}, which takes a "
                "file of two columns: a spelling, and the name it stands for."
            )
        files = {file: named for file, named in files.items() if file.resolve() != own}
    merges = read_aliases(aliases)
    reader.read_files(files)
    for number, frame in enumerate(frames, 1):
        name = f"frame {number}" if len(frames) > 1 else "frame"
        reader.read_frame(frame, name, None, expected=True)
    reader.check_columns_found()
    return reader, merges


def _paths_and_frames(data: Data) -> tuple[list[Path], list[pl.DataFrame]]:
    single = isinstance(data, str | bytes | Mapping) or is_frame(data)
    paths, frames = [], []
    for each in data if isinstance(data, Iterable) and not single else [data]:
        if isinstance(each, str | os.PathLike):
            if not os.fspath(each):
                raise NetcordError("An empty path names no file or folder.")
            paths.append(Path(os.path.expanduser(each)))  # noqa: PTH111 (never raises)
        else:
            frames.append(as_frame(each))
    if not paths and not frames:
        raise NetcordError("No data were given: name a file or a folder.")
    return paths, frames


def _chosen_tours(reader: Reader) -> list[str]:
    """The tours to assemble. The files of any other are struck from the account."""
    found = reader.tours()
    others = any(reason == OTHER_TOUR for _, reason in reader.ledger.passed_over)
    if reader.tour and reader.tour not in found and (others or set(found) - {"club"}):
        raise NetcordError(f"The data hold no {reader.tour.upper()} matches.")
    if not found:
        raise _nothing_usable(reader.ledger.audit(pl.Series([], dtype=pl.String), ()))
    if reader.tour not in found:
        return found
    reader.ledger.keep_only(reader.tour)
    return [reader.tour]


def _nothing_usable(audit: Audit) -> NetcordError:
    if not audit.rows.is_empty():
        file, line, _, reason, _ = audit.rows.row(0)
        cause = f"every row was left out, as in {file}, line {line} ({reason})"
    elif not audit.files.is_empty():
        cause = f"{audit.files['file'][0]} has a header but no rows"
    else:
        file, reason = audit.passed_over.row(0)
        more = f", and {len(audit.passed_over) - 1} more" if len(audit.passed_over) > 1 else ""
        cause = f"passed over {file} ({reason}){more}"
    return NetcordError(f"No singles matches found: {cause}.")
