"""Names the idea behind a wrong entry, but only where that idea would produce the entry."""

from collections.abc import Iterator
from dataclasses import replace
from math import inf
from typing import NamedTuple

from ttt_teach.games.naming import role_name
from ttt_teach.games.protocol import MAX, Value
from ttt_teach.notation import number
from ttt_teach.practice.entries import Entries, Field, Written
from ttt_teach.practice.hints import extreme
from ttt_teach.practice.key import Key, bound_at, own_bound
from ttt_teach.practice.marking import Marking, Point
from ttt_teach.trace.replay import Visit

WRONG_OPERATION = "Wrong operation at this level"
NOT_INHERITED = "Window not inherited"
TOO_EARLY = "Cut too early"
DEEP_MISSED = "Deep cutoff missed"
TIE_RULE = "The other tie rule"
BOUND_AS_EXACT = "A bound read as exact"
BOUND_REVERSED = "A bound the wrong way round"
WRONG_BOUND = "The other side's bound changed"
NOT_UPDATED = "Bound not updated"
FAIL_MODE = "Fail-soft and fail-hard mixed up"
DIRECTION = "The other direction"


class Misconception(NamedTuple):
    name: str
    why: str


def of_sheet(marking: Marking, entries: Entries) -> Misconception | None:
    """What lies behind the first wrong entry, unless other entries speak against it."""
    key, point = marking.key, marking.wrong[0]
    visit, kind = point.visit, point.field.kind
    if kind == "move":
        assert marking.move is not None
        return of_move(key, marking.move)
    if marking.covered and _fits_other_direction(key, entries):
        way = "right to left" if key.rules.right_to_left else "left to right"
        return Misconception(DIRECTION, f"Your sheet fits the opposite order, but this goes {way}.")
    if _took_the_other_extreme(marking, point):
        return _wrong_operation(key, visit)
    if kind == "cut":
        return _of_cuts(marking, point)
    found = of_box(key, point, marking.boxes[point.field])
    return None if found and found.name == WRONG_OPERATION else found


def of_box(key: Key, point: Point, written: Written) -> Misconception | None:
    if point.field.kind == "value":
        return next(_of_value(key, point, written), None)
    return next(_of_bound(key, point, written.number), None)


def of_move(key: Key, child: int) -> Misconception | None:
    visit = key.visits.get(child)
    if visit and visit.value == key.trace.value:
        return _bound_as_exact(key, visit)
    return None


def of_decision(key: Key, visit: Visit, answered: int) -> Misconception | None:
    """Why someone would cut here when the search goes on, or go on when it cuts."""
    now, name = visit.progress[answered], key.name(visit.state)
    if now.alpha == now.beta:
        does = "does cut" if key.rules.prune_on_tie else "does not cut"
        return Misconception(TIE_RULE, f"The rule here is {key.rules.test}, so α = β {does}.")
    if answered < len(visit.child_rows):
        return Misconception(
            TOO_EARLY, f"The window at {name} is still open, so a later child could still matter."
        )
    if _needs_distant_bound(key, visit):
        assert visit.cut_by
        return Misconception(
            DEEP_MISSED,
            f"The bound from {key.name(visit.cut_by.state)} is handed down through every level, "
            f"so it counts at {name} too.",
        )
    return None


def _fits_other_direction(key: Key, entries: Entries) -> bool:
    mirrored = Key(key.tree, replace(key.rules, right_to_left=not key.rules.right_to_left))
    marking = Marking(mirrored, entries)
    return not marking.wrong and all(p.field.kind not in ("value", "cut") for p in marking.missing)


def _of_cuts(marking: Marking, point: Point) -> Misconception | None:
    key, visit = marking.key, point.visit
    rest = [child in marking.covered for child in key.children(visit.state)[point.answered :]]
    if len(set(rest)) > 1 or not point.answered:  # No idea of a cutoff skips only some.
        return None
    found = of_decision(key, visit, point.answered)
    if not found or found.name == TOO_EARLY:
        return found

    def is_alike(other: Point) -> bool:
        alike = of_decision(key, other.visit, other.answered)
        return alike is not None and alike.name == found.name

    # Someone who misses ordinary cutoffs too, or got such a case right before, has another trouble.
    uncut = (p for p in marking.wrong if p.field.kind == "cut" and p.field.state not in key.visits)
    if not rest[0] and not all(of_decision(key, p.visit, p.answered) for p in uncut):
        return None
    earlier = (p for p in _decisions(key) if p.step < point.step and p.field != point.field)
    return None if any(map(is_alike, earlier)) else found


