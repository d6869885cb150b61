"""The levels of events, and the groups of them that analyses speak of."""

LEVELS = (
    "slam",
    "masters",  # Masters 1000; WTA 1000, Premier Mandatory and Tier I
    "finals",  # season-ending championships
    "tour",  # every other individual tour event
    "olympics",
    "next_gen",
    "team_cup",  # Davis and Billie Jean King Cups: the top group, or Finals and Qualifiers
    "team_cup_lower",  # their other groups and play-offs
    "team",  # ATP, United and Wightman Cups
    "invitational",  # World Team, Laver and Hopman Cups
    "challenger",  # ATP Challengers and WTA 125s
    "itf_major",  # women's ITF events of $50,000 and up
    "itf",  # Futures, satellites and smaller women's ITF events
    "exhibition",  # juniors too
    "club",  # a sheet that names no level
)

LEVEL_WORDS = {
    "slam": "Grand Slam",
    "masters": "Masters and 1000",
    "finals": "Tour finals",
    "tour": "Other tour events",
    "olympics": "Olympics",
    "next_gen": "Next Gen Finals",
    "team_cup": "Team cup, top group",
    "team_cup_lower": "Team cup, other ties",
    "team": "Tour team events",
    "invitational": "Invitational teams",
    "challenger": "Challenger and 125",
    "itf_major": "Larger ITF",
    "itf": "ITF",
    "exhibition": "Exhibition",
    "club": "Club",
    "qualifying": "Qualifying",
}

KNOCKOUT_TOUR = ("slam", "masters", "tour", "olympics")
"""The tour's events with an open draw."""
INDIVIDUAL_TOUR = (*KNOCKOUT_TOUR, "finals")
"""The tour's individual events under the usual rules."""
RANKED_TOUR = (*INDIVIDUAL_TOUR, "next_gen", "team")
"""What `tour` means as a choice of levels."""
TEAM_CUPS = ("team_cup", "team_cup_lower")
TEAM_EVENTS = (*TEAM_CUPS, "team", "invitational")
TOP_LEVEL = (*INDIVIDUAL_TOUR, "next_gen", *TEAM_EVENTS)
"""Every level that the tours count in a player's record."""
ITF = ("itf_major", "itf")
