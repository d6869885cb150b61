"""Loading, checking and parsing match files, beside bare polars, and as the input grows."""

import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import polars as pl

import netcord
from benchmarks.measure import SHARED, Row, best_times

ATP = SHARED / "data" / "atp"
# Each size is loaded by a process of its own, so that its peak memory is its own.
_PROBE = """
import resource, sys, time
from netcord.data.loading import load
start = time.perf_counter()
rows = load(sys.argv[1]).audit.read
seconds = time.perf_counter() - start
status = open("/proc/self/status").read() if sys.platform == "linux" else ""
peak = int(status.split("VmHWM:")[1].split()[0]) * 1024 if status else 0
print(rows, seconds, peak or resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
"""


def run() -> Iterator[Row]:
    singles = [file for file in sorted(ATP.glob("atp_matches_*")) if "doubles" not in file.name]
    yield _beside_polars(singles)
    yield from _growth([file for file in singles if file.name.endswith("2023.csv.gz")])


def _beside_polars(singles: list[Path]) -> Row:
    # Some columns turn to text late in a file, which bare polars cannot read without the option.
    ours, bare = best_times(
        lambda: netcord.load(ATP),
        lambda: [pl.read_csv(file, ignore_errors=True) for file in singles],
        repeats=3,
    )
    return Row(
        "Load, check and parse all of data/atp, beside `polars.read_csv`",
        f"{ours / bare:.1f}× its time",
        "within 3×",
        ours <= 3 * bare,
        f"{ours:.2f} s against {bare:.2f} s",
    )


def _growth(season: list[Path]) -> Iterator[Row]:
    matches = pl.concat(pl.read_csv(file, infer_schema=False) for file in season)
    copies = -(-1_000_000 // matches.height)
    rows, seconds, peak = _load_copies(matches, copies)
    many_rows, many_seconds, many_peak = _load_copies(matches, 10 * copies)
    sizes = f"{rows:,} and {many_rows:,} rows"
    yield Row(
        "Load ten times the rows: time",
        f"{many_seconds / seconds:.1f}×",
        "at most 15×",
        many_seconds <= 15 * seconds,
        f"{seconds:.1f} s and {many_seconds:.1f} s for {sizes}",
    )
    yield Row(
        "Load ten times the rows: memory",
        f"{many_peak / peak:.1f}×",
        "at most 12×, and under 8 GB",
        many_peak <= 12 * peak and many_peak < 8e9,
        f"{peak / 1e9:.2f} GB and {many_peak / 1e9:.2f} GB for {sizes}, in one file",
    )


def _load_copies(matches: pl.DataFrame, copies: int) -> tuple[int, float, int]:
    """Rows, seconds and peak bytes for copies of a season, each with its own events and players."""
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / "atp_matches_copies.csv"
        with path.open("wb") as file:
            for copy in range(copies):
                own = pl.col("tourney_id", "^(winner|loser)_(id|name)$") + f"x{copy}"
                matches.with_columns(own).write_csv(file, include_header=copy == 0)
        printed = subprocess.run(
            [sys.executable, "-c", _PROBE, path], check=True, capture_output=True, text=True
        ).stdout.split()
    return int(printed[0]), float(printed[1]), int(printed[2])
