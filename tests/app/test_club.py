"""A club's screens and its shared app, through their forms."""

import html
import os
import re
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import date, datetime
from types import SimpleNamespace

import httpx
import polars as pl
import pytest
import uvicorn

import netcord
from netcord.app.club import network
from netcord.app.club.words import FORMATS, KINDS, LABELS, RULES
from netcord.app.jobs import Job
from netcord.app.sources import Source
from netcord.club.kinds import evening
from netcord.club.rules import RULES_OF, changed, usual_rules
from netcord.club.scores import checked
from netcord.club.usual_scores import example_score, usual_scores

NAMES = ["Ann", "Bea", "Cat", "Dee", "Eve", "Fay"]
WON, LOST = {"set1": "6-1", "set2": "6-2"}, {"set1": "1-6", "set2": "2-6"}


def said(response):
    """A page's messages."""
    found = re.findall(r'(?s)class="(?:error|said)[^>]*>(.*?)</p>', response.text)
    return html.unescape(" ".join(found))


@pytest.fixture
def elm(app, tmp_path, sharing):
    """A club whose box league is under way, opened as `netcord app FILE` opens it."""
    club = netcord.Club.create(tmp_path / "Elm.netcord", members=NAMES)
    club.add_competition("League", "boxes", size=3, promote=1)
    club.start_round("League")
    app.restart(source := Source.of_files([club.path]))

    def post(screen, status=200, **form):
        response = app.client.post(source.home + screen, data=form)
        assert response.status_code == status, said(response)
        return response

    def get(screen):
        return app.client.get(source.home + screen).raise_for_status()

    def share(**form):
        return dict(re.findall(r'id="link-(\w+)" href="(.*?)"', post("share", **form).text))

    return SimpleNamespace(club=club, source=source, post=post, get=get, share=share)


@pytest.fixture(scope="module")
def phone():
    with httpx.Client(follow_redirects=True, trust_env=False, timeout=60) as client:
        yield client


def test_every_kind_and_rule_has_words():
    assert [*KINDS] == [*RULES_OF]
    assert set(RULES) == {rule for own in RULES_OF.values() for rule in own}


@pytest.mark.parametrize(
    "rules",
    [{"match_format": each} for each in (*FORMATS, "final set advantage") if each != "timed"]
    + [{"total": 24}, {"total": 21}],
    ids=str,
)
def test_each_score_that_can_be_tapped_is_accepted(rules):
    rules = changed(usual_rules("evening"), "evening", rules)
    *earlier, last = usual_scores(rules)
    level = [each.won[0][number % 2] for number, each in enumerate(earlier)]
    for scores in last.won:
        played = [checked(" ".join([*level, e]), None, rules, needs_winner=True) for e in scores]
        assert [each.winner for each in played] == ["a", "b"]
    assert checked(example_score(rules), None, rules, needs_winner=True).winner == "a"


def test_a_usual_set_offers_all_its_scores():
    first = usual_scores(usual_rules("boxes"))[0]
    assert " ".join(won for won, _ in first.won) == "6-0 6-1 6-2 6-3 6-4 7-5 7-6"


@pytest.mark.parametrize("kind", ["ladder", "knockout", "groups", "evening", "teams", "matches"])
def test_each_kind_runs_to_a_result(elm, kind):
    elm.get(f"new?kind={kind}")
    elm.post(f"new?kind={kind}", name="Cup")
    elm.post("start?of=Cup", rounds_seen=0, entrants=NAMES, teams="Reds\nBlues")
    if kind == "ladder":
        elm.get("entrants?of=Cup")
        elm.post("entrants?of=Cup", do="challenge", a="Bea", b="Ann")
    if kind in ("teams", "matches"):
        elm.get("match?of=Cup")
        screen = "match?of=Cup&a=Ann&b=Bea" + "&teams=Reds&teams=Blues" * (kind == "teams")
    else:
        screen = f"score/{elm.club.show('Cup').to_play['fixture'][0]}"
    elm.get(screen)
    score = {"games_a": 5, "games_b": 0} if kind == "evening" else WON
    assert " beat " in said(elm.post(screen, **score))
    assert elm.club.show("Cup").fixtures["score"].count() == 1
    for screen in ("competition", "fixtures", "start", "rules"):
        elm.get(f"{screen}?of=Cup")


