"""An attempt as the browser draws it. It holds nothing that the learner has yet to work out."""

from typing import Any

from ttt_teach.games.naming import role_name
from ttt_teach.notation import listed, number
from ttt_teach.practice.attempt import Attempt
from ttt_teach.practice.guided import move_names
from ttt_teach.practice.key import MOVE, AnswerKey, Field
from ttt_teach.scenes.scene import packed


def attempt_view(attempt: Attempt) -> dict[str, Any]:
    cut_above = attempt.key.under_cuts(attempt.entries)
    return {
        "picture": packed(attempt.scene(live=True)),
        "description": _description(attempt),
        "prompt": attempt.prompt,
        "controls": [_control(attempt, field, cut_above) for field in attempt.controls],
        "choices": list(attempt.choices),
        "reply": attempt.reply._asdict(),
        "entersCheck": MOVE not in attempt.controls,
        "keys": _keys(attempt),
        "isFinished": attempt.is_finished,
        "canStep": attempt.step is not None,
    }


def _keys(attempt: Attempt) -> str:
    is_exam = MOVE in attempt.controls
    keys = ["Enter: next box" if is_exam else "Tab: next box · Enter: check"]
    if attempt.key.conventions.prunes:
        keys.append("type inf for ∞")
        keys += ["<= for ≤", "cut: click an edge, or Space on its ring"] if is_exam else []
    return " · ".join(keys)


def _control(attempt: Attempt, field: Field, cut_above: set[int]) -> dict[str, Any]:
    key, form = attempt.key, attempt.layout
    owner = key.tree.parent(field.state) if field.kind == "cut" else field.state
    control: dict[str, Any] = {
        "id": field.id,
        "kind": field.kind,
        "name": _name(key, field),
        "text": attempt.entries.get(field, ""),
        "verdict": attempt.verdicts.get(field, ""),
        "isCovered": owner in cut_above,
    }
    if field == MOVE:
        return control | {"options": [[str(s), name] for s, name in move_names(key).items()]}
    if field.kind == "cut":
        control["edge"] = [list(point) for point in form.route(form.spots[field.state])[1:]]
    return control | {"place": list(form.place(field))}


def _name(key: AnswerKey, field: Field) -> str:
    name = key.name(field.state)
    if field.kind == "cut":
        parent = key.tree.parent(field.state)
        place = key.tree.children(parent).index(field.state) + 1
        return f"Cut from {key.name(parent)} to {name}, child {place}"
    if field == MOVE:
        return "Best move"
    role = role_name(key.tree.to_move(field.state))
    return (
        f"Value of {name} ({role})" if field.kind == "value" else f"{field.kind} at {name} ({role})"
    )


def _description(attempt: Attempt) -> str:
    """The tree in words, with what is written on it."""
    key, sentences = attempt.key, ["The tree."]
    for state in range(len(key.tree)):
        if children := key.tree.children(state):
            below = listed([_child(attempt, child) for child in children])
            text = f"{key.name(state)} is {role_name(key.tree.to_move(state))}, over {below}"
            for field in Field("value", state), Field("α", state), Field("β", state):
                if written := attempt.entries.get(field):
                    text += f"; {field.kind} {written}"
            sentences.append(f"{text}.")
    return " ".join(sentences)


def _child(attempt: Attempt, state: int) -> str:
    key, node = attempt.key, attempt.key.tree.node(state)
    score = f" worth {number(key.true_value(state))}" if node.name and not node.children else ""
    return key.name(state) + score + (" (cut)" if attempt.entries.get(Field("cut", state)) else "")
