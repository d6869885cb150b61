"""DATA, and the options on how to read it, for every command that reads matches."""

import inspect
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from netcord.cli import terminal
from netcord.cli.parameters import require_one_source
from netcord.data.files import unless_no_results
from netcord.data.loading import load
from netcord.download.location import data_folder
from netcord.errors import NetcordError
from netcord.matches.table import Matches
from netcord.messages import joined, setting
from netcord.options import Option, options_of, works_without_matches


def read_matches(
    data: Iterable[Path] = (),
    demo: bool = False,
    demo_club: bool = False,
    doubles: bool = False,
    **reading: Any,
) -> Matches:
    """Read the matches, and say what was left out.

    Args:
        data: match files or folders. By default, what `netcord fetch` downloaded.
        demo: use a simulated tour as the data.
        demo_club: use a simulated club, with boxes and doubles.
        doubles: use the doubles of data that hold singles too.
    """
    require_one_source(data, demo, demo_club)
    if demo or demo_club:
        if reading:
            raise NetcordError(
                "Simulated data are not read from files.",
                "Leave out " + joined([*map(setting, reading)], " and ") + ".",
                kind="usage",
            )
        from netcord.simulation import club, tour

        terminal.say("Simulated data: every player, event and result is fictional.")
        matches = tour.demo() if demo else club.demo_club()
    else:
        matches = load(data or _fetched(), **reading)
        terminal.say(*matches.audit.first_samples(), first_time_only=True)
        terminal.say(*matches.audit.notices())
        if not data:
            from netcord.download.folder import freshness

            terminal.say(freshness(matches))
    return matches.doubles() if doubles else matches


def options_for(question: Callable[..., object]) -> dict[str, Option]:
    """What a command adds to a question that takes `matches`, or that reads `data` itself."""
    takes, choosing = inspect.signature(question).parameters, options_of(read_matches)
    if "matches" in takes:
        if works_without_matches(question):
            meaning = "Match files or folders, if there are any results yet."
            choosing["data"] = replace(choosing["data"], meaning=meaning)
        return choosing | {name: each for name, each in options_of(load).items() if name != "data"}
    return {"data": choosing["data"]} if "data" in takes else {}


def arguments_for(question: Callable[..., object], given: Mapping[str, Any]) -> dict[str, Any]:
    """The question's `matches` or `data`, from the options that were typed."""
    takes = inspect.signature(question).parameters
    if "matches" not in takes:
        return {"data": given.get("data") or _fetched()} if "data" in takes else {}
    typed = {name: given[name] for name in options_for(question) if name in given}
    if "demo" in typed or "demo_club" in typed:  # The question may read a file of its own.
        typed = {name: value for name, value in typed.items() if name not in takes}
    if not works_without_matches(question):
        return {"matches": read_matches(**typed)}
    return {"matches": _results_so_far(typed)}


def _results_so_far(typed: Mapping[str, Any]) -> Matches | None:
    """For a question that can do without. A club's plans must never rest on a downloaded tour."""
    if not {"data", "demo", "demo_club"} & set(typed):
        return None
    return unless_no_results(lambda: read_matches(**typed), typed.get("data", ()))


def unnamed_inputs(question: Callable[..., object], given: Mapping[str, Any]) -> list[Path]:
    """What the question may read although no option names it."""
    has_data = {"data", "demo", "demo_club"} & set(given)
    return [data_folder()] if options_for(question) and not has_data else []


def _fetched() -> list[Path]:
    from netcord.download.folder import fetched_folder

    return [fetched_folder()]
