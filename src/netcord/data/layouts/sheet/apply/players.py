"""Who played. A cell holds one name, or two joined by &, /, +, "and" or a comma."""

import re
from collections import Counter
from collections.abc import Sequence

import polars as pl

from netcord.data.tables.cells import A_TEAM, PAIRING
from netcord.data.tables.columns import SAMPLE_ROWS, Table, by_distinct, is_written_once
from netcord.data.tables.reading import Reading

_OUTSIDE_BRACKETS = r"(?![^(\[]*[)\]])"
JOINT = re.compile(rf"(?i)(?:\s*[/&+\\;|、]\s*|\s+(?:and|und|et|och|with)\s+){_OUTSIDE_BRACKETS}")
# These also stand between a surname and a forename, a player and a club, or two surnames.
_COMMA, _DASH, _Y, _HYPHEN = (
    re.compile(each + _OUTSIDE_BRACKETS)
    for each in (r"\s*[,\n]\s*", " +[-–] +", " +[yei] +", " ?[-_・] ?")
)
_LIST_MARK = r"^([-*•]|\d+[.)]) +(\[\w+\] +)?"
_SCORE_IN_BRACKETS = r"(\D) \((\d\d?[-–:/]\d.*)\)$"
_SCORE_BETWEEN_SIDES = r"^(\D+?) +(\d\d? ?[-–:/x] ?\d[\d\W]*?(?: (?i:ret)\.?)?) +(\p{L}\D*)$"
_HYPHEN_BETWEEN_SIDES = r"^([^\d–-]+)[–-]([^\d–-]+(?:\d.*)?)$"
_MARKUP = r"</?[a-zA-Z][^<>]*>|^\*+"
_NOT_A_PAIR = re.compile(r"(?i)[=+].*|#\D.*|w/o|n/a")
_ENTRY = r"(?:\d{1,3}|Q|WC|LL|PR|SE|ALT|Alt)"
_SEED = re.compile(
    rf"^(?:[(\[](?:{_ENTRY}|[A-Z]{{2,3}})[)\]]|(?:#|No\. ?)\d+ )\s*(?=\w)"
    rf"|\s*\[{_ENTRY}\]$|\s*\((?:Q|WC|LL|PR|[Ss]ub)\)$"
)
# A place in a list before a name, or a seed or rating after it.
_NUMBERED = re.compile(
    r"\d\d?[.)]? +([^\W\d].+)"
    r"|(.+?)\s*[(\[](?:(?i:utr|ntrp|wtn|elo|lk):? ?\d?|#)?\d{1,3}(?:[.,]\d\d?)?[)\]]"
)
_NATION = re.compile(r" [(\[][A-Z]{3}[)\]]$")
_MARK = r"(?i)\s*(\((?:w|won|winner|ret\.?|retired)\)|[*✓✔🏆]+)\s*$"
_RETIRED = r"(?i)\(ret(\.|ired)?\)$"
_PLAYERS = pl.Struct({"name": pl.String, "partner_name": pl.String, "size": pl.Int32})


def name_cells(table: Table, reading: Reading) -> list[list[pl.Series]]:
    """Each side's one or two columns of names."""
    if reading["players"]:
        first, _, second, _ = split_pairings(table.cells(reading["players"]))
        return [[first], [second]]
    sides = [
        [table.cells(reading[side]), *map(table.cells, reading.only(f"{side}_partner").values())]
        for side in reading.sides
    ]
    if reading["log_of"]:
        sides[0][0] = table.blank().fill_null(reading["log_of"])
    elif is_written_once(table.cells(reading[reading.sides[0]])):
        sides[0][0] = sides[0][0].forward_fill()
    return sides


def split_pairings(cells: pl.Series) -> list[pl.Series]:
    """The first side, verb, second side and score of cells that each hold a match.

    They may be written "Ann d. Bea 6-3 6-2", "Ann – Bea (6-3 6-2)" or "Ann 6-3 6-2 Bea".
    """
    cells = cells.str.replace(_LIST_MARK, "").str.replace(_SCORE_IN_BRACKETS, "$1 $2")
    # The first of these that gives a cell a verb is used. So beside a verb, a dash joins partners.
    for pattern, with_verb in (
        (r"(\D) [-–—] | [-–—] (\D)", "$1 v $2"),
        (f" {re.escape(_word_between_sides(cells))} ", " v "),
        (_SCORE_BETWEEN_SIDES, "$1 v $3 $2"),
        (_HYPHEN_BETWEEN_SIDES, "$1 v $2"),
    ):
        has_verb = cells.str.contains(PAIRING).fill_null(False)
        cells = cells.zip_with(has_verb, cells.str.replace(pattern, with_verb))
    return cells.str.extract_groups(PAIRING).struct.unnest().get_columns()


