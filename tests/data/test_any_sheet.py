"""Known matches, written in random layouts, words and spellings, are never misread."""

import csv
import io
import json
import random
from dataclasses import dataclass
from datetime import date, timedelta
from itertools import combinations

import polars as pl

import netcord
from netcord import NetcordError

SHEETS = 50
PLAYERS = (
    *("Ann Ash", "Bea Birch", "Cy O'Cole", "Di van Dale", "Ed Home", "Flo Winner-Fay"),
    *("Gus Løss", "Hal Setter", "Ivy Young", "Jo Won"),
)
STATED = (("Winner", "Loser"), ("Won by", "Runner-up"), ("winner_name", "loser_name"))
NEUTRAL = (
    *(("Player 1", "Player 2"), ("Home", "Away"), ("Player", "Opponent"), ("P1", "P2")),
    *(("PlayerA", "PlayerB"), ("Challenger", "Defender"), ("Name", "Name")),
    *(("Gospodarz", "Gość"), ("Home Player", "Visiting Player")),
)
VERDICTS = {
    "Result": (("W", "L"), ("Won", "Lost"), ("1.0", "-1.0"), ("1", "0"), ("Win", "Loss")),
    "Winner": (("1", "2"), "name", "surname"),
    "Won?": (("Yes", "No"), ("TRUE", "FALSE")),
    "W/L": (("W", "L"),),
    "Rezultat": (("W", "L"), "name"),
}
CLUTTER = {
    "Court": ("1", "2", "3"),
    "Paid": ("Y", "N"),
    "Notes": ("", "windy", "default balls used", "postponed from May", "won the toss"),
    "Umpire": PLAYERS,
    "Hand": ("L", "R"),
    "Record": ("4/8", "0/0", "12/3"),
    "Start": ("18:30", "9:00"),
    "Surface": ("Clay", "Hard"),
    "Weather": ("Sunny", "Light rain"),
}


@dataclass
class Match:
    winner: tuple[str, ...]
    loser: tuple[str, ...]
    sets: list[tuple[int, int]]
    day: date
    retired: bool
    winner_first: bool

    def known(self):
        games = (sum(each) for each in zip(*self.sets, strict=True))
        outcome = "retired" if self.retired else "completed"
        return frozenset(self.winner), frozenset(self.loser), *games, outcome


def matches_for(chance, *, doubles, retirements):
    def won():
        return chance.choice([(6, 0), (6, 2), (6, 3), (6, 4), (7, 5), (7, 6)])

    people = chance.sample(PLAYERS, 6)
    for number, (one, other) in enumerate(combinations(people, 2)):
        sides = [(one,), (other,)]
        if doubles:
            partners = chance.sample([each for each in PLAYERS if each not in (one, other)], 2)
            sides = [(one, partners[0]), (other, partners[1])]
        chance.shuffle(sides)
        sets = chance.choice([[won(), won()], [won(), won()], [won()[::-1], won(), won()]])
        retired = retirements and number % 7 == 6
        sets = [won()[::-1], (2, 1)] if retired else sets
        day = date(2025, 4, 13) + timedelta(number)
        yield Match(*sides, sets, day, retired, chance.random() < 0.5)


def speller(chance):
    joint, gap = chance.choice("--–:/"), chance.choice([" ", ", ", "  "])
    points = chance.choice(["", "(4)", " (7-4)", "4"] if joint == "-" else ["", "(4)"])
    return lambda sets: gap.join(f"{a}{joint}{b}{points * (a + b == 13)}" for a, b in sets)


def name_columns(chance, headers, sides):
    joint = chance.choice([" / ", "/", " & ", " + ", " and ", ", ", *[None] * 6])
    if joint or len(sides[0][0]) == 1:
        cells = [[(joint or "").join(row[at]) for row in sides] for at in (0, 1)]
        return list(zip(headers, cells, strict=True))
    style = chance.choice([("{}", "{} Partner"), ("{}", ""), ("{}", "{}"), ("{} (a)", "{} (b)")])
    return [
        (style[seat].format(headers[at]), [row[at][seat] for row in sides])
        for at in (0, 1)
        for seat in (0, 1)
    ]


def score_columns(chance, scores, prefixes):
    spell, style = speller(chance), chance.randrange(4)
    if style < 2 or any(prefixes):
        header = chance.choice(["Score", "Final score", "SCORES", "Wynik", "Sets"])
        return [(header, [said + spell(sets) for said, sets in zip(prefixes, scores, strict=True)])]
    blank = chance.choice(["", "NA", "-"])
    if style == 2:
        header = chance.choice(["Set {}", "set{}", "S{}", "Score {}"])
        return [
            (header.format(n + 1), [spell(sets[n : n + 1]) or blank for sets in scores])
            for n in range(3)
        ]
    pair = chance.choice([("Set {}", ""), ("P1 Set {}", "P2 Set {}"), ("set{}_a", "set{}_b")])
    return [
        (pair[at].format(n + 1), [str(sets[n][at]) if sets[n:] else blank for sets in scores])
        for n in range(3)
        for at in (0, 1)
    ]


