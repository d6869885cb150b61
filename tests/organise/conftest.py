import polars as pl
import pytest

import netcord


@pytest.fixture(scope="session")
def sheet():
    """sheet("date,winner,loser,score", "2026-01-01,Ann,Bea,6-1 6-1", ...): those lines, loaded."""
    return lambda *lines: netcord.load(pl.read_csv("\n".join(lines).encode(), infer_schema=False))


@pytest.fixture(scope="session")
def members(club):
    """The simulated club's names, the best first."""
    return netcord.form(club).table["player"].to_list()
