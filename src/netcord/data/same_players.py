"""Finding the players whom two sources share, under other ids and other spellings."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

import polars as pl
from rapidfuzz import fuzz

from netcord.data.frames import both_sides
from netcord.matches.names import name_words

Words = tuple[str, ...]

# Ages are given to a tenth of a year, at an event's start or on the day of the match.
_SAME_BIRTH_DAYS = 40
_OTHER_BIRTH_DAYS = 750
_LONGEST_BREAK_SEASONS = 4
_TOUR_LEVELS = ["slam", "masters", "finals", "tour"]
_SHORT_NAME = re.compile(r"(.+?) +((?:[^\W\d_]{1,3}\.[ -]*|[A-Z][ -]+)*(?:[^\W\d_]{1,3}\.|[A-Z]))")


@dataclass(frozen=True)
class Person:
    """What one source says of a player."""

    id: str | None
    words: Words
    initials: Words
    """Empty unless the name is written as `Surname I.`, when `words` is the surname."""
    born: float | None
    first_season: int
    last_season: int
    matches: int
    on_tour: bool
    last_rank: int | None


def people(rows: pl.DataFrame, spellings: pl.DataFrame) -> dict[int, Person]:
    """Everyone who plays in those rows, by key."""
    careers = (
        both_sides(rows, ["key", "age", "rank"], "date", "season", "level", "qualifying")
        .group_by("key")
        .agg(
            born=(pl.col("date").cast(pl.Int32) - pl.col("age") * 365.25).median(),
            first=pl.col("season").min(),
            last=pl.col("season").max(),
            matches=pl.len(),
            on_tour=(pl.col("level").is_in(_TOUR_LEVELS) & ~pl.col("qualifying")).any(),
            rank=pl.col("rank").sort_by("date", "rank").last(ignore_nulls=True),
        )
    )
    named = spellings.sort("source", "mentions", "name", descending=[False, True, False])
    named = named.drop_nulls("name").unique("key", keep="first").select("key", "id", "name")
    found = {}
    for key, *career, id_, name in careers.join(named, on="key", how="left").iter_rows():
        short = _SHORT_NAME.fullmatch(name) if name and id_ is None else None
        words, initials = map(name_words, short.groups() if short else (name or "", ""))
        found[key] = Person(id_, words, initials, *career)
    return found


def namesakes(new: Mapping[int, Person], known: Mapping[int, Person]) -> dict[int, list[int]]:
    """For each new player, the known ones whose id or name fits best."""
    by_id = {person.id: key for key, person in known.items() if person.id}
    by_word = defaultdict(list)
    for key, person in known.items():
        for word in {*person.words, "".join(person.words), "".join(person.words[1:])}:
            by_word[word].append(key)
    found = {}
    for key, person in new.items():
        holder = by_id.get(person.id) if person.id else None
        if holder is not None and (
            alike(person, known[holder]) or _born_together(person, known[holder])
        ):
            found[key] = [holder]
            continue
        pool = {other for word in (*person.words, "".join(person.words)) for other in by_word[word]}
        fits = {other: _fit(person, known[other]) for other in pool}
        best = max(fits.values(), default=0)
        found[key] = sorted(other for other, fit in fits.items() if fit == best > 0)
    return found


def alike(one: Person, other: Person) -> bool:
    """Whether two names could be one player's, given that they played the same match."""
    if any(len(word) > 1 for word in set(one.words) & set(other.words)):
        return True
    return fuzz.partial_ratio("".join(one.words), "".join(other.words)) >= 80


