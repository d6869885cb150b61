"""The report as a reader meets it, in headless Chromium."""

import re
from datetime import datetime
from urllib.parse import parse_qs, urlencode
from xml.etree import ElementTree

import polars as pl
import pytest

import netcord
from netcord.wording import chance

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
MARKS = """(map) => [...map.querySelector('.mark-symbol.role-mark').children].map((mark) => {
    const { e, f } = mark.getScreenCTM();
    return [mark.__data__.datum.player, e, f];
})"""
SHOWN = """() => ({
    card: document.getElementById('card-name').textContent,
    fields: [...document.querySelectorAll('input:not([type=radio])')].map((each) => each.value),
    switches: [...document.querySelectorAll(':checked')].map((each) => each.value),
    map: document.querySelector('.map:not([hidden])').id,
    chance: document.getElementById('chance-a').textContent,
    rows: document.querySelector('#ratings-table tbody').textContent,
})"""
MAP = ".map:visible .chart"


@pytest.fixture(scope="module")
def opened(new_tab, tour_report):
    seen = new_tab()
    seen.show(tour_report)
    yield seen
    seen.page.close()


@pytest.fixture
def page(opened):
    opened.page.evaluate("location.hash = 'overview'")
    yield opened.page
    assert opened.troubles == []


@pytest.fixture(scope="module")
def phone(new_tab, tour_report):
    size = {"width": 320, "height": 700}
    seen = new_tab(viewport=size, color_scheme="dark", has_touch=True, is_mobile=True)
    seen.show(tour_report)
    yield seen
    assert seen.troubles == []
    seen.page.close()


@pytest.fixture(scope="module")
def ratings(tour_report):
    return tour_report.tables()["ratings"]


def listed(page):
    return page.locator("#ratings-table td.player").all_text_contents()


def choose(page, picker, typed):
    page.fill(f"#{picker}", typed)
    page.press(f"#{picker}", "Enter")


def marks(page):
    page.locator(MAP).evaluate("(map) => map.scrollIntoView({block: 'center'})")
    return {name: (x, y) for name, x, y in page.locator(MAP).evaluate(MARKS)}


def saved(page, selector):
    with page.expect_download() as download:
        page.click(selector)
    return download.value


def test_every_chart_is_drawn_and_no_text_overlaps(page, opened, tour_report, barriers):
    assert barriers(page) == []
    page.evaluate(UNFOLD)
    for attributes in ("paper", "style"):
        page.check(f"[name=attributes][value={attributes}]")
        for clusters in (2, 3, 4, 5):
            page.check(f"[name=clusters][value='{clusters}']")
            opened.settle()
            assert page.is_visible(f"[data-chart=map-{attributes}-{clusters}] svg")
            assert page.evaluate(OVERLAPS) == []
            assert page.evaluate(COVERED) == []
    assert page.locator("[data-chart]:has(.role-mark path)").count() == len(tour_report.specs)
    assert not re.search(r"−0\.0*\b(?![.\d])|\d,\d{3}\.000|None|null", page.inner_text("main"))
    page.evaluate(UNFOLD.replace("true", "false"))


def test_back_forward_and_a_reload_restore_everything(page, opened, ratings):
    names = ratings["player"]
    steps = [
        lambda: page.click("#ratings-table button[value=melog]"),
        lambda: page.locator("#ratings-table [type=search]").press_sequentially("an"),
        lambda: page.locator("#ratings-table td a").nth(1).click(),
        lambda: choose(page, "card-rival", names[30]),
        lambda: page.check("[name=attributes][value=paper]"),
        lambda: page.locator("[name=clusters]:not(:checked)").last.check(),
        lambda: choose(page, "side-b", names[20]),
        lambda: page.check("[name=surface][value=clay]"),
        lambda: page.check("[name=length][value='best of 5']"),
        lambda: page.click("#swap"),
    ]
    seen = [page.evaluate(SHOWN)]
    for step in steps:
        step()
        seen.append(page.evaluate(SHOWN))
        assert seen[-1] != seen[-2]
    for move, states in ((page.go_back, seen[-2::-1]), (page.go_forward, seen[1:])):
        for state in states:
            move()
            opened.settle()
            assert page.evaluate(SHOWN) == state
    page.reload()
    opened.settle()
    assert page.evaluate(SHOWN) == seen[-1]
    assert 0 <= page.locator("#head-to-head").bounding_box()["y"] < 100


