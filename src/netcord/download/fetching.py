"""Bringing the data folder up to date with TennisMyLife."""

import os
from collections import Counter
from dataclasses import dataclass
from datetime import date
from functools import partial
from importlib.metadata import version
from pathlib import Path

import httpx
import polars as pl

from netcord.data.loading import verify_layout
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
from netcord.output import PathLike, as_path
from netcord.progress import track
from netcord.results import Result

_FAILURES_IN_A_ROW = 3
_DAMAGED = "damaged on the site"
_SCHEMA = pl.Schema({"file": pl.String, "status": pl.String, "rows": pl.Int64})


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Fetched(Result):
    files: pl.DataFrame
    """file, status (new, updated, unchanged, not on the site or damaged on the site) and rows."""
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
    wanted = wanted_files(str(tour).strip().lower(), seasons, date.today())
    address = _as_address(base_url or os.environ.get("NETCORD_BASE_URL") or BASE_URL)
    store = Store(data_folder() if folder is None else as_path(folder))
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
    notes = [
        f"{status.capitalize()}, and not fetched: {', '.join(names)}."
        for status in ("not on the site", _DAMAGED)
        if (names := files.filter(status=status)["file"].to_list())
    ]
    return Fetched(title=summary, notes=(CREDIT, *notes), files=files, folder=store.folder)


def _as_address(text: str) -> httpx.URL:
    try:
        address = httpx.URL(str(text).strip())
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
    """Bring one file up to date, giving its status and number of rows.

    The listing can be older or newer than the file, so the file itself is always asked for.
    """
    held = store.held(file)
    held_rows = held.rows if held else None
    stamp = f"{listed.size} {listed.modified}" if listed else None
    # A listing that has changed outranks HTTP dates, which are only good to the second.
    conditions = held.conditions if held and stamp in (None, held.listed) else {}
    try:
        got = download(client, f"data/{file.path}", conditions, partial(_is_whole, listed))
    except MissingError:
        if file.required or ((listed or held) and not file.ongoing):
            raise
        return "not on the site", None
    if got.content is None:
        return "unchanged", held_rows
    try:
        rows = verify_layout(got.content, file.name)
    except NetcordError:
        if file.main:
            raise
        return _DAMAGED, held_rows
    describes = listed is not None and listed.size == len(got.content)
    return store.put(file, got.content, rows, stamp if describes else None, got.conditions), rows


def _is_whole(listed: Listed | None, content: bytes, end_marked: bool) -> bool:
    """The site rewrites its files in place, so even a whole response can hold part of a file."""
    if not end_marked and listed and len(content) <= listed.size:
        return len(content) == listed.size
    if content.endswith((b"\n", b"\r")):
        return True
    header, last = content.partition(b"\n")[0], content.rpartition(b"\n")[2]
    return end_marked and last.count(b",") >= header.count(b",")
