"""Opening a sheet, correcting how it is read, and what the app remembers."""

import html
import json
import re

import pytest

from netcord import NetcordError
from netcord.app.sources import Source
from netcord.app.storage import Storage, app_folder

DOUBTFUL = "Away,Home,Score\nAnn Lee,Bea Roy,6-3 6-4\n"
LEAGUE = """Winner,Loser,Score,Date
Jonathan Smith,Bea Roy,6-3 6-4,2026-04-01
Jonathon Smith,Cy Dunn,6-1 6-1,2026-04-02
Bea Roy,Cy Dunn,6-2 6-2,2026-04-03
Cy Dunn,,6-2 6-2,2026-04-04
"""
MERGE = {"spelling": "Jonathon Smith", "name": "Jonathan Smith"}


def upload(app, text, name="league.csv"):
    return app.client.post("/sheets", files={"sheet": (name, text)})


def winners(app):
    return sorted(row["winner"] for row in app.client.get("/matches.json").json())


def test_a_sheet_is_shown_as_it_was_understood(app, tmp_path):
    page = upload(app, LEAGUE).text
    assert "Jonathan Smith beat Bea Roy 6-3 6-4" in page
    assert re.findall(r'value="(\w+)" selected', page) == ["winner", "loser", "score", "date"]
    assert re.search(r'>5</td><td class="text">Left out', page)
    assert "Merge as&nbsp;<bdi>Jonathan Smith" in page
    assert str(tmp_path) not in page


def test_a_doubt_is_settled_by_choosing_a_reading(app):
    page = upload(app, DOUBTFUL)
    assert app.client.get("/explore").url == page.url
    offers = re.findall(r'(?s)<li>(\w+ \w+) beat.*?name="columns" value="([^"]*)"', page.text)
    assert sorted(winner for winner, _ in offers) == ["Ann Lee", "Bea Roy"]
    for winner, columns in offers:
        app.client.post(f"{page.url}/reset")
        app.client.post(f"{page.url}/reading", data={"columns": html.unescape(columns)})
        assert winners(app) == [winner]


def test_a_column_is_set_from_its_menu_and_set_back(app):
    page = upload(app, LEAGUE)
    unused = {"header-4": "Date", "was-4": "date", "field-4": ""}
    assert "April" not in app.client.post(f"{page.url}/columns", data=unused).text
    used = {"header-4": "Date", "was-4": "", "field-4": "date"}
    assert "on 1 April 2026" in app.client.post(f"{page.url}/columns", data=used).text


def test_choices_outlive_a_restart_and_pass_to_the_sheets_next_version(app, run_recipe, tmp_path):
    app.client.post(f"{upload(app, LEAGUE).url}/merge", data=MERGE)
    app.restart()
    assert winners(app) == ["Bea Roy", "Jonathan Smith", "Jonathan Smith"]
    page = upload(app, LEAGUE + "Jonathon Smith,Bea Roy,6-0 6-0,2026-04-05\n")
    assert winners(app).count("Jonathan Smith") == 3

    (tmp_path / "league.csv").write_text(LEAGUE)
    run = run_recipe(app.client.get("/matches"), "--format", "csv")
    assert (run.out.count("Jonathan"), run.out.count("Jonathon")) == (2, 0)

    app.client.post(f"{page.url}/unmerge", data=MERGE)
    assert "Jonathon Smith" in winners(app)
    app.client.post(f"{page.url}/merge", data=MERGE)
    upload(app, LEAGUE.replace("Date", "Played"))
    assert "Jonathon Smith" in winners(app)


def test_a_file_named_at_the_start_is_followed_but_never_changed(app, tmp_path):
    (own := tmp_path / "mine" / "league.csv").parent.mkdir()
    own.write_text(LEAGUE)
    app.restart(source := Source.of_files([own]))
    app.client.post(f"/data/{source.key}/merge", data=MERGE)
    assert len(winners(app)) == 3
    own.write_text(edited := LEAGUE + "Jonathon Smith,Bea Roy,6-0 6-0,2026-04-05\n")
    assert winners(app).count("Jonathan Smith") == 3
    app.restart(Source.of_files([own]))
    assert "Jonathon Smith" not in winners(app)
    app.client.post(f"/forget/{source.key}")
    assert [(file, file.read_text()) for file in own.parent.iterdir()] == [(own, edited)]


def test_forgetting_a_sheet_leaves_none_of_its_names(app, tmp_path):
    page = upload(app, LEAGUE)
    app.client.post(f"{page.url}/merge", data=MERGE)
    assert "league.csv" not in app.client.post(page.url.path.replace("data", "forget")).text
    assert not any("Smith" in file.read_text() for file in (tmp_path / "app").rglob("*.*"))


@pytest.mark.parametrize(
    ("content", "said"),
    [(b"", "league.csv is empty"), (b"PK\x03\x04\x00", "league.csv"), (b"Fee\n5\n", "players")],
)
def test_a_file_that_is_no_sheet_is_refused_in_words(app, content, said):
    page = upload(app, content)
    assert "This cannot be read yet" in page.text
    assert said in re.search(r'(?s)class="standfirst lines">(.*?)</p>', page.text)[1]
    assert app.client.get("/rate").status_code == 400


