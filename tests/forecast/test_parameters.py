import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

import netcord
from netcord import NetcordError
from netcord.forecast.models.choice import parameters_for
from netcord.forecast.models.parameter_files import encode_parameters
from netcord.forecast.models.tour.parameters import CLUB, TourParameters
from netcord.forecast.models.tour.skills import DEFAULTS
from netcord.simulation.league import simulate_league


@pytest.fixture(scope="module")
def club():
    return netcord.load(simulate_league(matches=20).sheet)


def test_each_tour_has_its_own_defaults(club):
    atp, wta = (parameters_for(replace(club, tour=tour)) for tour in ("atp", "wta"))
    assert parameters_for(club) == CLUB
    assert len({atp, wta, CLUB, TourParameters()}) == 4
    assert parameters_for(replace(club, tour="wta"), atp) is atp


@pytest.mark.parametrize("tour", ["atp", "wta"])
def test_defaults_have_seen_nothing_after_2018(tour):
    fitted_to = json.loads((DEFAULTS / f"{tour}.json").read_bytes())["fitted_to"]
    assert (fitted_to["data"], fitted_to["seasons"]) == (tour.upper(), [2007, 2018])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_as_editors_save_it(club, tmp_path, encoding):
    path = tmp_path / "mine.json"
    text = encode_parameters(TourParameters(home=1)).decode().replace("\n", "\r\n")
    path.write_bytes(text.encode(encoding))
    assert parameters_for(club, str(path)) == TourParameters(home=1.0)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version": 2', '"version": 3', "is of version 3"),
        ("netcord forecast", "other", "not a parameter file"),
        ('"parameters": {', '"values": {', "has no parameters"),
        ('"home": 0.2,', "", "lacks home"),
        ('"home"', '"hom"', "unknown parameter, 'hom'. Is it home?"),
        ('"home": 0.2', '"home": "0.2"', "home must be a number from -2 to 2, not '0.2'"),
        ('"home": 0.2', '"home": NaN', "home must be a number"),
        ('"home": 0.2', '"home": true', "home must be a number"),
        ('"form_days": 45.0', '"form_days": 0', "form_days must be a number from 2"),
        ('"home": 0.2', '"home": 0,2', "not valid JSON"),
    ],
)
def test_a_damaged_file_is_refused_with_the_cause(club, tmp_path, old, new, message):
    path = tmp_path / "mine.json"
    path.write_text(encode_parameters(TourParameters()).decode().replace(old, new))
    with pytest.raises(NetcordError, match=f"mine.json.*{re.escape(message)}"):
        parameters_for(club, path)


@pytest.mark.parametrize("content", [b"", b"[1]", b"\xff\xfe\xfd", b"[" * 50_000, None])
def test_other_files_are_refused(club, tmp_path, content):
    path = tmp_path / "mine.json"
    if content is not None:
        path.write_bytes(content)
    with pytest.raises(NetcordError, match=r"mine\.json"):
        parameters_for(club, path)


def test_the_method_page_names_every_parameter():
    page = (Path(__file__).parents[2] / "docs" / "methods" / "forecast.md").read_text("utf-8")
    assert [name for name in TourParameters.ranges() if f"`{name}`" not in page] == []
