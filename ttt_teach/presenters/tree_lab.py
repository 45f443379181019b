"""Paste a tree, see it solved, and edit it on the picture."""

import warnings
from collections.abc import Callable, Mapping
from dataclasses import asdict
from typing import TypeAlias

from ttt_teach.errors import InputError
from ttt_teach.formats.words import number_in
from ttt_teach.games.naming import tree_in_words
from ttt_teach.games.protocol import CHANCE
from ttt_teach.games.tree import Tree
from ttt_teach.notation import as_note, number, shortened
from ttt_teach.presenters.presenter import Actions, Json, Presenter
from ttt_teach.presenters.stepper import StepperPresenter
from ttt_teach.presenters.tree_editor import EXAMPLES, Editor, full_tree
from ttt_teach.scenes.frames import counts, heading
from ttt_teach.scenes.layout import PlacedNode, TooManyToDraw
from ttt_teach.scenes.nodes import NodeStyle
from ttt_teach.scenes.scene import Scene, captioned, packed
from ttt_teach.scenes.search_tree import FoldedTree, TreeAtStep, WholeTree
from ttt_teach.scenes.stills import MAX_WHOLE_NODES
from ttt_teach.search.conventions import SEARCHES, Conventions
from ttt_teach.solution.worked import worked_solution
from ttt_teach.trace.trace import Trace

# The host's: given a tree, its search, a file's name, and whether to overwrite.
Save: TypeAlias = Callable[[Tree, Trace, str, bool], None]

_OVERFLOW = 600  # The stepper scrolls before it folds, to show the tree as it was just edited.
_MENUS = {
    "example": [(name, name) for name in EXAMPLES],
    "algorithm": [(name, label) for name, (_, label) in SEARCHES.items()],
    "prune_on_tie": [
        (rule, f"prune if {Conventions(prune_on_tie=rule).cutoff_test}") for rule in (True, False)
    ],
    "fail_hard": [(False, "fail-soft"), (True, "fail-hard")],
    "right_to_left": [(False, "left to right"), (True, "right to left")],
}


class FileInTheWay(InputError):
    """Saving would replace a file that this lab did not write."""


