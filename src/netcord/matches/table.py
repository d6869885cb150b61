"""The table of matches that every analysis starts from."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, TypeVar, cast

import numpy as np
import polars as pl

from netcord.errors import NetcordError
from netcord.matches.audit import Audit
from netcord.matches.identity import Identity, Source
from netcord.matches.schema import MATCH_SCHEMA, PLAYER_FACTS, SIDE_FACTS, SIDES
from netcord.matches.seasons import DateLike, as_date
from netcord.matches.stated_rounds import STATED_ROUNDS
from netcord.spelling import PAIR
from netcord.tennis.formats import Format
from netcord.tennis.levels import OFFICIAL, Levels, at_levels

Tour = Literal["atp", "wta", "club"]
Frame = TypeVar("Frame", pl.DataFrame, pl.LazyFrame)
OF_EVERY_APPEARANCE = ("match", "key", "won", "partner", "opponent", "opponent_partner")
_LATEST_FORMATS = 500


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Matches:
    """One tour's or club's singles, or its doubles: each match once, in playing order.

    Keys and row order depend on the matches alone, not on the order of files or rows.
    """

    table: pl.DataFrame
    """A row a match. In doubles, each side also has a `partner_key`."""
    players: pl.DataFrame
    """A row a player, of singles or doubles: key, player, id, hand, height, nation, born."""
    tour: Tour
    is_doubles: bool = False
    other_discipline: pl.DataFrame = field(default_factory=MATCH_SCHEMA.to_frame)
    """The doubles if `table` holds singles, and the other way round."""
    audit: Audit = field(default_factory=Audit)
    inputs: tuple[Path, ...] = ()
    credits: tuple[str, ...] = ()
    """Whom to credit for the data, and on what terms: a line a source."""
    simulated: bool = False
    stated_rounds: pl.DataFrame = field(default_factory=STATED_ROUNDS.to_frame)
    """For each result from a club file, its round and the rules of that round."""

    @property
    def label(self) -> str:
        """What to call the data in a title."""
        name = "club" if self.tour == "club" else "tour" if self.simulated else self.tour.upper()
        return "simulated " * self.simulated + name + " doubles" * self.is_doubles

    @cached_property
    def span(self) -> tuple[date, date] | None:
        """The first and last `date`, if there are dates. Either may be an event's first day."""
        first, last = self.table["date"].min(), self.table["date"].max()
        return None if first is None else (cast(date, first), cast(date, last))

    @cached_property
    def last_day(self) -> date | None:
        """The day by which every dated match must have been played."""
        return cast(date | None, self.table["played_by"].max())

    @cached_property
    def season_starts(self) -> dict[int, date]:
        # Each season's first `date`: at tour level, if the data have any such matches.
        table = self.table.select("season", "date", official=OFFICIAL).drop_nulls()
        table = table.filter("official") if table["official"].any() else table
        return dict(table.group_by("season").agg(pl.min("date")).sort("season").iter_rows())

    @property
    def digest(self) -> str:
        """Identifies these matches, for the cache. It leaves out how players' names are shown."""
        return self._identity.digest

    @property
    def rows(self) -> pl.Series:
        """Each match's place in the table before any filter, which lines selections up."""
        return self._identity.rows

    @cached_property
    def player_keys(self) -> pl.Series:
        """Everyone with a match, of singles or doubles, in order."""
        played = np.zeros(self.players.height, bool)
        for keys in (*_keys_in(self.table), *_keys_in(self.other_discipline)):
            played[keys.drop_nulls().to_numpy()] = True
        return pl.Series("key", np.flatnonzero(played), pl.UInt32)

    @cached_property
    def namesakes(self) -> dict[str, list[int]]:
        # For each name that is only shown with an id, as in "Ann Ash (12)", who has it.
        names, keys = self.players["player"], defaultdict(list)
        marked = self.players["key", "player", "id"].filter(names.str.ends_with(")"))
        for key, name, own_id in marked.rows():
            if (bare := name.removesuffix(f" ({own_id})")) != name:
                keys[bare].append(key)
        taken = set(names.filter(names.is_in(list(keys))))
        return {name: own for name, own in keys.items() if name not in taken}

    @cached_property
    def usual_format(self) -> Format:
        """The commonest format of late: what a match is taken to have unless told otherwise."""
        latest = self.table.select("format", "best_of").tail(_LATEST_FORMATS)
        rules = latest.select(pl.coalesce(pl.all().cast(pl.String)).mode().min()).item()
        return Format.parse(rules or 3) if self.tour == "club" or self.is_doubles else Format()

    def singles(self) -> "Matches":
        """The same data's singles."""
        return self._switched() if self.is_doubles else self

    def doubles(self) -> "Matches":
        """The same data's doubles, which every analysis then uses in place of the singles."""
        return self if self.is_doubles else self._switched()

    def implied_by(self, *names: str) -> "Matches":
        """The doubles if any of these names is a pair's, as in "A / B"."""
        return self.doubles() if names_a_pair(*names) else self

    def filter(
        self, *conditions: pl.Expr | pl.Series, levels: Levels | None = None, **values: object
    ) -> "Matches":
        """The singles and doubles that meet every condition. Player keys stay as they are.

        A condition is a polars expression on the columns of `table`, or a column and its value.
        A series of flags chooses rows of `table` alone. `levels` is as for `rate`: "official"
        gives the matches that the tours count in a player's record.
        """
        if isinstance(level := values.get("level"), str) and level == "tour":
            raise NetcordError(
                'level="tour" would leave out the Slams and 1000s. Give levels="official" for '
                'the matches that the tours count, or levels="other-tour" for the smaller events.'
            )
        if levels is not None:
            conditions = (*conditions, at_levels(levels))
        try:
            table = _rows_where(self.table.with_columns(_row=self.rows), conditions, values)
            general = [each for each in conditions if isinstance(each, pl.Expr)]
            other = self.other_discipline.with_columns(_row=self._identity.other_rows)
            other = other.filter(True, *general, **values)
        except (pl.exceptions.PolarsError, TypeError) as error:
            cause = re.split(r"[;\n]", str(error))[0].rstrip(".")
            raise NetcordError(
                f"Cannot filter the matches: {cause}. Give polars expressions on the columns of "
                '`table`, as in pl.col("season") >= 2020, or values, as in surface="clay".'
            ) from error
        identity = replace(self._identity, rows=table["_row"], other_rows=other["_row"])
        return self._derived(
            identity, table=table.drop("_row"), other_discipline=other.drop("_row")
        )

    def up_to(self, day: DateLike) -> "Matches":
        """The matches that must have been played by the end of a day."""
        return self.filter(pl.col("played_by") <= as_date(day))

    def appearances(self, *columns: str) -> pl.DataFrame:
        """A row for each player in each match: the winners' rows, then the losers'.

        It has `match` (the row of `table`), `key`, `won` (on the winner's side, whatever the
        outcome), `partner`, `opponent` and `opponent_partner`, then the `columns` asked for. Each
        is a column of the match, as `date`; of the player, as `games` or `rank`; or of the
        opponent, as `opponent_games`.
        """
        try:
            return appearances(self.table, *columns, doubles=self.is_doubles)
        except (pl.exceptions.ColumnNotFoundError, AttributeError) as error:
            raise NetcordError(
                f"Not all of {columns} are columns of a match or a player, as 'date' and 'games'."
            ) from error

    def rows_of(self, key: int) -> pl.DataFrame:
        # One player's rows of `table`, with their places as `row`. A filter would be far slower.
        places = pl.concat((keys == key).arg_true() for keys in _keys_in(self.table)).sort()
        return self.table[places].with_columns(row=places)

    def side_names(self, side: str) -> pl.Series:
        """Each match's "winner" or "loser" by name, a pair as "A / B"."""
        if side not in SIDES:
            raise NetcordError(f'A side is "winner" or "loser", not {side!r}.')
        first, second = (
            self.players["player"].gather(self.table[f"{side}_{key}"])
            for key in ("key", "partner_key")
        )
        return (first + (PAIR + second).fill_null("")).alias(side)

    def with_names(self, names: pl.Series) -> "Matches":
        """The same matches, with other names in `players`."""
        return self._derived(self._identity, players=self.players.with_columns(player=names))

    def identified_as(self, digest: str | None) -> "Matches":
        # The files' digest spares hashing the tables.
        return self._derived(Identity.of(replace(self._identity.source, known=digest)))

    @cached_property
    def _identity(self) -> Identity:
        """Matches made in any other way, as by `dataclasses.replace`, start an identity anew."""
        frames = (self.table, self.other_discipline, self.players)
        return Identity.of(Source(frames, (self.tour, self.is_doubles, self.simulated)))

    def _derived(self, identity: Identity, **changes: Any) -> "Matches":
        derived = replace(self, **changes)
        vars(derived)["_identity"] = identity
        return derived

    def _switched(self) -> "Matches":
        if self.other_discipline.is_empty():
            raise NetcordError(f"These data hold no {'singles' if self.is_doubles else 'doubles'}.")
        return self._derived(
            self._identity.switch(),
            table=self.other_discipline,
            other_discipline=self.table,
            is_doubles=not self.is_doubles,
        )

    def __len__(self) -> int:
        return self.table.height

    def __repr__(self) -> str:
        return f"<Matches: {self.label}, {len(self):,} matches, {self.players.height:,} players>"