def _word_between_sides(cells: pl.Series) -> str:
    """The small word that most cells have, as "gegen" or "x", unless it joins partners."""
    some = [cell.split() for cell in cells.drop_nulls().head(SAMPLE_ROWS)]
    # The "de" of one player's name always stands between the same two words, and is not counted.
    contexts = Counter(own for each in some for own in zip(each, each[1:], each[2:], strict=False))
    uses = Counter[str](e[1] for e in contexts.elements() if contexts[e] <= 0.8 * len(some))
    for word, count in uses.most_common():
        joins_partners = JOINT.search(f" {word} ") or _Y.search(f" {word} ")
        if (word.islower() or word == "X") and 0.8 < count / len(some) <= 1 and not joins_partners:
            return word
    return "v"


def players_of(sides: Sequence[Sequence[pl.Series]]) -> list[pl.DataFrame]:
    """Each side's `name` and `partner_name`, and its `size`: how many it names."""
    bare = [[each.str.replace_all(f"{_MARKUP}|{_MARK}", "") for each in side] for side in sides]
    cells = {cell for side in bare for column in side for cell in column.drop_nulls().unique()}
    members = {cell: _parts(cell, JOINT) for cell in cells}
    for joint in (_COMMA, _DASH, _Y, _HYPHEN) if any(len(side) == 1 for side in sides) else ():
        if _joins_pairs(joint, list(members.values())):
            members |= {cell: _parts(cell, joint) for cell, own in members.items() if not own[1:]}
    plain = _without_seeds({name for parts in members.values() for name in parts})

    def side_of(*own: str | None) -> dict[str, object]:
        found = [plain[name] for cell in own if cell for name in members[cell]]
        name, partner, *_ = *found, None, None
        return {"name": name, "partner_name": partner, "size": len(found)}

    return [by_distinct(side_of, _PLAYERS, *side).struct.unnest() for side in bare]


def marked_winners(first: pl.Series, second: pl.Series) -> pl.Series:
    """The verdicts that marks after names give: "Bea (ret.)", or a (W) or a star in every row."""

    def marked(mark: str) -> pl.Series:
        one, other = (each.str.contains(mark).cast(pl.Int8) for each in (first, second))
        return (one - other).replace(0, None)

    verdicts = (-marked(_RETIRED)).fill_null(marked(_MARK))
    return verdicts if verdicts.count() > max(1, 0.8 * len(verdicts)) else -marked(_RETIRED)


def _parts(cell: str, joint: re.Pattern[str]) -> list[str]:
    parts = [part for part in joint.split(cell[:300]) if part]
    return [cell] if len(parts) < 2 or _NOT_A_PAIR.fullmatch(cell) else parts


def _joins_pairs(joint: re.Pattern[str], cells: list[list[str]]) -> bool:
    """Whether the sheet writes "Ada Lind, Ben Okafor" and not "Lind, Ada"."""
    split = [_parts(parts[0], joint) for parts in cells if len(parts) == 1]
    twos = [parts for parts in split if len(parts) == 2]
    is_rare = len(twos) <= len(cells) / 2 * (joint is _HYPHEN)  # Some surnames have a hyphen.
    if is_rare or any(joint.search(part) for parts in cells if parts[1:] for part in parts):
        return False
    if joint is _Y and sum(one.count(" ") == two.count(" ") for one, two in twos) > len(cells) / 2:
        return True
    # Two full names are partners. But after a dash, one that several players share is their club.
    full = [two for one, two in twos if " " in one and " " in two and not A_TEAM.search(two)]
    are_own = joint is not _Y and len({*full}) > 0.8 * len(twos)
    if are_own or (joint is _COMMA and len(full) > len(twos) / 2):
        return True
    # Partners turn up alone, or on the other side of the joint. Surnames and clubs seldom do.
    alone = {part for parts in cells for part in parts}
    places = Counter(part for at in (0, 1) for part in {parts[at] for parts in twos})
    return sum(count > 1 or part in alone for part, count in places.items()) > len(places) / 5


def _without_seeds(names: set[str]) -> dict[str, str]:
    """Ann (1) and Ann (2) may be two people, but numbers by several names are seeds or ratings."""
    numbered = {
        name: found[1] or found[2] for name in names if (found := _NUMBERED.fullmatch(name))
    }
    seeded = numbered if len(set(numbered.values())) > 1 else {}
    plain = {name: _SEED.sub("", seeded.get(name, name)) for name in names}
    # A nation is no part of a name, unless it tells two players apart.
    bare = {name: _NATION.sub("", name) for name in plain.values()}
    nations = Counter(own for name, own in bare.items() if name != own)
    return {name: bare[own] if nations[bare[own]] == 1 else own for name, own in plain.items()}