class TreeLabPresenter(Presenter):
    """Each shape of the tree is a version: a new score or name leaves every node where it was."""

    perishable = ("select", "remove")

    def __init__(self, tree: object, conventions: Conventions, save: Save) -> None:
        super().__init__()
        self.editor = Editor(EXAMPLES["Two plies"] if tree is None else tree, conventions)
        self._save, self._tab, self._shape = save, "tree", list[int]()
        # The lab shows the reader's notes itself.
        self._stepper = StepperPresenter(
            overflow=_OVERFLOW, adapt=lambda frames: setattr(frames, "notes", ())
        )
        self._lay_out()
        self.refresh()

    def _lay_out(self) -> None:
        tree = self.editor.tree
        self._solved = _SolvedTree(self.editor.trace, self.width)
        if (shape := list(map(tree.parent, range(len(tree))))) != self._shape:
            self._shape = shape
            self.version += 1

    def _parts(self) -> Mapping[str, Presenter]:
        return {"stepper": self._stepper} if self._tab == "steps" else {}

    def _actions(self) -> Actions:
        editor = self.editor
        return {
            "type": editor.type_text,
            "example": lambda name: editor.load(EXAMPLES[name]),
            "random": self._make_random,
            "convention": editor.set_convention,
            "swap": editor.swap_sides,
            "undo": editor.undo,
            "redo": editor.redo,
            "select": self._select,
            "walk": editor.walk,
            "field": editor.set_field,
            "add": editor.add_child,
            "remove": editor.remove,
            "shift": editor.shift,
            "tab": lambda tab: setattr(self, "_tab", tab),
            "save": self._save_as,
        }

    def _complaint(self, words: str) -> Json:
        return {"error": words}

    def load(self, tree: object) -> None:
        self.editor.load(tree)
        self._remarks = {}
        self.refresh()

    def _select(self, state: int | None) -> None:
        self.editor.select(None if state is None else self.editor.tree.path(state))

    def _make_random(self, *typed: str) -> None:
        numbers = (text if (found := number_in(text)) is None else found for text in typed)
        self.editor.load(full_tree(*numbers))

    def _save_as(self, name: str, overwrite: bool) -> None:
        try:
            with warnings.catch_warnings(record=True) as raised:
                self._save(self.editor.tree, self.editor.trace, name.strip(), overwrite)
        except FileInTheWay as error:
            self._remarks = {"mayReplace": True}
            raise InputError(f"{error} Choose another name, or replace it.") from None
        remarks = (str(warning.message) for warning in raised)
        self._remarks = {"note": " ".join([f"Saved {name.strip()}.", *remarks])}

    def _describe(self) -> Json:
        editor, tab = self.editor, self._tab
        if self._solved.trace is not editor.trace:
            self._lay_out()
        if tab == "steps":
            self._stepper.keep_or_load(editor.trace)
        solved, tree, fault = self._solved, editor.tree, editor.revision.fault
        selected = editor.selected_state if solved.is_editable else None
        conventions = editor.conventions.suited_to(tree)
        return {
            "text": editor.revision.text,
            "rewrites": editor.rewrites,
            "fault": fault and f"{fault} The last good tree is still shown.",
            "menus": _MENUS,
            "conventions": asdict(conventions),
            "prunes": conventions.prunes,
            "hasChance": tree.has_chance,
            "canUndo": bool(editor.past),
            "canRedo": bool(editor.future),
            "tab": tab,
            "picture": packed(solved.scene(selected)) if tab == "tree" else None,
            "understood": tree_in_words(tree),
            "notes": list(map(as_note, tree.notes)),
            "answer": solved.answer,
            "counts": solved.counts,
            "isEditable": solved.is_editable,
            "node": None if selected is None else _node_form(tree, selected),
            "solution": str(worked_solution(editor.trace)) if tab == "solution" else "",
        }

    def still(self) -> Scene:
        solved = self._solved
        notes = solved.answer, solved.counts, *map(as_note, self.editor.tree.notes)
        return captioned(solved.scene(None), heading(solved.trace), *notes)

    def summary(self) -> str:
        return f"{heading(self._solved.trace)}. {self._solved.answer} {self._solved.counts}"


class _SolvedTree:
    """A click on a node gives its state. A tree too large to draw whole cannot be clicked."""

    def __init__(self, trace: Trace, width: int) -> None:
        self.trace, self._at_end = trace, TreeAtStep(trace, len(trace) - 1)
        self._width = width
        self.answer = self._at_end.step.text
        self.counts = counts(trace)
        self._whole: WholeTree | None
        try:
            self._whole = WholeTree(trace, windows=True, max_nodes=MAX_WHOLE_NODES)
            if self._whole.width > width:
                self._whole = WholeTree(trace, windows=False, max_nodes=MAX_WHOLE_NODES)
        except TooManyToDraw:
            self._whole = None

    @property
    def is_editable(self) -> bool:
        return self._whole is not None

    def scene(self, selected: int | None) -> Scene:
        if not (whole := self._whole):
            return FoldedTree(self.trace, self._width).scene(self._at_end)

        def style(node: PlacedNode) -> NodeStyle:
            state, solved = node.arrival.state, whole.style(node, self._at_end)
            return solved._replace(is_current=state == selected, target=state)

        return whole.layout.scene(style)


def _node_form(tree: Tree, state: int) -> Json:
    """The fields that apply to a node, as text, and the buttons that do."""
    node, player, path = tree.node(state), tree.to_move(state), tree.path(state)
    fields = {"name": node.name or ""}
    if path:
        fields["move"] = node.move or ""
    if node.children:
        fields["player"] = player
        if player == CHANCE:
            fields["probabilities"] = " ".join(map(number, tree.probabilities(state)))
    if node.value is not None:
        fields["value"] = number(node.value)
    siblings = tree.children(tree.parent(state)) if path else range(1)
    title = f"{'Node' if node.children else 'Leaf'} {shortened(tree.name(state), 14)}"
    return {
        "state": state,
        "title": title,
        "isLeaf": not node.children,
        "fields": fields,
        "can": {"remove": bool(path), "left": state > siblings[0], "right": state < siblings[-1]},
    }
