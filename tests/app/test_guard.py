import http.client

import httpx
import pytest

from netcord.app.routes import home

BROWSER = {"accept": "text/html"}


@pytest.fixture
def stranger(app):
    with httpx.Client(base_url=app.url, trust_env=False) as client:
        yield client


@pytest.mark.parametrize("address", ["/", "/rate.csv", "/nowhere", "/?token=", "/?token=wröng"])
def test_nobody_gets_in_without_the_token(demo_app, stranger, address):
    for answer in (stranger.get(address, headers=BROWSER), stranger.post(address)):
        assert answer.status_code == 403
        assert "set-cookie" not in answer.headers
        assert "Demo tour" not in answer.text


def test_the_token_leaves_the_address_for_a_cookie_that_scripts_cannot_read(app, stranger):
    token = app.address.partition("?")[2]
    answer = stranger.get(f"/rate?season=2024&{token}", headers=BROWSER)
    assert answer.headers["location"] == "/rate?season=2024"
    assert "HttpOnly; SameSite=Lax" in answer.headers["set-cookie"]
    assert stranger.get("/").status_code == 200
    doubled = stranger.get(f"{app.url}//page?{token}", headers=BROWSER)
    assert doubled.headers["location"] == "/page"


@pytest.mark.parametrize(
    ("host", "status"), [("localhost:1", 200), ("club.test", 403), ("127.0.0.1.club.test", 403)]
)
def test_only_its_own_host_names_are_answered(app, host, status):
    assert app.client.get(app.address, headers={"host": host}).status_code == status


@pytest.mark.parametrize(
    "headers",
    [
        {"sec-fetch-site": "cross-site"},
        {"sec-fetch-site": "same-site"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
    ],
)
def test_another_site_cannot_post(app, headers):
    assert app.client.post("/open/demo", headers=headers).status_code == 403
    assert app.workspace.current is None


def test_another_site_can_link_to_a_page_but_not_load_one(app):
    def status(use):
        headers = {"sec-fetch-site": "cross-site", "sec-fetch-dest": use}
        return app.client.get("/", headers=headers).status_code

    assert [status(use) for use in ("document", "script", "iframe")] == [200, 403, 403]


@pytest.mark.parametrize("address", ["/open/demo", "/sheets", "/fetch.csv", "/forget/x"])
def test_nothing_is_written_by_a_get(app, tmp_path, address):
    assert app.client.get(address).status_code == 405
    assert not (tmp_path / "app").exists()


def test_a_post_over_the_limit_is_refused_unread(app):
    connection = http.client.HTTPConnection(app.url.removeprefix("http://"))
    connection.request("POST", "/sheets", headers={"content-length": str(2**40)})
    assert connection.getresponse().status == 413
    connection.close()
    assert app.client.post("/sheets", content=iter([b"no length"])).status_code == 411


def test_a_bug_shows_no_traceback_and_stops_nothing(app, monkeypatch, caplog):
    with monkeypatch.context() as patch:
        patch.setattr(home, "downloaded_tours", lambda: 1 / 0)
        answer = app.client.get("/", headers=BROWSER)
    assert (answer.status_code, "Division" in answer.text) == (500, False)
    assert "ZeroDivisionError" in caplog.text
    assert app.client.get("/").status_code == 200


@pytest.mark.parametrize("address", ["/", "/nowhere", "/runs.html"])
def test_every_answer_has_the_content_policy(demo_app, address):
    policies = [demo_app.client.get(address).headers["content-security-policy"] for _ in range(2)]
    assert policies[0].startswith("default-src 'none'; script-src 'nonce-")
    assert "frame-ancestors 'none'" in policies[0]
    assert policies[0] != policies[1]


def test_a_tab_from_before_a_restart_is_told_so_and_that_nothing_was_saved(app, stranger):
    stale = BROWSER | {"cookie": f"netcord-{app.url.rpartition(':')[2]}=an-earlier-token"}
    page = stranger.post("/open/demo", headers=stale)
    assert (page.status_code, app.workspace.current) == (403, None)
    assert "netcord has restarted" in page.text
    assert "Nothing was saved" in page.text
    assert "Go to the start" not in page.text
    assert "restarted" not in stranger.get("/", headers=BROWSER).text
