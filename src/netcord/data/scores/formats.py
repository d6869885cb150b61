"""Finding the formats that a draw plays from the sets in its scores."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace

from netcord.data.scores.rules import FINAL_SETS, ONLY_SETS, SETS, TIMED, set_state
from netcord.data.scores.spelling import Set
from netcord.tennis.formats import ADVANTAGE_SET, MATCH_TIEBREAK, Format, SetRules

_TELLING_SETS = 6  # A draw with fewer is taken to play as the rest of its sheet does.
# The share of one-set scores that one target, or two, must explain for play not to be timed.
_ONE_TARGET, _TWO_TARGETS = 0.75, 0.9
_STRAYS = 0.05


@dataclass
class SetCounts:
    """How often each set score occurs, higher number first, with whether it is in points."""

    ordinary: Counter[tuple[Set, bool]] = field(default_factory=Counter)
    deciding: Counter[tuple[Set, bool]] = field(default_factory=Counter)
    only: Counter[tuple[Set, bool]] = field(default_factory=Counter)
    """Those of one-set matches."""

    @property
    def match_tiebreaks(self) -> int:
        """The deciders that can be nothing else."""
        return sum(
            count
            for each, count in self.deciding.items()
            if set_state(MATCH_TIEBREAK, *each) == "won" != set_state(ADVANTAGE_SET, *each)
        )


def formats_played(expected: Format, draw: SetCounts, sheet: SetCounts | None) -> list[Format]:
    """A draw's formats of the `expected` length, in the order in which to try them on a score.

    `sheet` counts the sets of the whole file, if it is a club's.
    """

    def telling(part: str) -> Counter[tuple[Set, bool]]:
        own: Counter[tuple[Set, bool]] = getattr(draw, part)
        return getattr(sheet, part) if sheet and own.total() < _TELLING_SETS else own

    if expected.best_of == 1:
        only = telling("only")
        among_longer = draw.match_tiebreaks and only.total() <= draw.ordinary.total() / 2
        if among_longer and _won(MATCH_TIEBREAK, only) == only.total():
            return [Format(1, MATCH_TIEBREAK)]
        return _one_set_formats(only, may_be_timed=sheet is not None)
    sets = _likeliest((expected.sets, *SETS), telling("ordinary"))
    final = _likeliest((expected.final_set or sets, sets, *FINAL_SETS), telling("deciding"))
    found = replace(expected, sets=sets, final_set=final)
    usual_in_sheet = sheet and 2 * sheet.match_tiebreaks > sheet.deciding.total()
    if final.is_match_tiebreak or not (draw.match_tiebreaks or usual_in_sheet):
        return [found]
    # Where there are match tiebreaks, 10-8 is one, though it could be a long set.
    shortened = replace(found, final_set=MATCH_TIEBREAK)
    if usual_in_sheet or 2 * draw.match_tiebreaks >= draw.deciding.total():
        return [shortened, found]
    return [replace(found, final_set=None), shortened, found]


def _one_set_formats(scores: Counter[tuple[Set, bool]], *, may_be_timed: bool) -> list[Format]:
    """Sets to one or two targets if nearly all scores end there, else timed play."""
    targets, rest = [], scores
    for share in (_ONE_TARGET, _TWO_TARGETS):
        targets.append(rules := _likeliest(ONLY_SETS, rest))
        rest = Counter({each: n for each, n in rest.items() if set_state(rules, *each) != "won"})
        beyond = sum(n for each, n in rest.items() if not any(set_state(t, *each) for t in targets))
        if rest.total() <= (1 - share) * scores.total() and beyond <= _STRAYS * scores.total():
            return [Format(1, rules) for rules in targets]
    return [TIMED] if may_be_timed else [Format(1, rules) for rules in targets]


def _likeliest(candidates: Iterable[SetRules], sets: Counter[tuple[Set, bool]]) -> SetRules:
    """The first of the rules under which most of these sets are played out."""
    best, most = None, -1
    for rules in candidates:
        if (won := _won(rules, sets)) > most:
            best, most = rules, won
        if most == sets.total():
            break
    assert best is not None
    return best


def _won(rules: SetRules, sets: Counter[tuple[Set, bool]]) -> int:
    return sum(count for each, count in sets.items() if set_state(rules, *each) == "won")