def test_an_evening_is_planned_again_for_those_who_are_there(elm):
    elm.post("new?kind=evening", name="Night")
    elm.post("start?of=Night", rounds_seen=0, entrants=NAMES[:4])
    assert elm.get("replan?of=Night").text.count('" checked>') == 4
    elm.post("replan?of=Night", present=NAMES[1:4], names="Gus (m)")
    assert sorted(elm.club.entrants("Night")) == ["Bea", "Cat", "Dee", "Gus"]


def test_boxes_are_adjusted_by_hand_and_a_stale_form_starts_no_round(elm):
    elm.post("score/1", **WON)
    boxes = {f"box:{name}": box for name, box in zip(NAMES, (2, 2, 1, 1, 1, 0), strict=True)}
    elm.post("start?of=League", rounds_seen=1, **boxes)
    table = elm.club.show("League").table
    assert sorted(table.filter(division="Box 2")["player"]) == ["Ann", "Bea"]
    assert table.height == 5
    assert "have changed" in said(elm.post("competition?of=League", 400, rounds_seen=1))
    assert not elm.club.show("League").closed


def test_a_mistake_is_beside_its_field_with_what_was_typed(elm):
    page = elm.post("new?kind=boxes", 400, name="Winter", size="six").text
    assert 'value="Winter"' in page
    assert re.search(r'value="six"[^<]*<div id="size-said">\s*<p class="error">“Most', page)


@pytest.mark.parametrize("typed", ["", "9" * 30, "nan", "-1", "<b>\0é / "], ids=ascii)
def test_nonsense_in_every_field_gets_a_message(elm, app, typed):
    fields = dict.fromkeys([*LABELS, "box:Ann", "set1", "rounds_seen", "saved", "sheet"], typed)
    screens = ("new?kind=evening", "rules?of=League", "start?of=League", "replan?of=League")
    screens += ("entrants?of=League", "match?of=League&a=Ann&b=Bea", "member?who=Ann", "log")
    for screen in (*screens, "score/1", "score/" + "9" * 30, "files"):
        page = app.client.post(elm.source.home + screen, data=fields | {"rounds_seen": 1})
        assert page.status_code < 500, screen
        assert "<b>\0" not in page.text
    for screen in ("", "competition", "fixtures", "start", "member", "save.xlsx"):
        query = fields | dict.fromkeys(("of", "who", "round", "done"), typed)
        assert app.client.get(elm.source.home + screen, params=query).status_code < 500, screen


def test_today_lists_boxes_from_the_top(elm):
    elm.club.enter_result(1, "6-0 6-0")
    assert re.findall("<h3>(.*?)</h3>", elm.get("").text) == ["Box 1", "Box 2"]


def test_members_are_changed(elm):
    elm.post("members", names="Gus (m)\nG Berg")
    elm.get("member?who=Gus")
    elm.post("member?who=G+Berg", do="merge", into="Gus")
    elm.post("member?who=Gus", away="yes", level="3,5")
    elm.post("member?who=Gus", do="rename", name="Gustav")
    assert elm.club.members().filter(member="Gustav").row(0)[1:4] == ("away", 3.5, "m")
    elm.post("member?who=Gustav", do="anonymise")
    assert "Gus" not in elm.get("log").text


def test_a_form_sent_many_times_at_once_is_acted_on_once(elm):
    added = elm.club.add_competition("Friendly", "matches")
    form = WON | {"once": elm.source.key, "rematch": "yes", "change_seen": added.id}
    with ThreadPoolExecutor(4) as taps:
        pages = [*taps.map(lambda _: elm.post("match?of=Friendly&a=Ann&b=Bea", **form), range(4))]
    assert len({page.url for page in pages}) == elm.club.show("Friendly").fixtures.height == 1


