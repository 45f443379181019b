"""Draws the nodes of a Monte Carlo search, each with its visits, mean and UCB score."""

from ttt_teach.games.protocol import Player
from ttt_teach.notation import number
from ttt_teach.scenes.fans import elbow, short_count, tag
from ttt_teach.scenes.node_picture import NodePainter, Position, compact
from ttt_teach.scenes.scene import Edge, Glyph, Mark, text, text_width
from ttt_teach.scenes.tree_at_step import NodeStyle
from ttt_teach.trace.monte_carlo import PHASES, GrownNode, MonteCarlo, MonteCarloStep

ROWS = 3  # Below the root.
MARGIN, SPAN = 56, 495
FIGURE_YS = 31, 46, 61  # Visits, mean and UCB, from the middle of a node.
_ROW_HEIGHT = 102
KEY = tuple(
    text("note-start", 2, y, word)
    for y, word in zip(FIGURE_YS, ("visits", "mean", "UCB"), strict=True)
)


def ucb_text(score: float) -> str:
    return f"{score:.3f}" if score < 9.9995 else f"{score:.3g}" if score < 999.5 else "high"


class Drawing:
    """What the whole and the folded picture share."""

    def __init__(self, search: MonteCarlo, least_pitch: int = 55) -> None:
        self.search, self.painter = search, NodePainter(search.game, search.root.state)
        scores = set(search.log.scores)
        ends = min(scores), max(scores)
        # Scores far below 1 are written with an exponent, and so are their means.
        self._is_tiny = 0 < max(map(abs, ends)) < 0.1
        widest = max(text_width(self._mean(float(score) * 0.9876)) for score in ends)
        self.pitch = max(
            least_pitch, widest + 4, *(text_width(compact(number(end))) + 12 for end in ends)
        )

    def _mean(self, mean: float) -> str:
        if self._is_tiny or abs(mean) >= 1_000_000:
            return f"{mean:.1e}".replace("-", "−")
        digits = 2 if abs(mean) < 10 else 1 if abs(mean) < 100 else 0
        return f"{round(mean, digits) + 0:.{digits}f}".replace("-", "−")

    def body(self, at: Position, look: NodeStyle) -> Glyph:
        painter = self.painter
        if at.is_leaf and painter.tree:
            look = look._replace(label=number(self.search.game.utility(at.state)))
        return painter.named_body(at, look, self.pitch)

    def node(self, step: MonteCarloStep, node: GrownNode, x: float, y: float) -> Mark:
        """A click goes to the step that added it."""
        path = step.path
        look = NodeStyle("done", is_current=node is path[-1])
        style = "value" if step.phase == "back up" and node in path else "text"
        visits, mean = step.visits(node), step.mean(node)
        if not node.parent:
            beside = self.painter.body_width(position(node)) / 2 + 10
            words = f"visits {visits:,}" + ("" if mean is None else f", mean {self._mean(mean)}")
            figures: Glyph = (text(f"{style}-start", beside, 0, words),)
            return Mark(x, y, self.body(position(node), look) + figures, 0)
        figures = tag(style, FIGURE_YS[0], short_count(visits))
        if mean is not None:
            figures += tag(style, FIGURE_YS[1], self._mean(mean))
        # Until every move has been tried, UCB decides nothing.
        if step.is_expanded(node.parent) and (ucb := step.ucb(node)):
            chosen = node in path and step.phase != "back up"
            looks = ("value", "chosen") if chosen else ("note", "tag")
            figures += tag(looks[0], FIGURE_YS[2], ucb_text(ucb.score), backing=looks[1])
        added = len(PHASES) * node.born + PHASES.index("expand")
        return Mark(x, y, self.body(position(node), look) + figures, added)

    def link(self, style: str, parent_x: float, x: float, row: int) -> Edge:
        half = self.painter.height // 2
        return elbow(style, (parent_x, row_y(row - 1) + half), (x, row_y(row) - half), row_y(row))

    def row_label(self, players: set[Player | None], row: int) -> Mark:
        player = next(iter(movers)) if len(movers := players - {None}) == 1 else None
        label = self.painter.row_label(player) if player else ()
        return Mark(0, row_y(row), label + (KEY if row else ()))


def row_y(row: int) -> int:
    return 25 if row == 0 else 84 + (row - 1) * _ROW_HEIGHT


def position(node: GrownNode) -> Position:
    before = node.parent.state if node.parent else None
    return Position(node.state, node.player is None, before, node.action)


def edge_style(step: MonteCarloStep, node: GrownNode) -> str:
    if node not in step.path:
        return "edge-done"
    return "edge-answer" if step.phase == "back up" else "edge-path"
