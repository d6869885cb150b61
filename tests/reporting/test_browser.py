"""The page as a reader meets it, in headless Chromium."""

import re

import polars as pl
import pytest

import netcord
from netcord.cli.terminal import chance

OVERLAPS = """() => [...document.querySelectorAll('.chart')].flatMap((chart) => {
    const texts = [...chart.querySelectorAll('text:not([stroke]):not([opacity="0"])')]
        .map((text) => [text.textContent, text.getBoundingClientRect()]);
    return texts.flatMap(([first, a], at) => texts.slice(at + 1)
        .filter(([, b]) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2)
        .map(([second]) => [first, second]));
})"""
COVERED = """() => [...document.querySelectorAll('.map:not([hidden]) .chart')].flatMap((map) => {
    const marks = [...map.querySelector('.mark-symbol.role-mark').children]
        .map((mark) => mark.getBoundingClientRect());
    const names = [...map.querySelectorAll('.role-mark text:not([stroke])')];
    if (names.length < 3) return ['too few names'];
    return names.filter((name) => {
        const a = name.getBoundingClientRect();
        return marks.some((b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > 2
            && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > 2);
    }).map((name) => name.textContent);
})"""
UNFOLD = "document.querySelectorAll('details').forEach((each) => each.open = true)"


@pytest.fixture(scope="module")
def opened(visit, tour_report):
    seen = visit(tour_report)
    yield seen
    seen.page.close()


@pytest.fixture
def page(opened):
    yield opened.page
    assert opened.troubles == []


def column(page, number):
    return page.locator(f"#ratings-table td:nth-child({number})").all_text_contents()


def choose(select, name):
    options = select.evaluate("(s) => [...s.options].map((o) => [o.textContent, o.value])")
    select.select_option(value=dict(options)[name])


def test_every_chart_is_drawn_and_no_text_overlaps(page, opened, tour_report):
    page.evaluate(UNFOLD)
    for attributes in ("paper", "style"):
        page.check(f"[name=attributes][value={attributes}]")
        for clusters in (2, 3, 4, 5):
            page.check(f"[name=clusters][value='{clusters}']")
            opened.settle()
            assert page.locator(".map:visible .profiles h4").count() == clusters
            assert page.is_visible(f"[data-chart=map-{attributes}-{clusters}] svg")
            assert page.evaluate(OVERLAPS) == []
            assert page.evaluate(COVERED) == []
    assert page.locator("[data-chart]:has(.role-mark path)").count() == len(tour_report.specs)


def test_search_and_sort(page, tour_report):
    ratings = tour_report.tables()["ratings"]
    assert column(page, 2) == ratings["player"].head(20).to_list()
    last = ratings["player"][-1]
    page.fill("#search", " ".join(reversed(last.upper().split())))
    assert column(page, 2) == [last]
    page.fill("#search", "nobody at all")
    assert page.inner_text("#shown") == "No player has that name."
    page.fill("#search", "")
    page.get_by_role("button", name="Melog").press("Enter")
    assert column(page, 2)[:5] == ratings.sort("melog", descending=True)["player"][:5].to_list()
    page.get_by_role("button", name=re.compile("^z")).click()
    page.get_by_role("button", name=re.compile("^z")).click()
    assert column(page, 2)[0] == ratings.sort("z", maintain_order=True)["player"][0]
    page.click("#more")
    assert len(column(page, 2)) == ratings.height
    page.click("#more")
    page.get_by_role("button", name=re.compile("^Rank")).click()


def test_a_name_opens_the_players_card(page, tour, tour_report):
    row = tour_report.tables()["ratings"].row(9, named=True)
    page.locator("#ratings-table a", has_text=row["player"]).press("Enter")
    assert page.text_content("#card-name") == row["player"]
    assert page.evaluate("document.activeElement.id") == "card"
    assert f"{row['melo']:.2f}" in page.inner_text("#card-facts")
    records = page.locator("#card-schedule td:last-child").all_text_contents()
    assert len(records) == row["events"]
    assert sum(int(record.split("–")[0]) for record in records) == row["matches_won"]
    nearest = netcord.similar(tour, row["player"], season=2024).table["player"].head(5)
    assert page.locator("#card-similar a").all_text_contents() == nearest.to_list()


def test_a_mark_on_the_map_has_a_tooltip_and_opens_a_card(page, opened, hostile_names):
    opened.settle()
    marks = page.locator(".map:visible .mark-symbol.role-mark").first.locator("path")
    players = marks.evaluate_all("(all) => all.map((each) => each.__data__.datum.player)")
    mark = marks.nth(players.index(hostile_names[0]))
    choose(page.locator("#card-player"), hostile_names[0])  # Its ring must not be in the way.
    mark.hover()
    assert page.text_content("#tooltip").startswith(hostile_names[0] + "\nCluster")
    choose(page.locator("#card-player"), hostile_names[1])
    mark.click()
    assert page.text_content("#card-name") == hostile_names[0]


