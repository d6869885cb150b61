"""The user's word that two spellings are one player, and hints of where it may be needed."""

from collections.abc import Iterator, Mapping
from pathlib import Path

import polars as pl

from netcord.data.names import name_words
from netcord.data.players import folded, tidy_name
from netcord.data.sheets import UNNAMED, read_sheet
from netcord.errors import NetcordError
from netcord.output import PathLike

# Comparing every two names takes about a second for this many; beyond, only exact words count.
_MOST_NAMES_COMPARED = 5000
_COMMON_WORD = 30  # a word in more names than this is no sign of anything


def read_aliases(aliases: PathLike | Mapping[str, str] | None) -> dict[str, str]:
    """Each spelling, folded, and the name or id that it stands for in the end."""
    if aliases is None:
        return {}
    given = aliases.items() if isinstance(aliases, Mapping) else _pairs_in(Path(aliases))
    pairs = pl.DataFrame(
        [(str(spelling), str(name)) for spelling, name in given],
        {"spelling": pl.String, "name": pl.String},
        orient="row",
    ).select(spelling=folded(tidy_name(pl.col("spelling"))), name=tidy_name(pl.col("name")))
    steps: dict[str, tuple[str, str]] = {}
    for spelling, name, fold in pairs.drop_nulls().with_columns(fold=folded(pl.col("name"))).rows():
        if steps.setdefault(spelling, (name, fold))[1] != fold:
            raise NetcordError(
                f"The aliases make {spelling!r} both {steps[spelling][0]!r} and {name!r}."
            )
    return {spelling: _followed(spelling, steps) for spelling in steps}


def _pairs_in(path: Path) -> list[tuple[str, str]]:
    sheet = read_sheet(path)
    if sheet.width < 3:
        raise NetcordError(f"{path} needs two columns: a spelling, and the name it stands for.")
    for spelling, name, line in sheet.select(pl.nth(0, 1), "line").iter_rows():
        if (spelling is None) != (name is None):
            raise NetcordError(f"{path}, line {line}: give a spelling and the name it stands for.")
    # The header row is optional. If it is one, it names nobody and does no harm.
    header = [] if sheet.columns[1].startswith(UNNAMED) else [(sheet.columns[0], sheet.columns[1])]
    return header + sheet.select(pl.nth(0, 1)).drop_nulls().rows()


def _followed(spelling: str, steps: Mapping[str, tuple[str, str]]) -> str:
    seen = {spelling}
    name, fold = steps[spelling]
    while fold in steps and steps[fold][1] != fold:
        if fold in seen:
            raise NetcordError(f"The aliases of {name!r} go round in a circle.")
        seen.add(fold)
        name, fold = steps[fold]
    return steps[fold][0] if fold in steps else name


def similar_names(names: Mapping[int, str], table: pl.DataFrame) -> list[tuple[str, str]]:
    """Pairs among those players who may be one person, having never played each other."""
    words = {key: name_words(name) for key, name in names.items()}
    pairs = {(min(pair), max(pair)) for pair in _similar_keys(words)}
    if not pairs:
        return []
    sides = ("winner_key", "loser_key")
    met = table.select(low=pl.min_horizontal(sides), high=pl.max_horizontal(sides)).unique()
    return [(names[one], names[other]) for one, other in pairs - set(met.iter_rows())]


def _similar_keys(words: Mapping[int, tuple[str, ...]]) -> Iterator[tuple[int, int]]:
    first_with: dict[str, int] = {}
    for key, own in words.items():
        for spelling in ("".join(own), "".join(sorted(own))):
            if spelling and first_with.setdefault(spelling, key) != key:
                yield first_with[spelling], key
    if len(words) > _MOST_NAMES_COMPARED:
        return
    yield from _mistyped(words)
    by_word: dict[str, list[int]] = {}
    for key, own in words.items():
        for word in own:
            if len(word) > 2:
                by_word.setdefault(word, []).append(key)
    for key, own in words.items():
        groups = [by_word[word] for word in own if 0 < len(by_word.get(word, ())) <= _COMMON_WORD]
        for other in {other for group in groups for other in group} - {key}:
            if _shortens(own, words[other]):
                yield key, other


def _mistyped(words: Mapping[int, tuple[str, ...]]) -> Iterator[tuple[int, int]]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    spellings = {key: " ".join(own) for key, own in words.items()}
    for key, spelling in spellings.items():
        slips = (len(spelling) >= 5) + (len(spelling) >= 14)
        near = extract(spelling, spellings, scorer=OSA.distance, score_cutoff=slips, limit=4)
        for _, _, other in near:
            # Initials and numbers are how a sheet tells two people apart.
            differing = set(words[key]) ^ set(words[other])
            if other != key and all(len(w) > 2 and w.isalpha() for w in differing):
                yield key, other


def _shortens(short: tuple[str, ...], full: tuple[str, ...]) -> bool:
    """Whether each word of one name begins a different word of the other, as Z. Marchetti does."""
    left = list(full)
    for part in sorted(short, key=len, reverse=True):
        word = next((w for w in left if w == part or (w.startswith(part) and w.isalpha())), None)
        if word is None:
            return False
        left.remove(word)
    return True