def as_list(chance):
    told_by = chance.choice(["order", "score", "column", "column", "prefix"])
    doubles = chance.random() < 0.3
    matches = list(matches_for(chance, doubles=doubles, retirements=told_by != "score"))
    first = [each.winner_first or told_by == "order" for each in matches]
    from_winner = told_by != "score" and chance.random() < 0.5
    sides = [(m.winner, m.loser)[:: 1 if f else -1] for m, f in zip(matches, first, strict=True)]
    scores = [
        [pair if is_first or from_winner else pair[::-1] for pair in match.sets]
        for match, is_first in zip(matches, first, strict=True)
    ]
    prefixes = [("W " if each else "L ") * (told_by == "prefix") for each in first]
    spelling = chance.choice(["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%y", "%d %b %Y"])
    groups = [
        name_columns(chance, chance.choice(STATED if told_by == "order" else NEUTRAL), sides),
        score_columns(chance, scores, prefixes),
        [(chance.choice(["Date", "Played", "Dzień"]), [f"{m.day:{spelling}}" for m in matches])],
    ]
    if told_by == "column":
        header = chance.choice(list(VERDICTS))
        style = chance.choice(VERDICTS[header])
        cells = {
            "name": [" & ".join(each.winner) for each in matches],
            "surname": ["/".join(name.split()[-1] for name in each.winner) for each in matches],
        }
        groups.append([(header, cells.get(style) or [style[not each] for each in first])])
    for header in chance.sample(list(CLUTTER), chance.randrange(4)):
        groups.append([(header, chance.choices(CLUTTER[header], k=len(matches)))])
    chance.shuffle(groups)
    columns = [[header, *cells] for group in groups for header, cells in group]
    return matches, [list(row) for row in zip(*columns, strict=True)]


def as_grid(chance):
    matches = list(matches_for(chance, doubles=False, retirements=False))
    spell, both, diagonal = speller(chance), chance.random() < 0.5, chance.choice(["", "X", "-"])
    cells = {}
    for each in matches:
        if both or each.winner_first:
            cells[*each.winner, *each.loser] = spell(each.sets)
        if both or not each.winner_first:
            cells[*each.loser, *each.winner] = spell([pair[::-1] for pair in each.sets])
    names = sorted({name for pair in cells for name in pair})
    tops = chance.choice([names, [name.split()[0] for name in names], list("123456")])
    rows = [
        [one, *(diagonal if one == other else cells.get((one, other), "") for other in names), "7"]
        for one in names
    ]
    return matches, [[chance.choice(["", "Name", "Box 1"]), *tops, "Points"], *rows]


def as_text(chance, rows):
    header = rows[0]
    if len(set(header)) == len(header) and all(header) and chance.random() < 0.15:
        return json.dumps([dict(zip(header, row, strict=True)) for row in rows[1:]])
    above = chance.choice([[], [["Elm Club, summer"], []], [["Members"], *[[n] for n in PLAYERS]]])
    below = chance.choice([[], [[], ["Updated by the secretary"]]])
    text = io.StringIO()
    csv.writer(text, delimiter=chance.choice(",,;\t")).writerows([*above, *rows, *below])
    return text.getvalue()


def understood(matches):
    names = matches.players["player"]
    for row in pl.concat([matches.table, matches.other_discipline]).iter_rows(named=True):
        sides = [(row[f"{side}_key"], row[f"{side}_partner_key"]) for side in ("winner", "loser")]
        players = (frozenset(names[key] for key in side if key is not None) for side in sides)
        yield *players, row["winner_games"], row["loser_games"], row["outcome"]


def refusal_of(seed, path):
    """Why a made-up sheet was refused; None if it was read, and read exactly."""
    chance = random.Random(seed)
    matches, rows = (as_grid if chance.random() < 0.15 else as_list)(chance)
    path.write_text(as_text(chance, rows), encoding="utf-8", newline="")
    try:
        found = list(understood(netcord.load(path)))
    except NetcordError as error:
        return str(error)
    assert (len(found), set(found)) == (len(matches), {each.known() for each in matches}), seed
    return None


def test_each_sheet_is_read_exactly_or_refused_with_its_cause(tmp_path):
    outcomes = (refusal_of(seed, tmp_path / "sheet.txt") for seed in range(SHEETS))
    refusals = list(filter(None, outcomes))
    assert len(refusals) <= 0.05 * SHEETS
    assert all("Its headers are" in each and "columns=" in each for each in refusals)
