"""Help with one point, from a nudge to the answer."""

from typing import NamedTuple

from ttt_teach.games.naming import role_name
from ttt_teach.games.protocol import MAX
from ttt_teach.notation import listed, number
from ttt_teach.practice.key import Key, bound_at, own_bound
from ttt_teach.practice.marking import Point
from ttt_teach.trace.replay import Bound, Visit
from ttt_teach.trace.sentences import worth


class Hints(NamedTuple):
    rule: str
    facts: str
    answer: str


def hints(key: Key, point: Point) -> Hints:
    match point.field.kind:
        case "value":
            return _value(key, point)
        case "cut":
            return _cut(key, point)
        case "move":
            return _move(key, point.visit)
    is_updated = point.answered and point.field.kind == own_bound(point.visit)
    return _updated_bound(key, point) if is_updated else _inherited_bound(key, point)


def extreme(visit: Visit) -> str:
    return "highest" if visit.player == MAX else "lowest"


def place(key: Key, point: Point) -> str:
    """Such as "β at C". It does not tell whether an edge should be cut."""
    name, kind = key.name(point.visit.state), point.field.kind
    places = {"value": f"the value of {name}", "cut": f"the edges under {name}", "move": "the move"}
    return places.get(kind, f"{kind} at {name}")


def _given(point: Point) -> list[str]:
    return [number(child.value) for child in point.visit.children[: point.answered]]


def _value(key: Key, point: Point) -> Hints:
    visit, given = point.visit, _given(point)
    name, best = key.name(visit.state), visit.progress[point.answered].best
    rule = (
        f"{name} is a {role_name(visit.player)} node, so it keeps the {extreme(visit)} value "
        "that a child has given it."
    )
    facts = f"{name} has been given {listed(given)}."
    answer = f"{name} has {visit.player}({', '.join(given)}) = {number(best)}."
    if point.step == visit.last_step:
        if key.rules.fail_hard:
            rule += " Fail-hard then clamps that into the window that the node was entered with."
            facts += " It was entered with α = {} and β = {}.".format(*map(number, visit.window))
        if best != visit.value:
            answer += f" Clamped into its window, that is {number(visit.value)}."
        if visit.bound in (Bound.AT_MOST, Bound.AT_LEAST):
            answer += f" It is only a bound: {name} is worth {worth(visit.value, visit.bound)}."
    return Hints(rule, facts, answer)


def _inherited_bound(key: Key, point: Point) -> Hints:
    visit, kind = point.visit, point.field.kind
    name, value = key.name(visit.state), number(bound_at(visit, kind, 0))
    keeps = f" A {role_name(visit.player)} node never changes {kind}." * (kind != own_bound(visit))
    if not visit.parent:
        return Hints(
            f"At the root neither side is sure of anything yet.{keeps}",
            "The first window lets every value through. Type inf for ∞.",
            f"The root starts with {kind} = {value}.{keeps}",
        )
    parent = key.name(visit.parent.state)
    return Hints(
        f"A node starts with the α and β that its parent has at that moment.{keeps}",
        f"Work out {kind} at {parent} just before the search goes down to {name}.",
        f"{parent} has {kind} = {value} when it hands its window to {name}.{keeps}",
    )


def _updated_bound(key: Key, point: Point) -> Hints:
    visit, kind, given = point.visit, point.field.kind, _given(point)
    name = key.name(visit.state)
    start, now = (number(bound_at(visit, kind, moment)) for moment in (0, point.answered))
    change = "raises α to any higher" if kind == "α" else "lowers β to any lower"
    return Hints(
        f"A {role_name(visit.player)} node {change} value that a child gives it.",
        f"{name} started with {kind} = {start}, and has been given {listed(given)}.",
        f"At {name}, {kind} = {visit.player}({', '.join([start, *given])}) = {now}.",
    )


def _cut(key: Key, point: Point) -> Hints:
    visit, answered = point.visit, point.answered
    name, now, children = key.name(visit.state), visit.progress[answered], key.children(visit.state)
    when = f"After {key.name(children[answered - 1])}" if answered else "On entry"
    facts = f"{when}, {name} has α = {number(now.alpha)} and β = {number(now.beta)}."
    if answered == len(visit.child_rows):
        answer = key.trace[visit.last_step - 1].text
    elif answered:
        answer = f"{facts} {key.rules.test} is false, so {key.name(children[answered])} is next."
    else:
        answer = f"A node that is entered always searches its first child: {key.name(children[0])}."
    rule = f"After each child, test {key.rules.test}. If that holds, all the rest are skipped."
    return Hints(rule, facts, answer)


def _move(key: Key, root: Visit) -> Hints:
    assert root.best_child
    gives = [f"{key.name(c.state)} gives {worth(c.value, c.bound)}" for c in root.children]
    return Hints(
        "The best move leads to the child that the root's value came from.",
        f"At the root, {listed(gives)}.",
        f"The root's {number(root.value)} came from {key.name(root.best_child.state)}.",
    )
