"""From one tour's rows, in any layouts, to the table of matches and the table of players."""

from collections.abc import Mapping

import polars as pl

from netcord.data import duplicates, events, players, repairs
from netcord.data.ledger import Ledger
from netcord.data.similar_names import similar_names
from netcord.matches.schedule import played_by
from netcord.matches.schema import MATCH_SCHEMA, SIDES
from netcord.tennis.rounds import QUALIFYING_ROUNDS

_ORDER_BITS = {
    "date": 20,
    "round": 5,
    "event_key": 25,
    "winner_key": 26,
    "loser_key": 26,
    "score_key": 20,
}


def assemble(
    rows: pl.DataFrame, aliases: Mapping[str, str], ledger: Ledger
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The matches, each once and in playing order, and their players."""
    rows = rows.with_columns(qualifying=pl.col("round").is_in(QUALIFYING_ROUNDS).fill_null(False))
    rows = repairs.settle_dates(rows, ledger)
    rows, spellings = players.identify_players(rows, aliases, ledger)
    rows = repairs.read_scores(rows, ledger)
    rows = repairs.check_statistics(rows, ledger)
    rows = events.identify_events(rows, ledger).with_row_index("row")
    repeats = duplicates.repeats(rows, ledger)
    if len(repeats):
        rows = rows.filter(~pl.col("row").is_in(repeats.implode()))
    if rows["source"].n_unique() > 1:
        from netcord.data.merging import merge_sources

        rows, spellings = merge_sources(rows, spellings, ledger)
    table, known = _in_playing_order(rows, spellings)
    without_ids = known.filter(pl.col("id") == pl.col("player")).select("key", "player")
    if without_ids.height:
        ledger.similar_names += similar_names(dict(without_ids.iter_rows()), table)
    return table, known


def _in_playing_order(
    rows: pl.DataFrame, spellings: pl.DataFrame
) -> tuple[pl.DataFrame, pl.DataFrame]:
    playing = pl.concat([rows["winner_key"], rows["loser_key"]]).unique()
    table = players.player_table(spellings.filter(pl.col("key").is_in(playing.implode())))
    ids = table["id"].cast(pl.Categorical)
    for side in SIDES:
        keys = rows[f"{side}_key"].replace_strict(table["old_key"], table["key"])
        rows = rows.with_columns(keys, ids.gather(keys).alias(f"{side}_id"))
    # Qualifying dated by the event's Monday still precedes a main draw that began on Sunday.
    main_start = pl.when(~pl.col("qualifying")).then("date").min().over("event_key")
    late = pl.col("qualifying") & (pl.col("date") > main_start) & (pl.col("level") != "club")
    rows = rows.with_columns(
        pl.col("event_key").rank("dense").cast(pl.UInt32) - 1,
        date=pl.when(late).then(main_start).otherwise("date"),
    )
    rows = rows.with_columns(played_by=played_by())
    order = rows.select(_sort_key().arg_sort()).to_series()
    return rows.select(MATCH_SCHEMA.names())[order], table.drop("old_key")


def _sort_key() -> pl.Expr:
    """The playing order as one number, which sorts much faster than its columns."""
    key = pl.lit(0, pl.Int128)
    for name, bits in _ORDER_BITS.items():
        # Dates before 1970 are negative, and what is missing goes first.
        value = pl.col(name).to_physical().cast(pl.Int64) + (2**19 if name == "date" else 1)
        key = key * 2**bits + (value.fill_null(0) & (2**bits - 1))
    return key
