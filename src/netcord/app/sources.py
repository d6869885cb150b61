"""Data that the app can open: where they are, and the choices made about reading them."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import Any, Literal

from netcord.app.storage import key_of
from netcord.data.club_file import is_database
from netcord.download.location import data_folder
from netcord.errors import NetcordError
from netcord.wording import day, listed

Simulation = Literal["demo", "demo_club"]
SIMULATIONS: dict[Simulation, str] = {"demo": "Demo tour", "demo_club": "Demo club"}


@dataclass(frozen=True, kw_only=True)
class Source:
    kind: Literal["files", "sheet", "downloads", "club"] | Simulation
    """Files were named when the app was started. A sheet is the app's copy of an upload."""
    name: str
    paths: tuple[str, ...] = ()
    choices: Mapping[str, Any] = field(default_factory=dict)
    """Keywords for `netcord.load`."""
    opened: str = field(default="", repr=False)
    """The day on which it was last opened, as 2026-04-01."""

    @classmethod
    def simulated(cls, kind: Simulation) -> "Source":
        return cls(kind=kind, name=SIMULATIONS[kind])

    @classmethod
    def downloaded(cls, tour: str) -> "Source":
        name, paths = f"{tour.upper()} results", (str(data_folder().absolute()),)
        return cls(kind="downloads", name=name, paths=paths, choices={"tour": tour})

    @classmethod
    def of_files(cls, files: Iterable[Path], tour: str | None = None) -> "Source":
        paths = [Path(os.path.abspath(os.path.expanduser(file))) for file in files]  # noqa: PTH100, PTH111
        if missing := [path for path in paths if not os.path.exists(path)]:  # noqa: PTH110
            raise NetcordError(f"{missing[0]} does not exist.")
        if len(paths) == 1 and is_database(paths[0]):
            return cls.of_club(paths[0])
        name = listed([path.name or str(path) for path in paths], most=2)
        choices = {"tour": tour} if tour else {}
        return cls(kind="files", name=name, paths=tuple(map(str, paths)), choices=choices)

    @classmethod
    def of_club(cls, path: Path) -> "Source":
        return cls(kind="club", name=path.stem, paths=(str(path),))

    @property
    def home(self) -> str:
        """The screen on which it opens."""
        return f"/clubs/{self.key}/" if self.kind == "club" else "/explore"

    @property
    def key(self) -> str:
        """Names it in an address. It stays the same when the choices change."""
        tour = self.choices.get("tour") if self.kind == "downloads" else None
        return key_of(ascii((self.kind, self.paths, tour)).encode())

    @property
    def is_simulated(self) -> bool:
        return self.kind in SIMULATIONS


def told_apart(sources: Sequence[Source]) -> dict[str, str]:
    """Each one's name by its key. Namesakes also say when they were copied, or where they are."""
    names = Counter(each.name for each in sources)
    return {
        each.key: each.name + (_origin(each) if names[each.name] > 1 else "") for each in sources
    }


def _origin(source: Source) -> str:
    with suppress(OSError):
        if source.kind == "sheet":
            copied = datetime.fromtimestamp(Path(source.paths[0]).stat().st_mtime)
            return f" (copy of {day(copied.date())}, {copied:%H:%M:%S})"
    return f" (in {Path(source.paths[0]).parent})" if source.paths else ""
