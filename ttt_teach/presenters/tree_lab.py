"""Paste a tree, see it solved, and edit it on the picture."""

import re
import warnings
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import asdict
from typing import Any, Protocol

from ttt_teach.errors import InputError, brief
from ttt_teach.formats.address import Address
from ttt_teach.formats.files import FileName
from ttt_teach.formats.saved import USUAL, with_conventions
from ttt_teach.formats.words import number_in
from ttt_teach.games.naming import tree_in_words
from ttt_teach.games.protocol import CHANCE
from ttt_teach.games.tree import Tree
from ttt_teach.notation import as_note, listed, number, printable, shortened
from ttt_teach.presenters.presenter import Actions, Json, Presenter
from ttt_teach.presenters.stepper import StepperPresenter
from ttt_teach.presenters.tree_editor import EXAMPLES, Editor, full_tree, ignored_words
from ttt_teach.scenes.frames import counts, heading
from ttt_teach.scenes.layout import PlacedNode, TooManyToDraw
from ttt_teach.scenes.nodes import NodeStyle
from ttt_teach.scenes.scene import Scene, captioned, packed
from ttt_teach.scenes.search_tree import FoldedTree, TreeAtStep, WholeTree
from ttt_teach.scenes.stills import MAX_WHOLE_NODES
from ttt_teach.search.conventions import SEARCHES, Conventions
from ttt_teach.solution.worked import worked_solution
from ttt_teach.trace.trace import Trace

_TREE_FILE = re.compile(r"(?i)[^.].*\.(?:json|txt|tree|test|mmd|csv)")
_REPLACED = "Undo brings back the text that was here."
_MOST_REFUSALS = 3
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


class Files(Protocol):
    """All that the lab needs of its host. Each method raises InputError where it fails."""

    place: str  # Where the files are, in words.

    @property
    def exports(self) -> Sequence[str]:
        """The endings, other than .json, that are worth suggesting."""

    def names(self) -> Iterable[str]: ...

    def read(self, name: str) -> bytes: ...

    def write(self, name: FileName, tree: Tree, trace: Trace, overwrite: bool) -> None:
        """The tree or its search, as the name's ending says. It may raise FileInTheWay."""


