"""The tree of a Monte Carlo search. Each node has its visits, mean and UCB score."""

from itertools import pairwise

from ttt_teach.games.kinds import tree_of
from ttt_teach.notation import number
from ttt_teach.scenes.fold import THEN, Fold, Slot, bundle, rows_for, short_count
from ttt_teach.scenes.layout import PlacedNode, TextRoom, TooManyToDraw, TreeLayout
from ttt_teach.scenes.nodes import Arrival, NodeStyle, compact, node_painter, tag
from ttt_teach.scenes.scene import Glyph, Layer, Mark, Scene, box, text, text_width
from ttt_teach.trace.monte_carlo import PHASES, GrownNode, MonteCarlo, MonteCarloStep

_ROWS = 3  # Below the root. Under them is one more, for a random game.
_NARROWEST = 430  # The words beside the root need this much.
_BESIDE_PANEL = 560  # A wider tree leaves the side panel no room.
_ROW_YS = 25, 84, 186, 288, 390
_VISITS_Y, _MEAN_Y, _UCB_Y = 31, 46, 61  # From the middle of a node.
_KEY = tuple(
    text("note-start", 2, y, word)
    for y, word in ((_VISITS_Y, "visits"), (_MEAN_Y, "mean"), (_UCB_Y, "UCB"))
)
_PLAYOUT_KEY = text("note-start", 2, -8, "random"), text("note-start", 2, 8, "play")


def ucb_text(score: float) -> str:
    return f"{score:.3f}" if score < 9.9995 else f"{score:.3g}" if score < 999.5 else "high"


def growth_view(search: MonteCarlo, width: int) -> "_WholeGrowth | _FoldedGrowth":
    try:
        return _WholeGrowth(search, width)
    except TooManyToDraw:
        return _FoldedGrowth(search, width)


class _Growth:
    """What the whole and the folded picture share."""

    def __init__(self, search: MonteCarlo, width: int, least_pitch: int = 55) -> None:
        self.search, self.painter = search, node_painter(search.game, search.root.state)
        scores = set(search.log.scores)
        ends = min(scores), max(scores)
        # Scores far below 1 are written with an exponent, and so are their means.
        self._is_tiny = 0 < max(map(abs, ends)) < 0.1
        means = (text_width(self._mean(float(score) * 0.9876)) + 4 for score in ends)
        pitch = max(least_pitch, *means, *(text_width(compact(number(end))) + 12 for end in ends))
        self.fold = Fold(self.painter, max(_NARROWEST, width), 56, pitch, _ROW_YS)

    def _mean(self, mean: float) -> str:
        if self._is_tiny or abs(mean) >= 1_000_000:
            return f"{mean:.1e}".replace("-", "−")
        digits = 2 if abs(mean) < 10 else 1 if abs(mean) < 100 else 0
        return f"{round(mean, digits) + 0:.{digits}f}".replace("-", "−")

    def _answer(self, step: MonteCarloStep) -> GrownNode | None:
        """The node of the move that the search chooses, once its last step is done."""
        search = self.search
        is_last = (step.simulation + 1, step.phase) == (search.simulations, PHASES[-1])
        if not is_last or search.best_move is None:
            return None
        return next(n for n in search.root.children.values() if n.action == search.best_move)

    def body(self, arrival: Arrival, style: NodeStyle) -> Glyph:
        if self.painter.holds_value(arrival):
            style = style._replace(label=number(self.search.game.utility(arrival.state)))
        return self.painter.named_body(arrival, style, self.fold.pitch)

    def slot(self, step: MonteCarloStep, node: GrownNode) -> Slot:
        """A node that has been added. A click goes to the step that added it."""
        arrival, is_on_path = _arrival(node), node in step.path
        is_updated = is_on_path and step.phase == "back up"
        glyph = self.body(arrival, NodeStyle("done", is_current=node is step.path[-1]))
        kind = "value" if is_updated else "text"
        edge = "edge-answer" if is_updated else "edge-path" if is_on_path else "edge-done"
        visits, mean = step.visits(node), step.mean(node)
        if not node.parent:
            beside = self.painter.body_width(arrival) / 2 + 10
            words = f"visits {visits:,}" + ("" if mean is None else f", mean {self._mean(mean)}")
            return Slot((*glyph, text(f"{kind}-start", beside, 0, words)), edge, 0, node.player)
        if node is self._answer(step):
            drop = 0 if self.painter.draws_boards else 3  # Room for a name under the shape.
            height = self.painter.height + 8 + 2 * drop
            glyph += (box("marked", (0, drop), self.fold.pitch - 4, height, 6),)
            glyph += tag("value", _VISITS_Y, short_count(visits), backing="won")
            edge = "edge-best"
        else:
            glyph += tag(kind, _VISITS_Y, short_count(visits))
        if mean is not None:
            glyph += tag(kind, _MEAN_Y, self._mean(mean))
        # Until every move has been tried, UCB decides nothing.
        if step.is_expanded(node.parent) and (ucb := step.ucb(node)):
            kind, backing = ("value", "chosen") if edge == "edge-path" else ("note", "tag")
            glyph += tag(kind, _UCB_Y, ucb_text(ucb.score), backing=backing)
        return Slot(glyph, edge, len(PHASES) * node.born + PHASES.index("expand"), node.player)


