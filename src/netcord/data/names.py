"""Finding the player whom a typed name means."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable

import polars as pl

from netcord.data.frames import both_sides
from netcord.data.matches import Matches
from netcord.errors import NetcordError

_SHOWN_CANDIDATES = 8
# Letters that Unicode does not decompose into a base and an accent.
_PLAIN_LETTERS = str.maketrans(
    {"ø": "o", "đ": "dj", "ł": "l", "æ": "ae", "œ": "oe", "ı": "i", "'": "", "’": ""}
)


def name_words(name: str) -> tuple[str, ...]:
    """A name's words without case, accents or punctuation."""
    decomposed = unicodedata.normalize("NFKD", name.casefold().translate(_PLAIN_LETTERS))
    plain = "".join(letter for letter in decomposed if not unicodedata.combining(letter))
    return tuple(re.findall(r"\w+", plain))


class PlayerFinder:
    """Looks up players by full name, surname, `Surname I.` or id, in any case and without accents.

    `among` limits the search to some player keys; by default it is everyone with a match.
    """

    def __init__(self, matches: Matches, among: Iterable[int] | None = None) -> None:
        appearances = both_sides(matches.table, ["key"], "season")
        careers = appearances.group_by("key").agg(pl.col("season").max(), played=pl.len())
        players = matches.players.join(careers, on="key")
        if among is not None:
            players = players.filter(pl.col("key").is_in(list(among)))
        # Candidates are listed with the most recent and busiest first.
        players = players.sort("season", "played", "key", descending=True, nulls_last=True)
        self._names: dict[int, str] = dict(players.select("key", "player").iter_rows())
        self._last_season = dict(players.select("key", "season").iter_rows())
        self._ids = dict(players.select("id", "key").iter_rows())
        self._words = {key: name_words(name) for key, name in self._names.items()}
        self._by_word: dict[str, list[int]] = defaultdict(list)
        for key, words in self._words.items():
            for word in set(words):
                self._by_word[word].append(key)

    def find(self, name: str) -> int:
        """The key of the one player meant. An unknown or ambiguous name lists the candidates."""
        keys = self.candidates(name)
        if len(keys) == 1:
            return keys[0]
        if keys:
            raise NetcordError(f"{name!r} could be {self._list(keys)}. Give more of the name.")
        nearest = self._nearest(name)
        hint = f" Did you mean {self._list(nearest)}?" if nearest else ""
        raise NetcordError(f"No player is called {name!r}.{hint}")

    def candidates(self, name: str) -> list[int]:
        """The keys of those who fit the name best: exactly, else by surname, else by any word."""
        typed = name_words(name)
        pool = dict.fromkeys(key for word in typed for key in self._by_word.get(word, ()))
        fitting = [key for key in pool if _fits(typed, self._words[key])]
        return (
            [key for key in (fitting or self._names) if self._names[key] == name.strip()]
            or [key for key in fitting if sorted(self._words[key]) == sorted(typed)]
            or ([self._ids[name.strip()]] if name.strip() in self._ids else [])
            or [key for key in fitting if set(typed) & set(self._words[key][1:])]
            or fitting
        )

    def _nearest(self, name: str) -> list[int]:
        from rapidfuzz import fuzz, process

        spellings = {key: " ".join(words) for key, words in self._words.items()}
        typed = " ".join(name_words(name))
        found = process.extract(typed, spellings, scorer=fuzz.WRatio, limit=3, score_cutoff=72)
        return [key for _, _, key in found]

    def _list(self, keys: list[int]) -> str:
        shown = [
            self._names[key]
            + (f" (last played {year})" if (year := self._last_season[key]) else "")
            for key in keys[:_SHOWN_CANDIDATES]
        ]
        if len(keys) > len(shown):
            shown.append(f"{len(keys) - len(shown)} more")
        return " or ".join(filter(None, [", ".join(shown[:-1]), shown[-1]]))


def _fits(typed: tuple[str, ...], words: tuple[str, ...]) -> bool:
    """Whether each typed word is, or begins, a different word of the name."""
    left = list(words)
    for part in sorted(typed, key=len, reverse=True):
        word = part if part in left else next((w for w in left if w.startswith(part)), None)
        if word is None:
            return False
        left.remove(word)
    return True
