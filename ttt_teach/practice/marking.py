"""Compares a filled sheet with its key."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from ttt_teach.errors import InputError
from ttt_teach.practice.entries import MOVE, Entries, Field, Written, read_entry
from ttt_teach.practice.key import BOUNDS, Key, bound_at, own_bound
from ttt_teach.trace.replay import Visit


class Point(NamedTuple):
    """A field, and the moment in a node's search that settles it."""

    field: Field
    visit: Visit  # For a cut, the node above the edge.
    answered: int
    step: int


class Typo(InputError):
    """A box holds something that is no number. That is not a mistake, and costs nothing."""

    def __init__(self, key: Key, field: Field, problem: InputError) -> None:
        name = key.name(field.state)
        place = f"The value of {name}" if field.kind == "value" else f"{field.kind} at {name}"
        super().__init__(f"{place} {problem}.")
        self.field = field


def read_boxes(key: Key, entries: Entries, covered: Container[int] = ()) -> dict[Field, Written]:
    """What the filled boxes say, apart from those of `covered` nodes."""
    boxes = {}
    for field, text in entries.items():
        if field.kind not in ("cut", "move") and field.state not in covered:
            try:
                written = read_entry(field.kind, text)
            except InputError as problem:
                raise Typo(key, field, problem) from None
            if written:
                boxes[field] = key.exactly(written)
    return boxes


class Marking:
    """`faults` are in search order. Each is either `wrong`, or `missing` and merely not done."""

    def __init__(self, key: Key, entries: Entries) -> None:
        self.key, self.covered = key, key.covered(entries)
        self.boxes = read_boxes(key, entries, self.covered)
        self.move = int(entries[MOVE]) if entries.get(MOVE) else None
        judged = list(self._judge(key.trace.root))
        last = Point(MOVE, key.trace.root, len(key.trace.root.child_rows), len(key.trace) - 1)
        judged.append((last, None if self.move is None else key.is_best_move(self.move)))
        # An uncut edge is a mistake once the learner has gone past it.
        finished = (p for p, verdict in judged if verdict is not None)
        reached = max((p.step for p in finished if not self._is_uncut(p)), default=-1)
        self.right = [point for point, verdict in judged if verdict]
        self.faults = [point for point, verdict in judged if not verdict]
        self.wrong = [
            point
            for point, verdict in judged
            if verdict is False and (point.step < reached or not self._is_uncut(point))
        ]
        self.missing = [point for point in self.faults if point not in self.wrong]

    def _is_uncut(self, point: Point) -> bool:
        return point.field.kind == "cut" and point.field.state not in self.covered

    def _judge(self, visit: Visit) -> Iterator[tuple[Point, bool | None]]:
        """Each point below and at `visit`, and whether it is right; None if it is left empty."""
        key, state, answered = self.key, visit.state, len(visit.child_rows)
        bounds = BOUNDS if key.rules.prunes else ()
        for kind in bounds:
            if kind != own_bound(visit):
                yield from self._bound(Point(Field(kind, state), visit, 0, visit.first_step))
        for rank, child in enumerate(key.children(state)):
            cut, below = Field("cut", child), key.visits.get(child)
            if below is None:
                yield Point(cut, visit, answered, visit.last_step - 1), child in self.covered
            elif child in self.covered:
                yield Point(cut, visit, rank, below.first_step - bool(rank)), False
            elif not below.is_leaf:
                yield from self._judge(below)
        value = Point(Field("value", state), visit, answered, visit.last_step)
        written = self.boxes.get(value.field)
        yield value, key.value_fits(visit, written) if written else None
        if bounds:
            yield from self._bound(value._replace(field=Field(own_bound(visit), state)))

    def _bound(self, point: Point) -> Iterator[tuple[Point, bool | None]]:
        field, visit, answered, _ = point
        accepted = self.key.bounds(visit, field.kind, answered)
        if written := self.boxes.get(field):
            yield point, written.number in accepted
        elif bound_at(visit, field.kind, 0) not in accepted:
            yield point, None
