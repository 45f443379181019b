"""What a TreeLab shows of its editor: the solved tree, and the selected node's fields."""

from typing import Any

from ttt_teach.games.protocol import CHANCE
from ttt_teach.games.tree import Tree
from ttt_teach.notation import number, shortened
from ttt_teach.scenes.frames import FULL_WIDTH, counts
from ttt_teach.scenes.layout import PlacedNode, TooManyToDraw
from ttt_teach.scenes.nodes import NodeStyle
from ttt_teach.scenes.scene import Scene
from ttt_teach.scenes.search_tree import FoldedTree, TreeAtStep, WholeTree
from ttt_teach.scenes.stills import MAX_WHOLE_NODES
from ttt_teach.trace.trace import Trace


class SolvedTree:
    """A click on a node gives its state. A tree too large to draw whole cannot be clicked."""

    def __init__(self, trace: Trace) -> None:
        self.trace, self._moment = trace, TreeAtStep(trace, len(trace) - 1)
        self.answer = self._moment.step.text
        self.counts = counts(trace.nodes, trace.leaves, trace.cutoffs)
        self._whole: WholeTree | None
        try:
            self._whole = WholeTree(trace, windows=True, max_nodes=MAX_WHOLE_NODES)
            if self._whole.width > FULL_WIDTH:
                self._whole = WholeTree(trace, windows=False, max_nodes=MAX_WHOLE_NODES)
        except TooManyToDraw:
            self._whole = None

    @property
    def is_editable(self) -> bool:
        return self._whole is not None

    def scene(self, selected: int | None) -> Scene:
        if not (whole := self._whole):
            return FoldedTree(self.trace, FULL_WIDTH).scene(self._moment)

        def look(spot: PlacedNode) -> NodeStyle:
            state = spot.arrival.state
            return whole.style(spot, self._moment)._replace(
                is_current=state == selected, target=state
            )

        return whole.layout.scene(look)


def node_form(tree: Tree, state: int) -> dict[str, Any]:
    """The fields that apply to a node, as text, and the buttons that do."""
    node, player, path = tree.node(state), tree.to_move(state), tree.path(state)
    fields = {"name": node.name or ""}
    if path:
        fields["move"] = node.move or ""
    if node.children:
        fields["player"] = player
        if player == CHANCE:
            fields["probabilities"] = " ".join(map(number, tree.probabilities(state)))
    if node.value is not None:
        fields["value"] = number(node.value)
    siblings = tree.children(tree.parent(state)) if path else range(1)
    title = f"{'Node' if node.children else 'Leaf'} {shortened(tree.name(state), 14)}"
    return {
        "state": state,
        "title": title,
        "isLeaf": not node.children,
        "fields": fields,
        "can": {"remove": bool(path), "left": state > siblings[0], "right": state < siblings[-1]},
    }
