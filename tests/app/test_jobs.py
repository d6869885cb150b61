import re
import threading

import netcord

BROWSER = {"accept": "text/html"}


def job_of(page):
    assert page.status_code == 202
    return re.search('data-job="([^"]*)"', page.text)[1]


def test_long_work_reports_progress_is_done_once_and_blocks_nothing(demo_app, long_work):
    client = demo_app.client
    job = job_of(client.get("/runs", headers=BROWSER))
    assert job_of(client.get("/runs", headers=BROWSER)) == job
    report = client.get(job).json()
    assert (report["doing"], report["total"], report["done"] > 0) == ("Counting", 6000, True)
    assert 'href="/runs"' in client.get("/").text
    assert client.get("/matches.csv?player=Castroni").status_code == 200
    assert not long_work.ended.is_set()
    long_work.finish.set()
    assert client.get("/runs").status_code == 200
    assert (long_work.starts, client.get(job).json()["ended"]) == (1, True)


def test_cancelling_stops_the_work_and_keeps_the_form(demo_app, long_work):
    job = job_of(demo_app.client.get("/runs?season=2024", headers=BROWSER))
    form = demo_app.client.post(f"{job}/cancel")
    assert long_work.ended.wait(30)
    assert ('value="2024"' in form.text, long_work.starts) == (True, 1)
    long_work.finish.set()
    assert demo_app.client.get("/runs?season=2024").status_code == 200


def test_cancelled_work_without_steps_holds_up_no_other_data_and_is_dropped(demo_app, monkeypatch):
    client, demo = demo_app.client, netcord.demo
    began, go_on, threads = threading.Event(), threading.Event(), []

    def slowly():
        threads.append(threading.current_thread())
        began.set()
        go_on.wait(60)
        return demo()

    monkeypatch.setattr(netcord, "demo", slowly)
    monkeypatch.setattr("netcord.app.waiting._SECONDS_BEFORE_PROGRESS", 0.1)
    job = job_of(client.get("/explore", headers=BROWSER))
    assert began.wait(60)
    assert "Still being worked out" not in client.post(f"{job}/cancel").text
    assert "Demo club" in client.post("/open/demo_club").text
    loaded = demo_app.workspace.load(demo_app.workspace.current)
    assert threads[0].is_alive()
    go_on.set()
    threads[0].join()
    assert demo_app.workspace.load(demo_app.workspace.current) is loaded
