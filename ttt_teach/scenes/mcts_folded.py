"""The tree of a Monte Carlo search of any size, folded around one simulation."""

from collections.abc import Sequence
from itertools import pairwise

from ttt_teach.games.protocol import Player
from ttt_teach.notation import number
from ttt_teach.scenes.fans import bundle, elbow, painted_in_order, short_count, slots_under, tag
from ttt_teach.scenes.mcts_drawing import (
    FIGURE_YS,
    KEY,
    MARGIN,
    ROWS,
    SPAN,
    Drawing,
    edge_style,
    position,
    row_y,
)
from ttt_teach.scenes.node_picture import Position, compact
from ttt_teach.scenes.scene import Layer, Mark, Scene, edge, text, text_width
from ttt_teach.scenes.tree_at_step import NodeStyle
from ttt_teach.trace.monte_carlo import GrownNode, MonteCarloStep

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
            at = Position(states[move + 1], move == shown[-1], states[move], playout[move][0])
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
