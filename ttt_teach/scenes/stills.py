"""What a picture for a slide shows: a tree blank, solved, or at one step, with its caption."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ttt_teach.errors import InputError
from ttt_teach.games.kinds import tree_of
from ttt_teach.games.protocol import Game, State
from ttt_teach.games.wrappers import score_at_limit
from ttt_teach.notation import as_note, counted, number
from ttt_teach.scenes.frames import counts, heading, is_best_play
from ttt_teach.scenes.layout import PlacedNode, TextRoom, TooManyToDraw, TreeLayout
from ttt_teach.scenes.nodes import NodeStyle
from ttt_teach.scenes.scene import Scene, captioned
from ttt_teach.scenes.search_tree import FoldedTree, TreeAtStep, WholeTree
from ttt_teach.trace.replay import Bound
from ttt_teach.trace.trace import Trace

MAX_WHOLE_NODES = 1000
_MOST_WIDTH = 19_000  # PDF readers stop at 200 inches.
_SLIDE_WIDTH = 2400  # Any wider, and a game's small boards cannot be read on a slide.
CAPTION_WIDTH = 660
# The same for every tree: room that fitted the answers would hint at them.
_ROOM_TO_WRITE = TextRoom(value=30)


class Whole(NamedTuple):
    layout: TreeLayout
    style_of: Callable[[PlacedNode], NodeStyle]

    def scene(self) -> Scene:
        return self.layout.scene(self.style_of)


class Folded(NamedTuple):
    tree: FoldedTree
    now: TreeAtStep

    def scene(self) -> Scene:
        return self.tree.scene(self.now)


class Still(NamedTuple):
    view: Whole | Folded
    title: str
    notes: tuple[str, ...]
    description: str

    def scene(self) -> Scene:
        return captioned(self.view.scene(), self.title, *self.notes, width=CAPTION_WIDTH)

    def uncaptioned(self) -> "Still":
        return self._replace(title="", notes=())


def blank_still(game: Game, state: State, depth: int | None = None, title: str = "") -> Still:
    """The question alone: who moves where, and the scores at the leaves."""
    try:
        layout = TreeLayout(game, state, _ROOM_TO_WRITE, depth=depth, max_nodes=MAX_WHOLE_NODES)
        _require_fit(layout)
    except TooManyToDraw as error:
        raise InputError(
            f"{error} A blank tree is drawn whole, so start from a later position or limit the "
            "depth. A solved tree of this size is folded."
        ) from None
    style_of = partial(_given_style, game)
    leaves = sum(node.arrival.is_leaf for node in layout.root.walk())
    size = f"{counted(len(layout.rows) - 1, 'ply', 'plies')}, {counted(leaves, 'leaf', 'leaves')}"
    return Still(Whole(layout, style_of), title, (), f"An unsolved game tree: {size}")


def _given_style(game: Game, node: PlacedNode) -> NodeStyle:
    """A node before any search: only a leaf has a number."""
    label = ""
    if node.arrival.is_leaf:
        try:
            label = number(score_at_limit(game, node.arrival.state))
        except InputError:  # A search that skips this node does not need its estimate.
            label = "?"
    return NodeStyle("done", label, edge="edge-done")


class SearchStills:
    """All of one trace's stills share a layout."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._title = trace, heading(trace)
        self._tree: WholeTree | FoldedTree
        try:
            self._tree = WholeTree(trace, MAX_WHOLE_NODES)
            layout = self._tree.layout
            _require_fit(layout, _MOST_WIDTH if tree_of(trace.setup.game) else _SLIDE_WIDTH)
        except TooManyToDraw:
            self._tree = FoldedTree(trace, CAPTION_WIDTH)

    def at(self, index: int) -> Still:
        now = TreeAtStep(self._trace, index)
        step, place = now.step, f"{index:,} of {len(self._trace) - 1:,}"
        title, notes = self._title, (step.text, f"Step {place} · {counts(step)}")
        return Still(self._view(now), title, notes, f"{title}; step {place}. {step.text}")

    def _view(self, now: TreeAtStep) -> Whole | Folded:
        if isinstance(self._tree, FoldedTree):
            return Folded(self._tree, now)
        return Whole(self._tree.layout, partial(self._tree.style, now=now))

    def solved(self) -> Still:
        trace, tree = self._trace, self._tree
        now = TreeAtStep(trace, len(trace) - 1)
        answer, size = now.step.text, counts(trace)
        if isinstance(tree, FoldedTree):
            key = "The tree is too large to draw whole. "
            if trace.root.best_child:
                key += f"The thick line is {_line_name(trace)}; each branch beside it is "
            else:
                key += "Each branch is "
            key += "folded into its value and its count of nodes."
        else:
            key = self._key(tree)
        notes = answer, size, key, *map(as_note, trace.notes)
        return Still(self._view(now), self._title, notes, f"{self._title}. {answer} {size}")

    def _key(self, tree: WholeTree) -> str:
        """Explains only the marks that the picture has."""
        trace, bounds = self._trace, {visit.bound for visit in tree.visits.values()}
        meanings = {
            f"Thick line: {_line_name(trace)}.": trace.root.best_child,
            "×: cutoff. Dashed or struck out: skipped.": trace.cutoffs,
            "≤ or ≥: only a bound.": bounds & {Bound.AT_MOST, Bound.AT_LEAST},
            "In brackets: neither exact nor a bound.": Bound.UNKNOWN in bounds,
            "Dashed frame: answered by the table.": trace.table_hits,
            "Dashed without ×: outside the beam.": any(v.dropped for v in tree.visits.values()),
            "≈: an estimate.": any(visit.is_estimate for visit in tree.visits.values()),
            "α and β: as each node finished.": trace.replay.has_window and trace.nodes > 1,
        }
        return " ".join(meaning for meaning, applies in meanings.items() if applies)


def _line_name(trace: Trace) -> str:
    return "best play" if is_best_play(trace) else "the play that this search expects"


def _require_fit(layout: TreeLayout, width: int = _MOST_WIDTH) -> None:
    if layout.width > width:
        raise TooManyToDraw(f"The tree would be more than {width:,} pixels wide.")
