"""From one tour's rows, in any layouts, to the tables of singles, doubles and players."""

from collections.abc import Mapping
from typing import NamedTuple

import polars as pl

from netcord.data import duplicates, events, repairs
from netcord.data.frames import per_distinct
from netcord.data.ledger import Ledger
from netcord.data.players.keys import identify_players, rekeyed
from netcord.data.players.similar_names import similar_names
from netcord.data.players.table import player_table
from netcord.data.rows import PARTNERS, ROW_SCHEMA, conformed, exchanged, seats_in
from netcord.data.scores.results import read_scores
from netcord.matches.editions import with_an_event_an_edition
from netcord.matches.schedule import played_by
from netcord.matches.schema import MATCH_SCHEMA, PLAYER_FACTS, SIDES
from netcord.tennis.rounds import QUALIFYING_ROUNDS

_ORDER_BITS = {
    "date": 20,
    "round": 5,
    "event_key": 25,
    "winner_key": 26,
    "loser_key": 26,
    "score_key": 20,
}


class Assembled(NamedTuple):
    """The fields of `Matches` that the rows settle. `table` holds singles, if there are any."""

    table: pl.DataFrame
    other_discipline: pl.DataFrame
    is_doubles: bool
    players: pl.DataFrame

    @property
    def files(self) -> pl.Series:
        """The file of each row that was used."""
        return pl.concat([self.table["file"], self.other_discipline["file"]])


def assemble(rows: pl.DataFrame, aliases: Mapping[str, str], ledger: Ledger) -> Assembled:
    """The matches, each once and in playing order, and their players."""
    disciplines = [repairs.settle_dates(each, ledger) for each in _by_discipline(rows)]
    del rows  # Each step copies the rows, and fresh memory costs more time than the copying does.
    disciplines, spellings = identify_players(disciplines, aliases, ledger)
    first, *others = [_each_once(each, ledger) for each in disciplines]
    del disciplines
    if first["source"].n_unique() > 1 and seats_in(first) == SIDES:
        from netcord.data.merging import merge_sources

        first, links = merge_sources(first, spellings, ledger)
        others, spellings = [rekeyed(each, links) for each in others], rekeyed(spellings, links)
    known = player_table(spellings, [first, *others])
    tables = [_in_playing_order(each, known) for each in (first, *others) if each.height]
    tables = [*map(with_an_event_an_edition, tables)]
    table, other, *_ = *tables, MATCH_SCHEMA.to_frame(), MATCH_SCHEMA.to_frame()
    known = known.drop("old_key")
    without_ids = known.filter(pl.col("id") == pl.col("player")).select("key", "player")
    if without_ids.height:
        names = dict(without_ids.iter_rows())
        ledger.similar_names += similar_names(names, pl.concat([table, other]))
    return Assembled(table, other, table["winner_partner_key"].count() > 0, known)


def _by_discipline(rows: pl.DataFrame) -> list[pl.DataFrame]:
    """The singles, without a partner's columns, and then the doubles, if there are any of each."""
    rows = conformed(rows, ROW_SCHEMA).with_columns(
        qualifying=pl.col("round").is_in(QUALIFYING_ROUNDS).fill_null(False)
    )
    partners = pl.col(f"{seat}_{fact}" for seat in PARTNERS for fact in ("name", "id"))
    paired = rows.select(pl.any_horizontal(partners.is_not_null())).to_series()
    singles = rows.select(pl.exclude("^.*_partner_.*$"))
    if not paired.any():
        return [singles]
    return [rows] if paired.all() else [singles.filter(~paired), rows[paired.arg_true()]]


def _each_once(rows: pl.DataFrame, ledger: Ledger) -> pl.DataFrame:
    """One discipline's rows with their scores and events worked out, and no repeats."""
    rows = events.identify_events(_with_pairs_in_order(rows), ledger)
    rows = read_scores(events.with_one_start_date(rows, ledger), ledger)
    rows = repairs.check_statistics(rows, ledger).with_row_index("row")
    repeats = duplicates.repeats(rows, ledger)
    return rows.filter(~pl.col("row").is_in(repeats.implode())) if len(repeats) else rows


def _with_pairs_in_order(rows: pl.DataFrame, by: str = "key") -> pl.DataFrame:
    for side in SIDES if seats_in(rows) != SIDES else ():
        columns = {f"{side}_{fact}": f"{side}_partner_{fact}" for fact in PLAYER_FACTS}
        rows = exchanged(rows, pl.col(f"{side}_{by}") > pl.col(f"{side}_partner_{by}"), columns)
    return rows


def _in_playing_order(rows: pl.DataFrame, known: pl.DataFrame) -> pl.DataFrame:
    """The finished table, with the players' final keys, and each pair in order of name."""
    ids, places = known["id"].cast(pl.Categorical), known["player"].rank("ordinal")
    for seat in seats_in(rows):
        keys = rows[f"{seat}_key"].replace_strict(known["old_key"], known["key"]).cast(pl.UInt32)
        rows = rows.with_columns(
            keys, ids.gather(keys).alias(f"{seat}_id"), places.gather(keys).alias(f"{seat}_place")
        )
    rows = _with_pairs_in_order(rows, by="place")
    stage = ("event_key", "level", "qualifying", "round", "date", "source")
    rows = per_distinct(rows, stage, _scheduled)
    partners = [f"{seat}_key" for seat in seats_in(rows) if seat in PARTNERS]
    by_key = pl.arg_sort_by(_sort_key(), *partners) if partners else _sort_key().arg_sort()
    order = rows.select(by_key).to_series()
    return conformed(
        rows.select(pl.selectors.by_name(MATCH_SCHEMA, require_all=False))[order], MATCH_SCHEMA
    )


def _scheduled(stages: pl.DataFrame) -> pl.DataFrame:
    # Qualifying dated by the event's Monday still precedes a main draw that began on Sunday.
    main_start = pl.when(~pl.col("qualifying")).then("date").min().over("event_key")
    late = pl.col("qualifying") & (pl.col("date") > main_start) & (pl.col("level") != "club")
    has_match_day = pl.col("source") == "Valuebetennis"
    dated = stages.lazy().with_columns(
        pl.col("event_key").rank("dense").cast(pl.UInt32) - 1,
        date=pl.when(late & ~has_match_day).then(main_start).otherwise("date"),
    )
    day = pl.when(has_match_day).then("date").otherwise(played_by())
    return dated.select("event_key", "date", played_by=day).collect()


def _sort_key() -> pl.Expr:
    """The playing order as one number, which sorts much faster than its columns."""
    key = pl.lit(0, pl.Int128)
    for name, bits in _ORDER_BITS.items():
        # Dates before 1970 are negative, and what is missing goes first.
        value = pl.col(name).to_physical().cast(pl.Int64) + (2**19 if name == "date" else 1)
        key = key * 2**bits + (value.fill_null(0) & (2**bits - 1))
    return key