def test_a_second_match_resent_after_a_restart_is_entered_once(app, elm):
    elm.club.add_competition("Friendly", "matches")
    screen = "match?of=Friendly&a=Ann&b=Bea"
    elm.post(screen, **WON)
    hidden = dict(re.findall(r'type="hidden" name="(\w+)" value="(.*?)"', elm.get(screen).text))
    elm.post(screen, **WON, **hidden, rematch="yes")
    app.restart(elm.source)
    assert "Ann beat Bea 6-1 6-2" in said(elm.post(screen, 400, **WON, **hidden, rematch="yes"))
    assert elm.club.show("Friendly").fixtures.height == 2


def test_the_organiser_replaces_only_the_result_that_they_saw(elm):
    elm.club.enter_result(1, "6-0 6-0")
    first = elm.club.fixture(1).result
    for form in (LOST, {"do": "remove"}):
        assert first in said(elm.post("score/1", 400, seen="", **form))
    assert "Corrected" in said(elm.post("score/1", seen=first, **LOST))
    elm.post("score/1", seen=elm.club.fixture(1).result, do="remove")
    assert "does not say who won" in said(elm.post("score/1", 400, ending="w/o"))
    elm.post("score/1", ending="w/o", winner="b")
    assert elm.club.fixture(1).result.startswith(f"{elm.club.fixture(1).b} beat")


def test_a_club_starts_from_an_open_sheet_and_from_its_own_backup(app):
    app.client.post("/sheets", files={"sheet": ("a.csv", b"Winner,Loser,Score\nAnn,Bea,6-1 6-1")})
    sheet = app.workspace.current.key
    home = app.client.post("/clubs/new", data={"name": "../Elm", "sheet": sheet}).url
    assert "1 already there" in app.client.post(f"{home}files", data={"sheet": sheet}).text
    backup = {"file": ("b.netcord", app.client.get(f"{home}save.netcord").content)}
    assert "already a club" in said(app.client.post("/clubs/new", data={"name": "-Elm"}))
    refused = app.client.post("/clubs/new", data={"name": "Oak"}, files={"file": ("x", b"text")})
    assert "x is not a club file" in said(refused)
    home = app.client.post("/clubs/new", data={"name": "Oak"}, files=backup).url
    assert "Ann,Bea,6-1 6-1" in app.client.get(f"{home}save.csv").text
    assert "Ann" in app.client.get("/matches").text


def test_an_import_asks_for_what_the_sheet_leaves_in_doubt(app, elm):
    elm.post("new?kind=boxes", name="Ladies", everyone="yes")
    sheet = b"Box,Winner,Loser,Score\n1,Ann,Bea,6-1 6-1"
    app.client.post("/sheets", files={"sheet": ("a.csv", sheet)})
    key = app.workspace.current.key
    page = elm.post("files", 400, sheet=key).text
    assert re.search(r'id="competition-said">\s*<p class="error">The sheet could be of', page)
    page = elm.post("files", 400, sheet=key, competition="League", round_start="soon").text
    assert 'name="round_start"' in page
    assert "Added 1 result" in elm.post("files", sheet=key, competition="League").text


def test_a_closed_rounds_table_changes_only_if_that_is_ticked(elm):
    elm.club.enter_result(1, "6-0 6-0")
    elm.club.close_round("League")
    for tick, points in (("", 2), ("yes", 3)):
        elm.post("rules?of=League", name="League", points="3-1-0", closed_rounds=tick)
        assert elm.club.show().table["points"][0] == points


