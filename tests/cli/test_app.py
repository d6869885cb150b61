import subprocess
import sys

import pytest

from netcord.cli.app import COMMANDS
from netcord.cli.source import Source


def test_help_lists_every_command_without_loading_the_library():
    words = [sys.executable, "-X", "importtime", "-m", "netcord", "--help"]
    run = subprocess.run(words, capture_output=True, text=True, check=True)
    assert all(f"  {command} " in run.stdout for command in COMMANDS)
    assert "polars" not in run.stderr
    assert "numpy" not in run.stderr


@pytest.mark.parametrize("format", ["table", "csv"])
def test_a_closed_pipe_ends_quietly(tmp_path, format):
    (tmp_path / "club.csv").write_text("winner,loser,score\nAnn,Bea,6-1 6-1\n")
    words = [sys.executable, "-m", "netcord", "rate", tmp_path, "--format", format]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as run:
        run.stdout.close()
        assert "pipe" not in run.stderr.read().lower()


def test_ctrl_c_ends_quietly(cli, monkeypatch):
    def interrupted(self):
        raise KeyboardInterrupt

    monkeypatch.setattr(Source, "load", interrupted)
    run = cli("rate")
    assert (run.code, run.err.strip()) == (130, "")
