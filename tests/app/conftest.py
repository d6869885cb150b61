import html
import re
import shlex
import threading
from types import SimpleNamespace
from urllib.parse import unquote

import httpx
import pytest
from playwright.sync_api import expect

from netcord import progress
from netcord.app import answers
from netcord.app.routes import clubs
from netcord.app.server import owner_app
from netcord.app.serving import listen, server_for
from netcord.app.sources import Source
from netcord.app.storage import Storage, app_folder
from netcord.app.workspace import Workspace

expect.set_options(timeout=60_000)
TOKEN = "the-tests-own-token"


@pytest.fixture(scope="session")
def server():
    """One real server on loopback, in this process. It serves whichever `app` it is given."""
    with listen(0) as listener:
        served = SimpleNamespace(url=f"http://127.0.0.1:{listener.getsockname()[1]}", app=None)

        async def current_app(scope, receive, send):
            await served.app(scope, receive, send)

        running = server_for(current_app)
        thread = threading.Thread(target=running.run, args=[[listener]], daemon=True)
        thread.start()
        yield served
        running.should_exit = True
        thread.join()


@pytest.fixture
def app(server, tmp_path, monkeypatch):
    """The app as it is first started, with nothing open and a folder of its own.

    `client` is let in, and follows redirects. `address` lets a browser in. `restart(source)` starts
    the app again on the same folder.
    """
    monkeypatch.setenv("NETCORD_APP", str(tmp_path / "app"))
    started = SimpleNamespace(url=server.url, address=f"{server.url}/?token={TOKEN}")

    def restart(source=None):
        clubs._build_once.cache_clear()
        started.workspace = Workspace(Storage(app_folder()), source)
        server.app = owner_app(started.workspace, TOKEN)

    restart()
    options = {"follow_redirects": True, "timeout": 300, "trust_env": False}
    with httpx.Client(base_url=server.url, **options) as client:
        client.get(started.address)
        started.client, started.restart = client, restart
        yield started


@pytest.fixture
def demo_app(app):
    app.restart(Source.simulated("demo"))
    return app


@pytest.fixture(scope="session")
def shared_tab(browser):
    """A tab is slow to open, so the app's tests share one."""
    page, troubles = browser.new_page(), []
    page.set_default_timeout(60_000)

    def note(message):
        # The browser logs the status of a page that shows a mistake in its form.
        is_form = "status of 400" in message.text and message.location["url"] == page.url
        troubles.extend([] if is_form else [message.text])

    page.on("console", note)
    page.on("pageerror", troubles.append)
    return page, troubles


@pytest.fixture(params=[1280, 390], ids=["desktop", "phone"])
def tab(request, shared_tab, app):
    """The first screen, at each width. Anything in the browser's console fails the test."""
    page, troubles = shared_tab
    page.set_viewport_size({"width": request.param, "height": 800})
    troubles.clear()
    page.goto(app.address)
    yield page
    page.goto("about:blank")
    assert troubles == []


@pytest.fixture
def long_work(monkeypatch):
    """Makes the page of runs report step after step, until `finish` is set or it is cancelled."""
    work = SimpleNamespace(finish=threading.Event(), ended=threading.Event(), starts=0)
    ask = answers._ask

    def slowly(workspace, source, asked):
        if asked.entry.name == "runs":
            work.starts += 1
            try:
                for _ in progress.track(range(6000), "Counting", 6000):
                    if work.finish.wait(0.01):
                        break
            finally:
                work.ended.set()
        return ask(workspace, source, asked)

    monkeypatch.setattr(answers, "_ask", slowly)
    monkeypatch.setattr("netcord.app.waiting._SECONDS_BEFORE_PROGRESS", 0.1)
    yield work
    work.finish.set()


@pytest.fixture
def check(tab, barriers):
    """check(heading): the screen has that heading, fits the window, and can be used by anyone."""

    def check_screen(heading, *, axe=False):
        expect(tab.locator("h1")).to_contain_text(heading)
        tab.wait_for_load_state()
        assert tab.evaluate("document.documentElement.scrollWidth <= innerWidth")
        if axe:
            assert barriers(tab) == []

    is_phone = tab.viewport_size["width"] < 500
    tab.emulate_media(color_scheme="dark" if is_phone else "light")
    return check_screen


@pytest.fixture
def sharing(server, app, monkeypatch):
    """A club is shared on loopback, on a port that no other test wants, until the test ends."""
    monkeypatch.setattr("netcord.app.club.sharing.USUAL_PORT", 0)
    yield
    server.app.state.sharing.stop()


@pytest.fixture
def run_recipe(cli, tmp_path, monkeypatch):
    """run_recipe(page, *options): run a page's command, in a folder with the files it offers."""

    def run(page, *options):
        monkeypatch.chdir(tmp_path)
        for text, name in re.findall(r'href="data:[^,]*,([^"]*)" download="([^"]*)"', page.text):
            (tmp_path / name).write_text(unquote(text))
        command = html.unescape(re.search(r'id="recipe-command">([^<]*)', page.text)[1])
        assert str(app_folder()) not in html.unescape(page.text)
        return cli(*shlex.split(command)[1:], *options)

    return run
