"""What a TreeLab holds: a tree, its text, its search and the way back; and trees to start from."""

import re
from collections import deque
from dataclasses import replace
from random import Random
from typing import Any, NamedTuple, cast

from ttt_teach.errors import InputError, as_seed, brief, one_of, whole_number
from ttt_teach.formats.reader import read_tree
from ttt_teach.formats.source import Source
from ttt_teach.formats.words import number_in, probability
from ttt_teach.formats.writer import write_tree
from ttt_teach.games import tree_edits as edits
from ttt_teach.games.protocol import PLAYERS, Player
from ttt_teach.games.tree import Node, Path, Tree, as_tree
from ttt_teach.search.conventions import Conventions
from ttt_teach.trace.trace import Trace

_UNDO_STEPS = 100
MAX_LAB_NODES = 50_000  # Every edit searches the tree again.

EXAMPLES = {
    "Two plies": "[[6, 9, 7], [4, 11, 2], [8, 5, 10]]",
    "A tie": "[[5, 8], [5, 2, 9], [7, 5, 6]]",
    "Ragged": "[[7, [3, 9, 1]], 5, [[2, [8, 4]], 6, [10, 0]]]",
    "A deep cutoff": "[7, [[[5, 12], [9, 8]], 10]]",
    "Best order": "[[[7, 3], [9, 5]], [[4, 2], [8, 6]]]",
    "Worst order": "[[[6, 8], [2, 4]], [[5, 9], [3, 7]]]",
    "Named moves": """Market (MAX)
  undercut -> Rival (MIN)
    match -> 2
    ignore -> 9
  hold -> Calm (MIN)
    undercut -> 3
    hold -> 6""",
    "A gamble": """Choose (MAX)
  stick -> 4
  roll -> Die (CHANCE)
    p=1/3 MIN: 12 15
    p=2/3 MIN: 3 1""",
}


class Revision(NamedTuple):
    """What Undo goes back to."""

    tree: Tree  # The last good one.
    text: str
    fault: str = ""  # Why the text is not that tree.
    selected: Path | None = None


class Editor:
    """A change that raises InputError changes nothing."""

    def __init__(self, given: object, conventions: Conventions) -> None:
        self.conventions = conventions
        self.revision = _revision(given)
        self.trace = _search(self.tree, conventions)
        self.past: deque[Revision] = deque(maxlen=_UNDO_STEPS)
        self.future: list[Revision] = []
        self.rewrites = 0  # How often something other than typing has changed the text.

    @property
    def tree(self) -> Tree:
        return self.revision.tree

    def load(self, given: object) -> None:
        self._advance(_revision(given))

    def type_text(self, text: str) -> None:
        """Text that is no tree is kept, beside the last good tree."""
        if text == self.revision.text:
            return
        try:
            self._advance(_revision(text), is_typed=True)
        except InputError as error:
            self._advance(self.revision._replace(text=text, fault=str(error)), is_typed=True)

    def set_convention(self, name: str, value: Any) -> None:
        conventions = replace(self.conventions, **{name: value})
        self.trace, self.conventions = _search(self.tree, conventions), conventions

    def undo(self) -> None:
        if self.past:
            self.future.append(self.revision)
            self._become(self.past.pop())

    def redo(self) -> None:
        if self.future:
            self.past.append(self.revision)
            self._become(self.future.pop())

    def swap_sides(self) -> None:
        self._edit(edits.swap_sides(self._top), self.revision.selected)

    def select(self, path: Path | None) -> None:
        self.revision = self.revision._replace(selected=path)

    def walk(self, direction: str) -> None:
        """Select the parent, the first child, or a neighbour in the same row."""
        tree, state = self.tree, self.selected_state
        if state is None:
            return self.select(())
        steps = {"up": tree.parent(state), "left": state - 1, "right": state + 1}
        to = steps.get(direction, next(iter(tree.children(state)), -1))
        if not 0 <= to < len(tree):
            return
        if direction in ("up", "down") or len(tree.path(to)) == len(tree.path(state)):
            self.select(tree.path(to))

    @property
    def selected_state(self) -> int | None:
        if self.revision.selected is None:
            return None
        state = 0
        for index in self.revision.selected:
            state = self.tree.result(state, index)
        return state

    def set_field(self, field: str, text: str) -> None:
        """Set the selected node's value, name, move, player or probabilities from typed text."""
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
        return edits.pinned(self.tree)

    @property
    def _path(self) -> Path:
        if self.revision.selected is None:
            raise InputError("Choose a node first.")
        return self.revision.selected

    def _edit(self, top: Node, selected: Path | None) -> None:
        if top != self._top:
            self._advance(_revision(Tree.from_node(top))._replace(selected=selected))

    def _advance(self, revision: Revision, *, is_typed: bool = False) -> None:
        before = self.revision
        self._become(revision, is_typed=is_typed)
        self.future.clear()
        if not (is_typed and before.fault):  # Undo skips the keystrokes between two good trees.
            self.past.append(before)

    def _become(self, revision: Revision, *, is_typed: bool = False) -> None:
        if revision.tree is not self.tree:
            self.trace = _search(revision.tree, self.conventions)
        if not is_typed:
            self.rewrites += 1
        self.revision = revision


def _search(tree: Tree, conventions: Conventions) -> Trace:
    return conventions.suited_to(tree).search(tree)


def _revision(given: object) -> Revision:
    tree = read_tree(given) if isinstance(given, str | bytes) else as_tree(given)
    if len(tree) > MAX_LAB_NODES:
        raise InputError(
            f"TreeLab edits trees of up to {MAX_LAB_NODES:,} nodes, and this one has "
            f"{len(tree):,}. Use Stepper(alphabeta(tree)) or `ttt-teach solve`."
        )
    return Revision(tree, given if isinstance(given, str) else write_tree(tree))


def full_tree(depth: object, branching: object, seed: object) -> Tree:
    """Random leaves from −9 to 20, with none of a practice tree's constraints on size or ties."""
    plies, width = whole_number("Depth", depth, 1, 20), whole_number("Branching", branching, 2, 100)
    if sum(width**ply for ply in range(plies + 1)) > MAX_LAB_NODES:
        raise InputError(
            f"Depth {plies} and branching {width} make more than {MAX_LAB_NODES:,} nodes."
        )
    random = Random(as_seed(seed)).random

    def grow(left: int) -> Any:
        return [grow(left - 1) for _ in range(width)] if left else int(random() * 30) - 9

    return Tree(grow(plies))