@pytest.mark.parametrize("ending", ["done", "cancelled", "refused"])
def test_planning_shows_progress_and_holds_up_no_score(elm, app, monkeypatch, ending):
    elm.club.add_competition("Night", "evening")
    go_on, planned, threads = threading.Event(), evening.Request.planned, []

    def slowly(*arguments):
        threads.append(threading.current_thread())
        go_on.wait(60)
        return planned(*arguments)

    monkeypatch.setattr(evening.Request, "planned", slowly)
    monkeypatch.setattr("netcord.app.waiting._SECONDS_BEFORE_PROGRESS", 0.1)
    form = {"rounds_seen": 0, "entrants": NAMES[: 3 if ending == "refused" else 4], "once": "1"}
    address, browser = elm.source.home + "start?of=Night", {"accept": "text/html"}
    first, waiting = (app.client.post(address, data=form, headers=browser) for _ in range(2))
    assert (waiting.status_code, waiting.url) == (202, first.url)
    elm.post("score/1", **WON)
    if ending == "cancelled":
        app.client.post(re.search('data-job="([^"]*)"', waiting.text)[1] + "/cancel")
    while not threads:
        go_on.wait(0.01)
    go_on.set()
    threads[0].join()
    assert len(elm.club.rounds("Night")) == (ending == "done")
    page = app.client.get(waiting.url, headers=browser)
    if ending == "refused":
        assert ("not 3" in said(page), page.text.count('" checked>')) == (True, 3)
        assert re.search('nonce="(.*?)"', page.text)[1] in page.headers["content-security-policy"]
    elif ending == "done":
        assert "Started Night" in said(page)


def test_a_cancelled_import_adds_nothing(elm):
    job = Job("Import", "", "")
    job.cancel()
    sheet = pl.DataFrame({"Winner": ["Zoe"], "Loser": ["Bea"], "Score": ["6-3 6-4"]})
    before = elm.club.path.read_bytes()
    job.run(lambda: elm.club.import_results(sheet))
    assert elm.club.path.read_bytes() == before


def test_two_people_with_different_scores_are_both_told(elm, phone):
    link = elm.share(do="start")["score"]
    for _ in range(2):
        assert "Saved" in said(phone.post(f"{link}score/1", data=WON))
    first = elm.club.fixture(1).result
    for extra in ({}, {"seen": first, "do": "remove"}):
        assert first in said(phone.post(f"{link}score/1", data=LOST | extra))
    assert elm.club.fixture(1).result == first
    assert "1-6 2-6" in said(phone.get(link))
    assert "1-6 2-6" in said(elm.get(""))
    elm.post("score/1", seen=first, do="keep")
    assert said(phone.get(link)) == ""
    elm.club.close_round("League")
    assert "closed" in said(phone.post(f"{link}score/2", data=WON))
    assert not elm.club.fixture(2).result


def test_links_reach_only_their_own_screens(elm, phone, app):
    links = elm.share(do="start")
    site = links["view"].rsplit("/", 2)[0]
    assert site.startswith("http://127.0.0.1:")
    assert "Ann" in phone.get(links["view"] + "competition?of=League").text
    assert phone.post(links["view"] + "score/1", data=WON).status_code == 403
    owners = ("members", "log", "share", "files", "save.netcord", "start?of=League", "match")
    refused = [links["score"] + each for each in owners]
    refused += [site + each for each in ("/", "/rate", "/clubs/new", elm.source.home, "/é/")]
    refused += [f"{app.url}{elm.source.home}?token={links['score'].split('/')[-2]}"]
    assert {phone.get(each).status_code for each in refused} == {403, 404}
    assert phone.post(links["score"] + "competition?of=League").status_code == 405
    for headers in ({"Origin": "http://other.example"}, {"Host": "other.example"}):
        assert phone.post(links["score"] + "score/1", data=WON, headers=headers).status_code == 403
    assert phone.post(links["score"] + "score/1", data={"score": "6" * 9000}).status_code == 413
    assert len(elm.club.changes()) == 3
    assert links["score"].split("/")[-2].encode() not in elm.club.as_bytes()
    elm.club.path.unlink()
    for page in (phone.get(links["view"]), app.client.get(elm.source.home)):
        assert (page.status_code, elm.club.path.parent.name in page.text) == (400, False)


def test_phones_get_no_header_that_plain_http_makes_a_browser_warn_of(elm, phone):
    assert "cross-origin-opener-policy" in elm.get("").headers
    assert "cross-origin-opener-policy" not in phone.get(elm.share(do="start")["view"]).headers


