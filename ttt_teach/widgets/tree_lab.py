"""Paste a tree, see it solved, and edit it on the picture."""

import warnings
from collections.abc import Callable
from typing import Any

import anywidget
import ipywidgets
import traitlets

from ttt_teach.errors import InputError, flag
from ttt_teach.formats.files import FileName
from ttt_teach.formats.words import number_in
from ttt_teach.games.naming import tree_in_words
from ttt_teach.games.tree import Tree
from ttt_teach.notation import as_note, printable
from ttt_teach.scenes.frames import Frames, heading
from ttt_teach.scenes.scene import Scene, captioned, packed
from ttt_teach.solution.worked import worked_solution
from ttt_teach.trace.monte_carlo import MonteCarlo
from ttt_teach.trace.trace import Trace
from ttt_teach.web.assets import script, stylesheet
from ttt_teach.widgets.lab_editor import Editor, Options
from ttt_teach.widgets.lab_files import FileInTheWay, Saver
from ttt_teach.widgets.lab_trees import EXAMPLES, full_tree
from ttt_teach.widgets.lab_view import SolvedTree, node_form
from ttt_teach.widgets.stepper import Stepper
from ttt_teach.widgets.still import HasStill


class _Bench(anywidget.AnyWidget):
    """All of the lab but its stepper. It sends each action as a message, and draws `shown`."""

    _esm = script("tree_lab_widget.js")
    _css = stylesheet("tree_lab.css")

    shown = traitlets.Dict().tag(sync=True)


class _WideStepper(Stepper):
    """Scrolls before it folds, so that it shows the tree as it has just been edited."""

    _width = 1500

    def _load(self, reel: Frames, step: int, trace: Trace | MonteCarlo) -> None:
        reel.notes = ()  # The lab shows them.
        super()._load(reel, step, trace)


class TreeLab(HasStill, ipywidgets.VBox):  # type: ignore[misc]
    """An editor for a Tree, nested lists or text, which solves the tree as it changes.

    The options are those that it starts with. A tree with chance nodes uses expectiminimax.
    """

    def __init__(
        self,
        tree: object = None,
        *,
        algorithm: str = "alphabeta",
        prune_on_tie: bool = True,
        fail_hard: bool = False,
        right_to_left: bool = False,
    ) -> None:
        options = Options(algorithm, prune_on_tie, fail_hard, right_to_left)
        self._editor = Editor(EXAMPLES["Two plies"] if tree is None else tree, options)
        self._solved = SolvedTree(self.trace)
        self._saver, self._tab, self._rewrites = Saver(), "tree", 0
        self._bench, self._stepper = _Bench(), _WideStepper(self.trace)
        super().__init__([self._bench])
        self.add_class("ttt")
        self._bench.on_msg(self._receive)
        self._show()

    @property
    def tree(self) -> Tree:
        """The last good tree. Setting it can be undone in the widget."""
        return self._editor.draft.tree

    @tree.setter
    def tree(self, tree: object) -> None:
        self._editor.load(tree)
        self._rewrites += 1
        self._show()

    @property
    def trace(self) -> Trace:
        """The search of `tree`, with the options on show."""
        return self._editor.trace

    def save(self, path: FileName, *, overwrite: bool = False) -> None:
        """Save the tree as .json, or export its search to any other kind of file.

        Replacing a file that this lab did not write, or that has changed since, needs `overwrite`.
        """
        try:
            self._saver.save(self.tree, self.trace, path, flag("overwrite", overwrite))
        except FileInTheWay as error:
            raise InputError(f"{error} Choose another name, or pass overwrite=True.") from None

    def _receive(self, _widget: object, message: dict[str, Any], _buffers: object) -> None:
        action, before = message["action"], self._editor.draft.text
        try:
            note = self._actions()[action](*message["arguments"]) or ""
            self._rewrites += action != "type" and self._editor.draft.text != before
            self._show(note=note)
        except FileInTheWay as error:
            self._show(error=f"{error} Choose another name, or replace it.", mayReplace=True)
        except InputError as error:
            self._show(error=str(error))
        except Exception as error:  # The kernel's log is where nobody looks.
            failure = printable(f"TreeLab failed: {error!r}")
            self._bench.shown = {**self._bench.shown, "error": failure}

    def _actions(self) -> dict[str, Callable[..., str | None]]:
        editor = self._editor
        return {
            "type": editor.type_text,
            "example": lambda name: editor.load(EXAMPLES[name]),
            "random": self._make_random,
            "option": lambda name, value: editor.set_options(**{name: value}),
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
            "save": self._save_and_tell,
        }

    def _select(self, state: int | None) -> None:
        # A click can arrive after the edit that removed its node.
        is_there = state is not None and state < len(self.tree)
        self._editor.select(self.tree.path(state or 0) if is_there else None)

    def _make_random(self, *typed: str) -> None:
        numbers = (text if (found := number_in(text)) is None else found for text in typed)
        self._editor.load(full_tree(*numbers))

    def _save_and_tell(self, name: str, overwrite: bool) -> str:
        with warnings.catch_warnings(record=True) as raised:
            self._saver.save(self.tree, self.trace, name.strip(), overwrite)
        return " ".join([f"Saved {name.strip()}.", *(str(each.message) for each in raised)])

    def _show(self, **remarks: object) -> None:
        editor, tab = self._editor, self._tab
        if self._solved.trace is not self.trace:
            self._solved = SolvedTree(self.trace)
        if tab == "steps" and self._stepper.trace is not self.trace:
            self._stepper.trace = self.trace
        solved, fault = self._solved, editor.draft.fault
        selected = editor.selected_state if solved.is_editable else None
        self._bench.shown = {
            # Always new, so that the browser hears back even when nothing else has changed.
            "reply": self._bench.shown.get("reply", 0) + 1,
            "text": editor.draft.text,
            "rewrites": self._rewrites,
            "fault": fault and f"{fault} The last good tree is still shown.",
            "examples": list(EXAMPLES),
            "options": editor.options.suited_to(self.tree)._asdict(),
            "hasChance": self.tree.has_chance,
            "canUndo": bool(editor.past),
            "canRedo": bool(editor.future),
            "tab": tab,
            "picture": packed(solved.scene(selected)) if tab == "tree" else None,
            "understood": tree_in_words(self.tree),
            "notes": list(map(as_note, self.tree.notes)),
            "answer": solved.answer,
            "counts": solved.counts,
            "isEditable": solved.is_editable,
            "node": None if selected is None else node_form(self.tree, selected),
            "solution": str(worked_solution(self.trace)) if tab == "solution" else "",
            **remarks,
        }
        self.children = [self._bench, self._stepper] if tab == "steps" else [self._bench]

    def _still(self) -> Scene:
        solved = self._solved
        notes = solved.answer, solved.counts, *map(as_note, self.tree.notes)
        return captioned(solved.scene(None), heading(self.trace), *notes)

    def _summary(self) -> str:
        return f"{heading(self.trace)}. {self._solved.answer} {self._solved.counts}"