def test_a_sent_link_opens_that_card_and_an_unknown_name_is_said(visit, club_report):
    name = club_report.tables()["ratings"]["player"][5]
    page = visit(club_report, "#card?" + urlencode({"player": name})).page
    assert page.text_content("#card-name") == name
    assert 0 <= page.locator("#card").bounding_box()["y"] < 100
    page.evaluate("location.hash = 'card?player=Nobody&ratings.sort=nonsense&length=9'")
    page.get_by_text("“Nobody” does not name a player in this report.").wait_for()
    assert page.locator("#card-name, #card-facts").locator("visible=true").count() == 0
    page.evaluate("location.hash = 'head-to-head?a=Nobody'")
    page.get_by_text("“Nobody” does not name anyone who can be chosen here.").wait_for()
    assert (page.is_visible("#forecast"), page.input_value("#side-a")) == (False, "")


def test_a_link_may_give_a_surname(page):
    page.evaluate("location.hash = 'head-to-head?a=zverev&b=Ostby&player=zverev'")
    page.locator("#name-b", has_text="Hanne Østby").wait_for()
    assert page.text_content("#name-a") == page.text_content("#card-name") == "Alexander Zverev"


def test_choosing_the_players_already_shown_puts_them_in_the_address(page):
    a, b = (page.input_value(f"#side-{side}") for side in "ab")
    choose(page, "side-a", a)
    assert parse_qs(page.url.partition("?")[2]) == {"a": [a], "b": [b]}


def test_a_second_search_replaces_the_first(page):
    choose(page, "card-player", "Zverev")
    page.keyboard.type("Ostby\n")
    assert page.text_content("#card-name") == "Hanne Østby"
    page.click("#card-player")
    page.keyboard.type("Zverev\n")
    assert page.text_content("#card-name") == "Alexander Zverev"


def test_search_and_sort(page, ratings):
    assert listed(page) == ratings["player"].head(20).to_list()
    page.fill("#ratings-table [type=search]", "nobody at all")
    assert page.inner_text("#ratings-table .shown") == "No row has all of those words."
    page.fill("#ratings-table [type=search]", "")
    page.press("#ratings-table button[value=melog]", "Enter")
    assert listed(page)[:5] == ratings.sort("melog", descending=True)["player"][:5].to_list()
    page.click("#ratings-table button[value=z]", click_count=2)
    assert listed(page)[0] == ratings.sort("z", maintain_order=True)["player"][0]
    page.click("#ratings-table .more")
    assert len(listed(page)) == ratings.height > 100


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("Auger-Aliassime", "Félix Auger Aliassime"),
        ("J.J. Wolf", "J J Wolf"),
        ("jj wolf", "J J Wolf"),
        ("Zverev, Alexander", "Alexander Zverev"),
        ("ostby", "Hanne Østby"),
        ("zoe o’d", "Zoë O'Dare"),
    ],
)
def test_a_name_is_found_however_it_is_typed(page, typed, name):
    page.fill("#ratings-table [type=search]", typed)
    assert listed(page) == [name]
    choose(page, "side-b", typed)
    assert page.text_content("#name-b") == name
    choose(page, "map-player", typed)
    assert page.text_content("#map-chosen").startswith(f"{name} is ringed.")
    assert page.text_content("#card-name") == name


def test_headline_table_chart_and_card_agree(page, opened, tour, ratings):
    assert ("stands clear" in page.text_content("h1")) == (ratings["rank_high"][0] == 1)
    row = ratings.row(11, named=True)
    page.locator("#ratings-table a", has_text=row["player"]).press("Enter")
    assert page.evaluate("document.activeElement.id") == "card"
    cells = page.locator("#ratings-table tr", has_text=row["player"]).locator("td")
    rank, _, melo, record, *_ = cells.all_text_contents()
    *facts, form = page.locator("#card-facts b").all_text_contents()
    assert facts == [rank, melo, record]
    results = page.inner_text("#card-matches")
    assert record == f"{results.count('Beat ')}–{results.count('Lost to ')}"
    assert page.text_content("#card-form .key") == f"● {row['player']}: {form}"
    page.locator("#card-form .chart", has=page.locator("svg")).wait_for()
    opened.settle()
    page.press("#card-form .chart", "ArrowLeft")
    assert page.text_content("#tooltip").startswith(f"{row['player']}\nForm {form} ")
    page.press("[data-chart=leaders]", "ArrowLeft")
    assert page.text_content("#tooltip").startswith(f"{row['player']}\nMelo {melo}")
    nearest = netcord.similar(tour, row["player"], season=2024).table["player"].head(5)
    assert page.locator("#card-similar a").all_text_contents() == nearest.to_list()
    assert "against all regular players" in page.inner_text("#card-similar + .note")


