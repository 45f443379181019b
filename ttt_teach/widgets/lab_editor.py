"""What a TreeLab holds: a tree, its text, its search, and the way back. It knows no widget."""

import re
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple, cast

from ttt_teach.errors import InputError, brief, flag, one_of
from ttt_teach.formats.reader import read_tree
from ttt_teach.formats.source import Source
from ttt_teach.formats.words import number_in, probability
from ttt_teach.formats.writer import write_tree
from ttt_teach.games import tree_edits as edits
from ttt_teach.games.protocol import PLAYERS, Player
from ttt_teach.games.tree import Node, Path, Tree, as_tree
from ttt_teach.search.alphabeta import alphabeta
from ttt_teach.search.expectiminimax import expectiminimax
from ttt_teach.search.minimax import minimax
from ttt_teach.search.negamax import negamax
from ttt_teach.trace.trace import Trace
from ttt_teach.widgets.lab_trees import MAX_LAB_NODES

_UNDO_STEPS = 100
_SEARCHES: dict[str, Callable[..., Trace]] = {
    "alphabeta": alphabeta,
    "minimax": minimax,
    "negamax": negamax,
    "expectiminimax": expectiminimax,
}


class Options(NamedTuple):
    algorithm: str = "alphabeta"
    prune_on_tie: bool = True
    fail_hard: bool = False
    right_to_left: bool = False

    def checked(self) -> "Options":
        switches = (flag(name, getattr(self, name)) for name in self._fields[1:])
        return Options(one_of("algorithm", self.algorithm, _SEARCHES), *switches)

    def suited_to(self, tree: Tree) -> "Options":
        return self._replace(algorithm="expectiminimax") if tree.has_chance else self

    def search(self, tree: Tree) -> Trace:
        name = self.suited_to(tree).algorithm
        pruning = {"prune_on_tie": self.prune_on_tie, "fail_hard": self.fail_hard}
        options = pruning if name == "alphabeta" else {}
        return _SEARCHES[name](tree, right_to_left=self.right_to_left, **options)


class Draft(NamedTuple):
    tree: Tree  # The last good one.
    text: str
    fault: str = ""  # Why the text is not that tree.
    selected: Path | None = None


class Editor:
    """A change that raises InputError changes nothing."""

    def __init__(self, given: object, options: Options) -> None:
        self.options = options.checked()
        self.draft = _draft(given)
        self.trace = self.options.search(self.draft.tree)
        self.past: deque[Draft] = deque(maxlen=_UNDO_STEPS)
        self.future: list[Draft] = []

    def load(self, given: object) -> None:
        self._advance(_draft(given))

    def type_text(self, text: str) -> None:
        """Text that is no tree is kept, beside the last good tree."""
        if text == self.draft.text:
            return
        remember = not self.draft.fault  # Undo skips the keystrokes between two good trees.
        try:
            self._advance(_draft(text), remember)
        except InputError as error:
            self._advance(self.draft._replace(text=text, fault=str(error)), remember)

    def set_options(self, **changes: Any) -> None:
        options = self.options._replace(**changes).checked()
        self.trace, self.options = options.search(self.draft.tree), options

    def undo(self) -> None:
        if self.past:
            self.future.append(self.draft)
            self._become(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.draft)
            self._become(self.future.pop())

    def swap_sides(self) -> None:
        self._edit(edits.swap_sides(self._top), self.draft.selected)

    def select(self, path: Path | None) -> None:
        self.draft = self.draft._replace(selected=path)

    def walk(self, direction: str) -> None:
        """Selects the parent, the first child, or a neighbour in the same row."""
        tree, state = self.draft.tree, self.selected_state
        if state is None:
            return self.select(())
        steps = {"up": tree.parent(state), "left": state - 1, "right": state + 1}
        to = steps.get(direction, next(iter(tree.children(state)), -1))
        leaves_row = 0 <= to < len(tree) and len(tree.path(to)) != len(tree.path(state))
        if 0 <= to < len(tree) and not (leaves_row and direction in ("left", "right")):
            self.select(tree.path(to))

    @property
    def selected_state(self) -> int | None:
        if self.draft.selected is None:
            return None
        state = 0
        for index in self.draft.selected:
            state = self.draft.tree.result(state, index)
        return state

    def set_field(self, field: str, text: str) -> None:
        """Sets the selected node's value, name, move, player or probabilities from typed text."""
        top, path = self._top, self._path
        if field == "value":
            if (value := number_in(text)) is None and text.strip():
                raise InputError(f"{brief(text)} is not a number. Try 3, -2.5, 1/3 or inf.")
            top = edits.set_value(top, path, value)
        elif field == "player":
            top = edits.set_player(top, path, cast(Player, one_of("player", text, PLAYERS)))
        elif field == "probabilities":
            source, words = Source(text), re.finditer(r"[^\s,;]+", text)
            chances = [probability(source, word.start(), word[0]) for word in words]
            top = edits.set_probabilities(top, path, chances)
        else:
            top = (edits.rename if field == "name" else edits.rename_move)(top, path, text)
        self._edit(top, path)

    def add_child(self) -> None:
        self._edit(edits.add_child(self._top, self._path), self._path)

    def remove(self) -> None:
        self._edit(edits.remove(self._top, self._path), self._path[:-1])

    def shift(self, places: int) -> None:
        top = edits.shift(self._top, self._path, places)
        self._edit(top, (*self._path[:-1], self._path[-1] + places))

    @property
    def _top(self) -> Node:
        return edits.pinned(self.draft.tree)

    @property
    def _path(self) -> Path:
        if self.draft.selected is None:
            raise InputError("Choose a node first.")
        return self.draft.selected

    def _edit(self, top: Node, selected: Path | None) -> None:
        if top != self._top:
            self._advance(_draft(Tree.from_node(top))._replace(selected=selected))

    def _advance(self, draft: Draft, remember: bool = True) -> None:
        before = self.draft
        self._become(draft)
        self.future.clear()
        if remember:
            self.past.append(before)

    def _become(self, draft: Draft) -> None:
        if draft.tree is not self.draft.tree:
            self.trace = self.options.search(draft.tree)
        self.draft = draft


def _draft(given: object) -> Draft:
    tree = read_tree(given) if isinstance(given, str | bytes) else as_tree(given)
    if len(tree) > MAX_LAB_NODES:
        raise InputError(
            f"TreeLab edits trees of up to {MAX_LAB_NODES:,} nodes, and this one has "
            f"{len(tree):,}. Use Stepper(alphabeta(tree)) or `ttt-teach solve`."
        )
    return Draft(tree, given if isinstance(given, str) else write_tree(tree))
