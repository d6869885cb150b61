"""Every question of the catalogue, through the app."""

import html
import io
import re
from urllib.parse import urlsplit

import polars as pl
import pytest

import netcord
from netcord.app.addresses import path_of
from netcord.app.asking import offered_options
from netcord.app.sources import Source
from netcord.catalogue import IN_APP
from netcord.options import typed_name

ASKED = [entry for entry in IN_APP if not entry.writes]
A, B = "Castroni", "Sorrani"
ENTRIES = "player,event\n" + "".join(
    f"p{n},e{n % 2 + 2 * k}\n" for n in range(12) for k in range(3)
)
FOUR = "\n".join([A, B, "Eve (new)", "Flo (new)"])
# A value for each required argument, by its name or else by whose name it takes.
REQUIRED = {"b": B, "player": A, "fixtures": f"{A} v {B}", "entries": ENTRIES}
REQUIRED |= {"statistic": "wins,titles"}
REQUIRED |= dict.fromkeys(("bracket", "entrants", "present"), FOUR)
# The data and options of some questions. The rest have the demo tour and their defaults.
SPECIAL = {
    "check": ("sheet", {}),
    "tune": ("sheet", {}),
    "backtest": ("demo_club", {}),
    "report": ("demo_club", {}),
    "standings": ("demo_club", {"doubles": "yes", "points": "3-1-0"}),
    "boxes": ("demo_club", {"add": ["Eve (new)", "Flo (new)"]}),
    "curves": ("demo", {"players": [A, B]}),
    "cluster": ("demo", {"season": "2025", "resamples": "0", "player-clusters": "2"}),
    "cluster_seasons": ("demo", {"seasons": "2024-2025"}),
    "predict": ("demo", {"score": "6-4 2-3", "server": A, "handicap": "-3.5"}),
    "similar": ("demo", {"keep-level": "no"}),
    "rate": ("demo", {"from": "2025-02-01", "surface": "Clay"}),
}


def recipe(page, language):
    return html.unescape(re.search(rf'(?s)id="recipe-{language}">(.*?)</pre>', page.text)[1])


def error_beside(page, field):
    found = re.search(rf'id="field-{field}-error">([^<]*)', page.text)
    return found and html.unescape(found[1])


def file_of(app, page, ending):
    address = urlsplit(str(page.url))
    return app.client.get(f"{address.path}.{ending}?{address.query}")


@pytest.mark.parametrize("entry", ASKED, ids=lambda entry: entry.name)
def test_the_apps_data_are_the_commands(app, run_recipe, demo, tmp_path, entry):
    data, typed = SPECIAL.get(entry.name, ("demo", {}))
    if data == "sheet":
        from netcord.simulation.league import simulate_league

        simulate_league(players=10, matches=120).sheet.write_csv(tmp_path / "my league.csv")
    is_file = data == "sheet"
    app.restart(
        Source.of_files([tmp_path / "my league.csv"]) if is_file else Source.simulated(data)
    )
    values = REQUIRED | {"event": demo.table["event"][-1]}
    required = {
        typed_name(name): values.get(name) or values[option.names]
        for name, option in offered_options(entry).items()
        if option.required and typed_name(name) not in typed
    }
    page = app.client.post(path_of(entry), data=required | typed)
    assert page.status_code == 200, re.findall(r'class="error"[^>]*>([^<]*)', page.text)
    assert f'href="{path_of(entry)}"' in app.client.get("/explore").text

    run = run_recipe(page, "-o", tmp_path / "command.csv")
    assert run.code == 0, run.err
    assert file_of(app, page, "csv").content == (tmp_path / "command.csv").read_bytes()


def test_each_kind_of_file_is_what_the_python_call_saves(demo_app, tmp_path):
    page = demo_app.client.get(f"/h2h?a={A}&b={B}&surface=hard")
    exec(recipe(page, "python"), names := {})
    assert names["result"].title == netcord.h2h(netcord.demo(), A, B, surface="hard").title
    for ending in ("json", "html", "xlsx"):
        names["result"].save(saved := tmp_path / f"saved.{ending}")
        file = file_of(demo_app, page, ending)
        assert file.headers["content-disposition"].startswith("attachment")
        if ending == "xlsx":
            assert pl.read_excel(io.BytesIO(file.content)).equals(pl.read_excel(saved))
        else:
            assert file.content == saved.read_bytes()


def test_the_address_holds_only_what_was_filled_in(demo_app):
    page = demo_app.client.post("/rate", data={"season": " 2024 ", "surface": "", "from": ""})
    assert page.url == f"{demo_app.url}/rate?season=2024"


