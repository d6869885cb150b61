import json

import polars as pl
import pytest


def test_the_demo_is_summarised_and_saved(cli, tmp_path):
    fixed = ("--player-clusters", 3, "--player-fuzziness", 1.1, "--player-beta", 0.05)
    run = cli("cluster", "--demo", *fixed, "--event-clusters", 2, "--resamples", 3, "-o", tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text("utf-8"))
    fit = summary["players"]["fuzzy_pam"]
    assert run.code == 0
    assert (fit["clusters"], fit["fuzziness"], fit["beta"]) == (3, 1.1, 0.05)
    assert all(word in run.out for word in ("simulated", "Recovered is how often", *fit["medoids"]))
    assert f"{summary['blockmodel']['icl']:.3f}" in run.out
    memberships = [f"membership_{number}" for number in (1, 2, 3)]
    expected = ["player", "cluster", "is_medoid", *memberships, "block"]
    assert pl.read_csv(tmp_path / "players.csv", infer_schema=False).columns[:7] == expected


def test_the_papers_input_form(cli, shared, tmp_path):
    folder = shared / "reference" / "paper-2023"
    files = [
        word for n in ("entries", "players", "events") for word in (f"--{n}", folder / f"{n}.csv")
    ]
    run = cli("cluster", *files, "--event-clusters", 2, "--event-fuzziness", 1.05, "-o", tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text("utf-8"))
    assert run.code == 0
    assert summary["events"]["fuzzy_pam"]["objective"] == pytest.approx(12.7297, abs=5e-5)
    assert summary["blockmodel"]["icl"] == pytest.approx(-13786.911, abs=1e-3)


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["missing.csv"], "missing.csv"),
        (["empty.csv"], "empty"),
        (["--entries", "missing.csv"], "missing.csv"),
        (["--entries", "empty.csv"], "empty"),
        (["--demo", "--season", 1999], "1999"),
        (["--demo", "--player-clusters", 999], "999 clusters"),
        (["--demo", "--entries", "empty.csv"], "--demo does not go with --entries"),
        (["--entries", "empty.csv", "--season", 2023], "--season does not go"),
        (["--entries", "empty.csv", "--resamples", 5], "--resamples does not go"),
        (["--players", "empty.csv"], "goes with --entries"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(cli, tmp_path, monkeypatch, words, cause):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "empty.csv").touch()
    run = cli("cluster", *words, "-o", "out")
    assert (run.code, run.out) == (2 if " go" in f" {cause}" else 1, "")
    assert cause in run.err.splitlines()[-1]
    assert not (tmp_path / "out").exists()


def test_a_file_is_not_an_output_folder(cli, tmp_path):
    (tmp_path / "out").write_text("mine")
    assert "need a folder" in cli("cluster", "--demo", "-o", tmp_path / "out").err
    assert (tmp_path / "out").read_text() == "mine"


def test_weights_are_typed_as_text_and_an_ending_chooses_a_file(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = list("abcdef")
    pl.DataFrame({"player": names, "event": list("xxxyyy")}).write_csv("entries.csv")
    players = {"player": names, "age": [20, 21, 22, 40, 41, 42], "town": list("PQPQPQ")}
    pl.DataFrame(players).write_csv("players.csv")
    words = ("cluster", "--entries", "entries.csv", "--players", "players.csv", "--weights")
    for output in ("folder", "page.html", "book.xlsx"):
        assert "Player clusters" in cli(*words, "age=2,town=0.5", "-o", output).out
    separation = pl.read_csv("folder/separation.csv")
    assert dict(separation.select("attribute", "weight").rows()) == {"age": 2, "town": 0.5}
    assert "Table 1. The attributes of players" in (tmp_path / "page.html").read_text("utf-8")
    assert pl.read_excel("book.xlsx", sheet_name="Players")["Player"].to_list() == names
    assert "not 'old'" in cli(*words, "age=old").err
    assert "DATA does not go with --entries" in cli(*words[:3], "players.csv").err
