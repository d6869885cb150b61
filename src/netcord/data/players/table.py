"""The table of players, with one name each."""

import polars as pl

from netcord.data.players.keys import FACTS
from netcord.data.rows import mentions, seats_in
from netcord.matches.schema import PLAYER_SCHEMA, SIDES


def player_table(spellings: pl.DataFrame, disciplines: list[pl.DataFrame]) -> pl.DataFrame:
    """One row a player, with `old_key` beside the columns of `PLAYER_SCHEMA`.

    Those who play singles come first, in order of name, and doubles change nothing about them.
    """
    name, key = pl.col("name"), pl.col("key")
    keys = {seats_in(rows): mentions(rows, ("key",))["key"].unique() for rows in disciplines}
    plays = key.is_in(pl.concat(keys.values()).implode())
    in_singles = key.is_in(keys.get(SIDES, spellings["key"].clear()).implode())
    # The preferred source's commonest spelling wins, but not one all in capitals or lower case.
    careless = (name == name.str.to_uppercase()) | (name == name.str.to_lowercase())
    ranked = (
        spellings.filter(plays, ~(in_singles & pl.col("in_doubles")))
        .with_columns(
            uses=pl.col("mentions").sum().over("key", "source", "name"),
            hand=pl.when(pl.col("hand").is_in(["R", "L", "A"])).then("hand"),
            careless=careless,
        )
        .sort(
            ~pl.col("aliased"),
            "secondary",
            "source",
            "careless",
            -pl.col("uses").cast(pl.Int64),
            -pl.col("mentions").cast(pl.Int64),
            *FACTS,
            nulls_last=True,
        )
    )
    players = (
        ranked.group_by("key")
        .agg(pl.col(FACTS).first(ignore_nulls=True))
        .with_columns(name=pl.coalesce("name", "id"), id=pl.coalesce("id", "name"))
        .with_columns(in_singles=in_singles)
        .sort(~pl.col("in_singles"), "name", "id", "key")
    )
    shared = pl.when("in_singles").then(pl.struct(name, "in_singles").is_duplicated())
    with_id = pl.format("{} ({})", name, "id")
    unique = pl.when(shared.otherwise(name.is_duplicated())).then(with_id).otherwise(name)
    players = players.rename({"key": "old_key"}).with_row_index("key")
    return players.with_columns(player=unique).select("old_key", *PLAYER_SCHEMA)
