"""The next round's boxes, from the order in which the last round finished."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import accumulate, pairwise
from typing import Literal, NamedTuple

from netcord.errors import NetcordError, require_whole
from netcord.wording import listed

USUAL_SIZE, LARGEST_SIZE, USUAL_PROMOTED = 6, 40, 2
REASONS = {
    "placed": "as the organiser asked",
    "vacancy": "to fill a free place",
    "no room": "because the boxes have changed in number or size",
}


class Departure(NamedTuple):
    """Someone who is not in the box that promotion and relegation alone would give them."""

    player: str
    earned: int
    box: int
    reason: Literal["placed", "vacancy", "no room"]

    def __str__(self) -> str:
        return f"{self.player} is in box {self.box}, not box {self.earned}, {REASONS[self.reason]}."


class NextBoxes(NamedTuple):
    boxes: list[list[str]]
    """From the top box down. Boxes are numbered from 1."""
    departures: list[Departure]


def next_boxes(
    last: Sequence[Sequence[str]],
    *,
    promote: int = USUAL_PROMOTED,
    leaving: Collection[str] = (),
    joining: Iterable[str] = (),
    returning: Mapping[str, int] | None = None,
    placed: Mapping[str, int] | None = None,
    size: int | None = None,
) -> NextBoxes:
    """Promote and relegate. `last` has each box from the top, with its members as they finished.

    Those `joining` start at the bottom, in the order given, and those `returning` at the foot of
    the box given. Anyone in `placed`, a member or not, gets exactly that box. A free place goes
    first to someone who would have gone down, and then to the best of the box below. Nobody loses
    a promotion. Boxes grow rather than send anyone else down, unless `size` limits them or there
    are enough players to divide the last box.

    With no last round, those `joining` fill even boxes in their order.

    >>> next_boxes([["A", "B", "C"], ["D", "E", "F"]], promote=1, joining=["G"]).boxes
    [['A', 'B', 'D'], ['C', 'E', 'F', 'G']]
    """
    require_whole("promote", promote, 0, LARGEST_SIZE)
    require_whole("size", USUAL_SIZE if size is None else size, 2, LARGEST_SIZE)
    last, placed = [box for box in last if box], dict(placed or {})
    was = {name: number for number, box in enumerate(last, 1) for name in box}
    earned = earned_boxes(last, promote)
    due = {**dict.fromkeys(joining, len(last) + 1), **(returning or {}), **earned, **placed}
    order = {name: at for at, name in enumerate(dict.fromkeys([*was, *due]))}
    queue = sorted(set(due) - set(leaving), key=lambda name: (due[name], order[name]))
    if len(queue) < 2:
        raise NetcordError(f"Boxes need at least two players, not {len(queue)}.")
    if size is None and last:
        ends = _ends_as_before([len(box) for box in last], [due[name] for name in queue])
    else:
        number = min(-(-len(queue) // (size or USUAL_SIZE)), len(queue) // 2)
        ends = list(accumulate(_even_sizes(len(queue), number)))
    promoted = {name: box for name, box in earned.items() if box < was[name]}
    boxes = _filled(queue, ends, placed, promoted)
    for number, box in enumerate(boxes, 1):
        asked, most = sum(name in placed for name in box), size or LARGEST_SIZE
        if len(box) < 2 or asked > most:
            raise NetcordError(f"That puts {len(box)} in box {number}, which takes 2 to {most}.")
    departures = [
        Departure(name, earned[name], number, _reason(name in placed, number < earned[name]))
        for number, box in enumerate(boxes, 1)
        for name in box
        if earned.get(name, number) != number
    ]
    return NextBoxes(boxes, departures)


def earned_boxes(last: Sequence[Sequence[str]], promote: int) -> dict[str, int]:
    """Each member's box by the rule alone. At most half of a box goes up, and half down."""
    earned = {name: number for number, box in enumerate(last, 1) for name in box}
    for number, (upper, lower) in enumerate(pairwise(last), 1):
        movers = min(promote, len(upper) // 2, len(lower) // 2)
        earned |= dict.fromkeys(lower[:movers], number)
        earned |= dict.fromkeys(upper[len(upper) - movers :], number + 1)
    return earned


def move_to(box: int, last_box: int | None, *, had_a_box: bool) -> str | None:
    """How someone comes to a box: "up", "down", "back" after a break, "new", or None by staying."""
    if last_box is None:
        return "back" if had_a_box else "new"
    return "up" if box < last_box else "down" if box > last_box else None


def idle_in_words(names: Iterable[str]) -> str:
    return f"Played no match, and so finished last: {listed([*names])}."


def idle_members(
    before: Sequence[Sequence[str]], last: Sequence[Sequence[str]], promote: int
) -> dict[str, int]:
    """The box of each who seems to have had a place last round, but played no match.

    Results name only those who played. So where no box has grown since the round `before`, a box
    that has shrunk is taken to have held the absent members who were due there.
    """
    gaps = [len(old) - len(new) for old, new in zip(before, last, strict=False)]
    if len(before) != len(last) or min(gaps, default=0) < 0:
        return {}
    played, due = {name for box in last for name in box}, earned_boxes(before, promote)
    return {name: box for name, box in due.items() if name not in played and gaps[box - 1]}


def _reason(placed: bool, higher: bool) -> Literal["placed", "vacancy", "no room"]:
    return "placed" if placed else "vacancy" if higher else "no room"


def _even_sizes(players: int, boxes: int) -> list[int]:
    return [players // boxes + (box < players % boxes) for box in range(boxes)]


def _ends_as_before(before: list[int], due: list[int]) -> list[int]:
    """How many players are in each box or above it, with sizes as near last round's as can be."""
    players = len(due)
    number = max(1, min(int(players * len(before) / sum(before) + 0.5), players // 2))
    sizes = before[:number]
    if number > len(before):
        sizes[-1:] = _even_sizes(players - sum(before[:-1]), number - len(before) + 1)
    from_bottom = range(number - 1, -1, -1)
    while sum(sizes) < players:
        sizes[-1 if sizes[-1] <= max(before) else min(from_bottom, key=sizes.__getitem__)] += 1
    while sum(sizes) > players:
        sizes[max(from_bottom, key=sizes.__getitem__)] -= 1
    return [
        max(end, sum(box <= number for box in due) if number < len(before) else 0)
        for number, end in enumerate(accumulate(sizes), 1)
    ]


def _filled(
    queue: list[str], ends: list[int], placed: Mapping[str, int], promoted: Mapping[str, int]
) -> list[list[str]]:
    """Each box takes those placed in it or promoted to it, and then the next in the queue."""
    boxes: list[list[str]] = []
    while queue:
        number = len(boxes) + 1
        free = [name for name in queue if name not in placed]
        sure = {name for name in queue if placed.get(name, promoted.get(name)) == number}
        room = max(ends[min(number, len(ends)) - 1] - sum(map(len, boxes)), 2)
        others = [name for name in free if name not in sure]
        chosen = sure.union(others[: max(room - len(sure), 0)])
        if len(queue) - len(chosen) == 1:  # Nobody is left in a box alone.
            chosen.update(free)
        boxes.append([name for name in queue if name in chosen])
        queue = [name for name in queue if name not in chosen]
    return boxes
