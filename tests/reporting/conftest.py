import json
import re
import shutil
import zlib
from base64 import b64decode
from dataclasses import replace
from itertools import combinations
from types import SimpleNamespace

import polars as pl
import pytest

import netcord
from netcord.simulation.league import simulate_league

HOSTILE = (
    "</script><img src=x onerror=alert(1)>",
    "{{7*7}} {player} <!--<script>",
    "__proto__",
    "constructor",
    '=HYPERLINK("x") O\'Neil & \\ \x07',
    "Wolfeschlegelstein" * 12,
)
ALL_DRAWN = """() => [...document.querySelectorAll('.chart')].filter((box) => box.checkVisibility())
    .every((box) => box.querySelector('.role-mark path'))"""


@pytest.fixture(scope="session")
def hostile_names():
    return HOSTILE


@pytest.fixture(scope="session")
def tour(demo):
    """Three simulated seasons, in which the best of 2024 and some events have hostile names."""
    matches = demo.filter(pl.col("season") >= 2023, pl.col("level") != "challenger")
    best = netcord.rate(matches, season=2024, intervals=False).table["player"].head(len(HOSTILE))
    events = matches.table["event"].cast(pl.String)
    renamed = events.replace(events.unique().sort().head(len(HOSTILE)), HOSTILE)
    return replace(
        matches,
        table=matches.table.with_columns(renamed.cast(pl.Categorical)),
        players=matches.players.with_columns(pl.col("player").replace(best, HOSTILE)),
    )


@pytest.fixture(scope="session")
def tour_report(tour):
    return netcord.report(tour, 2024, title=HOSTILE[0])


@pytest.fixture(scope="session")
def page_data():
    """page_data(report): what the page's scripts are given."""

    def unpack(report):
        packed = re.search(r'id="data">(.*?)</script>', report.html)[1]
        return json.loads(zlib.decompress(b64decode(packed)))

    return unpack


@pytest.fixture(scope="session")
def divisions():
    """Two divisions of four, who never meet, in each of which the first beats all the others."""
    rows = [
        (f"{a} {family}", f"{b} {family}", "6-3 6-3", division)
        for family, division in (("Ash", "Division 1"), ("Birch", "Division 2"))
        for a, b in combinations(("Ann", "Bea", "Cy", "Di"), 2)
    ]
    return netcord.load(pl.DataFrame(rows, ["winner", "loser", "score", "event"], orient="row"))


@pytest.fixture(scope="session")
def sheet():
    return simulate_league(players=8, matches=90).sheet


@pytest.fixture(scope="session")
def browser():
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if program is None:
        pytest.skip("needs Chromium on PATH")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        quiet = ["--disable-background-networking", "--disable-component-update"]
        yield playwright.chromium.launch(executable_path=program, args=quiet)


@pytest.fixture(scope="session")
def visit(browser, tmp_path_factory):
    """visit(report): its `page` with every chart drawn, and the `troubles` seen so far."""

    def open_page(report, **options):
        path = tmp_path_factory.mktemp("page") / "report.html"
        report.save(path)
        page, troubles = browser.new_page(**options), []
        page.set_default_timeout(90_000)
        page.on("request", lambda each: each.url == path.as_uri() or troubles.append(each.url))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("pageerror", troubles.append)
        page.on("dialog", lambda dialog: (troubles.append(dialog.message), dialog.dismiss()))

        def settle():
            # Playwright's own waiting evaluates strings, which the page's policy forbids.
            for _ in range(900):
                if troubles or page.evaluate(ALL_DRAWN):
                    return
                page.wait_for_timeout(100)
            pytest.fail("Some charts were never drawn.")

        page.goto(path.as_uri())
        settle()
        return SimpleNamespace(page=page, troubles=troubles, settle=settle)

    return open_page
