"""A source once it is loaded: its matches, their names, and its latest answers."""

import threading
from collections import OrderedDict
from collections.abc import Callable, Iterable
from datetime import date
from functools import cached_property
from pathlib import Path

import netcord
from netcord.app.addresses import address_of_name
from netcord.app.sources import Source
from netcord.data.fingerprints import Stamp, stamp_of
from netcord.matches.events import NAME_COLUMNS
from netcord.matches.search import NameSearch
from netcord.matches.table import Matches
from netcord.progress import checkpoint
from netcord.results import Result

_RESULTS_KEPT = 4


class OpenData:
    def __init__(self, source: Source) -> None:
        self.source, before = source, _stamps(source.paths)
        self.matches: Matches = (
            getattr(netcord, source.kind)()
            if source.is_simulated
            else netcord.load(source.paths, **source.choices)
        )
        # Stamps from before the reading also show a change that was made during it.
        self._stamps = _stamps(self.matches.inputs) | before
        self._day = date.today()
        self._results: OrderedDict[str, Result] = OrderedDict()
        self._lock = threading.Lock()

    def is_up_to_date(self, source: Source) -> bool:
        is_same = (source.key, source.choices) == (self.source.key, self.source.choices)
        return is_same and (self._day, self._stamps) == (date.today(), _stamps(self._stamps))

    @cached_property
    def search(self) -> NameSearch:
        return NameSearch(self.matches)

    @cached_property
    def player_links(self) -> dict[str, str]:
        """A namesake is shown without an id wherever only one of them played."""
        players = self.matches.players["player", "id"].rows()
        names = {each for name, id in players for each in (name, name.removesuffix(f" ({id})"))}
        return {name: address_of_name("player", name) for name in names}

    @cached_property
    def event_links(self) -> dict[str, str]:
        tables = (self.matches.table, self.matches.other_discipline)
        columns = (
            table[column].drop_nulls().unique() for table in tables for column in NAME_COLUMNS
        )
        return {name: address_of_name("event", name) for column in columns for name in column}

    def result(self, address: str, ask: Callable[[], Result]) -> Result:
        """The latest few are kept, so that downloading or reloading one does not ask again."""
        result = self._results.get(address) or ask()
        checkpoint()
        with self._lock:
            self._results[address] = result
            self._results.move_to_end(address)
            if len(self._results) > _RESULTS_KEPT:
                self._results.popitem(last=False)
        return result


def _stamps(paths: Iterable[str | Path]) -> dict[str, Stamp | None]:
    return {str(path): stamp_of(path) for path in paths}