@pytest.mark.parametrize(
    ("change", "posted"),
    [
        ("reading", {"columns": "[1]"}),
        ("reading", {"columns": '{"nonsense": "Date"}'}),
        ("merge", {"spelling": "Bea Roy"}),
        ("merge", {"spelling": "Bee Roi", "name": "Bea Roy"}),
        ("merge", {"spelling": "Jonathan Smith", "name": "Jonathon Smith"}),
        ("settings", {"dates": "sideways"}),
    ],
)
def test_a_choice_that_cannot_be_used_is_not_kept(app, change, posted):
    page = app.client.post(f"{upload(app, LEAGUE).url}/merge", data=MERGE)
    assert app.client.post(f"{page.url}/{change}", data=posted).status_code == 400
    assert app.workspace.recent()[0].choices == {"aliases": {"Jonathon Smith": "Jonathan Smith"}}


def test_a_mistake_in_merging_is_shown_beside_the_names_that_were_typed(app):
    page = app.client.post(f"{upload(app, LEAGUE).url}/merge", data=MERGE)
    circle = {"spelling": MERGE["name"], "name": MERGE["spelling"]}
    text = app.client.post(f"{page.url}/merge", data=circle).text
    assert 'name="spelling" value="Jonathan Smith" data-names' in text
    assert "Jonath" in re.search('id="merge-error">(.*?)</p>', text)[1]


def test_the_samples_show_a_merged_name(app):
    page = app.client.post(f"{upload(app, LEAGUE).url}/merge", data=MERGE)
    assert "Jonathan Smith beat Cy Dunn 6-1 6-1" in page.text


@pytest.mark.parametrize(
    "row", ["Jonathan Smith,Jonathon Smith", "Jonathan Smith / Jonathon Smith,Bea Roy / Cy Dunn"]
)
def test_two_names_from_one_match_are_not_merged(app, row):
    page = upload(app, f"{LEAGUE}{row},6-0 6-0,2026-04-05\n")
    assert "Merge as" not in page.text
    assert "same match, on line 6" in app.client.post(f"{page.url}/merge", data=MERGE).text
    assert app.workspace.current.choices == {}


def test_a_name_found_only_in_doubles_can_be_merged(app):
    sheet = "Winner,Loser,Score\nAnn,Bea,6-1 6-1\nBea,Cat,6-1 6-2\nAnn / Bea,Cat / Dee Fox,6-3 6-1"
    page = upload(app, sheet)
    app.client.post(f"{page.url}/merge", data={"spelling": "dee fox", "name": "Di Fox"})
    assert app.workspace.current.choices == {"aliases": {"dee fox": "Di Fox"}}


def test_version_1_of_what_is_remembered_opens_and_keeps_other_entries(app, tmp_path):
    (own := tmp_path / "league.csv").write_text(LEAGUE)
    record = {"kind": "files", "name": "league.csv", "paths": [str(own)], "opened": "2026-04-01"}
    record["choices"] = {"aliases": {"Jonathon Smith": "Jonathan Smith"}}
    (file := app_folder() / "app.json").parent.mkdir()
    file.write_text(json.dumps({"version": 1, "recent": [record], "other": 7}))
    app.restart()
    assert "Jonathon Smith" not in winners(app)
    app.client.post("/open/demo_club")
    assert "1 April 2026" in app.client.get("/").text
    assert json.loads(file.read_text())["other"] == 7


@pytest.mark.parametrize(("stored", "said"), [("{", "damaged"), ('{"version": 2}', "newer")])
def test_a_record_that_cannot_be_read_is_not_replaced(tmp_path, stored, said):
    (tmp_path / "app.json").write_text(stored)
    with pytest.raises(NetcordError, match=said):
        Storage(tmp_path)
    assert (tmp_path / "app.json").read_text() == stored


def test_the_apps_folder_is_never_among_the_downloads(tmp_path, monkeypatch):
    for name in ("NETCORD_APP", "NETCORD_DATA"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    assert Storage(app_folder()).folder.is_relative_to(tmp_path)
    monkeypatch.setenv("NETCORD_DATA", str(tmp_path))
    with pytest.raises(NetcordError, match="NETCORD_APP"):
        Storage(app_folder())


def test_dates_that_could_be_either_way_round_are_settled_with_a_button(app):
    page = upload(app, "Date,Winner,Loser,Score\n03/04/2025,Ann Lee,Bea Roy,6-3 6-4\n")
    orders = re.findall(r'<button[^>]* name="dates" value="(.*?)"', page.text)
    assert orders == ["day-first", "month-first"]
    app.client.post(f"{page.url}/settings", data={"dates": orders[1]})
    assert app.client.get("/matches.json").json()[0]["date"] == "2025-03-04"