def test_the_card_has_the_cluster_and_mark_that_the_map_shows(page, opened):
    page.check("[name=clusters][value='4']")
    opened.settle()
    drawn = page.locator(f"{MAP} .mark-symbol.role-mark").first.locator("path")
    points = drawn.evaluate_all("(all) => all.map(({__data__: it}) => [it.datum, it.fill])")
    one_of_each = {datum["group"]: (datum["player"], colour) for datum, colour in points}
    assert len(one_of_each) == page.locator(".map:visible .profiles h4").count()
    for group, (name, colour) in one_of_each.items():
        choose(page, "card-player", name)
        words = "Between clusters" if group.startswith("Between") else f"In cluster {group[0]} of 4"
        assert words in page.text_content("#card-cluster")
        red = int(colour[1:3], 16)
        assert f"rgb({red}, " in page.get_attribute("#card-cluster .mark", "style")


def test_a_click_takes_the_label_or_the_nearest_mark_and_back_returns(page, opened):
    opened.settle()
    places = marks(page)
    label = page.locator(f"{MAP} .role-mark text:not([stroke])").last
    name, box = label.evaluate("(it) => it.__data__.datum.name"), label.bounding_box()
    x, y = (round(each) for each in max(places.values()))
    targets = [
        ((box["x"] + box["width"] / 2, box["y"] + box["height"] / 2), name),
        (places[name], name),
        ((x + 9, y), max(places, key=places.get)),
    ]
    for point, expected in targets:
        choose(page, "map-player", min(places, key=places.get))
        marks(page)
        before = page.evaluate("scrollY")
        page.mouse.click(*point)
        assert page.text_content("#card-name") == expected
        assert page.evaluate("scrollY") > before
        page.go_back()
        opened.settle()
        assert page.evaluate("scrollY") == pytest.approx(before, abs=30)


def test_the_head_to_head_is_what_predict_gives(page, tour, ratings):
    names = ratings["player"]
    for a, b, surface, sets in [(4, 8, "any", 3), (40, 2, "clay", 5), (10, -1, "grass", 3)]:
        choose(page, "side-a", names[a])
        choose(page, "side-b", names[b])
        page.check(f"[name=surface][value={surface}]")
        page.check(f"[name=length][value='best of {sets}']")
        asked = {"surface": None if surface == "any" else surface, "best_of": sets}
        as_of = page.inner_text("#head-to-head .intro").partition("up to ")[2].partition(".")[0]
        as_of = datetime.strptime(as_of, "%d %B %Y").date()
        expected = netcord.predict(tour, names[a], names[b], as_of=as_of, **asked).probability
        assert page.inner_text("#chance-a") == chance(expected)
        assert page.inner_text("#chance-b") == chance(1 - expected)
    choose(page, "side-b", names[10])
    assert page.is_visible("#no-forecast")
    assert not page.is_visible("#forecast")


def test_hostile_names_stay_text(page, hostile_names):
    assert page.title().startswith(hostile_names[0])
    assert page.text_content("h1").startswith(hostile_names[0])
    assert listed(page)[: len(hostile_names)] == list(hostile_names)
    for name in hostile_names:
        choose(page, "card-player", name)
        choose(page, "side-b", "J J Wolf")
        choose(page, "side-a", name)
        assert page.text_content("#card-name") == page.text_content("#name-a") == name
    for chart in ("leaders", "form"):
        drawn = page.text_content(f"[data-chart={chart}]")
        assert all(name[:11] in drawn for name in hostile_names)
    assert page.locator("img").count() == 0
    assert page.locator("script").count() == 3


