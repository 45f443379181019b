"""Draws the nodes of a Monte Carlo search, each with its visits, mean and UCB score."""

from collections.abc import Sequence
from itertools import pairwise

from ttt_teach.games.protocol import Player
from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.notation import number
from ttt_teach.scenes.fold import bundle, elbow, painted_in_order, short_count, slots_under
from ttt_teach.scenes.layout import COMPACT_WIDTH, PlacedNode, TextRoom, TooManyToDraw, TreeLayout
from ttt_teach.scenes.nodes import Arrival, NodePainter, NodeStyle, compact, tag
from ttt_teach.scenes.scene import Edge, Glyph, Layer, Mark, Scene, edge, text, text_width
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

    def body(self, at: Arrival, look: NodeStyle) -> Glyph:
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


def position(node: GrownNode) -> Arrival:
    before = node.parent.state if node.parent else None
    return Arrival(node.state, node.player is None, before, node.action)


def edge_style(step: MonteCarloStep, node: GrownNode) -> str:
    if node not in step.path:
        return "edge-done"
    return "edge-answer" if step.phase == "back up" else "edge-path"


class WholeGrowth(Drawing):
    """What the search has not added yet is faint."""

    def __init__(self, search: MonteCarlo, width: int) -> None:
        super().__init__(search, 49 if isinstance(unwrapped(search.game), Tree) else 55)
        self._rows = TreeLayout(search.game, search.root.state, TextRoom(), max_nodes=50).rows
        root = self._rows[0][0]
        leaves = [spot for spot in root.walk() if not spot.children]
        self.width = MARGIN + max(SPAN, len(leaves) * self.pitch)
        # With every row in use, there is no room for the side panel underneath.
        width = min(width, COMPACT_WIDTH) if len(self._rows) > ROWS else width
        if len(self._rows) > ROWS + 1 or self.width > width:
            raise TooManyToDraw("The game is too large to draw whole.")
        for place, leaf in enumerate(leaves):
            leaf.x = MARGIN + round((place + 0.5) * (self.width - MARGIN) / len(leaves))
        for spot in reversed([*root.walk()]):
            if spot.children:
                spot.x = (spot.children[0].x + spot.children[-1].x) // 2

    def scene(self, step: MonteCarloStep) -> Scene:
        game, nodes = self.search.game, {self._rows[0][0]: self.search.root}
        playout, played = [action for action, _ in step.playout], list[PlacedNode]()
        layers = []
        for row, spots in enumerate(self._rows):
            edges, marks = [], []
            for spot in spots:
                style = "edge-waiting"
                if node := nodes.get(spot):
                    grown = step.children(node)
                    nodes |= {c: n for c in spot.children for n in grown if n.action == c.at.action}
                    style = edge_style(step, node)
                    marks.append(self.node(step, node, spot.x, row_y(row)))
                    played = [spot] if node is step.path[-1] else played
                else:
                    if played[-1:] == [spot.parent] and playout[:1] == [spot.at.action]:
                        style, played, playout = "edge-playout", [spot], playout[1:]
                    look = NodeStyle(
                        "done" if style == "edge-playout" and spot.at.is_leaf else "waiting"
                    )
                    marks.append(Mark(spot.x, row_y(row), self.body(spot.at, look)))
                if spot.parent:
                    edges.append(self.link(style, spot.parent.x, spot.x, row))
            movers: set[Player | None] = {game.to_move(s.at.state) for s in spots if s.children}
            layers.append(painted_in_order(edges, [*marks, self.row_label(movers, row)]))
        return Scene(self.width, row_y(len(self._rows) - 1) + 72, tuple(layers), stretch=1.6)


_PLAYOUT_Y = 390


