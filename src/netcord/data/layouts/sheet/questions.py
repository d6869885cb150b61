"""Readings as plain data that can be shown, and the question to ask when none can be taken."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass

from netcord.data.dates import DateOrder
from netcord.data.layouts.sheet.apply.matches import apply
from netcord.data.layouts.sheet.guess.choice import Candidate, Choice
from netcord.data.layouts.sheet.guess.points import WORTH_TRYING
from netcord.data.ledger import Ledger
from netcord.data.sentences import sample_sentences
from netcord.data.tables.columns import Table
from netcord.data.tables.reading import DECISIVE_FIELDS, Fields, Reading
from netcord.errors import NetcordError
from netcord.messages import Note, joined, setting

_MOST_RIVALS = 9
_HEADERS_SHOWN = 16


@dataclass(frozen=True)
class TriedReading:
    """A reading, and what it made of the table."""

    reading: Reading
    columns: Mapping[str, str]
    """The shortest `columns` setting that was found to give it."""
    samples: tuple[str, ...]
    """Some of its matches, as sentences."""
    doubts: tuple[str, ...]


def tried_readings(
    choice: Choice, order: DateOrder | None, choose_with: Callable[[Fields], Choice]
) -> list[TriedReading]:
    """The best readings that give different matches, each with a setting that was tried."""
    rivals = Choice([each for each in choice.candidates if each.has_results]).rivals(WORTH_TRYING)
    # However many columns could be verdicts, none of them may be.
    plain = [each for each in rivals[_MOST_RIVALS:] if not each.reading.verdicts]
    rivals = rivals[:_MOST_RIVALS] + plain[:2]
    found, lines = [], _telling_lines(rivals)
    for each in rivals:
        tried = ((own, choose_with(own).taken) for own in _settings(each, rivals))
        works = (own for own, taken in tried if taken and taken.matches == each.matches)
        columns, samples = next(works, each.reading.as_columns()), _samples(each, order, lines)
        doubts = tuple(doubt.text for doubt in each.doubts)
        found.append(TriedReading(each.reading, columns, samples, doubts))
    return [each for each in found if each.samples]


def _telling_lines(rivals: list[Candidate]) -> list[int]:
    """Two lines that together tell the most readings apart."""
    lines: list[int] = []

    def told_apart(line: int) -> int:
        return len({tuple(each.matches.get(at) for at in (*lines, line)) for each in rivals})

    for _ in range(2 if rivals[1:] else 0):
        lines += sorted(rivals[0].matches.keys() - lines, key=lambda at: (-told_apart(at), at))[:1]
    return lines


def _samples(candidate: Candidate, order: DateOrder | None, lines: list[int]) -> tuple[str, ...]:
    # The sample has one row a match already. Dates that cannot be read are a later question.
    reading = candidate.reading | {"rows_per_match": "", "set_number": ""}
    for each in (reading, reading | {"date": "", "day": ""}):
        with suppress(NetcordError):
            rows = apply(candidate.sample, each, "", order, Ledger())
            return tuple(sample_sentences(rows, lines).values())
    return ()


def _settings(candidate: Candidate, rivals: list[Candidate]) -> Iterator[Fields]:
    """Settings that may give a reading, the shortest first."""
    reading, others = candidate.reading, [each.reading for each in rivals if each is not candidate]
    own = reading.only(*DECISIVE_FIELDS)
    differing = {
        field: name for field, name in own.items() if any(e[field] != name for e in others)
    }
    base = differing if others else reading.players
    if not reading.has_partners and any(each.has_partners for each in others):
        base["partner"] = own["partner"] = ""
    no_verdict = {} if reading.names_winner or reading.verdicts else {"result": ""}
    side = {"score_from": reading["score_from"] or "first"}
    yield from filter(None, (base, base | no_verdict, base | side, own | no_verdict | side))


def question(table: Table, name: str, choice: Choice, offers: list[TriedReading]) -> Note:
    """Why no reading was taken, and what the user can say."""
    stops = [doubt.text for each in choice.candidates[:1] for doubt in each.doubts if doubt.stops]
    if not choice.candidates:
        cause = f"{name} has no two columns that name the players."
    elif not offers or (stops and all(each.doubts for each in offers)):
        cause = " ".join([f"{name} cannot be read with confidence.", *stops[:1]])
    else:
        cause = f"{name} can be read in more than one way."
    headers = [each.name[:30] for each in table.columns]
    shown = ", ".join(headers[:_HEADERS_SHOWN]) + (", …" if headers[_HEADERS_SHOWN:] else "")
    lines = [f"{cause} Its headers are: {shown}."]
    lines += [f"Reading {at}: {'; '.join(each.samples[:2])}." for at, each in enumerate(offers, 1)]
    if not offers:
        needs = "A sheet needs both sides of each match, and a score or a winner."
        return Note(lines[0], needs, kind="input")
    # Commas part the fields on a command line, and a header is found without its own.
    says = [
        setting("columns", {field: value.replace(",", "") for field, value in each.columns.items()})
        + f" for reading {at}" * (len(offers) > 1)
        for at, each in enumerate(offers, 1)
    ]
    remedy = f"To choose{'' if offers[1:] else ' it'}, say " + joined(says, ", or ") + "."
    return Note("\n".join(lines), remedy, kind="input")