def _decisions(key: Key) -> Iterator[Point]:
    """Each moment at which a node has a child behind it and another ahead."""
    for visit in key.inner:
        ahead = key.children(visit.state)[1:]
        for done, following in zip(visit.children, ahead, strict=False):
            yield Point(Field("cut", following), visit, done.rank + 1, done.last_step + 1)


def _needs_distant_bound(key: Key, visit: Visit) -> bool:
    """Whether the parent's own best so far would not have caused this cutoff."""
    if not (visit.parent and visit.cut_by) or visit.cut_by.state == visit.parent.state:
        return False
    best, rival = visit.progress[-1].best, visit.parent.progress[visit.rank].best
    window = (best, rival) if visit.player == MAX else (rival, best)
    return visit.parent.player == visit.player or not key.rules.closed(*window)


def _took_the_other_extreme(marking: Marking, point: Point) -> bool:
    """Whether the node's value is the wrong end of what the learner has for its children."""
    key, visit, boxes = marking.key, point.visit, marking.boxes
    value = boxes.get(Field("value", visit.state))
    if not value or key.value_fits(visit, value):
        return False
    if point.field.kind in ("α", "β") and boxes[point.field].number != value.number:
        return False
    given = []
    for child in key.children(visit.state):
        if written := boxes.get(Field("value", child)):
            given.append(written.number)
        elif child not in marking.covered:
            given.append(key.visits[child].value if child in key.visits else key.truth[child])
    own = boxes.get(Field(own_bound(visit), visit.state))
    if own and own.number == visit.progress[-1].best != bound_at(visit, own_bound(visit), 0):
        return False  # The bound shows that the right one was picked.
    return _is_other_extreme(visit, given, value.number)


def _is_other_extreme(visit: Visit, given: list[Value], said: Value) -> bool:
    return len(set(given)) > 1 and said == (min if visit.player == MAX else max)(given)


def _wrong_operation(key: Key, visit: Visit) -> Misconception:
    taken = "lowest" if visit.player == MAX else "highest"
    return Misconception(
        WRONG_OPERATION,
        f"You took the {taken} value, but {role_name(visit.player)} chooses at "
        f"{key.name(visit.state)} and wants the {extreme(visit)}.",
    )


def _bound_as_exact(key: Key, visit: Visit) -> Misconception:
    return Misconception(
        BOUND_AS_EXACT,
        f"{key.name(visit.state)} returns {number(visit.value)}, but the search never found out "
        "whether it is really worth that.",
    )


def _of_value(key: Key, point: Point, written: Written) -> Iterator[Misconception]:
    visit, (said, relation) = point.visit, written
    best, is_return = visit.progress[point.answered].best, point.step == visit.last_step
    if said == (visit.value if is_return else best):
        if relation == "=":
            yield _bound_as_exact(key, visit)
        else:
            yield Misconception(BOUND_REVERSED, "The number is right. Which way could it move?")
    if _is_other_extreme(visit, [c.value for c in visit.children[: point.answered]], said):
        yield _wrong_operation(key, visit)
    if is_return and key.rules.fail_hard and said == best:
        yield Misconception(FAIL_MODE, "That is the best value found, before it is clamped.")
    alpha, beta = visit.window
    if is_return and not key.rules.fail_hard and said == min(max(best, alpha), beta):
        yield Misconception(FAIL_MODE, "Fail-soft returns the best value found, unclamped.")


def _of_bound(key: Key, point: Point, said: Value) -> Iterator[Misconception]:
    visit, kind = point.visit, point.field.kind
    name, role = key.name(visit.state), role_name(visit.player)
    inherited, unset = bound_at(visit, kind, 0), -inf if kind == "α" else inf
    is_updated = kind == own_bound(visit) and point.answered > 0
    # What the bound would be if it started afresh here, or one level up.
    afresh = [visit.progress[point.answered].best] if is_updated else [unset]
    if not is_updated and visit.parent and own_bound(visit.parent) == kind:
        afresh.append(visit.parent.progress[visit.rank].best)
    if inherited != unset and said in (*afresh, unset):
        yield Misconception(
            NOT_INHERITED, f"{name} does not start afresh: it takes over {kind} from above."
        )
    if is_updated and said == inherited:
        yield Misconception(NOT_UPDATED, f"That is the {kind} that {name} started with.")
    seen = visit.children if point.step == visit.first_step else visit.children[: point.answered]
    if kind != own_bound(visit) and said in [child.value for child in seen]:
        yield Misconception(
            WRONG_BOUND,
            f"That value came from below, but a {role} node changes only {own_bound(visit)}.",
        )
