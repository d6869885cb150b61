"""Whole processes, run as a user would: with default threads, and with a cache of their own."""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from shutil import copytree
from typing import NamedTuple

CHECKOUT = Path(__file__).resolve().parents[1]
PYTHON = sys.executable
NETCORD = (PYTHON, "-m", "netcord")
MOST_SECONDS = 600


class Cost(NamedTuple):
    seconds: float
    processor: float
    peak: int
    """In bytes."""
    printed: str = ""
    failure: str = ""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.processor:.2f} s of processor)"


def cost_of(*words: object, folder: Path, checkout: Path = CHECKOUT, **settings: str) -> Cost:
    """Run a program in `folder`/work, with `folder`/cache as netcord's cache."""
    environment = {name: text for name, text in os.environ.items() if not name.endswith("_THREADS")}
    environment |= {
        "PYTHONPATH": os.pathsep.join(map(str, [checkout / "src", checkout])),
        "PYTHONDONTWRITEBYTECODE": "",  # Or compiling the libraries would swamp the work.
        **{f"NETCORD_{name.upper()}": str(folder / name) for name in ("cache", "data", "app")},
        **settings,
    }
    (work := folder / "work").mkdir(exist_ok=True)
    launch = [PYTHON, "-I", CHECKOUT / "benchmarks" / "launcher.py", MOST_SECONDS, *words]
    run = subprocess.run(
        [*map(str, launch)], check=True, capture_output=True, cwd=work, env=environment
    )
    return Cost(*json.loads(run.stdout))


def required(cost: Cost) -> Cost:
    if cost.failure:
        raise RuntimeError(cost.failure)
    return cost


@contextmanager
def scratch(like: Path | None = None) -> Iterator[Path]:
    """A folder for `cost_of`: empty, or a copy of another."""
    with tempfile.TemporaryDirectory() as name:
        yield Path(copytree(like, name, dirs_exist_ok=True) if like else name)


def once_compiled(measure: Callable, checkout: Path = CHECKOUT) -> object:
    """What `measure` gives, on a run in which no inner loop had to be compiled."""

    def compiled() -> dict[Path, int]:
        folder = Path(os.environ.get("NUMBA_CACHE_DIR", checkout / "src"))
        return {file: file.stat().st_mtime_ns for file in folder.rglob("*.nbc")}

    before, found = compiled(), measure()
    return found if compiled() == before else measure()


@cache
def _after_a_first_chart() -> tempfile.TemporaryDirectory:
    kept = tempfile.TemporaryDirectory()
    bundle = "from netcord.rendering.vega import vega_script; vega_script()"
    required(cost_of(PYTHON, "-c", bundle, folder=Path(kept.name)))
    return kept


def knowing_no_data() -> Path:
    """A folder whose cache holds only the chart library, which is bundled once for all data."""
    return Path(_after_a_first_chart().name)


def first_time(*words: object) -> Cost:
    """A command on data that the cache has not seen."""

    def measure() -> Cost:
        with scratch(knowing_no_data()) as folder:
            return required(cost_of(*NETCORD, *words, folder=folder))

    return once_compiled(measure)
