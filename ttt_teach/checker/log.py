"""What one call of a learner's function was seen to do."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from typing import Any

from ttt_teach.checker.case import Case
from ttt_teach.checker.code_lines import Place, learner_place
from ttt_teach.games.protocol import MAX


class Spot:
    """A node of the search tree. Times come from the log's clock; 0 is never."""

    made = 0  # When its state was first handed out.
    first_read = 0  # Reading is asking for its moves or its score, or for any below.
    entries = 0  # How often the search came to it from elsewhere.
    opened = scored = False  # Its moves, or its score, were asked for.
    latest_made: Spot | None = None  # Among its children.
    # Only in a detailed log:
    called = 0  # When one of the learner's functions was first given it.
    place: Place | None = None
    returned: tuple[Any, Place] | None = None
    window: tuple[Any, Any] | None = None

    def __init__(self, case: Case, parent: Spot | None = None, action: int = 0) -> None:
        self.case, self.parent, self.action = case, parent, action
        self.state: int = case.game.result(parent.state, action) if parent else case.start
        self.ply: int = parent.ply + 1 if parent else 0
        self.children: dict[int, Spot] = {}

    def child(self, action: int) -> Spot:
        if action not in self.children:
            self.children[action] = Spot(self.case, self, action)
        return self.children[action]

    @property
    def is_leaf(self) -> bool:
        return self.case.is_leaf(self.state, self.ply)

    @property
    def maximising(self) -> bool:
        return self.case.game.to_move(self.state) == MAX

    @property
    def width(self) -> int:
        return 0 if self.is_leaf else len(self.case.game.actions(self.state))

    @property
    def path(self) -> tuple[int, ...]:
        return (*self.parent.path, self.action) if self.parent else ()

    @property
    def read_children(self) -> list[Spot]:
        """In the learner's order."""
        read = (child for child in self.children.values() if child.first_read)
        return sorted(read, key=lambda child: child.first_read)

    def walk(self) -> Iterator[Spot]:
        """This node, then everything read below it."""
        yield self
        for child in self.read_children:
            yield from child.walk()


class Log:
    def __init__(self, case: Case, *, detailed: bool = False) -> None:
        self.root, self.detailed = Spot(case), detailed
        self.clock = 0
        self.trail = [self.root]  # From the root to the latest node read.
        self.eager = False  # It fetched a later child before it read an earlier one.
        self.reread_leaf = self.reread_inner = False  # It came back to a node that it had left.
        self.stale_move = False  # It played one node's move on a state further down.

    def make(self, spot: Spot) -> None:
        self.clock += 1
        if spot.parent and not spot.made:
            spot.made, spot.parent.latest_made = self.clock, spot

    def call(self, spot: Spot) -> None:
        self.clock += 1
        spot.called = spot.called or self.clock

    def open(self, spot: Spot) -> None:
        self.read(spot)
        spot.opened = True

    def score(self, spot: Spot) -> None:
        self.read(spot)
        spot.scored = True

    def read(self, spot: Spot) -> None:
        trail, parent = self.trail, spot.parent
        if parent and (len(trail) <= spot.ply or trail[spot.ply] is not spot):
            if len(trail) < spot.ply or trail[parent.ply] is not parent or not parent.first_read:
                self.read(parent)
            trail[spot.ply :] = [spot]
            spot.entries += 1
            if not spot.first_read:
                self.eager |= bool(spot.made) and parent.latest_made is not spot
            elif spot.is_leaf:
                self.reread_leaf = True
            else:
                self.reread_inner = True
        self.clock += 1
        if not spot.first_read:
            spot.first_read = self.clock
            if self.detailed:
                spot.place = learner_place(sys._getframe())
