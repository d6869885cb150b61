"""What every page does, whatever it describes, in headless Chromium."""

import codecs
from dataclasses import dataclass
from datetime import date

import polars as pl

from netcord.description import Column, Description, Section, Slot, Table, brackets, player, text
from netcord.results import Result

MATCHES = pl.DataFrame(
    [
        (date(year, 6, 8), event, opponent, 1000 + year)
        for year in range(2005, 2020)
        for event, opponent in (("Paris", "Rafael Nadal"), ("Łódź Open", "Tomáš Berdych"))
    ],
    ["date", "event", "opponent", "points"],
    orient="row",
)
COLUMNS = [
    Column("Date", "{date:date}", "brief"),
    text("Event", "event", "event"),
    player("Opponent", "opponent"),
]


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Made(Result):
    table: pl.DataFrame
    sections: list[Section]

    def describe(self):
        return Description("A headline", self.sections)


def result_of(*sections):
    return Made(title="A title", table=MATCHES, sections=list(sections))


def matches(*more_columns):
    table = Table("matches", "", MATCHES, [*COLUMNS, *more_columns])
    return result_of(Section("matches", tables=[table]))


def test_a_search_reads_every_cell(visit, barriers):
    page = visit(matches()).page
    assert barriers(page) == []
    for typed, found in {
        "2017": ["Rafael Nadal", "Tomáš Berdych"],
        "Nadal 2008": ["Rafael Nadal"],
        "lodz jun 2010": ["Tomáš Berdych"],
        "Nadal 82": [],
    }.items():
        page.fill("[type=search]", typed)
        assert page.locator("td.player").all_text_contents() == found
    assert page.inner_text(".shown") == "No row has all of those words."


def test_a_page_holds_no_csv_of_a_table_that_is_too_long(monkeypatch):
    assert "data:text/csv" in matches().html
    monkeypatch.setattr("netcord.rendering.page.MOST_EMBEDDED_ROWS", MATCHES.height - 1)
    assert "data:text/csv" not in matches().html
    assert "save the answer as a CSV file" in matches().html


def test_a_download_opens_in_excel_with_its_accents(visit):
    page = visit(matches()).page
    with page.expect_download() as download:
        page.get_by_text("CSV of “A title”").click()
    content = download.value.path().read_bytes()
    assert content.startswith(codecs.BOM_UTF8)
    assert "Łódź Open,Tomáš Berdych" in content.decode()


def test_names_stay_in_view_as_a_wide_table_scrolls(visit):
    page = visit(matches(*[Column("Points", "{points}")] * 12), width=390).page
    page.locator(".scroll:not(.fits)").evaluate("(box) => box.scrollLeft = box.scrollWidth")
    assert page.locator("td.brief").first.bounding_box()["x"] < 0
    for cell in ("th.player", "td.player"):
        assert page.locator(cell).first.bounding_box()["x"] == 16


def test_many_tables_of_a_kind_share_a_search(visit):
    def box(number):
        names = [f"{first} {'Ash' if number == 5 else 'Oak'}" for first in ("Ann", "Bea", "Zoë")]
        frame = pl.DataFrame({"player": names, "opponent": "Cy Ash"})
        table = Table(f"box-{number}", "Players", frame, [player(), player("Opponent", "opponent")])
        return Section(f"box-{number}", f"Box {number}", [table])

    assert 'id="search"' not in result_of(box(1), box(2)).html
    further_down = result_of(Section("notes", left_out=["None."]), *map(box, range(1, 10))).html
    assert further_down.index("Box 1</h2>") < further_down.index('id="search"')
    page = visit(result_of(*map(box, range(1, 10))), "#search?find=zoe+ash").page
    assert page.locator("h2:visible").all_text_contents() == ["Box 5"]
    assert page.locator("td:visible").count() == 6
    assert page.locator(".found .label").all_text_contents() == ["Zoë Ash"]
    for typed, shown in {"box 7": 1, "nobody": 0, "": 9}.items():
        page.fill("#search input", typed)
        assert page.locator(".table:visible").count() == shown


def test_on_a_phone_a_bracket_opens_at_its_final_unless_that_is_blank(visit):
    first = [Slot(f"Player {line}") for line in range(16)]
    sections = [
        Section(name, brackets=brackets([first, *([later] * places for places in (8, 4, 2, 1))]))
        for name, later in (("forecast", Slot("Ann Ash")), ("blank", Slot()))
    ]
    page = visit(result_of(*sections), width=390).page
    for name, heading in (("forecast", "Final"), ("forecast", "Winner"), ("blank", "Round of 16")):
        box = page.locator(f"#{name}").get_by_text(heading, exact=True).bounding_box()
        assert 0 <= box["x"] <= 390 - box["width"]