def appearances(table: Frame, *columns: str, doubles: bool = False) -> Frame:
    """`Matches.appearances` for some rows of its table."""

    def source(column: str, side: str, seat: str, other: str) -> str:
        fact = column.removeprefix("opponent_")
        if column.startswith("opponent_partner_"):
            return f"{other}_{fact}"
        if fact not in (*PLAYER_FACTS, *SIDE_FACTS):
            return column
        if fact != column:
            return f"{other}_{fact}"
        return f"{side}_{seat * (fact in PLAYER_FACTS)}{fact}"

    nobody = pl.lit(None, pl.UInt32)
    seats = (("", "partner_"), ("partner_", ""))[: 1 + doubles]
    return pl.concat(
        table.select(
            match=pl.int_range(pl.len(), dtype=pl.UInt32),
            key=f"{side}_{seat}key",
            won=pl.lit(side == "winner"),
            partner=f"{side}_{beside}key" if doubles else nobody,
            opponent=f"{other}_key",
            opponent_partner=f"{other}_partner_key" if doubles else nobody,
            **{column: source(column, side, seat, other) for column in columns},
        )
        for side, other in (SIDES, SIDES[::-1])
        for seat, beside in seats
    )


def _keys_in(table: pl.DataFrame) -> list[pl.Series]:
    """The columns of players' keys, without the partners' if there are none."""
    columns = (table[f"{side}_{seat}key"] for side in SIDES for seat in ("", "partner_"))
    return [each for each in columns if each.count() or not each.has_nulls()]


