"""Messages name settings that exist, as this user types them."""

import ast
import inspect
import pickle
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import netcord
from netcord.catalogue import QUESTIONS
from netcord.charting.figure import tips
from netcord.cli.app import COMMANDS
from netcord.cli.command import Command
from netcord.cli.terminal import in_shell
from netcord.club.rules import Rules
from netcord.description import Column
from netcord.errors import NetcordError, require_number, require_whole
from netcord.messages import Note, call, for_readers, setting

SOURCE = {
    file: list(ast.walk(ast.parse(file.read_text("utf-8"))))
    for file in Path(netcord.__file__).parent.rglob("*.py")
}
APP = Path(netcord.__file__).parent / "app"
OF_COMMANDS_ALONE = {"doubles", "top", "output", "demo", "demo_club"}


def calls_to(nodes, *names):
    return [n for n in nodes if isinstance(n, ast.Call) and getattr(n.func, "id", "") in names]


def named_by(function):
    """The app's own messages name the fields of its forms, which its tests fill in."""
    library = [nodes for file, nodes in SOURCE.items() if APP not in file.parents]
    firsts = [each.args[0] for nodes in library for each in calls_to(nodes, function)]
    return {each.value for each in firsts if isinstance(each, ast.Constant)}


def test_each_setting_and_call_in_a_message_exists():
    options = {option for name in COMMANDS for option in Command(name).options}
    calls = filter(inspect.isfunction, (getattr(netcord, name) for name in netcord.__all__))
    arguments = {name for each in calls for name in inspect.signature(each).parameters}
    assert "start" in named_by("setting")
    methods = [each for each in vars(netcord.Club).values() if inspect.isfunction(each)]
    of_a_club = {name for each in (*methods, Rules) for name in inspect.signature(each).parameters}
    named = named_by("setting") - of_a_club
    assert named - options <= {"players_only", "among"}  # Only Python reaches those.
    assert named - arguments <= OF_COMMANDS_ALONE
    assert named_by("call") <= {entry.name for entry in QUESTIONS}


def test_no_setting_is_frozen_into_text():
    frozen = [
        f"{file.name}:{node.lineno}"
        for file, nodes in SOURCE.items()
        for node in nodes
        if isinstance(node, ast.FormattedValue)
        and calls_to(ast.walk(node), "setting", "call")
        and "in_shell" not in ast.dump(node)
    ]
    assert frozen == []


def test_every_option_is_explained():
    bare = [
        (name, key)
        for name in COMMANDS
        for key, each in Command(name).options.items()
        if not each.meaning
    ]
    assert bare == []


def test_each_front_end_words_a_note_for_its_reader():
    remedy = "Give " + setting("start", "2020-01-01") + " or see " + call("check") + "."
    note = pickle.loads(pickle.dumps(Note("Some are older.", remedy)))
    assert note == "Some are older. Give start='2020-01-01' or see `netcord.check`."
    assert note.worded(in_shell) == "Some are older. Give --from 2020-01-01 or see `netcord check`."
    assumed = Note("Took 'Ann' as Ann Ash.", kind="assumption")
    assert for_readers([note, assumed, "Plain."]) == "Some are older. Plain."


def test_an_error_keeps_its_parts():
    error = NetcordError("Too few.", "Lower " + setting("min_matches") + ".", kind="name")
    error = pickle.loads(pickle.dumps(error.at("Line 3")))
    assert str(error) == "Line 3: Too few. Lower `min_matches`."
    assert (error.kind, error.settings) == ("name", ["min_matches"])


@pytest.mark.parametrize("require", [require_whole, require_number])
def test_a_number_is_held_to_its_limits(require):
    require("size", np.int64(3), 1, 3)
    for wrong in ("3", None, True, np.int64(0), float("nan"), float("inf"), [3]):
        with pytest.raises(NetcordError, match=r"`size` must be a .*number of at least 1, not"):
            require("size", wrong, 1)


@pytest.mark.parametrize("demo", ["demo", "demo_club"])
def test_a_demo_checks_its_seed(demo):
    with pytest.raises(NetcordError, match="`seed` must be a whole number"):
        getattr(netcord, demo)(None)


def test_tables_and_tooltips_word_a_chance_alike():
    table = pl.DataFrame({"p": [0.99999, 0.25, 1.0]})
    shown = Column("P", "{p:chance}").cells(table)
    assert shown == tips(table, "{p:chance}").to_list() == ["over 99.9%", "25.0%", "100%"]
