"""A search as a row of questions, each about its next step."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from ttt_teach.games.naming import role_name
from ttt_teach.notation import number
from ttt_teach.practice.entries import CUT, MOVE, Entries, Field
from ttt_teach.practice.key import BOUNDS, Key, bound_at
from ttt_teach.practice.marking import Point
from ttt_teach.trace.replay import Bound, Visit

GO_ON, CUT_REST = "Search on", "Cut the rest"
MEANINGS = {Bound.EXACT: "Exactly", Bound.AT_MOST: "At most", Bound.AT_LEAST: "At least"}


class Question(NamedTuple):
    kind: Literal["boxes", "cut", "meaning", "move"]
    text: str
    points: tuple[Point, ...]  # For "boxes", one for each box.
    outcome: Entries  # What the picture gains once it is answered.
    explanation: str
    choices: tuple[str, ...] = ()


def questions(key: Key) -> list[Question]:
    root, last = key.trace.root, len(key.trace) - 1
    move = Question(
        "move",
        f"Which move does {role_name(root.player)} pick at {key.name(0)}?",
        (Point(MOVE, root, len(root.child_rows), last),),
        {MOVE: key.answer()[MOVE]},
        key.trace[last].text,
        tuple(move_names(key).values()),
    )
    if key.rules.prunes:
        return [*_alphabeta(key, root), move]
    return [*(_value(key, visit) for visit in key.inner), move]


def move_names(key: Key) -> dict[int, str]:
    """By state, from the left. Equal leaves are told apart by their places."""
    names = {}
    for child in (children := key.tree.children(0)):
        name, move = key.name(child), key.tree.node(child).move
        names[child] = f"{move}, to {name}" if move else f"To {name}"
    if len(set(names.values())) < len(names):
        return {child: f"{names[child]} (child {children.index(child) + 1})" for child in names}
    return names


def _value(key: Key, visit: Visit) -> Question:
    field, name = Field("value", visit.state), key.name(visit.state)
    given = ", ".join(number(child.value) for child in visit.children)
    explanation = f"{name} is worth {visit.player}({given}) = {visit.label}."
    text = f"Every child of {name} has its value. What is {name} worth?"
    if key.rules.prunes:
        text = "{} is finished. It was entered with α = {} and β = {}. What does it return?"
        text = text.format(name, *map(number, visit.window))
        explanation = key.trace[visit.last_step].text
    point = Point(field, visit, len(visit.child_rows), visit.last_step)
    return Question("boxes", text, (point,), {field: visit.label}, explanation)


def _alphabeta(key: Key, visit: Visit) -> Iterator[Question]:
    name, children = key.name(visit.state), key.children(visit.state)
    opening = f"The search goes down to {name}" if visit.parent else f"The search starts at {name}"
    yield _variables(key, visit, 0, visit.first_step, f"{opening}. With which α and β?")
    for answered, child in enumerate(visit.children, 1):
        if not child.is_leaf:
            yield from _alphabeta(key, child)
        step, source = child.last_step + 1, key.name(child.state)
        news = f"reads {source}" if child.is_leaf else f"gets {number(child.value)} from {source}"
        text = f"{name} {news}. Update its best value so far, and its α and β, where they change."
        yield _variables(key, visit, answered, step, text)
        if rest := children[answered:]:
            is_cut = answered == len(visit.child_rows)
            yield Question(
                "cut",
                f"Does {name} search on to {key.name(rest[0])}, or cut the rest?",
                (Point(Field("cut", rest[0]), visit, answered, step + is_cut),),
                {Field("cut", state): CUT for state in rest if is_cut},
                key.trace[step + 1].text if is_cut else f"{key.rules.test} is false at {name}.",
                (GO_ON, CUT_REST),
            )
    # The window can make a bound of a value that the leaves read do settle. Either answer is fair.
    is_clear = (visit.bound is Bound.EXACT) == (len(set(key.known[visit.state])) == 1)
    if visit.parent and key.rules.fail_hard:
        yield _value(key, visit)
    elif visit.parent and visit.cutoffs and is_clear:
        value = number(visit.value)
        yield _value(key, visit)._replace(
            kind="meaning",
            text=f"{name} returns {value}. What does the search know of its true value?",
            choices=tuple(f"{meaning} {value}" for meaning in MEANINGS.values()),
        )


def _variables(key: Key, visit: Visit, answered: int, step: int, text: str) -> Question:
    outcome = (
        {Field("value", visit.state): number(visit.progress[answered].best)} if answered else {}
    )
    for kind in BOUNDS:
        outcome[Field(kind, visit.state)] = number(bound_at(visit, kind, answered))
    points = tuple(Point(field, visit, answered, step) for field in outcome)
    return Question("boxes", text, points, outcome, key.trace[step].text)