def _rows_where(
    table: pl.DataFrame, conditions: Iterable[pl.Expr | pl.Series], values: Mapping[str, object]
) -> pl.DataFrame:
    """`table.filter`, without copying rows that lie together, as most do before a cut-off."""
    chosen = table.with_columns(_place=pl.int_range(pl.len(), dtype=pl.UInt32)).lazy()
    places = chosen.filter(*conditions, **values).select("_place").collect()["_place"].to_numpy()
    if not len(places):
        return table.clear()
    first, kept = int(places[0]), np.zeros(places[-1] - places[0] + 1, bool)
    kept[places - first] = True
    rows, gap = table.slice(first, len(kept)), int(kept.argmin())
    if 2 * gap < len(kept):
        return rows.filter(pl.Series(kept))
    return rows[:gap].vstack(rows[gap:].filter(pl.Series(kept[gap:])))


def names_a_pair(*names: str) -> bool:
    return any(PAIR.strip() in str(name) for name in names)


def require_matches(matches: object) -> None:
    """Refuse anything but loaded matches, at least one of them."""
    if not isinstance(matches, Matches):
        raise NetcordError(
            f"Expected matches, not a {type(matches).__name__}: read them with netcord.load first."
        )
    if not len(matches):
        raise NetcordError("There are no matches to work from: the selection is empty.")