def _arrival(node: GrownNode) -> Arrival:
    before = node.parent.state if node.parent else None
    return Arrival(node.state, node.player is None, before, node.action)


class _EvenLayout(TreeLayout):
    """Leaves at equal distances, in the rows of a fold."""

    def __init__(self, search: MonteCarlo, fold: Fold) -> None:
        self._fold = fold
        super().__init__(search.game, search.root.state, TextRoom(), max_nodes=50)

    def place_across(self) -> int:
        fold, leaves = self._fold, [node for node in self.root.walk() if not node.children]
        span = max(fold.width - fold.margin, len(leaves) * fold.pitch)
        for place, leaf in enumerate(leaves):
            leaf.x = fold.margin + round((place + 0.5) * span / len(leaves))
        for node in reversed([node for node in self.root.walk() if node.children]):
            node.x = (node.children[0].x + node.children[-1].x) // 2
        return fold.margin + span


class _WholeGrowth(_Growth):
    """A game small enough to draw whole. What the search has not added yet is faint."""

    def __init__(self, search: MonteCarlo, width: int) -> None:
        super().__init__(search, width, 49 if tree_of(search.game) else 55)
        self._layout = _EvenLayout(search, self.fold)
        below_root = len(self._layout.rows) - 1
        # With every row in use, there is no room for the side panel underneath.
        width = min(width, _BESIDE_PANEL) if below_root == _ROWS else width
        if below_root > _ROWS or self._layout.width > width:
            raise TooManyToDraw("The game is too large to draw whole.")

    def scene(self, step: MonteCarloStep) -> Scene:
        layout, grown = self._layout, {self._layout.root: self.search.root}
        playout, layers = [action for action, _ in step.playout], []
        played: PlacedNode | None = None  # How far the random game has been followed.
        for row, (nodes, label) in enumerate(zip(layout.rows, layout.row_labels, strict=True)):
            y, links, marks = _ROW_YS[row], [], []
            for node in nodes:
                if added := grown.get(node):
                    for child in step.children(added):
                        twins = (n for n in node.children if n.arrival.action == child.action)
                        grown |= dict.fromkeys(twins, child)
                    slot = self.slot(step, added)
                    played = node if added is step.path[-1] else played
                elif played is node.parent and playout[:1] == [node.arrival.action]:
                    played, playout = node, playout[1:]
                    style = NodeStyle("done" if node.arrival.is_leaf else "waiting")
                    slot = Slot(self.body(node.arrival, style), "edge-playout")
                else:
                    slot = Slot(self.body(node.arrival, NodeStyle()), "edge-waiting")
                marks.append(Mark(node.x, y, slot.glyph, slot.target))
                links += [(slot.edge, node.parent.x, node.x)] if node.parent else []
            marks.append(Mark(0, y, label + (_KEY if row else ())))
            layers.append(Layer(self.fold.elbows(tuple(links), row).edges, tuple(marks)))
        return Scene(layout.width, _ROW_YS[len(layers) - 1] + 72, tuple(layers), stretch=1.6)


