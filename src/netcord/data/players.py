"""Working out who is who: by id where there is one, by name where there is none."""

from collections.abc import Mapping, Sequence
from itertools import combinations

import polars as pl

from netcord.data.frames import text
from netcord.data.ledger import Ledger
from netcord.data.rows import SEATS, mentions, seats_in
from netcord.matches.schema import PLAYER_SCHEMA, SIDES

_FACTS = ("id", "name", "hand", "height", "nation")
_PLACEHOLDERS = (
    r"((u|unknown) )?unknown( player)?|bye|tb[acd]|n/?a|qualifier|[-?. ]+",
    r"(winner|loser) (of )?(sf|qf|match|semi|quarter).*",
    r"(grand )?totals?\b.*|#(n/a|ref!|value!|name\?)",  # a spreadsheet's sums and errors
)
_PLACEHOLDER = f"^({'|'.join(_PLACEHOLDERS)})$"
_NO_ID = ["NA", "N/A", "nan", "NaN", "NULL", "null", "None", "-", "?"]
_PLACEHOLDER_IDS = ["199999", "299999"]


def folded(name: pl.Expr) -> pl.Expr:
    """A name as it is compared: without case or full stops, with one kind of apostrophe."""
    plain = name.str.to_lowercase().str.replace_all("[’‘`´]", "'")
    return plain.str.replace_all(r"\. ?", " ").str.strip_chars_end()


def identify_players(
    disciplines: Sequence[pl.DataFrame], aliases: Mapping[str, str], ledger: Ledger
) -> tuple[list[pl.DataFrame], pl.DataFrame]:
    """Rows with each player's key, and every spelling of each key's player.

    A key stands for a player within one source. Rows that lack a real player are left out.
    """
    named = pl.concat(
        mentions(rows, _FACTS, "source").with_columns(in_doubles=seats_in(rows) == SEATS)
        for rows in disciplines
    )
    spellings = (
        named.with_row_index("at")
        .group_by("source", "in_doubles", *_FACTS)
        .agg("at", mentions=pl.len())
        .with_columns(
            text("name"),
            # A spreadsheet may have saved an id as 104925.0.
            text("id").str.replace(r"[.,]0+$", "").replace(_NO_ID, None),
            pl.col("hand", "nation").cast(pl.String).str.strip_chars().str.to_uppercase(),
        )
    )
    spellings = _with_keys(spellings, aliases)
    places = spellings.select(pl.int_range(pl.len(), dtype=pl.UInt32).alias("place"), "at")
    places = places.explode("at", empty_as_null=False)
    place = places["place"].clone().scatter(places["at"], places["place"])
    found, keyed = spellings.select("key", "by_name")[place], []
    for rows in disciplines:
        for seat in seats_in(rows):
            own, found = found.head(rows.height), found.slice(rows.height)
            rows = rows.with_columns(own.select(pl.all().name.prefix(f"{seat}_")))
        keyed.append(_with_real_players(rows, ledger))
    return keyed, spellings.drop("at").drop_nulls("key")


def _with_keys(spellings: pl.DataFrame, aliases: Mapping[str, str]) -> pl.DataFrame:
    name, id_, fold = pl.col("name"), pl.col("id"), pl.col("fold")
    spellings = spellings.with_columns(fold=folded(name), aliased=False)
    if aliases:
        spellings = _aliased(spellings, aliases)
    real = ~(fold.str.contains(_PLACEHOLDER).fill_null(False) | id_.is_in(_PLACEHOLDER_IDS))
    ids_of_name = id_.drop_nulls().n_unique().over("source", "fold")
    spellings = spellings.with_columns(
        real=real.fill_null(name.is_not_null()),
        ids=ids_of_name,
        source_has_ids=id_.is_not_null().any().over("source"),
    )
    # A tour's player without an id cannot be told from a namesake or a misspelling.
    nameable = (pl.col("ids") == 0) & ((pl.col("source") == "sheet") | ~pl.col("source_has_ids"))
    own_id = pl.when(pl.col("ids") == 1).then(id_.max().over("source", "fold"))
    spellings = spellings.with_columns(
        id=pl.coalesce(id_, own_id), by_name=id_.is_null() & (pl.col("ids") == 1)
    )
    identity = pl.when("real").then(pl.coalesce("#" + id_, pl.when(nameable).then("=" + fold)))
    return spellings.with_columns(
        key=(pl.col("source").cast(pl.String) + identity).rank("dense").cast(pl.UInt32)
    )


