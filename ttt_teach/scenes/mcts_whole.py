"""The tree of a Monte Carlo search, within a game small enough to draw whole."""

from ttt_teach.games.protocol import Player
from ttt_teach.games.tree import Tree
from ttt_teach.games.wrappers import unwrapped
from ttt_teach.scenes.fans import painted_in_order
from ttt_teach.scenes.layout import Room, Spot, TooManyToDraw, TreeLayout
from ttt_teach.scenes.mcts_drawing import MARGIN, ROWS, SPAN, Drawing, edge_style, row_y
from ttt_teach.scenes.scene import Mark, Scene
from ttt_teach.scenes.search_frames import BESIDE_PANEL
from ttt_teach.scenes.tree_at_step import NodeStyle
from ttt_teach.trace.monte_carlo import MonteCarlo, MonteCarloStep


class WholeGrowth(Drawing):
    """What the search has not added yet is faint."""

    def __init__(self, search: MonteCarlo, width: int) -> None:
        super().__init__(search, 49 if isinstance(unwrapped(search.game), Tree) else 55)
        self._rows = TreeLayout(search.game, search.root.state, Room(), max_nodes=50).rows
        root = self._rows[0][0]
        leaves = [spot for spot in root.walk() if not spot.children]
        self.width = MARGIN + max(SPAN, len(leaves) * self.pitch)
        # With every row in use, there is no room for the side panel underneath.
        width = min(width, BESIDE_PANEL) if len(self._rows) > ROWS else width
        if len(self._rows) > ROWS + 1 or self.width > width:
            raise TooManyToDraw("The game is too large to draw whole.")
        for place, leaf in enumerate(leaves):
            leaf.x = MARGIN + round((place + 0.5) * (self.width - MARGIN) / len(leaves))
        for spot in reversed([*root.walk()]):
            if spot.children:
                spot.x = (spot.children[0].x + spot.children[-1].x) // 2

    def scene(self, step: MonteCarloStep) -> Scene:
        game, nodes = self.search.game, {self._rows[0][0]: self.search.root}
        playout, played = [action for action, _ in step.playout], list[Spot]()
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
