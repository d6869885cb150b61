"""Which files TennisMyLife offers, and what its listing says of them."""

import json
from dataclasses import dataclass
from datetime import date
from pathlib import PurePosixPath

import httpx

from netcord.download.transfer import MAX_WAIT_SECONDS, TransientError, download
from netcord.errors import NetcordError
from netcord.matches.seasons import Seasons, as_seasons

BASE_URL = "https://stats.tennismylife.org"
CREDIT = (
    "Data: TennisMyLife (stats.tennismylife.org), for non-commercial analysis and not to be "
    "redistributed. Credit the source in what you publish."
)
DEFAULT_SEASONS = 10
# Each series of files with its first season; a tour's main series comes first.
_SERIES = {
    "atp": {"{}.csv": 1968, "{}_challenger.csv": 1978, "atp_quali/{}_atp_quali.csv": 2007},
    "wta": {"{}_wta.csv": 1990},
}
_ONGOING = {
    "atp": ("ongoing_tourneys.csv", "challenger_ongoing_tourneys.csv"),
    "wta": ("wta_ongoing_tourneys.csv",),
}


@dataclass(frozen=True)
class SiteFile:
    path: str
    """Its place under the site's /data/."""
    required: bool
    """Whether the site must have it: true of a past season's tour file."""
    main: bool = False
    """Whether it holds the tour's main draws, without which a season is of no use."""
    ongoing: bool = False

    @property
    def name(self) -> str:
        return PurePosixPath(self.path).name


@dataclass(frozen=True)
class Listed:
    size: int
    modified: str


def wanted_files(tour: str, seasons: Seasons | None, today: date) -> list[SiteFile]:
    """The files of those seasons, newest first. Names come from here alone, never from the site."""
    if tour not in _SERIES:
        raise NetcordError(f"{tour!r} is not a tour that can be fetched: choose atp or wta.")
    main, first = next(iter(_SERIES[tour].items()))
    # A season's first events can start in the December before.
    newest = today.year + (today.month == 12)
    if seasons is None:
        seasons = range(today.year - DEFAULT_SEASONS + 1, newest + 1)
    years = as_seasons(seasons)
    if years[0] < first or years[-1] > newest:
        raise NetcordError(f"The site has {tour.upper()} seasons from {first} to {today.year}.")
    ongoing = _ONGOING[tour] if years[-1] >= today.year else ()
    return [
        *(
            SiteFile(series.format(year), series == main and year < today.year, series == main)
            for year in reversed(years)
            for series, since in _SERIES[tour].items()
            if year >= since
        ),
        *(SiteFile(path, required=False, ongoing=True) for path in ongoing),
    ]


def read_listing(client: httpx.Client) -> dict[str, Listed]:
    """The size and time of the site's files by name, as they were up to an hour ago, if known."""
    try:
        entries = json.loads(download(client, "api/data-files", {}).content or b"")["files"]
        return {str(e["name"]): Listed(int(e["size"]), str(e["mtime"])) for e in entries}
    except TransientError as error:
        unreachable = isinstance(error.__cause__, httpx.ConnectError | httpx.ConnectTimeout)
        if unreachable or error.wait > MAX_WAIT_SECONDS:
            raise NetcordError(
                f"Cannot fetch from {client.base_url}: {error}. Nothing was changed; try later."
            ) from error
        return {}
    except (ValueError, LookupError, TypeError, OverflowError, RecursionError):
        return {}