class _FoldedGrowth(_Growth):
    """Any search: this simulation's path with the moves beside it, then its random game."""

    def scene(self, step: MonteCarloStep) -> Scene:
        fold, root, x = self.fold, self.search.root, self.fold.root_x
        # The whole simulation's path, so that nothing moves between its phases.
        path = self.search.log.ends[step.simulation].path
        top = Mark(x, _ROW_YS[0], self.slot(step, root).glyph, 0)
        layers = [Layer(marks=(top,)), fold.label(frozenset([root.player]), 0, ())]
        for row, place in rows_for(len(path) - 1, _ROWS):
            if isinstance(place, slice):
                trail = path[place]
                slots = [self.slot(step, node) for node in trail[-fold.slots :]]
                if hidden := len(trail) - len(slots):
                    slots[0] = Slot(bundle(hidden + 1, "leaf"), self.slot(step, trail[0]).edge)
                more, x = fold.trail(slots, x, row, THEN + _KEY)
                layers += more
            else:
                slots, middle = self._children(step, path[place], path[place + 1])
                xs, players = fold.xs(len(slots), x), frozenset(slot.player for slot in slots)
                layers += *fold.fan(slots, xs, x, row), fold.label(players, row, _KEY)
                x = xs[middle]
        if step.score is not None:
            score = f"score {compact(number(step.score))}"
            layers += self._playout(step, score, x, min(len(path), _ROWS + 1))
        return Scene(fold.width, _ROW_YS[-1] + 41, tuple(layers), stretch=1.6)

    def _children(
        self, step: MonteCarloStep, parent: GrownNode, onward: GrownNode
    ) -> tuple[list[Slot], int]:
        """The moves at `parent`, or the most visited if not all fit; and the place of `onward`."""
        game, slots = self.search.game, []
        grown = {child.rank: child for child in step.children(parent)}
        ranks = list(range(len(parent.actions)))
        if len(ranks) > self.fold.slots:
            start = MonteCarloStep(self.search, step.simulation, "select")
            visits = {child.rank: start.visits(child) for child in start.children(parent)}
            needed = [n.rank for n in (onward, self._answer(step)) if n and n.parent is parent]
            ranks.sort(key=lambda rank: (rank not in needed, -visits.get(rank, 0)))
            ranks = sorted(ranks[: self.fold.slots - 1])
        for rank in ranks:
            if rank in grown:
                slots.append(self.slot(step, grown[rank]))
            else:
                state = game.result(parent.state, parent.actions[rank])
                child = GrownNode(game, state, parent, rank)
                glyph = self.body(_arrival(child), NodeStyle())
                slots.append(Slot(glyph, "edge-waiting", player=child.player))
        if rest := len(parent.actions) - len(ranks):
            others = sum(step.visits(child) for rank, child in grown.items() if rank not in ranks)
            glyph = bundle(rest, "leaf" if others else "waiting")
            glyph += tag("text", _VISITS_Y, short_count(others))
            slots.append(Slot(glyph, "edge-done" if others else "edge-waiting"))
        return slots, ranks.index(onward.rank)

    def _playout(self, step: MonteCarloStep, score: str, from_x: int, row: int) -> list[Layer]:
        """The random moves in a line, with the middle of a long game left out."""
        fold, y = self.fold, _ROW_YS[row]
        if not step.playout:
            half = text_width(score, bold=True) // 2 + 2
            x = max(half, min(from_x, fold.width - half))
            return [Layer(marks=(Mark(x, y - 14, (text("value", 0, 0, score),)),))]
        line = pairwise([(None, step.path[-1].state), *step.playout])
        arrivals = [Arrival(state, False, before, move) for (_, before), (move, state) in line]
        arrivals[-1] = arrivals[-1]._replace(is_leaf=True)
        gap, hidden = fold.slots // 2, len(arrivals) - fold.slots + 1
        if hidden > 1:
            del arrivals[gap + 1 : gap + hidden]
        slots = [Slot(self.body(each, NodeStyle("done")), "edge-playout") for each in arrivals]
        if hidden > 1:
            slots[gap] = slots[gap]._replace(glyph=bundle(hidden, "leaf"))
        layers, x = fold.trail(slots, from_x, row, _PLAYOUT_KEY)
        return [*layers, Layer(marks=(Mark(x, y, (text("value-end", 24, 31, score),)),))]
