"""A problem to solve by hand. Its state holds nothing that the learner has yet to work out."""

from collections.abc import Mapping
from typing import Any

from ttt_teach.errors import InputError, as_seed, one_of
from ttt_teach.formats.reader import read_tree
from ttt_teach.games.naming import role_name
from ttt_teach.games.protocol import MAX, MIN
from ttt_teach.games.tree import Tree
from ttt_teach.notation import as_note, counted, listed, number
from ttt_teach.practice.attempt import Attempt, Exam, Reply, Tally
from ttt_teach.practice.generator import Recipe, generate
from ttt_teach.practice.guided import Guided, move_names
from ttt_teach.practice.key import MOVE, AnswerKey, Field
from ttt_teach.practice.sheet import roomiest_layout
from ttt_teach.presenters.presenter import Actions, Json, Presenter
from ttt_teach.presenters.stepper import StepperPresenter
from ttt_teach.scenes.frames import heading
from ttt_teach.scenes.scene import Scene, captioned, packed
from ttt_teach.search.conventions import Conventions

_MODES: dict[str, type[Guided | Exam]] = {"guided": Guided, "exam": Exam}


class PracticePresenter(Presenter):
    """Each question is a version, so that a second click cannot answer the one after it."""

    perishable = ("edit", "check", "hint", "new", "stepper")

    def __init__(
        self,
        tree: object,
        seed: int | None,
        mode: str,
        conventions: Conventions,
        constraints: dict[str, Any],
    ) -> None:
        super().__init__()
        self._mode, self._next_seed = one_of("mode", mode, _MODES), as_seed(seed)
        self.tally, self._stepper = Tally(), StepperPresenter()
        if tree is None:
            self._recipe = Recipe.of(conventions, constraints)
            self._new_problem()
        else:
            key = AnswerKey(_given_tree(tree, constraints), conventions)
            alike = {"root": key.tree.to_move(0), "depth": max(2, min(4, key.tree.depth))}
            self._recipe = Recipe.of(conventions, alike | constraints)
            self._start(key, None)
        self.refresh()

    def _new_problem(self) -> None:
        seed, self._next_seed = self._next_seed, (self._next_seed + 1) % 2**64
        self._start(AnswerKey(generate(self._recipe, seed), self._recipe.conventions), seed)

    def _start(self, key: AnswerKey, seed: int | None) -> None:
        self.attempt: Attempt = _MODES[self._mode](key, self.tally, self.width)
        self.seed = seed
        self._round: int | None = None  # That of this version.

    def _lay_out(self) -> None:
        self.attempt.layout = roomiest_layout(self.attempt.key, self.width)

    def _parts(self) -> Mapping[str, Presenter]:
        return {"stepper": self._stepper} if self._shows_stepper else {}

    def _actions(self) -> Actions:
        return {
            "edit": self._edit,
            "check": self.attempt.check,
            "hint": self.attempt.hint,
            "new": self._new_problem,
            "stepper": self._show_stepper,
        }

    def _complaint(self, words: str) -> Json:
        return {"reply": Reply("wrong", "That did not work.", words)._asdict()}

    def _edit(self, field_id: str, text: str) -> None:
        (field,) = (field for field in self.attempt.controls if field.id == field_id)
        self.attempt.edit(field, text)

    def _show_stepper(self, wanted: bool) -> None:
        if wanted:
            self._stepper.load(self.attempt.key.trace, self.attempt.step or 0)
        self._shows_stepper = wanted

    def _describe(self) -> Json:
        attempt, tried = self.attempt, counted(self.tally.tried, self.attempt.unit)
        if self._round != attempt.round:
            self._round, self._shows_stepper = attempt.round, False
            self.version += 1
        cut_above = attempt.key.under_cuts(attempt.entries)
        return {
            "heading": self._heading(),
            "score": f"Score: {self.tally.right} of {tried} right first time",
            "notes": list(map(as_note, attempt.key.tree.notes)),
            "prompt": attempt.prompt,
            "picture": packed(attempt.scene(live=True)),
            "description": _description(attempt),
            "controls": [_control(attempt, field, cut_above) for field in attempt.controls],
            "choices": list(attempt.choices),
            "reply": attempt.reply._asdict(),
            "entersCheck": MOVE not in attempt.controls,
            **_hints(attempt),
            "call": "" if self.seed is None else self._recipe.call(self.seed, self._mode),
            "isFinished": attempt.is_finished,
            "canStep": attempt.step is not None,
            "showsStepper": self._shows_stepper,
        }

    def _heading(self) -> str:
        return f"{self._mode.capitalize()} · {heading(self.attempt.key.trace)}"

    def still(self) -> Scene:
        picture, prompt = self.attempt.scene(live=False), self.attempt.prompt
        return captioned(picture, self._heading(), prompt)

    def summary(self) -> str:
        return f"{self._heading()}; {self.attempt.key.tree!r}"


def _given_tree(tree: object, constraints: dict[str, Any]) -> Tree:
    root, branching = constraints.get("root"), constraints.get("branching")
    if isinstance(tree, str | bytes):
        return read_tree(tree, root, branching if isinstance(branching, int) else None)
    if isinstance(tree, int) and not isinstance(tree, bool):
        raise InputError(f"A number is not a tree to practise on. For a seed, write seed={tree}.")
    if not isinstance(tree, Tree):
        return Tree(tree, MAX if root is None else root)
    if root is not None and one_of("root", root, (MAX, MIN)) != tree.to_move(0):
        raise InputError(f"root is {root!r}, but the tree's root is {tree.to_move(0)!r}.")
    return tree


def _hints(attempt: Attempt) -> dict[str, str]:
    """How to answer with a keyboard and mouse, and on a touch screen."""
    is_exam, prunes = MOVE in attempt.controls, attempt.key.conventions.prunes
    typing = ["type inf for ∞", *(["<= for ≤"] if is_exam else [])] if prunes else []
    keys = ["Enter: next box" if is_exam else "Tab: next box · Enter: check", *typing]
    taps = ["Tap a box to answer", *typing]
    if is_exam and prunes:
        keys.append("cut: click an edge, or Space on its ring")
        taps.append("tap a ring to cut its edge")
    return {"keys": " · ".join(keys), "taps": " · ".join(taps)}


def _control(attempt: Attempt, field: Field, cut_above: set[int]) -> Json:
    key, layout = attempt.key, attempt.layout
    owner = key.tree.parent(field.state) if field.kind == "cut" else field.state
    control: Json = {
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
        control["edge"] = [list(point) for point in layout.route(layout.spots[field.state])[1:]]
    return control | {"place": list(layout.place(field))}


def _name(key: AnswerKey, field: Field) -> str:
    name = key.name(field.state)
    if field.kind == "cut":
        parent = key.tree.parent(field.state)
        place = key.tree.children(parent).index(field.state) + 1
        return f"Cut from {key.name(parent)} to {name}, child {place}"
    if field == MOVE:
        return "Best move"
    box = "Value of" if field.kind == "value" else f"{field.kind} at"
    return f"{box} {name} ({role_name(key.tree.to_move(field.state))})"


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