class FoldedGrowth(Drawing):
    """Any search: this simulation's path with the moves beside it, then its random game."""

    width = MARGIN + SPAN

    def scene(self, step: MonteCarloStep) -> Scene:
        root, x = self.search.root, MARGIN + SPAN // 2
        # The whole simulation's path, so that nothing moves between its phases.
        path = self.search.log.ends[step.simulation].path
        top = self.node(step, root, x, row_y(0)), self.row_label({root.player}, 0)
        layers = [Layer(marks=top)]
        links = list(pairwise(path))
        for row in range(1, min(len(links), ROWS) + 1):
            if row == 2 and len(links) > ROWS:
                layer, x = self._trail(step, path[2:-1], x)
            else:
                layer, x = self._fan(step, *links[row - 1 if row < ROWS else -1], x, row)
            layers.append(layer)
        if step.score is not None:
            layers.append(self._playout(step, x, min(len(links), ROWS)))
        return Scene(self.width, _PLAYOUT_Y + 41, tuple(layers), stretch=1.6)

    def _xs(self, count: int, near: int) -> list[int]:
        return slots_under(near, count, self.pitch, MARGIN, SPAN)

    def _fan(
        self, step: MonteCarloStep, parent: GrownNode, onward: GrownNode, parent_x: int, row: int
    ) -> tuple[Layer, int]:
        """The moves at `parent`, or the most visited if not all fit; and the x of `onward`."""
        game, slots = self.search.game, SPAN // self.pitch
        grown = {child.rank: child for child in step.children(parent)}
        ranks = list(range(len(parent.actions)))
        if len(ranks) > slots:
            start = MonteCarloStep(self.search, step.simulation, "select")
            visits = {child.rank: start.visits(child) for child in start.children(parent)}
            ranks.sort(key=lambda rank: (rank != onward.rank, -visits.get(rank, 0)))
            ranks = sorted(ranks[: slots - 1])
        rest = len(parent.actions) - len(ranks)
        xs, y = self._xs(len(ranks) + bool(rest), parent_x), row_y(row)
        edges, marks, players = [], [], set[Player | None]()
        for rank, x in zip(ranks, xs, strict=False):
            child = grown.get(rank) or GrownNode(
                game, game.result(parent.state, parent.actions[rank]), parent, rank
            )
            players.add(child.player)
            if rank in grown:
                marks.append(self.node(step, child, x, y))
            else:
                marks.append(Mark(x, y, self.body(position(child), NodeStyle())))
            style = edge_style(step, child) if rank in grown else "edge-waiting"
            edges.append(self.link(style, parent_x, x, row))
        if rest:
            others = sum(step.visits(child) for rank, child in grown.items() if rank not in ranks)
            glyph = bundle(rest, "leaf" if others else "waiting")
            marks.append(Mark(xs[-1], y, glyph + tag("text", FIGURE_YS[0], short_count(others))))
            edges.append(
                self.link("edge-done" if others else "edge-waiting", parent_x, xs[-1], row)
            )
        marks.append(self.row_label(players, row))
        return painted_in_order(edges, marks), xs[ranks.index(onward.rank)]

    def _trail(
        self, step: MonteCarloStep, trail: Sequence[GrownNode], from_x: int
    ) -> tuple[Layer, int]:
        """The middle of a long path in a line, each the parent of the next."""
        hidden = max(0, len(trail) - SPAN // self.pitch)
        xs, y = self._xs(len(trail) - hidden, from_x), row_y(2)
        marks = [self.node(step, node, x, y) for node, x in zip(trail[hidden:], xs, strict=True)]
        if hidden:
            marks[0] = Mark(xs[0], y, bundle(hidden + 1, "leaf"))
        style = edge_style(step, trail[0])
        edges = [self.link(style, from_x, xs[0], 2), edge(style, (xs[0], y), (xs[-1], y))]
        marks.append(Mark(0, y, (text("note-start", 2, 0, "then"), *KEY)))
        return painted_in_order(edges, marks), xs[-1]

    def _playout(self, step: MonteCarloStep, from_x: int, from_row: int) -> Layer:
        """The random moves in a line, with the middle of a long game left out."""
        assert step.score is not None
        playout, slots = step.playout, SPAN // self.pitch
        y = row_y(from_row + 1) if from_row < ROWS else _PLAYOUT_Y
        score = f"score {compact(number(step.score))}"
        if not playout:
            half = text_width(score, bold=True) // 2 + 2
            x = max(half, min(from_x, self.width - half))
            return Layer(marks=(Mark(x, y - 14, (text("value", 0, 0, score),)),))
        states = [step.path[-1].state, *(state for _, state in playout)]
        shown = list(range(len(playout)))
        if (hidden := len(playout) - slots + 1) > 1:
            del shown[slots // 2 + 1 : slots // 2 + hidden]
        xs, marks = self._xs(len(shown), from_x), []
        for place, (move, x) in enumerate(zip(shown, xs, strict=True)):
            at = Arrival(states[move + 1], move == shown[-1], states[move], playout[move][0])
            is_gap = hidden > 1 and place == slots // 2
            marks.append(
                Mark(x, y, bundle(hidden, "leaf") if is_gap else self.body(at, NodeStyle("done")))
            )
        key = text("note-start", 2, -8, "random"), text("note-start", 2, 8, "play")
        marks += [Mark(0, y, key), Mark(xs[-1], y, (text("value-end", 24, 31, score),))]
        half = self.painter.height // 2
        edges = (
            elbow("edge-playout", (from_x, row_y(from_row) + half), (xs[0], y - half), y),
            edge("edge-playout", (xs[0], y), (xs[-1], y)),
        )
        return Layer(edges, tuple(marks))
