"""Reading other people's sheets: a long one, and tiny files that would fill memory."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import polars as pl
import xlsxwriter

import netcord
from benchmarks.measure import SHARED, Row, in_new_process

_COPIES = 15


def run() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        files = [*sorted((SHARED / "inputs" / "oversize").iterdir()), _one_shared_text(folder)]
        seconds, peak = map(max, zip(*(in_new_process(_load, each) for each in files), strict=True))
        yield Row(
            "Reading or refusing a small file that spans gigabytes, at worst",
            f"{seconds:.1f} s and {peak / 2**20:.0f} MiB",
            "5 s and 1 GB",
            seconds <= 5 and peak <= 10**9,
        )
        ladder = pl.read_csv(SHARED / "data" / "clubs" / "singles-ladder.csv")
        own = (ladder.with_columns(pl.col("Division") + f" {copy}") for copy in range(_COPIES))
        pl.concat(own).write_csv(folder / "ladder.csv")
        seconds, _ = in_new_process(_load, folder / "ladder.csv")
        yield Row(f"Loading a club's sheet of {_COPIES * ladder.height:,} rows", f"{seconds:.1f} s")


def _one_shared_text(folder: Path) -> Path:
    with xlsxwriter.Workbook(folder / "shared.xlsx") as workbook:
        workbook.add_worksheet().write_column(0, 0, ["x" * 32_000] * 150_000)
    return folder / "shared.xlsx"


def _load(path: Path) -> float:
    start = time.perf_counter()
    with suppress(netcord.NetcordError):
        netcord.check(path)
    return time.perf_counter() - start