def _aliased(spellings: pl.DataFrame, aliases: Mapping[str, str]) -> pl.DataFrame:
    """Give each spelling, or id, that has an alias the name and id that it stands for."""
    name, id_ = pl.col("name"), pl.col("id")
    target = pl.coalesce(
        each.replace_strict(aliases, default=None, return_dtype=pl.String)
        for each in (id_.str.to_lowercase(), pl.col("fold"))
    )
    spellings = spellings.with_columns(target=target)
    # An alias covers the player's other spellings too, and may point at an id.
    of_player = pl.when(id_.is_not_null()).then(pl.col("target").max().over("source", "id"))
    spellings = spellings.with_columns(target=pl.coalesce("target", of_player))
    names = dict(spellings.drop_nulls("id").sort("mentions", "name").select("id", "name").rows())
    target = pl.col("target")
    spellings = spellings.with_columns(
        name=pl.coalesce(target.replace(names) if names else target, name),
        target_id=pl.when(target.is_in(list(names))).then(target),
        aliased=target.is_not_null(),
    ).with_columns(fold=folded(name))
    unaliased = pl.when(~pl.col("aliased")).then(id_)
    home = pl.coalesce(
        "target_id", unaliased.min().over("source", "fold"), id_.min().over("source", "fold")
    )
    return spellings.with_columns(id=pl.when("aliased").then(home).otherwise(id_))


def _with_real_players(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    seats = seats_in(rows)
    keys = [pl.col(f"{seat}_key") for seat in seats]
    names = pl.concat_str([f"{seat}_name" for seat in seats], separator=", ", ignore_nulls=True)
    by_name = pl.any_horizontal(f"{seat}_by_name" for seat in seats)
    ledger.repair(rows, by_name, "blank id, found by name", names)
    missing = pl.any_horizontal(key.is_null() for key in keys)
    twice = pl.any_horizontal(one == other for one, other in combinations(keys, 2))
    unsound = rows.select(missing | twice).to_series()
    reason = "winner is loser" if seats == SIDES else "a player is named twice"
    faulty = ledger.leave_out(rows[unsound.arg_true()], twice, reason, names)
    ledger.leave_out(faulty, missing, "player missing or unknown", names)
    return rows.filter(~unsound) if unsound.any() else rows


def player_table(
    spellings: pl.DataFrame, singles: pl.DataFrame, doubles: pl.DataFrame
) -> pl.DataFrame:
    """One row a player, with `old_key` beside the columns of `PLAYER_SCHEMA`.

    Those who play singles come first, in order of name, and doubles change nothing about them.
    """
    name, key = pl.col("name"), pl.col("key")
    in_singles, in_doubles = (
        key.is_in(mentions(rows, ("key",))["key"].unique().implode()) for rows in (singles, doubles)
    )
    # The preferred source's commonest spelling wins, but not one all in capitals or lower case.
    careless = (name == name.str.to_uppercase()) | (name == name.str.to_lowercase())
    ranked = (
        spellings.filter(
            pl.when("in_doubles").then(in_doubles & ~in_singles).otherwise(in_singles | in_doubles)
        )
        .with_columns(
            uses=pl.col("mentions").sum().over("key", "source", "name"),
            hand=pl.when(pl.col("hand").is_in(["R", "L", "A"])).then("hand"),
            careless=careless,
        )
        .sort(
            ~pl.col("aliased"),
            "source",
            "careless",
            -pl.col("uses").cast(pl.Int64),
            -pl.col("mentions").cast(pl.Int64),
            *_FACTS,
            nulls_last=True,
        )
    )
    players = (
        ranked.group_by("key")
        .agg(pl.col(_FACTS).first(ignore_nulls=True))
        .with_columns(name=pl.coalesce("name", "id"), id=pl.coalesce("id", "name"))
        .with_columns(in_singles=in_singles)
        .sort(~pl.col("in_singles"), "name", "id", "key")
    )
    shared = pl.when("in_singles").then(pl.struct(name, "in_singles").is_duplicated())
    with_id = pl.format("{} ({})", name, "id")
    unique = pl.when(shared.otherwise(name.is_duplicated())).then(with_id).otherwise(name)
    players = players.rename({"key": "old_key"}).with_row_index("key")
    return players.with_columns(player=unique).select("old_key", *PLAYER_SCHEMA)