def test_head_to_head_equals_predict(page, tour, tour_report):
    as_of = page.get_attribute("#head-to-head time", "datetime")
    names = tour_report.tables()["ratings"]["player"]
    cases = [(7, 8, "any", 3), (40, 9, "clay", 5), (10, -1, "grass", 3), (60, 61, "hard", 5)]
    for a, b, surface, sets in cases:
        choose(page.locator("[name=a]"), names[a])
        choose(page.locator("[name=b]"), names[b])
        page.check(f"[name=surface][value={surface}]")
        page.check(f"[name=sets][value='{sets}']")
        surface = None if surface == "any" else surface
        expected = netcord.predict(
            tour, names[a], names[b], surface=surface, best_of=sets, as_of=as_of
        ).probability
        assert page.inner_text("#chance-a") == chance(expected)
        assert page.inner_text("#chance-b") == chance(1 - expected)
    choose(page.locator("[name=b]"), names[60])
    assert page.is_visible("#same-player")
    assert not page.is_visible("#forecast")


def test_hostile_names_stay_text(page, hostile_names):
    assert page.title().startswith(hostile_names[0])
    assert page.text_content("h1").startswith(hostile_names[0])
    assert column(page, 2)[: len(hostile_names)] == list(hostile_names)
    for name in hostile_names:
        choose(page.locator("#card-player"), name)
        choose(page.locator("[name=a]"), name)
        assert page.text_content("#card-name") == page.text_content("#name-a") == name
    for chart in ("leaders", "form"):
        drawn = page.text_content(f"[data-chart={chart}]")
        assert all(name[:11] in drawn for name in hostile_names)
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 3


def test_every_table_downloads_with_formulas_defused(page, tour_report, hostile_names):
    offered = page.locator("a[download]").evaluate_all("(all) => all.map((a) => a.download)")
    assert sorted(offered) == sorted(f"simulated-{name}.csv" for name in tour_report.tables())
    with page.expect_download() as download:
        page.click("#ratings-table a[download]")
    table = pl.read_csv(download.value.path())
    assert table.height == tour_report.tables()["ratings"].height
    assert table["player"][4] == "'" + hostile_names[4]


def test_a_phone_in_the_dark(visit, tour_report, hostile_names):
    seen = visit(tour_report, viewport={"width": 360, "height": 740}, color_scheme="dark")
    page = seen.page
    page.evaluate(UNFOLD)
    for select in ("#card-player", "[name=a]"):
        choose(page.locator(select), hostile_names[-1])
    seen.settle()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    assert page.get_by_role("link", name="Method").evaluate("(a) => a.offsetLeft") < 310
    assert page.evaluate(OVERLAPS) == []
    assert page.evaluate(COVERED) == []
    fills = page.locator(".chart text").evaluate_all(
        "(all) => all.map((t) => getComputedStyle(t).fill)"
    )
    assert min(int(level) for fill in fills for level in re.findall(r"\d+", fill)) > 140
    assert seen.troubles == []
    page.close()


@pytest.mark.parametrize("blank", ["date", "score"])
def test_a_sheet_without_dates_or_scores(visit, sheet, blank):
    matches = netcord.load(sheet.with_columns(pl.lit("").alias(blank)))
    seen = visit(netcord.report(matches))
    a, b = (seen.page.text_content(f"#name-{side}") for side in "ab")
    assert seen.page.inner_text("#chance-a") == chance(netcord.predict(matches, a, b).probability)
    assert seen.troubles == []
    seen.page.close()


def test_a_forecast_across_divisions_is_doubted(visit, divisions):
    page = visit(netcord.report(divisions)).page
    choose(page.locator("[name=a]"), "Ann Ash")
    for opponent, doubted in (("Di Ash", False), ("Di Birch", True)):
        choose(page.locator("[name=b]"), opponent)
        assert page.is_visible("#unlinked") == doubted
    assert "Rank in group 1" in page.inner_text("#card-facts")
    page.close()


def test_search_needs_no_special_letters(visit):
    sheet = pl.DataFrame({"winner": ["Hanne Østby"], "loser": ["Zoë O'Dare"], "score": ["6-1"]})
    page = visit(netcord.report(netcord.load(sheet))).page
    for typed, name in (
        ("ostby", "Hanne Østby"),
        ("Øst", "Hanne Østby"),
        ("zoe o’d", "Zoë O'Dare"),
    ):
        page.fill("#search", typed)
        assert column(page, 2) == [name]
    page.close()
