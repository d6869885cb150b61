import re
import shlex
from pathlib import Path

import pytest

from docs.make_reference import PAGES

ROOT = Path(__file__).resolve().parents[1]


def blocks(page, language):
    text = (ROOT / page).read_text(encoding="utf-8")
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```", text)


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True)[1:] for line in lines if line.startswith("netcord ")]


@pytest.fixture(autouse=True)
def in_a_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.parametrize("words", [w for w in commands("README.md") if "--demo" in w], ids=" ".join)
def test_the_readme_commands_run(cli, words):
    run = cli(*words)
    assert run.code == 0, run.err
    assert "simulated" in run.out


def test_the_club_guide_runs(cli):
    Path("league.csv").write_text(blocks("docs/guide-club.md", "csv")[0])
    for words in commands("docs/guide-club.md"):
        run = cli(*words)
        assert run.code == 0, run.err
    assert "Ada Lind" in Path("league.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("page", "written"), [("README.md", "report.html"), ("docs/guide-python.md", "clay.parquet")]
)
def test_the_python_examples_run(page, written):
    exec("\n".join(blocks(page, "python")), {})
    assert Path(written).stat().st_size


def test_the_estimator_example_finds_its_groups():
    names = {}
    exec(blocks("docs/estimators.md", "python")[0], names)
    assert len(set(zip(names["labels"], names["blocks"], names["group"], strict=True))) == 3


def test_the_readme_quotes_current_figures():
    readme, figures = (
        (ROOT / page).read_text("utf-8") for page in ("README.md", "docs/figures.md")
    )
    quoted = re.findall(r"\b0\.\d+|\d+×", readme)
    assert quoted
    assert not [figure for figure in quoted if figure not in figures]


@pytest.mark.parametrize("file", PAGES)
def test_the_reference_is_current(file):
    assert (ROOT / "docs" / file).read_text(encoding="utf-8") == PAGES[file](), "Run make reference"


def test_links_lead_somewhere():
    broken = [
        f"{page.name}: {target}"
        for page in [ROOT / "README.md", *ROOT.glob("docs/**/*.md")]
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8"))
        if not (page.parent / target).exists()
    ]
    assert not broken