class TreeLabPresenter(Presenter):
    """An action names its node by a key, so it means the same however late it comes."""

    perishable = ("remove", "swap")  # A repeat would take the parent too, or swap back.

    def __init__(self, tree: object, files: Files, **conventions: Any) -> None:
        super().__init__()
        self.editor = Editor(EXAMPLES["Two plies"] if tree is None else tree, **conventions)
        self._files, self._names, self._tab = files, list[str](), "tree"
        # By key and field. They outlast the next click, which is often what sent the field.
        self._refusals: dict[tuple[int, str], str] = {}
        # The lab shows the reader's notes itself.
        self._stepper = StepperPresenter(adapt=lambda frames: setattr(frames, "notes", ()))
        self._lay_out()
        self._start_afresh()
        self.refresh()

    def _lay_out(self) -> None:
        self._solved = _SolvedTree(self.editor.trace, self.width)

    def _parts(self) -> Mapping[str, Presenter]:
        return {"stepper": self._stepper} if self._tab == "steps" else {}

    def _actions(self) -> Actions:
        editor = self.editor
        return {
            "type": self._type,
            "example": lambda name: self._replace(EXAMPLES[name]),
            "random": self._make_random,
            "convention": editor.set_convention,
            "swap": editor.swap_sides,
            "undo": lambda: self._retrace(editor.undo),
            "redo": lambda: self._retrace(editor.redo),
            "select": self._select,
            "field": self._set_field,
            "draft": self._draft,
            "add": editor.add_child,
            "remove": editor.remove,
            "shift": editor.shift,
            "tab": lambda tab: setattr(self, "_tab", tab),
            "list": self._list_files,
            "open": self._open,
            "save": self._save_as,
        }

    def _complaint(self, words: str) -> Json:
        return {"error": words}

    def load(self, tree: object) -> None:
        self._replace(tree)
        self.refresh()

    def address(self) -> Json:
        """The fields of a link to what is on screen. A usual choice is left out."""
        conventions = asdict(self.editor.conventions)
        return {
            "tree": self.editor.revision.text,
            **{name: choice for name, choice in conventions.items() if choice != USUAL[name]},
            "view": "solution" if self._tab == "solution" else None,
            "step": self._stepper.step if self._tab == "steps" else None,
        }

    def follow(self, address: Address) -> None:
        """A text that is no tree is kept, with its fault, as if it had been typed."""
        usual, editor = Conventions(), self.editor
        editor.set_convention("algorithm", address.choice("algorithm", SEARCHES, usual.algorithm))
        for name in "prune_on_tie", "fail_hard", "right_to_left":
            editor.set_convention(name, address.switch(name, getattr(usual, name)))
        if (text := address.text("tree")) is not None:
            self._type(text)
        editor.past.clear()
        self._tab = address.choice("view", ("tree", "steps", "solution"), "tree")
        step = address.number("step")
        if editor.revision.fault:
            self._tab = "tree"
        elif step is not None:
            self._tab = "steps"
            self._stepper.load(editor.trace, step)
        self.refresh()

    def save(self, name: FileName, overwrite: bool) -> None:
        editor = self.editor
        editor.require_whole_text("Nothing was saved")
        tree = with_conventions(editor.tree.node(), editor.tree.first, asdict(editor.conventions))
        self._files.write(name, tree, editor.trace, overwrite)

    def _start_afresh(self, *news: str) -> None:
        """There is a new text, so what was said of the old one goes."""
        if self.editor.followed:
            news = *news, f"Using the saved conventions: {heading(self.editor.trace)}."
        self._refusals, self._remarks = {}, {"note": " ".join(news)} if news else {}

    def _type(self, text: str) -> None:
        self.editor.type_text(text)
        self._start_afresh()

    def _replace(self, tree: object) -> None:
        self.editor.load(tree)
        self._start_afresh(_REPLACED)

    def _make_random(self, *typed: str) -> None:
        numbers = (text if (found := number_in(text)) is None else found for text in typed)
        self._replace(full_tree(*numbers))

    def _retrace(self, step: Callable[[], None]) -> None:
        step()
        self._refusals.clear()

    def _select(self, key: int | None) -> None:
        self.editor.select(key)
        if key is None:
            self._refusals.clear()

    def _set_field(self, key: int, field: str, text: str) -> None:
        tree, keys = self.editor.tree, self.editor.revision.keys
        self._refusals.pop((key, field), None)
        try:
            self.editor.set_field(key, field, text)
        except InputError as error:
            node = _title(tree, keys.index(key)) if key in keys else f"{brief(text)} was not used"
            self._refusals[key, field] = printable(f"{node}: {error}")

    def _draft(self, key: int, text: str) -> None:
        self._refusals.pop((key, "value"), None)
        self.editor.draft_value(key, text)

    def _list_files(self) -> None:
        names = (name for name in self._files.names() if _TREE_FILE.fullmatch(name))
        self._names = sorted(filter(str.isprintable, names), key=str.casefold)

    def _open(self, name: str) -> None:
        if not (name := name.strip()):
            raise InputError("Choose a file from the list, or type its name.")
        data = self._files.read(name)
        try:
            self.editor.load(data)
        except InputError as error:
            raise InputError(f"Cannot open {name}. {error}") from None
        kept = "" if self.editor.followed else " and kept the conventions on screen, as it has none"
        self._start_afresh(f"Opened {name}{kept}.", _REPLACED)
        self._remarks["opened"] = name

    def _save_as(self, name: str, overwrite: bool) -> None:
        try:
            with warnings.catch_warnings(record=True) as raised:
                self.save(name := name.strip(), overwrite)
        except FileInTheWay as error:
            self._remarks = {"mayReplace": name}
            raise InputError(f"{error} Choose another name, or replace it.") from None
        words = ignored_words(self.editor.tree) if name.lower().endswith(".json") else ""
        saved = f"Saved {name}, without {words}." if words else f"Saved {name}."
        self._remarks = {"note": " ".join([saved, *(str(warning.message) for warning in raised)])}

    def _describe(self) -> Json:
        editor, tab = self.editor, self._tab
        if self._solved.trace is not editor.trace:
            self._lay_out()
        if tab == "steps":
            self._stepper.keep_or_load(editor.trace)
        solved, tree, revision = self._solved, editor.tree, editor.revision
        keys = revision.keys if solved.is_editable and tab == "tree" else ()
        selected = keys.index(revision.selected) if revision.selected in keys else None
        conventions = editor.conventions.suited_to(tree)
        return {
            "text": revision.text,
            "fault": revision.fault and f"{revision.fault} The last good tree is still shown.",
            "refusals": list(self._refusals.values())[-_MOST_REFUSALS:],
            "loss": revision.loss,
            "menus": _MENUS,
            "files": {
                "place": self._files.place,
                "names": self._names,
                "exports": listed(self._files.exports, "or"),
            },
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
            # All of them, so that a node can be chosen and typed into while Python is busy.
            "nodes": [_node_form(tree, keys, state) for state in range(len(keys))],
            "selected": revision.selected,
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
            self._whole = WholeTree(trace, MAX_WHOLE_NODES)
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


def _title(tree: Tree, state: int) -> str:
    node = tree.node(state)
    if node.children or node.name or not state:
        return f"{'Node' if node.children else 'Leaf'} {shortened(tree.name(state), 14)}"
    parent = tree.parent(state)
    return f"Child {tree.children(parent).index(state) + 1} of {shortened(tree.name(parent), 14)}"


def _node_form(tree: Tree, keys: Sequence[int], state: int) -> Json:
    """The fields that apply to a node, as text; the buttons that do; and where each arrow leads."""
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
    ways = {"up": tree.parent(state), "down": next(iter(tree.children(state)), -1)}
    for way, to in ("left", state - 1), ("right", state + 1):
        if 0 <= to < len(tree) and len(tree.path(to)) == len(path):
            ways[way] = to
    return {
        "key": keys[state],
        "title": _title(tree, state),
        "isLeaf": not node.children,
        "fields": fields,
        "can": {"remove": bool(path), "left": state > siblings[0], "right": state < siblings[-1]},
        "ways": {way: keys[to] for way, to in ways.items() if to >= 0},
    }
