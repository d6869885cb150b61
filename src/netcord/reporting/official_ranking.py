"""The players on whom Melo and the official ranking disagree beyond doubt."""

from datetime import timedelta

import numpy as np
import polars as pl
from numpy.typing import NDArray

from netcord.matches.schema import SIDES

FRESH_WEEKS = 10
NOTABLE_RANK = 100
# Added to both ranks, so that 1st against 3rd is no bigger a gap than 25th against 35th.
_CUSHION = 5


def misranked(
    rated: pl.DataFrame, played: pl.DataFrame, counted: pl.DataFrame, enough: int
) -> dict[str, pl.DataFrame] | None:
    """The "underrated" and "overrated" of `rated`, clearest first. None without a ranking.

    A gap is measured from the near end of the rank's interval, and must remain when every padded
    player is put back on the side where the official ranking has them. It is taken from the nearer
    of the player's last two ranks, so that one mistyped rank makes no story.
    """
    ranks, last = _latest_ranks(played), counted.select(pl.max("date")).item()
    if last is None or ranks.is_empty():
        return None
    official = pl.col("official_rank")
    rated = rated.join(ranks, "key", "left", maintain_order="left")
    compared = rated.filter(
        pl.col("matches") >= enough,
        pl.col("padding_losses") == 0,
        pl.col("ranked_on") >= last - timedelta(weeks=FRESH_WEEKS),
        pl.min_horizontal("rank", official) <= NOTABLE_RANK,
    )
    padded = rated.filter(pl.col("padding_losses") > 0)

    def ahead(theirs: str, own: str) -> NDArray[np.bool_]:
        return np.asarray(padded[theirs].to_numpy() < compared[own].to_numpy()[:, None])

    outranking = ahead("official_rank", "official_rank")
    compared = compared.with_columns(
        at_worst=pl.col("rank_high") + (outranking & ~ahead("rank", "rank_high")).sum(axis=1),
        at_best=pl.col("rank_low") - (~outranking & ahead("rank", "rank_low")).sum(axis=1),
    )
    gaps = {
        "underrated": (pl.col("better") + _CUSHION) / (pl.col("at_worst") + _CUSHION),
        "overrated": (pl.col("at_best") + _CUSHION) / (pl.col("worse") + _CUSHION),
    }
    return {
        word: compared.filter(gap > 1).sort(-gap, "rank", "player") for word, gap in gaps.items()
    }


def leaders_present(played: pl.DataFrame) -> int:
    """How many players ended with a notable rank. With too few, Melo ranks a different field."""
    return _latest_ranks(played).filter(pl.col("official_rank") <= NOTABLE_RANK).height


def _latest_ranks(played: pl.DataFrame) -> pl.DataFrame:
    """Each player's last rank and its date, and the `better` and `worse` of the last two dates'."""
    sides = pl.concat(
        played.select(key=f"{side}_key", official_rank=f"{side}_rank", ranked_on="date")
        for side in SIDES
    )
    rank = pl.col("official_rank").cast(pl.Int64)
    daily = sides.drop_nulls().group_by("key", "ranked_on").agg(rank.median().cast(pl.Int64))
    return (
        daily.sort("ranked_on")
        .group_by("key")
        .agg(pl.all().last(), better=rank.tail(2).min(), worse=rank.tail(2).max())
    )
