"""How strong each member is, for seeding, first boxes and even matches."""

from collections.abc import Mapping

import polars as pl

from netcord.club.store import Side
from netcord.matches.schema import INFORMATIVE
from netcord.matches.table import Matches

Strengths = Mapping[int, float]
"""By member. The logit of a singles match's chance is one strength less the other."""
_USUAL_SPREAD = 1.0


def form_of(matches: Matches) -> dict[str, float]:
    """The strength of each player who has one, by name."""
    if not len(matches.filter(INFORMATIVE)):
        return {}
    from netcord.forecast.fitting import Fit
    from netcord.skill.ratings import POINTS_PER_LOGIT

    rated = Fit(matches).skills.ratings(None).join(matches.players["key", "player"], "key")
    return dict(rated.select("player", pl.col("rating") / POINTS_PER_LOGIT).iter_rows())


def strengths(
    members: pl.DataFrame, matches: Matches | None, *, doubles: bool, unknown_last: bool
) -> Strengths:
    """Current form. Someone without a result is put beside the median, by their starting level.

    With `unknown_last`, someone who has no level either is put below everyone: a place in a
    ranking has to be earned. `members` has id, name and level, which is higher for the better.
    """
    if matches is not None and matches.other_discipline.height and doubles:
        matches = matches.doubles()
    form = {} if matches is None else form_of(matches)
    members = members.with_columns(
        form=pl.Series([form.get(name) for name in members["name"]], dtype=pl.Float64)
    )
    known, level = pl.col("form"), pl.col("level")
    standard = ((level - level.mean()) / level.std()).fill_nan(0).fill_null(0)
    guess = known.median().fill_null(0) + standard * known.std().fill_null(_USUAL_SPREAD)
    strength = pl.coalesce(known, guess)
    is_unknown = known.is_null() & level.is_null() & unknown_last
    strength = pl.when(is_unknown).then(strength.min() - _USUAL_SPREAD).otherwise(strength)
    return dict(members.select("id", strength).iter_rows())


def strongest_first(sides: list[Side], known: Strengths) -> list[Side]:
    """Those of equal strength stay in the order given, as all do if nothing is `known`."""
    return sorted(sides, key=lambda side: -sum(known.get(member, 0) for member in side))
