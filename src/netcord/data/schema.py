"""The columns that every layout is read into."""

import polars as pl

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
SURFACES = ("hard", "clay", "grass", "carpet")
OUTCOMES = ("completed", "retired", "defaulted", "walkover", "unfinished", "unknown")
# In playing order: qualifying, early rounds, round robin, knock-out, bronze match, final.
ROUNDS = (
    *("Q1", "Q2", "Q3", "Q4", "ER", "R256", "R128", "R64", "R32", "RR", "R16"),
    *("QF", "SF", "BR", "F"),
)
SERVE_STATISTICS = (
    "aces",
    "double_faults",
    "serve_points",
    "first_in",
    "first_won",
    "second_won",
    "serve_games",
    "break_points_saved",
    "break_points_faced",
)
SIDES = ("winner", "loser")
DECIDED = ~pl.col("outcome").is_in(["walkover", "unfinished"])  # counts as a win and a loss

_EACH_SIDE: dict[str, pl.DataType] = {
    "key": pl.UInt32(),  # the player's row in `Matches.players`
    "id": pl.Categorical(),  # as in the source; the name where it has no ids
    "games": pl.Int16(),  # null if the score is unreadable, 0 for a walkover
    "sets": pl.Int8(),  # finished sets won
    "tiebreaks": pl.Int8(),  # set tiebreaks won
    "rank": pl.Int16(),
    "rank_points": pl.Int32(),
    "age": pl.Float32(),
    "nation": pl.Categorical(),  # on the day, since players change nation
    "entry": pl.Categorical(),  # Q, WC, LL, ...
    "odds": pl.Float32(),  # decimal odds, from the sharpest bookmaker in the file
    **dict.fromkeys(SERVE_STATISTICS, pl.Int16()),  # all null in a match where any is impossible
}

# Whatever a source does not say is null. Never null: file, line, event_key, event_id, event,
# level, qualifying, best_of, outcome, and each side's key and id.
MATCH_SCHEMA = pl.Schema(
    {
        "file": pl.Categorical(),
        "line": pl.UInt32(),
        "event_key": pl.UInt32(),  # one edition of an event, its qualifying included
        "event_id": pl.Categorical(),  # as in the source, where two events may share one
        "event": pl.Categorical(),
        "season": pl.Int16(),
        "date": pl.Date(),  # the match's day where the source has it, else the event's first
        "level": pl.Enum(LEVELS),
        "category": pl.Int16(),  # 250, 500, 1000 or 2000
        "surface": pl.Enum(SURFACES),
        "indoor": pl.Boolean(),
        "round": pl.Enum(ROUNDS),
        "qualifying": pl.Boolean(),
        "best_of": pl.Int8(),
        "minutes": pl.Int16(),
        "score": pl.Categorical(),  # as spelled in the source, from the winner's side
        "outcome": pl.Enum(OUTCOMES),
        **{f"{side}_{name}": dtype for side in SIDES for name, dtype in _EACH_SIDE.items()},
    }
)

PLAYER_SCHEMA = pl.Schema(
    {
        "key": pl.UInt32(),  # equals the row number
        "player": pl.String(),  # unique: namesakes get their id added
        "id": pl.String(),
        "hand": pl.String(),
        "height": pl.Int16(),
        "nation": pl.String(),
    }
)

# In order of preference, when several have the same match.
SOURCES = ("Sackmann", "TennisMyLife", "tennis-data", "sheet")

_WORKED_OUT = {"event_key", "qualifying", "outcome"} | {
    f"{side}_{name}" for side in SIDES for name in ("key", "games", "sets", "tiebreaks")
}
# A row as a layout's reader gives it, before players, events and scores are worked out.
ROW_SCHEMA = pl.Schema(
    {
        **{name: dtype for name, dtype in MATCH_SCHEMA.items() if name not in _WORKED_OUT},
        "source": pl.Enum(SOURCES),
        "stage": pl.Categorical(),  # a sheet's round as written, which may be none of ROUNDS
        "flipped": pl.Boolean(),  # whether the score is written from the loser's side
        "undecided": pl.Boolean(),  # whether the source leaves open who won
        **{f"{side}_{name}": pl.Categorical() for side in SIDES for name in ("name", "hand")},
        **{f"{side}_height": pl.Int16() for side in SIDES},
    }
)
