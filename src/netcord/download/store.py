"""The downloaded files, and the record of which version of each is held."""

import hashlib
import json
from dataclasses import asdict, dataclass
from pathlib import Path

from netcord.download.catalogue import SiteFile
from netcord.errors import NetcordError
from netcord.output import write_files

_RECORD = ".netcord-fetched.json"
# Corrections remove a few rows of a season. Losing more is a file caught while being rewritten.
_LEAST_SHARE_KEPT = 0.9


@dataclass(frozen=True)
class Version:
    digest: str
    rows: int
    listed: str | None
    """What the site's listing said of the file, if that fitted these bytes."""
    conditions: dict[str, str]


class Store:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        try:
            record = json.loads((folder / _RECORD).read_bytes())
            self._versions = {name: Version(**fields) for name, fields in record.items()}
        except (FileNotFoundError, ValueError, TypeError, AttributeError):
            self._versions = {}

    def held(self, file: SiteFile) -> Version | None:
        """The version held, if the file is still as it was downloaded."""
        version = self._versions.get(file.name)
        return version if version and version.digest == self._digest_on_disk(file) else None

    def put(
        self,
        file: SiteFile,
        content: bytes,
        rows: int,
        listed: str | None,
        conditions: dict[str, str],
    ) -> str:
        """Let a download replace the file. Says whether it is new, updated or unchanged."""
        version = Version(hashlib.sha256(content).hexdigest(), rows, listed, conditions)
        path, on_disk, held = self.folder / file.name, self._digest_on_disk(file), self.held(file)
        if on_disk == version.digest:
            if version != held:
                self._write(file, version, {})
            return "unchanged"
        if on_disk and file.name not in self._versions:
            raise NetcordError(f"{path} was not downloaded by netcord; move it to get the site's")
        if held and not file.ongoing and rows < _LEAST_SHARE_KEPT * held.rows:
            raise NetcordError(
                f"it has shrunk from {held.rows:,} rows to {rows:,}; delete {path} to accept that"
            )
        self._write(file, version, {path: content})
        return "updated" if on_disk else "new"

    def _write(self, file: SiteFile, version: Version, contents: dict[Path, bytes]) -> None:
        versions = self._versions | {file.name: version}
        record = json.dumps({name: asdict(each) for name, each in versions.items()}, indent=1)
        # The record goes first: if the program dies between the two, the digest shows it.
        write_files({self.folder / _RECORD: record.encode(), **contents})
        self._versions = versions

    def _digest_on_disk(self, file: SiteFile) -> str | None:
        try:
            with (self.folder / file.name).open("rb") as stored:
                return hashlib.file_digest(stored, "sha256").hexdigest()
        except FileNotFoundError:
            return None