def links_by_name(
    new: Mapping[int, Person],
    known: Mapping[int, Person],
    candidates: Mapping[int, list[int]],
    proven: Mapping[int, int],
) -> Iterator[tuple[int, int]]:
    """Links for players with no match in both sources, where just one namesake is possible."""
    # Two ids of one source are two players, so they cannot both be the same known one.
    taken = {other for key, other in proven.items() if new[key].id}
    claims = defaultdict(list)
    for key, person in new.items():
        if key in proven:
            continue
        possible = [k for k in candidates[key] if k not in taken and _could_be(person, known[k])]
        if (other := _the_one(person, {k: known[k] for k in possible})) is not None:
            claims[other].append(key)
    for other, keys in claims.items():
        if len(keys) > 1:
            best = max(_fit(new[key], known[other]) for key in keys)
            keys = [k for k in keys if not new[k].id or _fit(new[k], known[other]) == best]
            keys = [k for k in keys if not new[k].id or len(keys) == 1]
        yield from ((key, other) for key in keys)


def _the_one(new: Person, namesakes: Mapping[int, Person]) -> int | None:
    """Narrow the namesakes by birthday, by when and where they played, and by rank."""
    signs: tuple[Callable[[Person], bool], ...] = (
        lambda each: _born_together(new, each),
        lambda each: _seasons_apart(new, each) <= 1,
        lambda each: new.on_tour and each.on_tour,
        lambda each: _ranked_alike(new, each),
    )
    keys = list(namesakes)
    for sign in signs:
        keys = [key for key in keys if sign(namesakes[key])] or keys
    busiest = max(keys, key=lambda key: (namesakes[key].matches, key), default=None)
    if busiest is None:
        return None
    # Those with one name and one birthday are one player under two ids.
    chosen, others = namesakes[busiest], [namesakes[key] for key in keys if key != busiest]
    same = all(_born_together(chosen, each) and chosen.words == each.words for each in others)
    return busiest if same else None


def _fit(new: Person, known: Person) -> int:
    """0 if the names are not one player's; otherwise higher the surer."""
    if new.initials:
        return _short_fit(new, known)
    if _born_apart(new, known):
        return 0
    if "".join(new.words) == "".join(known.words) or sorted(new.words) == sorted(known.words):
        return 2
    # Spelled differently, so the birthday must agree, and more than a twin's surname.
    return int(_born_together(new, known) and _respelled(new.words, known.words))


def _respelled(one: Words, other: Words) -> bool:
    own, others = (
        "".join(w for w in one if w not in other),
        "".join(w for w in other if w not in one),
    )
    shared = len(set(one) & set(other))
    if not own or not others or shared >= 2:
        return shared >= 2
    return own[:3] == others[:3] or fuzz.ratio(own, others) >= 70


def _short_fit(short: Person, full: Person) -> int:
    surname = "".join(short.words)
    for start in range(1, len(full.words)):
        given, rest = full.words[:start], full.words[start:]
        if not "".join(given).startswith(short.initials[0]):
            return 0
        if "".join(rest) == surname:
            return 1 + (len(short.initials) <= len(given) and _begin(short.initials, given))
        if rest[0] == short.words[0] and _begin(short.initials, given):
            return 1
    return 0


def _begin(initials: Words, given: Words) -> bool:
    return all(word.startswith(initial) for initial, word in zip(initials, given, strict=False))


def _could_be(new: Person, known: Person) -> bool:
    same_id = new.id is not None and new.id == known.id
    lapse = _LONGEST_BREAK_SEASONS * (1 if new.initials else 3)
    return same_id or _born_together(new, known) or _seasons_apart(new, known) <= lapse


def _seasons_apart(one: Person, other: Person) -> int:
    return max(one.first_season - other.last_season, other.first_season - one.last_season, 0)


def _ranked_alike(one: Person, other: Person) -> bool:
    return bool(one.last_rank and other.last_rank and 0.5 <= one.last_rank / other.last_rank <= 2)


def _born_together(one: Person, other: Person) -> bool:
    return (
        one.born is not None
        and other.born is not None
        and abs(one.born - other.born) <= _SAME_BIRTH_DAYS
    )


def _born_apart(one: Person, other: Person) -> bool:
    return (
        one.born is not None
        and other.born is not None
        and abs(one.born - other.born) > _OTHER_BIRTH_DAYS
    )
