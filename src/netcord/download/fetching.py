"""Bringing the data folder up to date with TennisMyLife."""

import os
from collections import Counter
from dataclasses import dataclass, replace
from datetime import date
from importlib.metadata import version
from pathlib import Path

import httpx
import polars as pl

from netcord.download.catalogue import (
    BASE_URL,
    CREDIT,
    Listed,
    SiteFile,
    read_listing,
    wanted_files,
)
from netcord.download.folder import data_folder
from netcord.download.store import Store
from netcord.download.transfer import MAX_WAIT_SECONDS, MissingError, TransientError, download
from netcord.errors import NetcordError
from netcord.matches.seasons import Seasons
from netcord.output import PathLike
from netcord.progress import track
from netcord.results import Result

_FAILURES_IN_A_ROW = 3
_SCHEMA = pl.Schema({"file": pl.String, "status": pl.String, "rows": pl.Int64})


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Fetched(Result):
    files: pl.DataFrame
    """file, status (new, updated, unchanged or not on the site) and rows."""
    folder: Path


def fetch(
    *,
    tour: str = "atp",
    seasons: Seasons | None = None,
    folder: PathLike | None = None,
    base_url: str | None = None,
) -> Fetched:
    """Download a tour's results, by default for the last ten seasons, taking only what changed.

    `folder` and `base_url` default to NETCORD_DATA and NETCORD_BASE_URL. A file that fails keeps
    its earlier copy; the others are still fetched, and then a `NetcordError` lists the failures.
    """
    wanted = wanted_files(tour.strip().lower(), seasons, date.today())
    address = _as_address(base_url or os.environ.get("NETCORD_BASE_URL") or BASE_URL)
    store = Store(data_folder() if folder is None else Path(folder).expanduser())
    with _client(address) as client:
        done, failures = _update_all(client, store, wanted)

    files = pl.DataFrame(done, _SCHEMA, orient="row")
    counts = Counter(files["status"]) + Counter(failed=len(failures))
    summary = f"{store.folder}: " + ", ".join(f"{n} {status}" for status, n in counts.items())
    if failures:
        lines = [f"Not every file was fetched; earlier copies are kept. {summary}.", *failures]
        raise NetcordError("\n  ".join(lines))
    if files["rows"].count() == 0:
        raise NetcordError(f"{address} has none of those seasons' files.")
    return Fetched(title=summary, notes=(CREDIT,), files=files, folder=store.folder)


def _as_address(text: str) -> httpx.URL:
    try:
        address = httpx.URL(text.strip())
        if address.scheme in ("http", "https") and address.host:
            return address
    except httpx.InvalidURL:
        pass
    raise NetcordError(f"{text!r} is not a base address: it must start with https:// or http://.")


def _client(address: httpx.URL) -> httpx.Client:
    identity = {"User-Agent": f"netcord/{version('netcord')}"}
    try:
        return httpx.Client(base_url=address, headers=identity)
    except (ImportError, ValueError, httpx.InvalidURL) as error:
        raise NetcordError(f"Cannot use the proxy that the environment names: {error}") from error


def _update_all(
    client: httpx.Client, store: Store, wanted: list[SiteFile]
) -> tuple[list[tuple[str, str, int | None]], list[str]]:
    listing = read_listing(client)
    done, failures, in_a_row = [], [], 0
    for number, file in enumerate(track(wanted, "Fetching", len(wanted)), start=1):
        listed = listing.get(file.path) or listing.get(file.name)
        try:
            done.append((file.name, *_update(client, store, file, listed)))
            in_a_row = 0
        except TransientError as error:
            failures.append(f"{file.name}: {error}.")
            in_a_row += 1
            # A site that is down or wants a long rest should not be asked for thirty more files.
            if in_a_row == _FAILURES_IN_A_ROW or error.wait > MAX_WAIT_SECONDS:
                failures += [f"{rest.name}: not tried." for rest in wanted[number:]]
                break
        except NetcordError as error:
            cause = str(error).rstrip(".")
            failures.append(
                f"{cause}." if cause.startswith(file.name) else f"{file.name}: {cause}."
            )
    return done, failures


def _update(
    client: httpx.Client, store: Store, file: SiteFile, listed: Listed | None
) -> tuple[str, int | None]:
    """Bring one file up to date, giving its status and number of rows."""
    held = store.held(file)
    stamp = f"{listed.size} {listed.modified}" if listed else None
    if held and stamp and held.listed == stamp:
        return "unchanged", held.rows
    # A listing that has changed outranks HTTP dates, which are only good to the second.
    conditions = held.conditions if held and not (stamp and held.listed) else {}
    try:
        got = download(client, f"data/{file.path}", conditions, listed.size if listed else 0)
    except MissingError:
        if file.required or listed or (held and not file.ongoing):
            raise
        return "not on the site", None
    if held and got.content is None:
        store.confirm(file, replace(held, listed=stamp))
        return "unchanged", held.rows
    status, stored = store.put(file, got.content or b"", stamp, got.conditions)
    return status, stored.rows
