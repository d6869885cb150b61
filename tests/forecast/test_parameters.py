import json
import re
from dataclasses import replace
from pathlib import Path

import polars as pl
import pytest

import netcord
from netcord import NetcordError
from netcord.forecast.backtest.metrics import calibration_slope
from netcord.forecast.models.choice import parameters_for, walk_forward
from netcord.forecast.models.parameter_files import encode_parameters
from netcord.forecast.models.tour.parameters import TourParameters
from netcord.forecast.models.tour.skills import DEFAULTS
from netcord.simulation.league import simulate_league

VERSION_1 = Path(__file__).with_name("version_1")


@pytest.fixture(scope="module")
def club():
    return netcord.load(simulate_league(matches=20).sheet)


def test_each_tour_has_its_own_defaults(club):
    atp, wta = (parameters_for(replace(club, tour=tour)) for tour in ("atp", "wta"))
    assert len({atp, wta, parameters_for(club), TourParameters()}) == 4
    assert parameters_for(replace(club, tour="wta"), atp) is atp


def test_parameters_tuned_on_another_kind_of_data_are_refused(club, demo, tmp_path):
    tuning = netcord.tune(club)
    tuning.save(tmp_path / "club.json")
    for given in (tuning.parameters, tmp_path / "club.json", VERSION_1 / "club.json"):
        with pytest.raises(NetcordError, match="tuned on club matches, and would mislead"):
            netcord.form(demo, parameters=given)
    with pytest.raises(NetcordError, match="tuned on ATP matches"):
        netcord.backtest(club, parameters=VERSION_1 / "atp.json")
    with pytest.raises(NetcordError, match="not a dict"):
        netcord.form(club, parameters={"slope": 1})


@pytest.mark.parametrize(("name", "tour"), [("atp", "atp"), ("club", "club")])
def test_a_version_1_file_keeps_its_values(club, name, tour):
    old = json.loads((VERSION_1 / f"{name}.json").read_bytes())
    new = parameters_for(replace(club, tour=tour), VERSION_1 / f"{name}.json")
    changed = {
        key for key, value in new.values().items() if old["parameters"].get(key, value) != value
    }
    assert changed == {"point_weight"}
    assert new.calibration_sd == {"atp": 0.07, "club": 0.5}[name]
    assert new.fitted_to == old["fitted_to"]


@pytest.mark.parametrize("spread", [0.2, 0.9])
def test_a_club_file_of_version_1_still_learns_how_widely_members_differ(spread):
    sheets = (simulate_league(players=30, matches=900, spread=spread, seed=n) for n in range(4))
    forecasts = [walk_forward(netcord.load(each.sheet), VERSION_1 / "club.json") for each in sheets]
    chances = pl.concat(forecasts)["p_winner"].to_numpy()
    assert calibration_slope(chances) == pytest.approx(1, abs=0.15)


def test_a_damaged_version_1_file_is_refused_by_name(demo, tmp_path):
    text = (VERSION_1 / "atp.json").read_text("utf-8")
    (tmp_path / "old.json").write_text(text.replace("14.4", '"high"'))
    with pytest.raises(NetcordError, match="point_weight must be a number"):
        parameters_for(demo, tmp_path / "old.json")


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
        ('"model": "tour"', '"model": []', "unknown model"),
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