def test_links_survive_a_restart_unless_withdrawn(elm, phone, app, server):
    links = elm.share(do="start")
    phone.post(links["score"] + "score/1", data=WON)
    elm.share(withdraw="score")
    assert phone.get(links["score"]).status_code == 403
    server.app.state.sharing.stop()
    app.restart(elm.source)
    assert server.app.state.sharing.shared is None
    assert elm.share(do="start") == {"view": links["view"]}
    assert "6-1 6-2" in phone.get(links["view"] + "fixtures?of=League").text
    assert elm.share(make="score")["score"] != links["score"]
    assert phone.get(links["score"]).status_code == 403


def test_only_local_addresses_are_offered():
    own = ["127.0.0.1", "172.17.0.1", "203.0.113.5", "169.254.3.3", "10.1.1.1", "192.168.1.9"]
    assert network.only_local(own) == ["192.168.1.9", "10.1.1.1", "172.17.0.1"]


def test_the_command_shares_a_club_and_nothing_else(elm, cli, monkeypatch):
    monkeypatch.setattr(network, "local_addresses", lambda: ["127.0.0.1"])
    monkeypatch.setattr(uvicorn.Server, "run", lambda *_: None)
    monkeypatch.setattr("gc.set_threshold", lambda _: None)
    options = ("--share", "--no-browser", "--port", "0")
    run = cli("app", str(elm.club.path), *options)
    assert run.out.startswith("http://127.0.0.1:")
    assert "not for the open internet" in " ".join(run.err.split())
    assert len(re.findall(r"http://127.0.0.1:\d+/\w{32}/", run.err)) == 2
    assert "needs a club" in cli("app", "--demo", *options).err


def fields_of(page):
    """What a page's forms would send as they stand."""
    text = page.text
    found = re.findall(r'<input type="[htd][^>]*? name="(.*?)"[^>]* value="(.*?)"', text)
    found += re.findall(r'type="radio" name="(\w+)" value="([^"]*)"[^>]* checked>', text)
    for name, options in re.findall(r'(?s)<select[^>]* name="(.*?)"(.*?)</select>', text):
        found += [(name, each) for each in re.findall(r'value="([^"]*)" selected', options)]
    return {html.unescape(name): html.unescape(value) for name, value in found}


def test_every_list_of_results_says_who_won_a_walkover_and_what_it_costs(elm):
    a, b = elm.club.fixture(1)[6:8]
    assert "walkover" not in elm.get("competition?of=League").text.partition("<main")[2]
    elm.post("score/1", ending="w/o", winner="b")
    page = elm.get("competition?of=League").text
    assert f"{a} · lost to · {b} · w/o" in page
    assert "Whoever gave a walkover ranks below" in page
    assert f"{a}</bdi> <i>lost to</i> <bdi>{b}" in elm.get("fixtures?of=League").text
    elm.club.add_competition("Night", "evening")
    elm.club.start_round("Night", NAMES[:4])
    first = elm.club.fixture(elm.club.show("Night").to_play["fixture"][0])
    elm.club.enter_result(first.id, "w/o", winner=first.a)
    assert f"{first.a} · beat · {first.b} · w/o" in elm.get("competition?of=Night").text


@pytest.mark.parametrize(
    ("rules", "score", "shown"),
    [
        ("best of 3", "6-1 3-6 7-5", {"set2": "3-6"}),
        ("best of 3", "6-1 7-6(5)", {"score": "6-1 7-6(5)"}),
        ("best of 3", "6-1 2-1 ret", {"ending": "ret", "winner": "b"}),
        ("best of 3", "w/o", {"ending": "w/o", "winner": "b"}),
        ("match tiebreak", "6-1 3-6 [8-10]", {"set3": "[8-10]"}),
        ("timed", "0-5", {"games_a": "0", "games_b": "5"}),
        ("timed", "15-5", {"score": "15-5"}),
    ],
)
def test_a_result_is_filled_in_so_that_its_day_alone_can_be_corrected(elm, rules, score, shown):
    elm.club.change_competition("League", match_format=rules)
    winner = elm.club.fixture(1).b if "winner" in shown else None
    elm.club.enter_result(1, score, winner=winner, day="2025-05-01")
    before, form = elm.club.fixture(1), fields_of(elm.get("score/1"))
    assert shown.items() | {("day", "2025-05-01")} <= form.items()
    elm.post("score/1", **form | {"day": "2025-05-02"})
    assert elm.club.fixture(1) == before._replace(day=date(2025, 5, 2))


