"""The records in which the filter keeps what it knows of each player and of the whole circuit."""

from typing import Any

import numpy as np

from netcord.forecast.models.tour.inputs import NO_SURFACE
from netcord.forecast.models.tour.parameters import TourParameters

Record = Any
OPPONENTS = 16  # how many recent opponents hear of a player's results
BANDS = 12  # ranks 1, 2–3, 4–7, ..., 1,024 and below, and then the unranked

PARAMETERS = np.dtype([(name, "f8") for name in TourParameters.ranges()], align=True)
PLAYER = np.dtype(
    [
        ("batch", "u4"),  # the last that the player was carried to; 0 for a newcomer
        ("edition", "u4"),
        ("band", "u4"),
        ("matches", "u4"),
        ("serve_matches", "u4"),
        ("day", "i4"),
        ("rank", "i4"),
        ("mean", "f8", 4),  # of level, form, clay and grass
        ("covariance", "f8", (4, 4)),  # the upper triangle alone
        ("practice", "f8", NO_SURFACE),  # a fading count of matches on each surface
        ("rust", "f8"),
        ("clutch", "f8"),
        ("serve", "f8"),
        ("excess", "f8"),  # how far margins have outrun the forecast gaps, for or against
        ("rank_skill", "f8"),  # the level that goes with the player's rank
        ("rank_gap", "f8"),  # how far that was above the player's level, fading
        ("born", "f8"),  # a day, or 0 if unknown
        ("heard", "f8"),  # the part of the news from opponents that the level already has
        ("peers_clock", "f8"),  # two of the circuit's clocks, as they were on `day`
        ("regulars_clock", "f8"),
        ("strength", "f8"),  # on the surface of the coming match
        ("variance", "f8"),
        ("gain", "f8", 4),  # the covariance of each skill with what is about to be observed
        ("opponent", "u4", OPPONENTS),
        ("shared", "f4", OPPONENTS),  # the covariance of the player's skill with each opponent's
    ],
    align=True,
)
CIRCUIT = np.dtype(
    [
        ("day", "f8"),
        ("players", "f8"),
        ("anchor", "f8"),  # the mean strength of late of players ranked about 100
        ("anchors", "f8"),  # how many appearances that mean is of
        ("clock", "f8", BANDS),  # matches in the data so far, per player of each band
        ("clock_at_dawn", "f8", BANDS),
        ("serve_won", "f8", NO_SURFACE + 1),  # the usual sum of both players' shares
        ("serve_matches", "f8", NO_SURFACE + 1),
        ("excess", "f8"),  # their ratio is how far recent margins outran the forecast gaps
        ("evidence", "f8"),
        ("one_set", "f8"),  # the share of recent matches listed as best of three that were one set
    ],
    align=True,
)