def test_every_link_of_a_page_leads_somewhere(demo_app, demo):
    page = demo_app.client.get(f"/h2h?a={A}&b={B}").text
    assert len(re.findall('<a class="name"', re.search("<h1>.*</h1>", page)[0])) >= 1
    links = {html.unescape(each) for each in re.findall(r'href="(/[^"]*[?][^"]*)"', page)}
    by_page = {link.partition("?")[0]: link for link in sorted(links) if ".html" not in link}
    assert {"/player", "/h2h.csv"} < set(by_page)
    assert {demo_app.client.get(link).status_code for link in by_page.values()} == {200}


def test_a_page_links_to_the_same_question_about_doubles_and_back(app):
    app.restart(Source.simulated("demo_club"))
    assert '"/runs?season=2025&amp;doubles=yes"' in app.client.get("/runs?season=2025").text
    assert '"/runs">Show the singles' in app.client.get("/runs?doubles=yes").text


def test_a_tables_link_gives_that_table(demo_app, demo):
    table = netcord.player(demo, A).description.sections[-1].filled_tables[0]
    rows = demo_app.client.get(f"/player.csv?name={A}&_table={table.name}").content
    assert pl.read_csv(rows).shape == table.frame.shape
    assert demo_app.client.get(f"/player.csv?name={A}&_table=title").status_code == 400


@pytest.mark.parametrize(
    ("address", "field", "message"),
    [
        (f"/h2h?a={A}&b=Zzyzx", "b", "No player is called 'Zzyzx'"),
        ("/h2h?a=Zzyzx", "b", "“Player B” is needed."),
        ("/rate?baseline=Zzyzx", "baseline", "“Baseline” must be a whole number"),
        ("/rate?dummy-games=-1&title=Zzyzx", "dummy-games", "“Dummy games” must be 0"),
        ("/rate?surface=Zzyzx", "surface", "“Surface” is hard, clay, grass or carpet"),
        ("/rate?season=Zzyzx", "season", "Zzyzx"),
        ("/rate?from=Zzyzx", "from", "Zzyzx"),
        ("/rate?event=Zzyzx", "event", "No event"),
    ],
)
def test_a_mistake_is_shown_beside_its_field(demo_app, address, field, message):
    page = demo_app.client.get(address)
    assert page.status_code == 400
    assert message in error_beside(page, field)
    assert re.search('value="Zzyzx"|selected>Zzyzx', page.text)


def test_a_mistake_in_pasted_lines_keeps_them_and_names_no_folder(demo_app, tmp_path):
    page = demo_app.client.post("/draw", data={"bracket": f"{A}\nZzyzx"})
    assert error_beside(page, "bracket").startswith("Bracket (pasted), line 2: No player")
    assert f">{A}\nZzyzx</textarea>" in page.text
    assert str(tmp_path) not in page.text


def test_no_request_names_a_path(demo_app, tmp_path):
    (own := tmp_path / "own.csv").write_text(f"{A}\n{B}\n")
    (tmp_path / "app" / "uploads").mkdir(parents=True)
    for entry in ASKED:
        files = [name for name, each in offered_options(entry).items() if each.kind == "file"]
        for name in files:
            for path in (own, "../..", "../../own.csv"):
                needed = [
                    each for each, option in offered_options(entry).items() if option.required
                ]
                query = dict.fromkeys([*needed, name], str(path))
                answer = demo_app.client.get(path_of(entry) + ".csv", params=query)
                assert (answer.status_code, "needs a file" in answer.text) == (400, True)
    # What is posted in place of a file is its lines.
    assert "not 1." in demo_app.client.post("/draw.csv", data={"bracket": str(own)}).text
    for address in ("/check.csv?data=x", "/check.csv?aliases=x", "/check.csv?save-reading=yes"):
        assert "has no option" in demo_app.client.get(address).text
    for name in ("folder", "base-url", "base_url"):
        assert "has no option" in demo_app.client.post("/fetch.csv", data={name: "x"}).text


@pytest.mark.parametrize("name", ["../../draw.csv", "..", "C:\\x\\NUL.csv", "ü" * 300])
def test_an_uploads_name_chooses_no_folder(demo_app, tmp_path, name):
    page = demo_app.client.post("/draw", files={"bracket": (name, FOUR.encode())})
    assert page.status_code == 200
    kept = [file for file in tmp_path.rglob("*") if file.is_file() and file.name != "app.json"]
    assert [file.parents[1] for file in kept] == [tmp_path / "app" / "uploads"]
    demo_app.restart()
    assert demo_app.client.get(page.url).status_code == 200


