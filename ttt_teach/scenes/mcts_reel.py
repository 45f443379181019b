"""The frames of a Monte Carlo search: select, expand, simulate and back up, again and again."""

from bisect import bisect_right

from ttt_teach.games.naming import move_name, side_name
from ttt_teach.games.protocol import MAX, MIN, Value
from ttt_teach.games.values import exact
from ttt_teach.games.wrappers import notes
from ttt_teach.notation import counted
from ttt_teach.scenes.frames import Frame, Frames, Jump
from ttt_teach.scenes.layout import TooManyToDraw
from ttt_teach.scenes.mcts_drawing import ucb_text
from ttt_teach.scenes.mcts_folded import FoldedGrowth
from ttt_teach.scenes.mcts_whole import WholeGrowth
from ttt_teach.scenes.node_picture import role_shape
from ttt_teach.scenes.scene import Layer, Mark, Scene, text
from ttt_teach.scenes.search_frames import FULL_WIDTH, position_panel
from ttt_teach.search import mcts_source as source
from ttt_teach.trace.monte_carlo import PHASES, GrownNode, MonteCarlo, MonteCarloStep, rounded

_COLUMNS = {"reward": 42, "+ bonus": 100, "= UCB": 157, "rival": 209}
_SUM_ROWS = 5
_SUM_HEIGHT = 19


class MonteCarloFrames(Frames):
    panel_name = "The UCB score of each move selected, and that of its nearest rival"
    jumps = (
        Jump("Next simulation", "Next simulation", "ArrowDown"),
        Jump("New leader", "New leader: another move becomes the most visited", "l"),
    )

    def __init__(self, search: MonteCarlo, width: int = FULL_WIDTH) -> None:
        self.search, self.source = search, list(source.source())
        settings = f"exploration {rounded(search.exploration)}", f"seed {search.seed}"
        side = f"scores and means for {side_name(search.game, MAX)}"
        self.heading = " · ".join(["Monte Carlo tree search", *settings, *notes(search.game), side])
        self._tree = _growth_view(search, width)
        self._new_leaders = _new_leaders(search)
        self._sizes = sorted({node.born for node in search.log.ends if node.parent})

    def __len__(self) -> int:
        return len(self.search)

    def frame(self, index: int) -> Frame:
        search, step = self.search, self.search[index]
        root = search.root
        leader = (
            None if step.best_move is None else move_name(search.game, root.state, step.best_move)
        )
        sentence = step.text
        if leader and index == len(self) - 1:
            sentence += f" Done: the answer is the most visited move, {leader}."
        nodes = 1 + bisect_right(self._sizes, step.simulation - (step.phase == "select"))
        counts = [f"Simulation {step.simulation + 1:,} of {search.simulations:,}"]
        counts += [counted(nodes, "node"), *([f"most visited: {leader}"] if leader else [])]
        line = [(node.action, node.state) for node in step.path[-2:]] + step.playout
        (action, state), before = line[-1], line[-2][1] if line[1:] else None
        following = min(len(PHASES) * (step.simulation + 1), len(self) - 1)
        place = bisect_right(self._new_leaders, index)
        change = self._new_leaders[place] if place < len(self._new_leaders) else None
        return Frame(
            sentence,
            " · ".join(counts),
            self._tree.scene(step),
            (following if following > index else None, change),
            source.line(step),
            position_panel(search.game, state, before, action),
            _sums(MonteCarloStep(search, step.simulation, "select")),
        )


def _growth_view(search: MonteCarlo, width: int) -> WholeGrowth | FoldedGrowth:
    try:
        return WholeGrowth(search, width)
    except TooManyToDraw:
        return FoldedGrowth(search)


def _new_leaders(search: MonteCarlo) -> list[int]:
    """The steps at which `best_move` changes."""
    if search.root.player not in (MAX, MIN):
        return []
    sign = 1 if search.root.player == MAX else -1
    standings: dict[GrownNode, tuple[int, Value, int]] = {}
    leader, steps = None, []
    for simulation, (end, score) in enumerate(zip(search.log.ends, search.log.scores, strict=True)):
        move = end.path[1]
        visits, total, _ = standings.get(move, (0, 0, 0))
        standings[move] = visits + 1, total + sign * exact(score), -move.rank
        if move is not leader and (leader is None or standings[move] > standings[leader]):
            leader = move
            steps.append(len(PHASES) * (simulation + 1) - 1)
    return steps


def _sums(selection: MonteCarloStep) -> Scene:
    """The sum behind each choice on the way down, beside the best that it beat."""
    rows = [tuple(text("note", x, 0, name) for name, x in _COLUMNS.items())]
    chosen = selection.path[1:]
    for node in chosen[: _SUM_ROWS - (len(chosen) > _SUM_ROWS)]:
        assert node.parent and node.parent.player
        who = role_shape(node.parent.player, node.parent.player, 6, 8)
        if not (ucb := selection.ucb(node)):
            rows.append((who, text("note-start", 20, 0, "drawn by chance")))
            continue
        others = (selection.ucb(c) for c in selection.children(node.parent) if c is not node)
        rival = max((other.score for other in others if other), default=None)
        figures = *map(ucb_text, (*ucb, ucb.score)), "none" if rival is None else ucb_text(rival)
        cells = zip(("text", "text", "value", "note"), _COLUMNS.values(), figures, strict=True)
        rows.append((who, *(text(style, x, 0, figure) for style, x, figure in cells)))
    if not chosen:
        rows.append((text("note-start", 20, 0, "no choice by UCB yet"),))
    elif (rest := len(chosen) - len(rows) + 1) > 0:
        rows.append((text("note-start", 20, 0, f"and {rest:,} more"),))
    marks = tuple(Mark(0, 10 + row * _SUM_HEIGHT, glyph) for row, glyph in enumerate(rows))
    return Scene(232, (_SUM_ROWS + 1) * _SUM_HEIGHT + 2, (Layer(marks=marks),))
