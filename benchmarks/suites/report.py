"""The season report: its time beside an earlier version's, and its size.

NETCORD_BASELINE names the `src` folder of that version; without it, only this one is timed.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import netcord
from benchmarks.measure import SHARED, Row
from netcord.simulation.club import simulate_club

BASELINE = os.environ.get("NETCORD_BASELINE")
MOST_BYTES = 4_000_000


def run():
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield from times("`netcord report --demo`", ["--demo"], folder)
        club = simulate_club(boxes=834, box_size=6, rounds=6, turnover=0, doubles=False)
        # The earlier version knows no divisions, so each box is an event.
        sheet = club.sheet.select("date", "winner", "loser", "score", event="division")
        sheet.write_csv(folder / "club.csv")
        work = f"`netcord report`, a club of {club.players.height:,} and {sheet.height:,} matches"
        yield from times(work, ["club.csv"], folder)
    yield from sizes()


def times(work, words, folder):
    """With compiled code at hand: for data seen before, and for data that are new."""
    cache = folder / "cache"
    seconds(words, folder)
    again = min(seconds(words, folder) for _ in range(2))
    # A report on a few matches puts back the chart library, and nothing of these data.
    shutil.rmtree(cache)
    seconds(["--demo-club"], folder)
    fresh = seconds(words, folder)
    before = BASELINE and min(seconds(words, folder, PYTHONPATH=BASELINE) for _ in range(2))
    for state, taken in (("asked again", again), ("on new data", fresh)):
        if before:
            reached, detail = (
                f"{taken / before:.2f}× the time",
                f"{taken:.1f} s against {before:.1f} s",
            )
            yield Row(f"{work}, {state}", reached, "at most 0.5×", taken <= before / 2, detail)
        else:
            yield Row(f"{work}, {state}", f"{taken:.1f} s")


def seconds(words, folder, **settings):
    environment = os.environ | {
        "NETCORD_CACHE": str(folder / "cache"),
        "PYTHONDONTWRITEBYTECODE": "",
    }
    command = [sys.executable, "-m", "netcord", "report", *words]
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, cwd=folder, env=environment | settings)
    return time.perf_counter() - start


def sizes():
    """The seasons with the most rated matches, one of them with doubles."""
    for tour, season in (("atp", 2019), ("atp", 2023), ("wta", 2018)):
        years = (season - 1, season)
        files = [file for year in years for file in (SHARED / "data" / tour).glob(f"*{year}.csv*")]
        size = len(netcord.report(netcord.load(files), season).html.encode())
        work = f"The report on {tour.upper()} {season}"
        yield Row(work, f"{size / 1e6:.2f} MB", "under 4 MB", size < MOST_BYTES)
