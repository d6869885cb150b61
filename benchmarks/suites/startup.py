"""Whole commands, beside the imports that they cannot do without."""

import subprocess
import sys
from pathlib import Path

from benchmarks.measure import SHARED, Row, best_times


def process(*words):
    return lambda: subprocess.run(words, check=True, capture_output=True)


def run():
    program = Path(sys.executable).with_name("netcord")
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
            process(program, *words), process(sys.executable, "-c", f"import {imports}"), repeats=15
        )
        detail = f"{own * 1e3:.0f} ms against {bare * 1e3:.0f} ms for `import {imports}`"
        yield Row(work, f"{own / bare:.2f}× the time", "within 2×", own <= 2 * bare, detail)
