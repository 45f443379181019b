"""A node while it is being read, and the checks that every form makes on a finished one."""

from dataclasses import dataclass, field
from fractions import Fraction

from ttt_teach.errors import InputError
from ttt_teach.formats.source import Source
from ttt_teach.games.protocol import CHANCE, Player, Value
from ttt_teach.games.tree import Node
from ttt_teach.games.values import as_probabilities
from ttt_teach.notation import shortened


@dataclass(slots=True)
class NodeDraft:
    at: int
    name: str | None = None
    value: Value | None = None
    player: Player | None = None
    move: str | None = None
    chance: Fraction | None = None  # Of being reached from its parent.
    children: list[Node] = field(default_factory=list)
    chances: list[Fraction] = field(default_factory=list)

    @property
    def called(self) -> str:
        return shortened(self.name, 40) if self.name else "this node"

    def adopt(self, source: Source, child: "NodeDraft") -> None:
        self.children.append(child.finish(source))
        if child.chance is not None:
            self.chances.append(child.chance)

    def finish(self, source: Source) -> Node:
        if not self.children and self.value is None:
            raise source.error(self.at, f"{self.called} has no value and no children.")
        chances = self._checked_chances(source) if self.chances else None
        player = CHANCE if chances else self.player
        name, move = self.name or None, self.move or None
        return Node(tuple(self.children), self.value, player, name, move, chances)

    def finish_root(self, source: Source) -> Node:
        if self.chance is not None:
            raise source.error(self.at, "the root has a probability, but no chance node above it.")
        return self.finish(source)

    def _checked_chances(self, source: Source) -> tuple[Fraction, ...]:
        if self.player not in (None, CHANCE):
            problem = f"the children of {self.called} have probabilities, but it is no chance node."
            raise source.error(self.at, problem)
        try:
            return as_probabilities(self.chances, len(self.children), self.called)
        except InputError as error:
            raise source.error(self.at, str(error)) from None
