"""The way in: `load` and `check`."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, NamedTuple, cast, get_args

import polars as pl

from netcord.data.cached_matches import cached_load
from netcord.data.dates import DateOrder
from netcord.data.files import NoResultsYet, find_files
from netcord.data.frames import as_frame, is_frame
from netcord.errors import NetcordError
from netcord.matches.audit import OTHER_TOUR, Audit
from netcord.matches.stated_rounds import STATED_ROUNDS
from netcord.matches.table import Matches, Tour
from netcord.messages import Note, either, setting
from netcord.options import Hint
from netcord.output import PathLike
from netcord.questions import question
from netcord.wording import listed

if TYPE_CHECKING:  # The readers are imported only when the cache does not have the answer.
    from netcord.data.reading import Reader

Data = PathLike | pl.DataFrame | pl.LazyFrame | Iterable[Any]
TourChoice = Annotated[
    str | None, Hint("The tour to read when both are there.", choices=("atp", "wta"))
]
Columns = Annotated[
    Mapping[str, str] | None,
    Hint("What a sheet's headers stand for, as in winner=Sieger.", placeholder="FIELD=HEADER,..."),
]
Aliases = Annotated[
    PathLike | Mapping[str, str] | None,
    Hint("Spellings, each with the name that it stands for: a file of two columns."),
]
Dates = Annotated[DateOrder | None, Hint("How to read a date such as 03/04/2026.")]
Encoding = Annotated[
    str | None, Hint("How to read text that is not Unicode, as in cp1250.", placeholder="NAME")
]


class _Request(NamedTuple):
    files: dict[Path, bool]
    frames: list[pl.DataFrame]
    aliases: Path | Mapping[str, str] | None
    options: dict[str, Any]


def load(
    data: Data,
    *,
    tour: TourChoice = None,
    columns: Columns = None,
    aliases: Aliases = None,
    dates: Dates = None,
    encoding: Encoding = None,
) -> Matches:
    """One tour's matches, each once and in playing order, with an audit of every row.

    `data` is a file, a club file, a folder, a polars or pandas frame, or a list of these. The
    result holds the singles if there are any, and else the doubles; `.doubles()` gives those in
    either case.

    >>> sheet = pl.DataFrame({"Home": ["Ann"], "Away": ["Bea"], "Score": ["3-6 4-6"]})
    >>> netcord.load(sheet).table["winner_id", "winner_games", "loser_games"].rows()
    [('Bea', 12, 7)]
    """
    request = _request(data, aliases, tour=tour, columns=columns, dates=dates, encoding=encoding)
    if request.frames:
        return _load(request)
    aliases = request.aliases
    files = [*request.files, *([aliases] if isinstance(aliases, Path) else [])]
    given = list(aliases.items()) if isinstance(aliases, Mapping) else None
    return cached_load(files, (request.files, given, request.options), lambda: _load(request))


@question
def check(
    data: Data,
    *,
    tour: TourChoice = None,
    columns: Columns = None,
    aliases: Aliases = None,
    dates: Dates = None,
    encoding: Encoding = None,
    save_reading: Annotated[bool, Hint(in_app=False)] = False,
) -> Audit:
    """Account for every row and column: used, repaired or left out, and why.

    Unless a tour is chosen, all are accounted for.

    Args:
        save_reading: keep each sheet's reading beside it, to be used while its headers stay.

    >>> sheet = pl.DataFrame({"Home": ["Ann"], "Away": ["Bea"], "Sets": ["6-3 6-4"], "Fee": [5]})
    >>> netcord.check(sheet).columns["taken_for"].to_list()
    ['player1', 'player2', 'score', None]
    """
    from netcord.data.assembly import assemble

    request = _request(data, aliases, tour=tour, columns=columns, dates=dates, encoding=encoding)
    reader, merges = _read(request)
    used = [
        assemble(reader.take_rows(each), merges, reader.ledger).files
        for each in _chosen_tours(reader)
    ]
    audit = reader.ledger.audit(pl.concat(used), reader.inputs)
    notes = audit.notices(rows=False)
    if save_reading:
        from netcord.data.sheet_readings import save_readings

        saved = save_readings(reader.sheets, reader.options)
        notes += [Note(f"Saved the reading as {path}.", kind="input") for path in saved]
    return replace(audit, notes=tuple(notes))


def verify_layout(content: bytes, name: str) -> int:
    """The number of matches in a TennisMyLife file. Raises if it is anything else."""
    from netcord.data.layouts import tour
    from netcord.data.ledger import Ledger
    from netcord.data.sheets import open_tabs

    tab = open_tabs(content, name)[0]
    return tour.read(tab.under(*tab.likely_header()), name, None, Ledger()).height


def _request(data: Data, aliases: Aliases, **options: Any) -> _Request:
    tour, dates, columns = options["tour"], options["dates"], options["columns"] or {}
    if tour is not None and str(tour).lower() not in ("atp", "wta"):
        raise NetcordError(f"{tour!r} is not a tour: choose atp or wta.")
    if dates is not None and dates not in get_args(DateOrder):
        orders = listed(get_args(DateOrder), "or")
        raise NetcordError(f"{dates!r} is not an order of dates: choose {orders}.")
    if not isinstance(columns, Mapping):
        raise NetcordError("Give the columns as a mapping, as in {'winner': 'Ganó'}.")
    if not isinstance(aliases, Mapping | str | os.PathLike | None):
        raise NetcordError("Give the aliases as a path, or as a mapping of spellings to names.")
    paths, frames = _paths_and_frames(data)
    files = find_files(paths)
    if aliases is not None and not isinstance(aliases, Mapping):
        aliases = Path(aliases)
        own = [file for file in files if os.path.realpath(file) == os.path.realpath(aliases)]
        if own and files.pop(own[0]):
            raise NetcordError(
                f"{aliases} is given both as results and as aliases.",
                setting("aliases") + " takes two columns: a spelling, and the name it stands for.",
            )
    options |= {
        "tour": tour and tour.lower(),
        "columns": {str(field).lower(): header for field, header in columns.items()},
    }
    return _Request(files, frames, aliases, options)


def _read(request: _Request) -> tuple["Reader", dict[str, str]]:
    from netcord.data.aliases import read_aliases
    from netcord.data.layouts.layout import Options
    from netcord.data.reading import Reader
    from netcord.data.tables.reading import check_columns

    options = Options(**request.options)
    options = replace(options, columns=check_columns(options.columns))
    merges = read_aliases(request.aliases)
    reader = Reader(replace(options, aliases=merges))
    if isinstance(request.aliases, Path):
        reader.inputs.append(request.aliases)
    reader.read(request.files, request.frames)
    return reader, merges


def _load(request: _Request) -> Matches:
    from netcord.data.assembly import assemble
    from netcord.data.players.table import with_birth_dates

    reader, merges = _read(request)
    chosen = _chosen_tours(reader)
    if len(chosen) > 1:
        kinds = " and ".join("a club's" if each == "club" else each.upper() for each in chosen)
        apart = ", or give the club's sheet alone" if "club" in chosen else ""
        choices = either("tour", [each for each in chosen if each != "club"])
        raise NetcordError(
            f"The data hold {kinds} matches.", "Choose with " + choices + f"{apart}."
        )
    assembled = assemble(reader.take_rows(chosen[0]), merges, reader.ledger)
    audit = reader.ledger.audit(assembled.files, reader.inputs)
    if assembled.table.is_empty():
        raise _nothing_usable(audit)
    players = with_birth_dates(assembled.players, reader.births(chosen[0]))
    return Matches(
        **assembled._replace(players=players)._asdict(),
        tour=cast(Tour, chosen[0]),
        audit=audit,
        inputs=audit.inputs,
        credits=reader.credits(),
        stated_rounds=pl.DataFrame(reader.ledger.stated_rounds, STATED_ROUNDS, orient="row"),
    )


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


def _chosen_tours(reader: "Reader") -> list[str]:
    """The tours to assemble. The files of any other are struck from the account."""
    asked, found = reader.options.tour, reader.tours()
    others = any(reason == OTHER_TOUR for _, reason in reader.ledger.passed_over)
    if asked and asked not in found and (others or set(found) - {"club"}):
        raise NetcordError(f"The data hold no {asked.upper()} matches.")
    if not found:
        raise _nothing_usable(reader.ledger.audit(pl.Series([], dtype=pl.String), ()))
    if asked not in found:
        return found
    reader.ledger.keep_only(asked)
    return [asked]


def _nothing_usable(audit: Audit) -> NetcordError:
    if not audit.rows.is_empty():
        file, line, _, reason, detail = audit.rows.row(0)
        reason += f": {detail[:40]!r}" if detail else ""
        cause = f"every row was left out, as in {file}, line {line} ({reason})"
    elif not audit.files.is_empty():
        cause = f"{audit.files['file'][0]} has a header but no rows"
    else:
        file, reason = audit.passed_over.row(0)
        more = f", and {len(audit.passed_over) - 1} more" if len(audit.passed_over) > 1 else ""
        cause = f"passed over {file} ({reason}){more}"
    is_blank = audit.files.height and (audit.rows["reason"] == "no result").all()
    return (NoResultsYet if is_blank else NetcordError)(f"No matches found: {cause}.")
