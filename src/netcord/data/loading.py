"""Loading matches."""

import os
from pathlib import Path

import polars as pl

from netcord.data.assembly import as_rows, assemble
from netcord.data.audit import Ledger
from netcord.data.files import find_files, read_bytes
from netcord.data.layouts import tour as layout
from netcord.data.matches import Matches
from netcord.data.sheets import parse_sheets
from netcord.errors import NetcordError


def load(data, *, tour=None, columns=None, aliases=None, dates=None) -> Matches:
    """Read Sackmann and TennisMyLife singles files."""
    paths = [data] if isinstance(data, str | os.PathLike) else data
    ledger, found, inputs = Ledger(), {}, []
    for path in find_files(map(Path, paths)):
        if any(word in path.name for word in ("doubles", "players", "dictionary")):
            continue
        content = read_bytes(path)
        rows = layout.read_clean(content)
        if rows is None:
            sheet = next(iter(parse_sheets(content, path).values()))
            if missing := set(layout.REQUIRED) - set(sheet.columns):
                raise NetcordError(f"{path} lacks the columns {', '.join(sorted(missing))}.")
            rows = layout.read_rough(sheet, str(path), dates, ledger)
        own = "wta" if "wta" in path.name else "atp"
        if tour in (None, own):
            source = layout.source_of(rows)
            ledger.files.append((str(path), source, own, rows.height))
            inputs.append(path)
            found.setdefault(own, []).append(
                rows.with_columns(file=pl.lit(str(path), pl.Categorical), source=pl.lit(source))
            )
    if len(found) != 1:
        raise NetcordError("Choose --tour atp or --tour wta.")
    ((tour, frames),) = found.items()
    rows = as_rows(layout.convert(pl.concat(frames, how="diagonal", rechunk=True), tour, ledger))
    table, players = assemble(rows, {}, ledger)
    audit = ledger.audit(table["file"], inputs)
    return Matches(table=table, players=players, tour=tour, audit=audit, inputs=tuple(inputs))
