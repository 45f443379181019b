"""What a picture for a slide shows: a tree blank, solved, or at one step, with its caption."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from ttt_teach.errors import InputError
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
_CAPTION_WIDTH = 660
# The same for every tree: room that fitted the answers would hint at them.
_ROOM_TO_WRITE = TextRoom(value=30)


class Whole(NamedTuple):
    outline: TreeLayout
    look: Callable[[PlacedNode], NodeStyle]

    def scene(self) -> Scene:
        return self.outline.scene(self.look)


class Folded(NamedTuple):
    tree: FoldedTree
    moment: TreeAtStep

    def scene(self) -> Scene:
        return self.tree.scene(self.moment)


class Still(NamedTuple):
    view: Whole | Folded
    title: str
    notes: tuple[str, ...]
    description: str

    def scene(self) -> Scene:
        return captioned(self.view.scene(), self.title, *self.notes, width=_CAPTION_WIDTH)

    def uncaptioned(self) -> "Still":
        return self._replace(title="", notes=())


def blank_still(game: Game, state: State, depth: int | None = None, title: str = "") -> Still:
    """The question alone: who moves where, and the scores at the leaves."""
    try:
        outline = TreeLayout(game, state, _ROOM_TO_WRITE, depth=depth, max_nodes=MAX_WHOLE_NODES)
        _require_fit(outline)
    except TooManyToDraw as error:
        raise InputError(
            f"{error} A blank tree is drawn whole, so start from a later position or limit the "
            "depth. A solved tree of this size is folded."
        ) from None
    look = partial(given_look, game)
    leaves = sum(spot.at.is_leaf for spot in outline.root.walk())
    size = f"{counted(len(outline.rows) - 1, 'ply', 'plies')}, {counted(leaves, 'leaf', 'leaves')}"
    return Still(Whole(outline, look), title, (), f"An unsolved game tree: {size}")


def given_look(game: Game, spot: PlacedNode) -> NodeStyle:
    """A node before any search: only a leaf has a number."""
    label = ""
    if spot.at.is_leaf:
        try:
            label = number(score_at_limit(game, spot.at.state))
        except InputError:  # A search that skips this node does not need its estimate.
            label = "?"
    return NodeStyle("done", label, edge="edge-done")


class SearchStills:
    """All of one trace's stills share a layout."""

    def __init__(self, trace: Trace) -> None:
        self._trace, self._title = trace, heading(trace)
        self._tree: WholeTree | FoldedTree
        try:
            self._tree = WholeTree(trace, windows=True, max_nodes=MAX_WHOLE_NODES)
            outline = self._tree.outline
            _require_fit(outline, _MOST_WIDTH if outline.painter.tree else _SLIDE_WIDTH)
        except TooManyToDraw:
            self._tree = FoldedTree(trace)

    def at(self, index: int) -> Still:
        moment = TreeAtStep(self._trace, index)
        step, place = moment.step, f"{index:,} of {len(self._trace) - 1:,}"
        notes = (
            step.text,
            f"Step {place} · {counts(step.nodes, step.leaves, step.cutoffs, step.table_hits)}",
        )
        if isinstance(self._tree, FoldedTree):
            view: Whole | Folded = Folded(self._tree, moment)
        else:
            view = Whole(self._tree.outline, partial(self._tree.look, moment=moment))
        return Still(view, self._title, notes, f"{self._title}; step {place}. {step.text}")

    def solved(self) -> Still:
        trace, tree = self._trace, self._tree
        moment = TreeAtStep(trace, len(trace) - 1)
        answer, size = (
            moment.step.text,
            counts(trace.nodes, trace.leaves, trace.cutoffs, trace.table_hits),
        )
        if isinstance(tree, FoldedTree):
            view: Whole | Folded = Folded(tree, moment)
            key = "The tree is too large to draw whole. "
            if trace.root.best_child:
                key += f"The thick line is {_line_name(trace)}; each branch beside it is "
            else:
                key += "Each branch is "
            key += "folded into its value and its count of nodes."
        else:
            view = Whole(tree.outline, partial(tree.look, moment=moment))
            key = self._key(tree)
        notes = answer, size, key, *map(as_note, trace.notes)
        return Still(view, self._title, notes, f"{self._title}. {answer} {size}")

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


def _require_fit(outline: TreeLayout, width: int = _MOST_WIDTH) -> None:
    if outline.width > width:
        raise TooManyToDraw(f"The tree would be more than {width:,} pixels wide.")
