"""What the app remembers between runs, in a folder of its own. docs/app.md gives the format."""

import hashlib
import json
import os
import re
import shutil
import threading
from pathlib import Path
from typing import Any

import platformdirs

from netcord.download.location import data_folder
from netcord.errors import NetcordError

VERSION = 1
SHEETS, UPLOADS, CLUBS = "sheets", "uploads", "clubs"
_MOST_UPLOADS, _LONGEST_NAME = 200, 50
_KEY = re.compile("[0-9a-f]{20}")


def app_folder() -> Path:
    """NETCORD_APP, or else a folder beside the system's place for netcord's downloads."""
    if chosen := os.environ.get("NETCORD_APP"):
        return Path(os.path.expanduser(chosen)).absolute()  # noqa: PTH111 (never raises)
    return platformdirs.user_data_path("netcord-app", appauthor=False)


def without_own_folders(text: str) -> str:
    """Text in which the app's clubs and copies of files go by their names alone."""
    inner = f"(({SHEETS}|{UPLOADS}).{_KEY.pattern}|{CLUBS})"
    return re.sub(f"{re.escape(str(app_folder()))}.{inner}.", "", text)


def key_of(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:20]


class Storage:
    """`app.json`, and the copies of files that were given to the app."""

    def __init__(self, folder: Path) -> None:
        self.folder, self._file, self.lock = folder, folder / "app.json", threading.RLock()
        if folder.resolve().is_relative_to(data_folder().resolve()):
            raise NetcordError(
                f"The app's folder, {folder}, is inside the folder of downloads, where your "
                "sheets would be read as part of a tour.",
                "Set NETCORD_APP to another folder.",
            )
        self.read()

    def read(self) -> dict[str, Any]:
        """All that is remembered. It is read each time, since another copy of the app may run."""
        aside = "Move it away to start afresh; no results are kept in it."
        try:
            state: dict[str, Any] = json.loads(self._file.read_bytes())
            is_newer = state["version"] > VERSION
        except FileNotFoundError:
            return {"version": VERSION}
        except (ValueError, KeyError, TypeError) as error:
            raise NetcordError(f"{self._file} is damaged.", aside) from error
        if is_newer:
            raise NetcordError(f"{self._file} is from a newer netcord.", "Upgrade netcord.")
        return state

    def update(self, **entries: object) -> None:
        """Replace these entries, and keep the others."""
        with self.lock:
            self.write(self._file, json.dumps(self.read() | entries, indent=1).encode())

    def make_folder(self) -> None:
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise NetcordError(f"Cannot make {self.folder}: {error.strerror}.") from error

    def write(self, path: Path, content: bytes) -> None:
        from netcord.output import write_files

        self.make_folder()
        write_files({path: content})

    def keep_copy(self, shelf: str, name: str, content: bytes) -> Path:
        """Keep a file among the `SHEETS` or `UPLOADS`, in a folder that is named by its key."""
        name = safe_name(name)
        path = self.folder / shelf / key_of(name.encode() + b"\0" + content) / name
        with self.lock:
            self.write(path, content)
            if shelf == UPLOADS:
                copies = sorted(path.parents[1].iterdir(), key=os.path.getmtime)
                for old in copies[:-_MOST_UPLOADS]:
                    shutil.rmtree(old, ignore_errors=True)
        return path

    def upload(self, key: str) -> Path | None:
        """The upload that has this key. Nothing else in a request ever chooses a file."""
        folder = self.folder / UPLOADS / key
        return next(folder.glob("[!.]*"), None) if _KEY.fullmatch(key) else None


def safe_name(name: str) -> str:
    """The end of a file's name, with nothing that any system could take for a folder or device."""
    last = re.split(r"[/\\]", name)[-1][-_LONGEST_NAME:]
    plain = re.sub(r"[^\w .,()&+'-]", "_", last).strip(". ") or "file"
    return re.sub(r"(?i)^(?=(con|prn|aux|nul|com\d|lpt\d) *(\.|$))", "_", plain)
