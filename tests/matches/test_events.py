import polars as pl
import pytest

from netcord import NetcordError
from netcord.matches.events import EventFinder, at_event

TOUR = ["Roland Garros", "US Open", "Rome Masters", "Rome CH", "Kitzbuhel", "Montreal", "Toronto"]
TOUR += ["Queen's Club", "Davis Cup WG R1", "Wimbledon", "Tour Finals", "NextGen Finals"]
CLUB = ["Summer League", "2019 Autumn"]
TABLE = pl.DataFrame(
    [
        {"event": event, "division": None, "level": level, "season": season}
        for level, events in (("tour", TOUR), ("club", CLUB))
        for event in events
        for season in (2019, 2020)
    ],
    schema_overrides={"division": pl.String},
)


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("french open", ["Roland Garros"]),
        ("ATP French Open - Men's Singles", ["Roland Garros"]),
        ("U.S. Open", ["US Open"]),
        ("KITZBÜHEL", ["Kitzbuhel"]),
        ("Queens", ["Queen's Club"]),
        ("Rome", ["Rome Masters"]),
        ("Italian Open", ["Rome Masters"]),
        ("Rome Challenger", ["Rome CH"]),
        ("Canadian Open", ["Montreal", "Toronto"]),
        ("Toronto", ["Toronto"]),
        ("ATP Finals", ["Tour Finals"]),
        ("2019 autumn", ["2019 Autumn"]),
    ],
)
def test_events_as_people_name_them(typed, meant):
    assert (
        TABLE.filter(at_event(TABLE, typed))["event"].unique(maintain_order=True).to_list() == meant
    )


@pytest.mark.parametrize(
    ("typed", "meant", "words"),
    [
        ("Hamburg", ["Hamburg", "Hamburg Masters"], "Hamburg and Hamburg Masters"),
        ("Hamburg Masters", ["Hamburg Masters"], "Hamburg Masters"),
        ("Canada", ["Canada Masters"], "Canada Masters"),
        ("Toronto", ["Canada Masters", "Toronto"], "Canada Masters and Toronto"),
        ("Olympics", ["Olympics", "Seoul Olympics", "Atlanta"], "the Olympics"),
        ("Davis Cup", [f"Davis Cup R{n}" for n in range(4)], "4 events that fit “Davis Cup”"),
    ],
)
def test_an_event_is_found_under_every_name_that_it_has_had(typed, meant, words):
    events = {
        "masters": ["Hamburg Masters", "Canada Masters"],
        "tour": ["Hamburg", "Toronto", "Atlanta"],
        "olympics": ["Olympics", "Seoul Olympics", "Atlanta"],
        "team_cup": [f"Davis Cup R{n}" for n in range(4)],
        "itf": ["Canada F1", "ITF Hamburg"],
    }
    rows = [(event, level) for level, own in events.items() for event in own]
    table = pl.DataFrame(rows, ["event", "level"], orient="row")
    table = table.with_columns(division=pl.lit(None, pl.String))
    found = EventFinder(table).find(typed)
    assert sorted(table.filter(found.condition)["event"]) == sorted(meant)
    assert found.words == words


def test_a_year_beside_the_name_chooses_that_edition():
    found = TABLE.filter(at_event(TABLE, "Wimbledon 2019"))
    assert found["event", "season"].rows() == [("Wimbledon", 2019)]


@pytest.mark.parametrize(
    ("typed", "ending"),
    [
        ("Wimbeldon", "Did you mean Wimbledon?"),
        ("ATP Cup", "called 'ATP Cup'."),
        ("Halle Open", "called 'Halle Open'."),
        ("Summer Open", "called 'Summer Open'."),
        ("", "called ''."),
    ],
)
def test_an_unknown_event_is_refused_with_any_near_names(typed, ending):
    with pytest.raises(NetcordError) as refusal:
        at_event(TABLE, typed)
    assert str(refusal.value).endswith(ending)