def test_a_question_asked_with_nothing_open_says_so(app):
    assert app.client.get("/rate").status_code == 409


@pytest.mark.parametrize("opened", ["nothing", "an empty club", "results that are declined"])
@pytest.mark.parametrize(
    ("name", "names"), [("seed", "entrants"), ("boxes", "players"), ("pairings", "present")]
)
def test_a_first_plan_needs_no_results(app, name, names, opened):
    form = {names: "Ann\nBea\nCat\nDee"}
    if opened == "an empty club":
        app.client.post("/clubs/new", data={"name": "Elm"})
    elif opened == "results that are declined":
        app.restart(Source.simulated("demo"))
        form["no-results"] = "yes"
    page = app.client.post(f"/{name}", data=form).raise_for_status()
    assert f"netcord.{name}(None, " in page.text
    assert "--no-results" not in page.text
    assert "Dee" in app.client.post(f"/{name}.csv", data=form).raise_for_status().text


def test_a_misspelt_option_is_named_although_nothing_else_was_asked(demo_app):
    assert "no option 'nmae'" in html.unescape(demo_app.client.get("/player?nmae=Castroni").text)


def test_a_club_with_no_results_says_so_without_its_path(app, tmp_path):
    app.client.post("/clubs/new", data={"name": "Elm"})
    assert "No results yet" in app.client.get("/explore").raise_for_status().text
    assert "found: Elm.netcord holds no results" in app.client.get("/rate").text
    assert app.client.get("/search.json?q=Ann").json() == []


def test_search_finds_players_and_events(demo_app, demo):
    def found(typed, **more):
        answer = demo_app.client.get("/search.json", params={"q": typed, **more})
        return [each["name"] for each in answer.json()]

    event = demo.table["event"][-1]
    assert A in found("castroni")[0]
    assert A in " ".join(found("Castronni"))
    assert event in found(event.upper())
    assert event not in found(event, kind="player")
    assert found("ace", kind="statistic")[0].startswith("ace")
    assert found("") == found("zzzzqq") == found("(") == []
    assert demo_app.client.get("/search", params={"q": found(A)[0]}).url.path == "/player"


def test_search_opens_a_page_only_for_what_is_surely_meant(app, tmp_path):
    events = ["Roland Garros", "Tour Finals", "ATP Challenger Tour Finals", "Wimbledon"]
    events += ["Montreal", "Toronto", "Rogers Cup Juniors"]
    rows = [f"2019-0{at}-01,{each},K French,Ann Lee,6-1 6-1" for at, each in enumerate(events, 1)]
    (sheet := tmp_path / "a.csv").write_text("\n".join(["Date,Event,Winner,Loser,Score", *rows]))
    app.restart(Source.of_files([sheet]))
    opened = {
        "French Open": "/event?name=Roland+Garros",
        "ATP Finals": "/event?name=Tour+Finals",
        "wimbledon 2019": "/event?name=Wimbledon+2019",
        "wimb": "/event?name=Wimbledon",
        "frenc": "/player?name=K+French",
        "Frensh": None,
        "Finals": None,
        "Rogers Cup": None,
    }
    for typed, address in opened.items():
        answer = app.client.get("/search", params={"q": typed}, follow_redirects=False)
        assert answer.headers.get("location") == address, typed
        assert address or 'class="name"' in answer.text
    assert app.client.get("/search.json?q=ATP+Finals").json()[0]["name"] == "Tour Finals"


@pytest.mark.parametrize("question", ["cluster", "styles"])
def test_a_question_for_singles_offers_no_doubles(app, question):
    app.restart(Source.simulated("demo_club"))
    page = app.client.get(f"/{question}?min-matches=3&resamples=0").text
    assert "Show the doubles" not in page
    assert 'name="doubles"' not in page


def test_a_pasted_list_and_many_assumptions_are_folded_above_the_answer(app, shared):
    app.restart(Source.of_files((shared / "data" / "atp").glob("*2023*")))
    lines = "Zverev v Tsitsipas\nDjokovic v Ruud\nAlcaraz v Paul"
    page = app.client.post("/predict-fixtures", data={"fixtures": lines})
    above = page.raise_for_status().text.partition('id="overview"')[0].partition("<main")[2]
    assert above.count('<li class="assumption"') > 2
    assert not re.search("<li|<textarea", re.sub("(?s)<details.*?</details>", "", above))
