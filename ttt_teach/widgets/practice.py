"""A problem to solve by hand, which says why an answer is wrong."""

from typing import Any

import anywidget
import traitlets

from ttt_teach.errors import InputError, as_seed, one_of
from ttt_teach.formats.reader import read_tree
from ttt_teach.games.protocol import MAX, MIN
from ttt_teach.games.tree import Tree
from ttt_teach.notation import as_note, counted
from ttt_teach.practice.attempt import Attempt, Exam, Reply, Tally
from ttt_teach.practice.generator import Recipe, generate
from ttt_teach.practice.guided import Guided
from ttt_teach.practice.key import AnswerKey, problem_conventions
from ttt_teach.scenes.frames import FULL_WIDTH, SearchFrames, heading
from ttt_teach.scenes.scene import Scene, captioned
from ttt_teach.web.assets import script, stylesheet
from ttt_teach.widgets.practice_view import attempt_view
from ttt_teach.widgets.stepper import PAGE_SIZE
from ttt_teach.widgets.still import HasStill

_MODES: dict[str, type[Guided | Exam]] = {"guided": Guided, "exam": Exam}


class Practice(HasStill, anywidget.AnyWidget):
    """Work through `tree` (a Tree, nested lists or text), or else through the tree of `seed`.

    "guided" asks about each next step, and "exam" marks the whole sheet. `constraints` are those of
    `random_tree`, and shape each new problem. `root` and `branching` also help to read `tree`.
    """

    _esm = script("practice_widget.js")
    _css = stylesheet("stepper.css", "practice.css")

    _view = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        tree: object = None,
        seed: int | None = None,
        *,
        mode: str = "guided",
        algorithm: str = "alphabeta",
        prune_on_tie: bool = True,
        fail_hard: bool = False,
        right_to_left: bool = False,
        **constraints: Any,
    ) -> None:
        mode = one_of("mode", mode, _MODES)
        conventions = problem_conventions(algorithm, prune_on_tie, fail_hard, right_to_left)
        seed = as_seed(seed)
        if tree is None:
            recipe = Recipe.of(conventions, constraints)
            key = AnswerKey(generate(recipe, seed), conventions)
        else:
            key = AnswerKey(_given_tree(tree, constraints), conventions)
            alike = {"root": key.tree.to_move(0), "depth": max(2, min(4, key.tree.depth))}
            recipe = Recipe.of(conventions, alike | constraints)
        super().__init__()
        self._mode, self._recipe, self._tally = mode, recipe, Tally()
        self._next_seed, self._problems, self._replies = seed, 0, 0
        self._start(key, seed if tree is None else None)
        self._show()
        self.on_msg(self._receive)

    @property
    def tree(self) -> Tree:
        """The tree on show."""
        return self._attempt.key.tree

    @property
    def seed(self) -> int | None:
        """The seed of the tree on show, or None if the tree was given."""
        return self._seed

    @property
    def score(self) -> tuple[int, int]:
        """Right at the first try with no hint, and tried: steps if guided, else problems."""
        return self._tally.right, self._tally.tried

    def _start(self, key: AnswerKey, seed: int | None) -> None:
        self._attempt: Attempt = _MODES[self._mode](key, self._tally)
        self._seed, self._problems = seed, self._problems + 1
        self._reel: SearchFrames | None = None
        if seed is not None:
            self._next_seed = (seed + 1) % 2**64

    @property
    def _edition(self) -> str:
        return f"{self._problems}.{self._attempt.round}"

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        try:
            # A second click on a button must not answer the question after it.
            if message["edition"] == self._edition:
                self._act(message)
        except Exception as error:
            cause = str(error) if isinstance(error, InputError) else repr(error)
            self._attempt.reply = Reply("wrong", "That did not work.", cause)
        self._show()

    def _act(self, message: dict[str, Any]) -> None:
        attempt = self._attempt
        match message["action"]:
            case "edit":
                (field,) = (field for field in attempt.controls if field.id == message["field"])
                attempt.edit(field, message["text"])
            case "check":
                attempt.check(message.get("choice"))
            case "hint":
                attempt.hint()
            case "new":
                seed, self._next_seed = self._next_seed, (self._next_seed + 1) % 2**64
                self._start(AnswerKey(generate(self._recipe, seed), self._recipe.conventions), seed)
            case "stepper" | "page":
                self._reel = self._reel or SearchFrames(attempt.key.trace, FULL_WIDTH)
                cover = self._reel.header(PAGE_SIZE) if message["action"] == "stepper" else None
                number = message.get("page", (attempt.step or 0) // PAGE_SIZE)
                page = self._reel.page(number, PAGE_SIZE)
                self.send(
                    {"to": message["from"], "cover": cover, "step": attempt.step, "page": page}
                )

    def _show(self) -> None:
        self._replies += 1
        right, tried = self.score
        self._view = {
            **attempt_view(self._attempt),
            "edition": self._edition,
            "serial": self._replies,  # So that every message gets an answer.
            "heading": self._heading(),
            "notes": list(map(as_note, self.tree.notes)),
            "score": f"Score: {right} of {counted(tried, self._attempt.unit)} right first time",
            "call": "" if self._seed is None else self._recipe.call(self._seed, self._mode),
        }

    def _heading(self) -> str:
        return f"{self._mode.capitalize()} · {heading(self._attempt.key.trace)}"

    def _still(self) -> Scene:
        picture, prompt = self._attempt.scene(live=False), self._attempt.prompt
        return captioned(picture, self._heading(), prompt, "Run this cell to answer.")

    def _summary(self) -> str:
        return f"{self._heading()}; {self.tree!r}"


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
