"""The frames of a recorded search."""

from ttt_teach.games.board import BoardGame
from ttt_teach.games.naming import side_name
from ttt_teach.games.protocol import MAX, Action, Game, State
from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import drops_moves, unwrapped
from ttt_teach.notation import as_note, counted
from ttt_teach.scenes.board_picture import board_scene
from ttt_teach.scenes.folded_tree import FoldedTree
from ttt_teach.scenes.frames import Frame, Frames, Jump
from ttt_teach.scenes.layout import TooManyToDraw
from ttt_teach.scenes.number_line import NumberLine
from ttt_teach.scenes.scene import Scene
from ttt_teach.scenes.tree_at_step import TreeAtStep
from ttt_teach.scenes.whole_tree import WholeTree
from ttt_teach.search.negamax import MAX_LABELS
from ttt_teach.trace.replay import Step
from ttt_teach.trace.trace import Trace

# A notebook's output area is about this wide on a laptop, alone and beside the side panel.
FULL_WIDTH, BESIDE_PANEL = 900, 560
_MOST_HEIGHT = 440
MOST_NODES = 150
_MOST_LETTERS = 400

_OVER = Jump("Over", "Over this subtree", "ArrowDown")
_OUT = Jump("Out", "Out to the parent", "ArrowUp")
_CUTOFF = Jump("Next cutoff", "Next cutoff", "c")
_HIT = Jump("Next hit", "Next hit in the table", "h")


def tree_view(trace: Trace, width: int = FULL_WIDTH) -> WholeTree | FoldedTree:
    """The whole tree if it fits in `width`, with α and β at its nodes if those fit too."""
    try:
        for windows, limit in (True, min(width, BESIDE_PANEL)), (False, width):
            whole = WholeTree(trace, windows=windows, max_nodes=MOST_NODES)
            if whole.width <= limit and whole.height <= _MOST_HEIGHT:
                return whole
    except TooManyToDraw:
        pass
    return FoldedTree(trace)


def heading(trace: Trace) -> str:
    """The conventions in force, and whose side the scores are from."""
    side = side_name(trace.setup.game, MAX)
    if trace.replay.negates:
        is_tree = isinstance(unwrapped(trace.setup.game), Tree)
        whose = f"leaves for {side}, other values" if is_tree else "each value"
        parts = [part for part in trace.conventions if part != MAX_LABELS]
        return " · ".join([*parts, f"{whose} for the side to move"])
    return " · ".join(trace.conventions + ([] if side == "MAX" else [f"scores for {side}"]))


def counts(nodes: int, leaves: int, cutoffs: int | None, table_hits: int = 0) -> str:
    parts = [counted(nodes, "node"), counted(leaves, "leaf", "leaves")]
    parts += [] if cutoffs is None else [counted(cutoffs, "cutoff")]
    return " · ".join([*parts, counted(table_hits, "table hit")] if table_hits else parts)


def state_text(game: Game, state: State) -> str:
    """How a game without a board shows a position."""
    tree = unwrapped(game)
    text = tree.name(state) if isinstance(tree, Tree) else str(state)
    return text if len(text) <= _MOST_LETTERS else text[:_MOST_LETTERS] + "…"


def position_panel(game: Game, state: State, before: State, action: Action) -> Scene | str | None:
    """A node's board, or its state as text. A tree's nodes need neither."""
    base = unwrapped(game)
    if isinstance(base, Tree):
        return None
    if not isinstance(base, BoardGame):
        return state_text(game, state)
    board = base.board(state)
    cell = max(9, min(30, 116 // max(board.rows, board.columns)))
    return board_scene(board, cell, () if before is None else base.move_cells(before, action))


def is_best_play(trace: Trace) -> bool:
    """Whether the best line is proven: no beam narrowed it, and it ends in no estimate."""
    end = trace.best_line[-1]
    return trace.replay.is_trusted and not (end.is_estimate or drops_moves(end.game))


def _thick_line(trace: Trace) -> str:
    if not trace.replay.is_trusted:
        return "The thick line shows where its answer came from."
    if not is_best_play(trace):
        return "The thick line is the play that this search expects."
    end = trace.best_line[-1]
    if end.is_table_hit or end.probabilities:
        stop = "table hit" if end.is_table_hit else "chance node"
        return f"The thick line is best play, as far as the first {stop}."
    return "The thick line is best play by both sides: the principal variation."


class SearchFrames(Frames):
    def __init__(self, trace: Trace, width: int = FULL_WIDTH) -> None:
        self.trace = trace
        self.heading, self.source = heading(trace), trace.replay.source
        self.notes = list(map(as_note, trace.notes))
        self.jumps = (_OVER, _OUT, _CUTOFF, *([_HIT] if trace.table_hits else []))
        self._tree = tree_view(trace, width)
        self._windows = None
        if trace.replay.has_window:
            whole = self._tree if isinstance(self._tree, WholeTree) else None
            self._windows = NumberLine(trace, len(whole.outline.rows) - 1 if whole else None)

    def __len__(self) -> int:
        return len(self.trace)

    def frame(self, index: int) -> Frame:
        moment = TreeAtStep(self.trace, index)
        step, visit = moment.step, moment.step.visit
        sentence = step.text
        if moment.is_last and self.trace.root.best_child:
            sentence += f" {_thick_line(self.trace)}"
        before = visit.parent.state if visit.parent else None
        ahead = {_CUTOFF: self.trace.next_cutoff, _HIT: self.trace.next_table_hit}
        cutoffs = step.cutoffs if self.trace.replay.has_window or self.trace.cutoffs else None
        return Frame(
            sentence,
            counts(step.nodes, step.leaves, cutoffs, step.table_hits),
            self._tree.scene(moment),
            (self._over(step), self._out(step), *(ahead[jump](step) for jump in self.jumps[2:])),
            self.trace.replay.line(step) if self.source else None,
            position_panel(visit.game, visit.state, before, visit.action),
            self._windows.scene(moment) if self._windows else None,
        )

    def _over(self, step: Step) -> int | None:
        """Like a debugger's: the next child is searched in one go, and gives its value."""
        visit = step.visit
        if step.kind in ("enter", "update") and step.answered < len(visit.child_rows):
            return visit.child(step.answered).last_step + 1
        return step.index + 1 if step.index + 1 < len(self) else None

    def _out(self, step: Step) -> int | None:
        """This node is finished in one go, and gives its value to its parent."""
        target = min(step.visit.last_step + 1, len(self) - 1)
        return target if target > step.index else None