def test_every_table_downloads_with_formulas_defused(page, tour_report, ratings, hostile_names):
    links = page.locator("a[download]")
    assert links.count() == len(tour_report.tables())
    table = pl.read_csv(saved(page, "#ratings-table a[download]").path())
    assert f"({ratings.height} rows, {table.width} columns)" in page.inner_text("#ratings-table")
    assert table.shape == ratings.shape
    assert table["player"][4] == "'" + hostile_names[4]


def test_a_figure_downloads_with_its_title_legend_and_source(page):
    choose(page, "card-player", "J J Wolf")
    choose(page, "card-rival", "Zverev")
    svg = saved(page, "#card-form [data-format=svg]")
    assert svg.suggested_filename.endswith("form-j-j-wolf-alexander-zverev.svg")
    words = [each.strip() for each in ElementTree.parse(svg.path()).getroot().itertext()]
    assert {"Form: J J Wolf and Alexander Zverev", "J J Wolf", "Alexander Zverev"} <= set(words)
    assert "Drawn by netcord" in " ".join(words)
    png = saved(page, ".map:visible [data-format=png]").path().read_bytes()
    assert png.startswith(b"\x89PNG")
    assert int.from_bytes(png[16:20]) > 1000
    assert page.locator("[data-format=png]").count() == page.locator(".chart").count()


def test_a_phone_shows_the_heart_of_each_row_under_its_headings(phone):
    page = phone.page
    headings = page.locator("#ratings-table th:visible")
    assert headings.all_text_contents() == ["Rank", "Player", "Melo", "Won–lost"]
    assert page.locator("#ratings-table table").bounding_box()["width"] <= 320 - 2 * 16
    page.locator("#ratings-table tr").nth(15).evaluate("(row) => row.scrollIntoView()")
    assert 40 < headings.first.bounding_box()["y"] < 50
    page.tap("#ratings-table .columns")
    assert "Rank interval" in headings.all_text_contents()
    page.locator("#ratings-table .scroll:not(.fits)").wait_for()  # Measured in the next frame.
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    page.go_back()


def test_a_tap_reads_a_mark_and_a_second_opens_its_card(phone):
    page = phone.page
    places, before = marks(page), page.text_content("#card-name")
    name = max(places.keys() - {before}, key=places.get)
    page.touchscreen.tap(*places[name])
    assert page.text_content("#tooltip").startswith(f"{name}\n")
    box = page.locator("#tooltip").bounding_box()
    assert 0 <= box["x"] <= 320 - box["width"]
    assert page.text_content("#card-name") == before
    page.touchscreen.tap(*places[name])
    page.locator("#card-name", has_text=name).wait_for()


def test_a_phone_in_the_dark(phone, hostile_names, barriers):
    page = phone.page
    for picker in ("card-player", "side-a"):
        choose(page, picker, hostile_names[-1])
    assert barriers(page) == []
    page.evaluate(UNFOLD)
    phone.settle()
    assert page.evaluate("document.documentElement.scrollWidth") == 320
    assert page.evaluate(OVERLAPS) == []
    assert page.evaluate(COVERED) == []
    fills = page.locator(".chart text").evaluate_all(
        "(all) => all.map((t) => getComputedStyle(t).fill)"
    )
    assert min(int(level) for fill in fills for level in re.findall(r"\d+", fill)) > 140


def test_a_sheet_without_dates(visit, sheet):
    matches = netcord.load(sheet.drop("date"))
    seen = visit(netcord.report(matches))
    a, b = (seen.page.text_content(f"#name-{side}") for side in "ab")
    assert seen.page.inner_text("#chance-a") == chance(netcord.predict(matches, a, b).probability)
    form = seen.page.locator("#card-facts b").first.text_content()
    assert seen.page.text_content("#card-form .key").endswith(form)


def test_a_forecast_across_divisions_is_doubted_even_without_scores(visit, divisions):
    winners = netcord.list_matches(divisions).table.select("winner", "loser", "event")
    page = visit(netcord.report(netcord.load(winners))).page
    choose(page, "side-a", "Ann Ash")
    for opponent, doubted in (("Di Ash", False), ("Di Birch", True)):
        choose(page, "side-b", opponent)
        assert page.is_visible("#unlinked") == doubted