@pytest.mark.parametrize("score", ["8-3", None])
def test_the_day_of_an_imported_result_is_corrected_whatever_its_score(elm, score):
    before = elm.club.fixture(1)
    sheet = {"Winner": [before.b, "Yu"], "Loser": [before.a, "Zoe"], "Score": [score, "6-1 6-1"]}
    elm.club.import_results(pl.DataFrame(sheet), competition="League")
    before = elm.club.fixture(1)
    assert before.result.startswith(f"{before.b} beat")
    elm.post("score/1", **fields_of(elm.get("score/1")) | {"day": "2025-05-02"})
    assert elm.club.fixture(1) == before._replace(day=date(2025, 5, 2))


def test_a_backup_is_restored_under_its_name_and_the_club_is_kept_too(app):
    home = app.client.post("/clubs/new", data={"name": "Elm", "names": "Ann"}).url
    backup = {"file": ("b.netcord", app.client.get(f"{home}save.netcord").content)}
    folder = app.workspace.storage.folder / "clubs"
    for newcomer, kept in (("Bea", "Elm before restoring"), ("Cat", "Elm before restoring (2)")):
        app.client.post(f"{home}members", data={"names": newcomer})
        page = app.client.post("/clubs/new", data={"name": "Elm"}, files=backup)
        assert (page.url.path, f"“{kept}”" in said(page)) == (home.path, True)
        assert kept in app.client.get("/").text
        for name, members in (("Elm", ["Ann"]), (kept, ["Ann", newcomer])):
            assert [*netcord.Club(folder / f"{name}.netcord").members()["member"]] == members
    (folder / "Elm.netcord").write_bytes(b"damaged")
    app.client.post("/clubs/new", data={"name": "Elm"}, files=backup).raise_for_status()
    assert (folder / "Elm before restoring (3).netcord").read_bytes() == b"damaged"


def test_boxes_chosen_by_hand_outlast_each_new_proposal(elm):
    elm.club.close_round("League")
    form = fields_of(elm.get("start?of=League"))
    moves = {"box:Ann": str(3 - int(form["box:Ann"])), "box:Bea": "0", "name": "Spring"}
    form |= moves
    for newcomer in ("Gus", "Hal"):
        page = elm.post("start?of=League", **form | {"do": "propose", "names": newcomer})
        form = fields_of(page)
        assert moves.items() <= form.items()
        assert f"box:{newcomer}" in form
    assert len(elm.club.rounds("League")) == 1


def test_an_evenings_guests_get_no_box(elm):
    elm.post("new?kind=evening", name="Night")
    elm.post("start?of=Night", rounds_seen=0, entrants=NAMES[:3], names="Gus")
    elm.post("replan?of=Night", present=[*NAMES[:3], "Gus"], names="Hal\nDee")
    assert {"Gus", "Hal"} < set(elm.club.entrants("Night"))
    assert sorted(elm.club.propose_boxes("League").table["player"]) == NAMES


def test_a_ladder_starts_with_the_unproven_last_and_in_the_order_chosen(elm):
    elm.club.add_competition("Friendly", "matches")
    for a, b in (("Fay", "Eve"), ("Fay", "Dee"), ("Eve", "Dee")):
        elm.club.enter_match("Friendly", a, b, "6-1 6-1")
    elm.post("new?kind=ladder", name="Ladder")
    assert "nobody is" in said(elm.post("start?of=Ladder", 400, rounds_seen=0, do="propose"))
    page = elm.post("start?of=Ladder", rounds_seen=0, do="propose", entrants=NAMES)
    assert re.findall('name="place:(.*?)"', page.text) == ["Fay", "Eve", "Dee", *NAMES[:3]]
    elm.post(f"start?{page.url.query.decode()}", **fields_of(page) | {"place:Cat": 0})
    order = ["Cat", "Fay", "Eve", "Dee", "Ann", "Bea"]
    assert elm.club.entrants("Ladder") == order
    assert re.findall('name="place:(.*?)"', elm.get("start?of=Ladder").text) == order


