"""Whole commands, beside the imports that they cannot do without, and on their first run."""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from benchmarks.measure import SHARED, Row, best_times

PROGRAM = Path(sys.executable).with_name("netcord")


def process(*words):
    # Without cached bytecode, compiling the libraries would swamp both sides.
    environment = os.environ | {"PYTHONDONTWRITEBYTECODE": ""}
    return lambda: subprocess.run(words, check=True, capture_output=True, env=environment)


def run():
    yield from beside_imports()
    yield from first_runs()


def beside_imports():
    season = sorted((SHARED / "data" / "atp").glob("*_2023.csv.gz"))
    cases = [
        (
            f"`netcord rate`, the {len(season)} ATP files of 2023",
            ["rate", *season],
            "polars, scipy.sparse",
        ),
        ("`netcord --help`", ["--help"], "typer, rich"),
    ]
    for work, words, imports in cases:
        own, bare = best_times(
            process(PROGRAM, *words), process(sys.executable, "-c", f"import {imports}"), repeats=15
        )
        detail = f"{own * 1e3:.0f} ms against {bare * 1e3:.0f} ms for `import {imports}`"
        yield Row(work, f"{own / bare:.2f}× the time", "within 2×", own <= 2 * bare, detail)


def first_runs():
    for command in ("cluster", "form", "report"):
        with tempfile.TemporaryDirectory() as folder:
            cold, warm = (timed([PROGRAM, command, "--demo"], folder) for _ in range(2))
        work = f"`netcord {command} --demo`, first run"
        yield Row(work, f"{cold - warm:.1f} s of compiling", detail=f"later runs take {warm:.1f} s")


def timed(words, folder):
    environment = os.environ | {"NUMBA_CACHE_DIR": folder}
    start = time.perf_counter()
    subprocess.run(words, check=True, capture_output=True, cwd=folder, env=environment)
    return time.perf_counter() - start
