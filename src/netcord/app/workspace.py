"""The data that are open, those that were open before, and the work under way."""

import shutil
import threading
from contextlib import suppress
from dataclasses import asdict, replace
from datetime import date
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.exceptions import HTTPException
from starlette.requests import Request

from netcord.app.jobs import Jobs
from netcord.app.sources import Source
from netcord.app.storage import SHEETS, Storage
from netcord.catalogue import MODULES
from netcord.download.location import downloaded_tours
from netcord.errors import NetcordError
from netcord.progress import checkpoint

if TYPE_CHECKING:
    from netcord.app.open_data import OpenData

_importing = threading.Lock()


def import_library() -> None:
    """Call this before a thread uses the library: two that import at once can break each other."""
    with _importing:
        _import_once()


@cache
def _import_once() -> None:
    for module in MODULES.values():
        import_module(f"netcord.{module}")


class Workspace:
    """What the owner's screens share. `current` is what every question is asked of."""

    def __init__(self, storage: Storage, given: Source | None = None) -> None:
        self.storage, self.jobs = storage, Jobs()
        self._loaded: OpenData | None = None
        self._loading: dict[str, threading.Lock] = {}
        self._is_prepared = False
        # Data that were named at the start are remembered once they are used.
        self._unsaved = given = given and self._with_earlier_choices(given)
        usual = [*self.recent(), *map(Source.downloaded, downloaded_tours())]
        self.current: Source | None = given or next(iter(usual), None)

    def recent(self) -> list[Source]:
        """What has been open, the latest first."""
        try:
            records = self.storage.read().get("recent", [])
            return [Source(**each | {"paths": tuple(each["paths"])}) for each in records]
        except (KeyError, TypeError) as error:
            raise NetcordError(f"app.json in {self.storage.folder} is damaged.") from error

    def known(self, key: str) -> Source:
        """The source that an address names."""
        for source in (self.current, *self.recent()):
            if source and source.key == key:
                return source
        raise HTTPException(404)

    def open(self, source: Source) -> Source:
        """Make these the open data, and remember them with their choices."""
        import_library()
        source = replace(source, opened=date.today().isoformat())
        with self.storage.lock:
            others = [each for each in self.recent() if each.key != source.key]
            self.storage.update(recent=[*map(asdict, [source, *others])])
            self.current, self._unsaved = source, None
        return source

    def reopen(self, source: Source) -> Source:
        """Open data as they were last read, if they have been open before."""
        return self.open(self._with_earlier_choices(source))

    def forget(self, source: Source) -> None:
        """Drop data from the list, with the app's own copy of them. No other file is touched."""
        import_library()
        from netcord.cache import clear as clear_cache

        with self.storage.lock:
            others = [each for each in self.recent() if each.key != source.key]
            self.storage.update(recent=[*map(asdict, others)])
            if self.current and self.current.key == source.key:
                self.current = self._unsaved = None
            for folder in (Path(path).parent for path in source.paths if source.kind == "sheet"):
                if folder.parent == self.storage.folder / SHEETS:
                    shutil.rmtree(folder, ignore_errors=True)
                    clear_cache()  # It can hold the sheet's names and ratings.

    def load(self, source: Source) -> "OpenData":
        """The source's matches, read again only if its files have changed. This can be slow."""
        import_library()
        from netcord.app.open_data import OpenData

        # Each source has its own lock, so that a cancelled reading holds up no other.
        with self._loading.setdefault(source.key, threading.Lock()):
            if not ((loaded := self._loaded) and loaded.is_up_to_date(source)):
                self._loaded = loaded = None  # Its memory is needed for the next.
                loaded = OpenData(source)
                checkpoint()
                self._loaded = loaded
        with self.storage.lock, suppress(NetcordError):  # A read-only folder stops no question.
            if source is self._unsaved:
                self._unsaved = None
                self.open(source)
        return loaded

    def prepare(self) -> None:
        """Import the library in the background, while the first screen is being read."""
        if not self._is_prepared:
            self._is_prepared = True
            threading.Thread(target=import_library, daemon=True).start()

    def _with_earlier_choices(self, source: Source) -> Source:
        earlier = next((each.choices for each in self.recent() if each.key == source.key), {})
        return replace(source, choices={**earlier, **source.choices})


def workspace_of(request: Request) -> Workspace:
    workspace: Workspace = request.app.state.workspace
    return workspace