def test_the_way_to_the_next_round_says_what_it_starts(elm):
    def start(name, words, **form):
        assert f">{words}</a>" in elm.get(f"competition?of={name}").text
        elm.post(f"start?of={name}", **fields_of(elm.get(f"start?of={name}")), **form)
        while (waiting := elm.club.show(name).to_play).height:
            elm.club.enter_result(waiting["fixture"][0], "6-1 6-1")
        return elm.club.show(name).kind

    elm.club.add_competition("Cup", "knockout")
    elm.club.add_competition("Masters", "groups")
    for words in ("Start a round", "New draw"):
        assert start("Cup", words, entrants=NAMES[:2]) == "knockout"
    assert start("Masters", "Start a round", entrants=NAMES) == "groups"
    assert start("Masters", "Start the knock-out") == "knockout"
    assert start("Masters", "New groups", entrants=NAMES) == "groups"


def test_an_import_leads_to_its_own_sheets_rows_and_exports_as_one_event(app, elm):
    a, b = elm.club.fixture(1)[6:8]
    elm.post("score/2", **WON)
    sheet = f"Box,Winner,Loser,Score\nBox 1,{a},{b},6-1 6-1\nBox 1,{a},,6-1 6-1"
    reading = app.client.post("/sheets", files={"sheet": ("a.csv", sheet)}).url.path
    page = elm.post("files", sheet=app.workspace.current.key).text
    assert "“How the sheet was read” lists them" in page
    assert f'href="{reading}">How the sheet was read' in page
    assert [*pl.read_csv(elm.get("save.csv").content)["event"]] == ["Box 1"] * 2
    assert [*netcord.load(elm.club.path).table["event"]] == ["Box 1"] * 2


def test_two_uploads_of_one_sheet_are_told_apart(app, elm):
    elm.get("")
    for hour, loser in ((9, "Bea"), (10, "Cat")):
        sheet = f"Winner,Loser,Score\nAnn,{loser},6-1 6-1"
        app.client.post("/sheets", files={"sheet": ("a.csv", sheet)})
        os.utime(app.workspace.current.paths[0], (0, datetime(2025, 5, 1, hour).timestamp()))
    for page in (app.client.get("/"), app.client.get("/clubs/new"), elm.get("files")):
        for hour in ("09", "10"):
            assert f"a.csv (copy of 1 May 2025, {hour}:00:00)" in page.text


def test_undo_is_not_offered_for_what_cannot_be_undone(elm):
    change = elm.club.anonymise("Ann")
    offered = re.findall(r'name="change" value="(\d+)"', elm.get("log").text)
    assert [*map(int, offered)] == [*range(change.id - 1, 0, -1)]


def test_a_mistake_names_what_is_on_the_screen(elm):
    elm.club.add_competition("Ladder", "ladder")
    elm.club.start_round("Ladder", NAMES)
    page = elm.post("entrants?of=Ladder", 400, do="challenge", a="Fay", b="Ann")
    assert said(page).startswith("“Opponent”: Fay may challenge")
    boxes = {f"box:{name}": 1 + (name == "Fay") for name in NAMES}
    assert "Box 2 has only Fay" in said(elm.post("start?of=League", 400, rounds_seen=1, **boxes))
    elm.club.change_competition("League", match_format="timed")
    assert f"games of {elm.club.fixture(1).b}" in said(elm.post("score/1", 400, games_a=5))
    assert "as in 5-3," in said(elm.post("score/1", 400, score="five"))


def test_disputes_that_were_stored_earlier_are_read(elm):
    elm.club.enter_result(1, "6-0 6-0")
    elm.club.set_setting("disputed scores", [[1, "w/o", "b"], [99, "6-1 6-1", ""]])
    ((fixture, other),) = elm.club.disputes()
    assert other == f"{fixture.a} v {fixture.b} w/o, won by {fixture.b}"
